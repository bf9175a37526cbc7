id: supported-operators
title: Operators get operands that they take
rationale: A run-time value has no `**` and no items, and only whole numbers have `//` and the bitwise operators.
data:
  whole_only: [floordiv, ceildiv, and, or, xor, invert, shl, shr]
each: kernel in kernels
checks:
  - id: power
    each: value in kernel.values if value.function == "pow" and value.node.callee == none
    let:
      has_a_run_time_operand: >-
        any(is_run_time(form) and may_translate(built, value) for built in kernel.compilations for form in built.forms(value.operands))
    where: has_a_run_time_operand
    evidence: "`{brief(value.node.text)}` uses `**` on a run-time value, which Triton does not define."
    fix: Multiply, or use `tl.exp2` and `tl.log2`.
  - id: item
    each: value in kernel.values if value.function == "item"
    let:
      indexes_a_tile: >-
        any(form.shape and may_translate(built, value) for built in kernel.compilations for form in built.forms(value.operands[0]))
    where: indexes_a_tile
    evidence: "`{brief(value.node.text)}` indexes a tile, which takes only `:` and `None`."
    fix: Select the lanes with `tl.where` and reduce, or load them by themselves.
  - id: float
    each: >-
      value in kernel.values if value.function in this.data.whole_only
      for built in kernel.compilations if is_run_time(first(built.forms(value)))
    where: any(only_floats(form) for form in built.forms(value.operands)) and must_translate(built, value)
    at: value
    evidence: "`{brief(value.node.text)}` takes whole numbers, and is given a float."
    fix: Convert the operand with `.to(tl.int32)`. Between whole numbers, `/` gives a float.
examined: "{plural(kernels, 'kernel')}"
tests:
  - {name: products, sample: row_sum, status: PASS}
  - name: a power of a tile
    sample: row_sum
    edit: [["x * x, axis=1)", "x ** 2, axis=1)  # expect: fail"]]
  - name: a power of constants
    sample: row_sum
    edit: [["x * x,", "x * BN ** -0.5,"]]
    status: PASS
  - name: an item of a tile
    sample: row_sum
    edit: [["x * x, axis=1)", "x * x[0], axis=1)  # expect: fail"]]
  - name: floor division of floats
    sample: row_sum
    edit: [["x * x, axis=1)", "x // 2, axis=1)  # expect: fail"]]
