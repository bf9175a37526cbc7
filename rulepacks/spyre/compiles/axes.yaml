id: existing-axes
title: Axes and permutations fit the tile
rationale: Triton checks each axis against the rank of its tile or of the grid.
data: {grid_axes: 3}
each: kernel in kernels for op in kernel.operations if op.kind in ["reduce", "scan", "expand", "permute", "program_id", "program_count"]
checks:
  - id: axis
    each: >-
      built in kernel.compilations if op.kind in ["reduce", "scan", "expand"]
      for tile in built.forms(op.arg(op.spec.params[0]))[:1] if tile.shape != none
    let:
      axes: present([built.launch.number(form.value.term) for form in built.forms(op.arg(op.spec.params[1]))])
      rank: len(tile.shape) + (len(axes) if op.kind == "expand" and not op.spec.get("drop") else 0)
      is_out_of_range: any(axis < -rank or axis >= rank for axis in axes)
    where: is_out_of_range and may_translate(built, op)
    evidence: "`{brief(op.node.text)}` names an axis that is not there: its operand is {extents(tile.shape)}."
    fix: Count axes from 0, or from -1 at the right.
    downgrade: unless_sure(built, op)
  - id: permutation
    each: >-
      built in kernel.compilations if op.kind == "permute"
      for tile in built.forms(op.arg("input")) if tile.shape != none
    let:
      order: '[built.launch.number(form.value.term) for form in built.forms(op.arg("dims"))]'
      # With no order given, the last two axes are swapped.
      is_no_permutation: none not in order and sorted(order) != range(len(tile.shape)) if order else len(tile.shape) < 2
    where: is_no_permutation and may_translate(built, op)
    evidence: "`{brief(op.node.text)}` does not reorder the axes of {extents(tile.shape)}."
    fix: Name each axis once, from 0.
    downgrade: unless_sure(built, op)
  - id: grid
    let:
      asks_the_grid: op.kind in ["program_id", "program_count"] and op.spec.params == ["axis"]
      axis: op.arg("axis").constant
    where: asks_the_grid and axis != none and axis not in range(this.data.grid_axes) and translating(kernel, op)
    evidence: "`{op.node.text}` names an axis that no grid has."
    fix: Use 0, 1 or 2.
at: op
explains: cannot be worked out (line {op.node.line})
examined: "{plural(kernels, 'kernel')}"
tests:
  - {name: an axis from the right, sample: row_sum, edit: [["axis=1", "axis=-1"]], status: PASS}
  - name: a third axis of a matrix
    sample: row_sum
    edit: [["axis=1)", "axis=2)  # expect: fail"]]
  - {name: a new last axis, sample: row_sum, edit: [["x * x,", "x * tl.expand_dims(total, 1),"]], status: PASS}
  - name: an axis named twice
    sample: row_sum
    edit: [["x * x, axis=1)", "tl.permute(x, (1, 1)), axis=1)  # expect: fail"]]
  - name: a fourth axis of the grid
    sample: row_sum
    edit: [["tl.program_id(0) * share", "tl.program_id(3) * share  # expect: fail"]]
