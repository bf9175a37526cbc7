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
