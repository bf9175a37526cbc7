id: padding
title: No padding reaches a result
rationale: >-
  A descriptor load fills lanes past the tensor's edge with zero, whatever `other=` the original used. Where a
  reduction or a dot runs over that axis, those lanes must hold its identity. A padded index must not reach a scatter.
each: kernel in kernels
checks:
  - id: reduction
    each: op in kernel.operations if op.combine and op.input
    let:
      identity: tables.identities[op.combine]
      pad: first(pad for pad in op.padding if can_be_ragged(kernel, pad.axis) and not is_neutral(op, pad, identity))
    where: pad != none
    downgrade: ragged_excuse(kernel, pad.axis)
    evidence: >-
      `{padded_tile(pad)}` (line {pad.axis.node.line}) holds 0 past `{pad.axis.extent}`{how_changed(pad)}, and
      `{brief(op.node.field("function") or op.node, 30)}` (line {op.node.line})
      {"adds them in" if op.combine == "add" else "takes them into its result"}.
      {f"The select on line {pad.missed_by.node.line} does not test this edge." if pad.missed_by else ""}
      Wrong whenever `{pad.axis.block}` does not divide `{pad.axis.extent}`.
    fix: >-
      Select {identity if identity != none else "the combiner's identity"} there first, where the offset plus the lane
      is not below `{pad.axis.extent}`.
  - id: scatter
    each: access in kernel.accesses if access.kind == "scatter"
    let:
      pad: >-
        first(pad for pad in access.indices.padding() if can_be_ragged(kernel, pad.axis)
              if not (pad.selected_by and pad.holds != 0 or number(pad.holds) < 0))
    where: pad != none
    downgrade: ragged_excuse(kernel, pad.axis)
    evidence: >-
      `{padded_tile(pad)}` (line {pad.axis.node.line}) holds 0 past `{pad.axis.extent}`, so this scatter overwrites
      {f"row {pad.holds}" if number(pad.holds) != none else "a row"} of `{access.descriptor}` with padding.
      Wrong whenever `{pad.axis.block}` does not divide `{pad.axis.extent}`.
    fix: Select an index past the last row there first; the descriptor drops such rows.
examined: >-
  {plural([op for kernel in kernels for op in kernel.operations if op.combine and op.input], "reduction")} and
  {plural([access for kernel in kernels for access in kernel.accesses if access.kind == "scatter"], "scatter")}
tests:
  - {name: zeros into a sum, sample: row_sum, status: PASS}
  - name: an exponential into a sum
    sample: row_sum
    edit: [["tl.sum(x * x, axis=1)", "tl.sum(tl.exp(x - total[:, None]), axis=1)  # expect: fail"]]
    says: ["`x` (line 14) holds 0 past `N`", "`tl.exp(x - total[:, None])` makes those lanes non-zero"]
  - name: zeros into a maximum
    sample: row_sum
    edit: [["tl.sum(x * x, axis=1)", "tl.max(x, axis=1)  # expect: fail"]]
    says: Select -inf there
  - name: zeros into a maximum of magnitudes
    sample: row_sum
    edit: [["tl.sum(x * x, axis=1)", "tl.max(tl.abs(x), axis=1)"]]
    status: PASS
  - name: a select on the lanes that remain
    sample: row_sum
    edit: [["x * x", "tl.where(tl.arange(0, BN)[None, :] < N - col, tl.exp(x), 0.0)"]]
    status: PASS
  - name: a maximum that picks one loaded index
    sample: row_sum
    edit: [["tl.sum(x * x,", "tl.max(tl.where(tl.arange(0, BN)[None, :] == tl.load(x_ptr).to(tl.int32), x, -float('inf')),"]]
    status: PASS
  - name: a select that forgets the offset
    sample: row_sum
    edit: [["x * x, axis=1)", "tl.where(tl.arange(0, BN)[None, :] < N, tl.exp(x), 0.0), axis=1)  # expect: fail"]]
    says: does not test this edge
  - name: a peeled tile added to an accumulator that holds other tiles
    sample: row_sum
    edit:
      - &wide ["total = tl.zeros([BM], tl.float32)", "total = x_desc.load([band * BM, 0]).to(tl.float32)"]
      - &rest ["range(0, N, BN)", "range(BN, N, BN)"]
      - ["tl.sum(x * x, axis=1)", "x"]
      - ["BM], total)", "BM], tl.sum(total, axis=1))"]
    status: PASS
  - name: the same, where the loop disturbs its padding
    sample: row_sum
    edit: [*wide, *rest, ["tl.sum(x * x, axis=1)", "tl.exp(x)"], ["BM], total)", "BM], tl.sum(total, axis=1))  # expect: fail"]]
  - name: a padded index into a scatter
    sample: row_sum
    edit:
      - - "out_desc.store([band * BM], total)"
        - |-
          rows = out_desc.load([band * BM]).to(tl.int32)
                  row_desc = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [1, BN])
                  row_desc.scatter(tl.zeros([BM, BN], tl.float32), rows, 0)  # expect: fail
    says: overwrites row 0
  - name: a tail filled with what is then subtracted
    sample: row_sum
    edit: [["x * x", "tl.where(col + tl.arange(0, BN)[None, :] < N, x, total[:, None]) - total[:, None]"]]
    status: PASS
  - name: the same, with the sides of the select exchanged
    sample: row_sum
    edit: [["x * x", "tl.where(col + tl.arange(0, BN)[None, :] < N, total[:, None], x) - total[:, None]"]]
    status: FAIL
