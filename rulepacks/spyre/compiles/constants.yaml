id: compile-time-arguments
title: Extents and axes are compile-time values
rationale: A local is a run-time value unless it is annotated `tl.constexpr`, even if it is computed from constants.
data:
  # The parameters that must be compile-time values, by kind of operation or by function.
  constant:
    lanes: [start, end]
    fill: [shape]
    reshape: [shape]
    broadcast: [shape]
    permute: [dims]
    expand: [axis]
    reduce: [axis]
    descriptor: [block_shape]
    number: [x]
    triton.language.static_range: [arg1, arg2, step]
    triton.language.static_assert: [cond]
    math.sqrt: [x]
    math.log: [x]
    math.log2: [x]
    math.exp: [x]
each: kernel in kernels for op in kernel.operations
checks:
  - id: run-time
    each: >-
      name in this.data.constant.get(op.name) or this.data.constant.get(op.kind) or []
      for built in kernel.compilations for form in built.forms(op.arg(name)) if is_run_time(form)
    let:
      # No annotation would mend such an extent, and `block-shape` reports it.
      is_run_time_block: op.kind == "descriptor" and not kernel.is_compile_time(form.value.term)
    where: may_translate(built, op) and not is_run_time_block
    evidence: "`{form.value}` is a run-time value, and the `{name}` of `{op.node.name}` must be known at compile time."
    fix: "Annotate the parameter or the local that it comes from with `tl.constexpr`, as in `HALF: tl.constexpr = BLOCK // 2`."
  - id: assertion
    each: built in kernel.compilations if op.name == "triton.language.static_assert" for form in built.forms(op.arg("cond"))
    let:
      is_false: form.is_constant and built.launch.number(form.value.term) == 0
    where: is_false and must_translate(built, op)
    evidence: "`{brief(form.value.node.text)}` does not hold {constants_given(kernel, built)}."
    fix: Launch it with values that the assertion allows.
at: op
examined: "{plural(kernels, 'kernel')}"
tests:
  - name: an annotated local
    sample: row_sum
    edit: [["    x_desc =", "    W: tl.constexpr = BN * 2\n    x_desc ="], ["[BM, BN])", "[BM, W])"]]
    status: PASS
  - name: a plain local
    sample: row_sum
    edit: [["    x_desc =", "    W = BN * 2\n    x_desc ="], ["[BM, BN])", "[BM, W])  # expect: fail"]]
  - name: a run-time parameter
    sample: row_sum
    edit: [["tl.zeros([BM], tl.float32)", "tl.zeros([M], tl.float32)  # expect: fail"]]
  - name: a helper of another file may be given constants
    source: |
      @triton.jit
      def lanes(n):
          return tl.arange(0, n)
    status: PASS
  - name: a helper of another file may be given tiles of any shape
    source: |
      @triton.jit
      def halves(x):
          tl.static_assert(len(x.shape) == 2)
          return x.reshape(x.shape[0], x.shape[1] // 2, 2)
    status: PASS
  - name: a function that Python runs at compile time
    sample: row_sum
    edit:
      - ["@triton.jit\n", "@triton.constexpr_function\ndef twice(n):\n    wide = n * 2\n    return wide\n\n@triton.jit\n"]
      - ["[BM, BN])", "[BM, twice(BN)])"]
    status: PASS
  - name: an assertion that the launch breaks
    sample: row_sum
    edit: [["    x_desc =", "    tl.static_assert(BN <= 32)  # expect: fail\n    x_desc ="]]
