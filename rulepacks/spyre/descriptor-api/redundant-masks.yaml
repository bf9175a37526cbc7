id: redundant-tail-mask
title: No mask writes zero over zero
severity: warn
rationale: >-
  A descriptor load already fills lanes past the edge with zero, so the mask only costs work. With
  `edge_fill=undefined` it does not, and no mask is redundant.
each: kernel in authored_kernels for select in kernel.idle_selects
where: not edges_are_unfilled and writes_zero
evidence: This select writes 0 past the tensor's edge, where the lanes already hold 0.
fix: Remove it. If the target may not fill with zero, keep it and review with `--set edge_fill=undefined`.
let:
  writes_zero: any(side.constant == 0 for side in select.operands[1:])
  call: select.node
  kept: call.args[1] if select.operands[2].constant == 0 else call.args[2]
  tile: select.operands[1] if select.operands[2].constant == 0 else select.operands[2]
  is_idle: call.parent.kind == "assignment" and call.parent.field("left").text == kept.text
# A select may also stretch its tile, or make floats of whole numbers. A helper may have callers that need it.
rewrite_when: >-
  len(call.args) == 3 and not select.callers and tile.shape == select.shape
  and all(launch.scalar(tile.dtype) == launch.scalar(select.dtype) or launch.scalar(tile.dtype) == none for launch in kernel.launches)
rewrite:
  - {when: is_idle, delete: call.statement}
  - {when: not is_idle, replace: call, with: "{copied(kept) if stands_alone(call) else as_operand(kept)}"}
  - delete: needed_only_by([call.args[0]])
examined: every select in {plural(kernels, "kernel")}

tests:
  - name: zero over the zero of a load
    sample: row_sum
    edit:
      - ['total += tl.sum(x * x, axis=1)', "inside = (col + tl.arange(0, BN))[None, :] < N\n            x = tl.where(inside, x, 0.0)  # expect: warn\n            total += tl.sum(x * x, axis=1)"]
  - name: the same, where nothing fills the edge
    sample: row_sum
    set: {edge_fill: undefined}
    edit: [['tl.sum(x * x,', 'tl.sum(tl.where((col + tl.arange(0, BN))[None, :] < N, x, 0.0),']]
    status: PASS
  - name: the lanes no longer hold zero
    sample: row_sum
    edit:
      - ['total += tl.sum(x * x, axis=1)', "inside = (col + tl.arange(0, BN))[None, :] < N\n            x = tl.where(inside, tl.exp(x), 0.0)\n            total += tl.sum(x * x, axis=1)"]
  - name: a select on the data
    sample: row_sum
    edit: [['total += tl.sum(x * x, axis=1)', 'total += tl.sum(tl.where(x > 0, x, 0.0), axis=1)']]
  - name: the cure takes the mask with it
    sample: row_sum
    edit:
      - ["total +=", &idle "inside = (col + tl.arange(0, BN))[None, :] < N\n            x = tl.where(inside, x, 0.0)\n            total +="]
    status: WARN
    after: [[*idle, "total +="]]
  - name: inside an expression, under another import
    sample: row_sum
    edit:
      - ["as tl\n", "as tl\nimport triton.language as L\n"]
      - ["x * x", &inline "x * L.where(col + L.arange(0, BN)[None, :] >= N, 0.0, x + x)"]
    status: WARN
    after: [[*inline, "x * (x + x)"]]
