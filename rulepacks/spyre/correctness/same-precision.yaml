id: same-precision
title: The kernel keeps the original's precision
rationale: >-
  A narrower accumulator, a dropped upcast or another output type changes results on real data, though the formula is
  the same. A cast to the output's own type may be spelt in any way, or left to the store.
applies: compares
skipped: "{why_not_compared}"
sites: pairs
let:
  launches: pair.second.launches
at: item.node
checks:
  - id: accumulator
    each: item in after.accumulators
    where: is_narrower_than_all(item, before.accumulators, launches)
    evidence: This accumulates in {item}; the original accumulates in {listed(before.accumulators, 3, "")}.
    fix: Accumulate in {first(before.accumulators)}.
  - id: arithmetic
    each: item in after.arithmetic
    let:
      is_an_accumulator: any(other.node == item.node or other.name == item.name for other in after.accumulators)
    where: is_narrower_than_all(item, before.arithmetic, launches) and not is_an_accumulator
    evidence: This is computed in {item}; the original converts to {first(before.arithmetic)} first.
    fix: Restore the upcast.
  - id: conversion
    each: item in after.conversions if is_short_float(item.dtype) and not item.dtype.tensors
    let:
      output_types: "[launch.type_of(tensor) for launch in launches for tensor in after.writes]"
      original_casts: "[other for other in before.conversions if is_short_float(other.dtype)]"
      is_new_type: not any(other.name == item.name for other in before.conversions + before.accumulators)
      is_the_outputs_type: all(type == item.dtype.known for type in output_types)
      fits_the_known_outputs: >-
        any(type != none for type in output_types) and all(type == none or type == item.dtype.known for type in output_types)
    where: is_new_type and (original_casts or not is_the_outputs_type)
    downgrade: >-
      not original_casts and fits_the_known_outputs and is_stored(pair.second, item.node)
      and "Some launches do not say what type the output has."
    evidence: >-
      This converts to {item}, where the original
      {f"converts to {listed(original_casts, 3, '')}" if original_casts else "follows the output's own type"}.
    fix: Convert as the original does, or leave the conversion to the store.
  - id: signedness
    # From one integer type to another the bits are kept. From a float, values out of range are not.
    each: item in lacking(after.conversions, before.conversions) if item.node.operands[0].dtype.known.floating
    let:
      other_sign: >-
        first([other for other in lacking(before.conversions, after.conversions)
        if not other.dtype.known.floating and other.dtype.known.bits == item.dtype.known.bits])
      is_to_an_integer: item.dtype.known != none and not item.dtype.known.floating
    where: is_to_an_integer and other_sign != none
    evidence: This converts to {item}, where the original converts to {other_sign}. Half of the range is lost.
    fix: Convert to {other_sign}.
  - id: factors
    each: item in dots_of(pair.second)
    let:
      inherited: first(factor for factor in item.operands if factor.dtype.known == none and factor.dtype.tensors)
      mixes_types: >-
        item.operands[0].dtype.tensors != item.operands[1].dtype.tensors
        and inherited != none and any(factor.dtype.known.floating for factor in item.operands)
      # Where a launch gives the type, `compiles` judges it.
      no_launch_gives_the_type: all(launch.scalar(inherited.dtype) == none for launch in launches)
      original_takes_any_type: >-
        dots_of(pair.first) and all(factor.dtype.known == none for other in dots_of(pair.first) for factor in other.operands)
    where: mixes_types and no_launch_gives_the_type and original_takes_any_type
    at: item
    evidence: >-
      One factor here has a type of its own, and the other that of {listed(inherited.dtype.tensors)}. The original gives both
      its tensors' type, so it takes inputs for which this does not compile.
    fix: Convert one factor to the other's type, as the original does.
examined: accumulators, arithmetic and conversions are as wide as the original's
tests:
  - {name: the same types, sample: row_sum, status: PASS}
  - name: the store's conversion spelt out
    sample: row_sum
    edit: [["BM], total)", "BM], total.to(out_ptr.dtype.element_ty))"]]
    status: PASS
  - name: a narrower accumulator
    sample: row_sum
    edit: [["[BM], tl.float32", "[BM], tl.float16"], ["x * x, axis=1)", "x * x, axis=1).to(tl.float16)"]]
    status: FAIL
    says: This accumulates in fp16
  - name: a product taken before the upcast
    sample: row_sum
    edit: [["col]).to(tl.float32)", "col])"], ["x * x, axis=1)", "(x * x).to(tl.float32), axis=1)  # expect: fail"]]
    says: converts to fp32 first
  - name: the reciprocal of a run-time number is as wide as that of the number of programs
    sample: row_sum
    edit:
      - [original.py, "other=0.0).to(tl.float32)", "other=0.0) * (1.0 / tl.num_programs(0))"]
      - ["col]).to(tl.float32)", "col]) * (1.0 / M)"]
    status: PASS
  - name: a maximum is taken in fp32
    sample: row_sum
    edit:
      - &peaked [original.py, "x * x, axis=0", "x * tl.max(x), axis=0"]
      - ["col]).to(tl.float32)", "col])"]
      - ["x * x, axis=1", "x * tl.max(x, 1)[:, None], axis=1"]
    assume: {x_ptr: fp16}
    status: PASS
  - name: unless its position is asked for
    sample: row_sum
    edit:
      - *peaked
      - ["col]).to(tl.float32)", "col])"]
      - ["x * x, axis=1", "x * tl.max(x, 1, return_indices=True)[0][:, None], axis=1"]
    assume: {x_ptr: fp16}
    status: FAIL
  - name: a dot's out_dtype yields to fp32 inputs
    sample: row_sum
    edit:
      - &product ["x * x, axis=1", "tl.dot(x, tl.full([BN, BN], 1, x.dtype), out_dtype=tl.float16), axis=1"]
      - ["col]).to(tl.float32)", "col])"]
    assume: {x_ptr: fp32}
    status: PASS
  - name: but not to fp16 inputs
    sample: row_sum
    edit: [*product, ["col]).to(tl.float32)", "col])"]]
    assume: {x_ptr: fp16}
    status: FAIL
  - name: a factor that is no longer converted to the other's type
    sample: row_sum
    edit:
      - [original.py, "tl.sum(x * x, axis=0)", "tl.sum(tl.dot(x[None, :].to(y.dtype), y[:, None]))"]
      - [original.py, "    tl.store(", "    y = tl.load(x_ptr + cols, mask=cols < N)\n    tl.store("]
      - ["x * x, axis=1)", "tl.dot(x, x_desc.load([0, col]).T), axis=1)  # expect: fail"]
    says: does not compile
  - name: another output type
    sample: row_sum
    edit: [["BM], total)", "BM], total.to(tl.bfloat16))  # expect: fail"]]
    says: This converts to bf16
  - name: the same integer type
    sample: row_sum
    edit:
      - &quantized [original.py, "axis=0))", "axis=0).to(tl.int8))"]
      - ["BM], total)", "BM], tl.cast(total, tl.int8))"]
    status: PASS
  - name: an unsigned type for a signed one
    sample: row_sum
    edit: [*quantized, ["BM], total)", "BM], total.to(tl.uint8))  # expect: fail"]]
    says: This converts to u8, where the original converts to i8
  - name: the same bits, read as unsigned
    sample: row_sum
    edit: [*quantized, ["BM], total)", "BM], total.to(tl.int8).to(tl.uint8))"]]
    status: PASS
