id: split-independent
title: The result does not depend on how the work is split
rationale: >-
  The number of programs and the size of a block are tuning choices. State that leaks from one work item to the next,
  or from padding, shows as a result that changes with them. That needs no original.
each: kernel in working_kernels for seen in replayed(kernel).changes if seen.kind in ["programs", "blocks"]
at: seen.node or kernel
cause: first_failure(kernel, value_causes + ["same-result", "no-races"])
evidence: >-
  With {posed(seen.setting)}, {change_of(seen)}. With
  {program_count(seen.baseline) if seen.kind == "programs"
   else [f"{name}={value}" for name, value in seen.baseline.given.items() if seen.setting.given.get(name) != value]}
  it is {seen.expected if seen.expected != none else "never written"}.
fix: >-
  {"Start each work item afresh, and share the items by `tl.num_programs`." if seen.kind == "programs"
   else "Carry running values from tile to tile, and keep padding out of them."}
examined: "{replayed_summary}"
tests:
  - {name: any split, sample: row_sum, delete: original.py, status: PASS}
  - name: an accumulator that outlives its work item
    sample: row_sum
    delete: original.py
    edit:
      - ["        total = tl.zeros([BM], tl.float32)\n", ""]
      - ["    for band", "    total = tl.zeros([BM], tl.float32)\n    for band"]
      - ["BM], total)", "BM], total)  # expect: fail"]
    says: With 32 programs it is
  - name: a mean of each tile's means
    sample: row_sum
    delete: original.py
    edit: [["x * x, axis=1)", "x * x, axis=1) / BN"]]
    status: FAIL
    says: BN=
