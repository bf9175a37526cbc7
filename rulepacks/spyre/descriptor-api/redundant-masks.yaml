id: redundant-tail-mask
title: No mask writes zero over zero
severity: warn
rationale: A descriptor load already fills lanes past the edge with zero, so the mask only costs work.
each: kernel in authored_kernels for select in kernel.idle_selects
where: any(side.constant == 0 for side in select.operands[1:])
evidence: This select writes 0 past the tensor's edge, where the lanes already hold 0.
fix: Remove it.
examined: every select in {plural(kernels, "kernel")}

tests:
  - name: zero over the zero of a load
    sample: row_sum
    edit:
      - ['total += tl.sum(x * x, axis=1)', "inside = (col + tl.arange(0, BN))[None, :] < N\n            x = tl.where(inside, x, 0.0)  # expect: warn\n            total += tl.sum(x * x, axis=1)"]
  - name: the lanes no longer hold zero
    sample: row_sum
    edit:
      - ['total += tl.sum(x * x, axis=1)', "inside = (col + tl.arange(0, BN))[None, :] < N\n            x = tl.where(inside, tl.exp(x), 0.0)\n            total += tl.sum(x * x, axis=1)"]
  - name: a select on the data
    sample: row_sum
    edit: [['total += tl.sum(x * x, axis=1)', 'total += tl.sum(tl.where(x > 0, x, 0.0), axis=1)']]
