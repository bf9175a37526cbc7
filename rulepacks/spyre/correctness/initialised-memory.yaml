id: initialised-memory
title: No result depends on memory that the launcher left empty
rationale: A tensor from `torch.empty` holds whatever was there before. Tests often find zeros in it, and pass.
each: kernel in working_kernels for seen in replayed(kernel).changes if seen.kind == "empty"
at: seen.other
evidence: >-
  This reads `{seen.other.tensor}`, which the launcher leaves empty. With {posed(seen.setting)}, `{seen.element}` is
  {seen.got} only if that memory happens to hold zeros.
fix: Allocate it with `torch.zeros`, or write each element before reading it.
examined: "{replayed_summary}"
tests:
  - name: a total added to an empty output
    sample: [row_sum, fresh_output]
    edit: [&added ["tl.zeros([BM], tl.float32)", "out_desc.load([band * BM])"]]
    status: FAIL
    says: leaves empty
  - name: a total added to zeros
    sample: [row_sum, fresh_output]
    edit: [*added, [wrapper.py, torch.empty, torch.zeros]]
    status: PASS
