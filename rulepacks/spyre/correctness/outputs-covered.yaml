id: outputs-covered
title: The launch writes all of each output
rationale: >-
  What the launcher allocates and the kernel never writes is returned as garbage. A tensor that the caller supplies may
  be meant to keep some of its elements, so there it is only a warning.
each: kernel in working_kernels for seen in replayed(kernel).unwritten
downgrade: seen.origin == "supplied" and not is_generated and "The caller supplies it, and may mean that."
at: seen.node or kernel
cause: first_failure(kernel, hole_causes)
picture: picture_of(seen)
evidence: With {posed(seen.setting)}, `{seen.element}` is never written{others_like(seen)}.
fix: Let the loops, the descriptor's shape and the grid reach every element of `{seen.tensor}`.
examined: "{replayed_summary}"
tests:
  - {name: every row, sample: [row_sum, fresh_output], status: PASS}
  - name: a fresh output with the last band left out
    sample: [row_sum, fresh_output]
    delete: original.py
    edit: [&short ["tl.cdiv(M, BM)", "tl.cdiv(M, BM) - 1"]]
    status: FAIL
    says: is never written
  - name: a descriptor that is shorter than the output
    sample: [row_sum, fresh_output]
    edit: [["out_ptr, [M]", "out_ptr, [M - 1]"]]
    status: FAIL
  - {name: a tensor that the caller supplies, sample: row_sum, delete: original.py, edit: [*short], status: WARN}
