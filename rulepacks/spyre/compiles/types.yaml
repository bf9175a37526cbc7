id: matching-types
title: Element types fit their operations
rationale: Triton converts between types only in arithmetic and in stores. A type that no launch gives may be any.
data:
  # What each function takes as `x`.
  takes:
    - {types: [fp32, fp64], functions: [exp, exp2, log, log2, sin, cos, sqrt, rsqrt, erf, floor, ceil]}
    - {types: [fp32], functions: [sqrt_rn, div_rn]}
  # These multiply with each other.
  eight_bit_floats: [fp8e4nv, fp8e5, fp8e4b8, fp8e4b15, fp8e5b16]
  factors: [i8, fp16, bf16, fp32, fp64]
  widest_index: 32
each: kernel in kernels for built in kernel.compilations
checks:
  - id: function
    each: >-
      op in kernel.operations if op.kind == "elementwise" and op.name.startswith("triton.language.")
      for row in this.data.takes if op.name[len("triton.language."):] in row.functions for form in built.forms(op.arg("x"))
    let:
      is_accepted: any(type.name in row.types for type in form.types)
    where: is_run_time(form) and not is_accepted and must_translate(built, op)
    at: op
    evidence: >-
      `{op.node.name}` takes {" or ".join(row.types)}, and is given {type_words(form)}
      {given(built.launch, form.value.dtype.tensors)}.
    fix: Convert the operand with `.to(tl.float32)` first.
  - id: changed
    each: pair in built.pairs if pair.kind in ["carry", "branch"]
    let:
      keeps_its_type: any(type in pair.second.types for type in pair.first.types)
    where: not keeps_its_type and must_translate(built, pair)
    at: pair
    evidence: >-
      `{pair.name or brief(pair.node.text)}` is {type_words(pair.first)}
      {"before the loop" if pair.kind == "carry" else "on one side of a run-time test"}, and {type_words(pair.second)}
      {"after its body" if pair.kind == "carry" else "on the other"}.
    fix: Give it one type throughout, with `.to` or with the `dtype` of its first value.
  - id: dot
    each: pair in built.pairs if pair.kind == "contract" and pair.name == "triton.language.dot"
    let:
      share_a_type: any(type in pair.second.types and type.name in this.data.factors for type in pair.first.types)
      are_both_fp8: >-
        all(any(type.name in this.data.eight_bit_floats for type in factor.types) for factor in [pair.first, pair.second])
    where: must_translate(built, pair) and not (share_a_type or are_both_fp8)
    at: pair
    evidence: "`tl.dot` is given {type_words(pair.first)} and {type_words(pair.second)}."
    fix: Convert both factors to one of {listed(this.data.factors)}.
  - id: offset
    each: >-
      access in kernel.accesses if access.descriptor
      for form in built.forms([access.offsets, access.indices]) if form.is_constant != none
    let:
      is_float_or_wide: all(type.floating or type.bits > this.data.widest_index for type in form.types)
    where: is_float_or_wide and must_translate(built, access)
    at: access
    evidence: >-
      `{form.value}` is {"a float" if only_floats(form) else "64 bits wide"}, and a descriptor takes offsets and indices
      that are whole numbers of at most {this.data.widest_index} bits.
    fix: Convert it with `.to(tl.int32)`. Between whole numbers, `/` gives a float.
  - id: offset-shape
    each: access in kernel.accesses if access.descriptor
    let:
      has_a_tile_as_offset: any(has_several_elements(form) for form in built.forms(access.offsets))
      has_a_scalar_as_rows: any(is_scalar(form) for form in built.forms(access.indices))
    where: must_translate(built, access) and (has_a_tile_as_offset or has_a_scalar_as_rows)
    at: access
    evidence: A descriptor takes single numbers as offsets, and a tile as the rows of a gather or a scatter.
    fix: Pass where the block starts, and not its lanes. A gather takes its rows first.
  - id: loop-bound
    each: op in kernel.operations if op.kind == "loop" for form in built.forms([op.arg("arg1"), op.arg("arg2"), op.arg("step")])
    where: (only_floats(form) or has_several_elements(form)) and must_translate(built, op)
    at: op
    evidence: "`{form.value}` is {'a float' if only_floats(form) else 'a tile'}, and a loop's bounds are single whole numbers."
    fix: Divide with `//` or `tl.cdiv`, and reduce a tile first.
examined: "{plural(kernels, 'kernel')}"
tests:
  - name: exp of a type that no launch gives
    sample: row_sum
    edit: [[".to(tl.float32)", ""], ["x * x,", "tl.exp(x),"]]
    status: PASS
  - name: exp of 16 bits
    sample: row_sum
    assume: {x_ptr: fp16}
    edit: [[".to(tl.float32)", ""], ["x * x, axis=1)", "tl.exp(x * 2.0), axis=1)  # expect: fail"]]
  - name: a quotient of 16 bits has 32
    sample: row_sum
    assume: {x_ptr: fp16}
    edit: [[".to(tl.float32)", ""], ["x * x,", "tl.exp(x / 2),"]]
    status: PASS
  - name: an accumulator that the body widens
    sample: row_sum
    edit: [["[BM], tl.float32", "[BM], tl.float16"], ["N, BN):", "N, BN):  # expect: fail"]]
    says: fp16 before the loop
  - name: a dot of two types
    sample: row_sum
    edit: [["            total +=", "            y = tl.dot(x, tl.trans(x).to(tl.float16))  # expect: fail\n            total +="]]
  - name: a 64-bit offset
    sample: row_sum
    edit: [["[band * BM], total)", "[band.to(tl.int64) * N], total)  # expect: fail"]]
  - name: a float offset
    sample: row_sum
    edit: [["[band * BM], total)", "[band / BM], total)  # expect: fail"]]
  - name: lanes as an offset
    sample: row_sum
    edit: [["[band * BM], total)", "[band * BM + tl.arange(0, BM)], total)  # expect: fail"]]
  - {name: a power as a bound, sample: row_sum, edit: [["range(0, N, BN)", "range(0, 2 ** BM, BN)"]], status: PASS}
  - name: a float after an unknown star, where a decorator supplies the block
    source: |
      from tuning import tuned

      @tuned
      @triton.jit
      def k(x_ptr, n, row_stride, col_stride, eps, B: tl.constexpr):
          for i in range(0, n, B):
              tl.store(x_ptr + i, eps)

      def go(x, n, strides):
          k[(32,)](x, n, *strides, 0.5)
    status: PASS
  - name: a float bound
    sample: row_sum
    edit: [["range(0, N, BN):", "range(0, N / 2, BN):  # expect: fail"]]
