# What Triton 3.9's operations compute, for replay. `make test-run` tests every row against Triton's interpreter.
tables:
  # A float has `fraction` and `exponent` bits. `tolerance` is the error that its rounding may cause, relative to an
  # element's size plus the mean size of its tensor.
  formats:
    fp64: {fraction: 52, exponent: 11, tolerance: 0.0002}
    fp32: {fraction: 23, exponent: 8, tolerance: 0.0002}
    fp16: {fraction: 10, exponent: 5, tolerance: 0.004}
    bf16: {fraction: 7, exponent: 8, tolerance: 0.03}
    fp8e4nv: {fraction: 3, exponent: 4, largest: 448, tolerance: 0.2}
    fp8e5: {fraction: 2, exponent: 5, largest: 57344, tolerance: 0.3}
    fp8e4b8: {fraction: 3, exponent: 4, bias: 8, largest: 240, tolerance: 0.2}
    fp8e4b15: {fraction: 3, exponent: 4, bias: 15, largest: 1.75, tolerance: 0.2}
    fp8e5b16: {fraction: 2, exponent: 5, bias: 16, largest: 57344, tolerance: 0.3}
    u64: {unsigned: true}
    u32: {unsigned: true}
    u16: {unsigned: true}
    u8: {unsigned: true}
    i1: {unsigned: true}

  # By the `function` of an operation or an operator, or by an operation's own name. A function with no row stands as a
  # fixed pseudo-random function of its operands.
  arithmetic:
    add: {computes: add}
    sub: {computes: subtract}
    mul: {computes: multiply}
    div: {computes: divide, floating: true, widens: [fp16, bf16, fp8e4nv, fp8e5, fp8e4b8, fp8e4b15, fp8e5b16]}
    floordiv: {computes: divide_toward_zero}
    ceildiv: {computes: divide_rounding_up}
    mod: {computes: fmod, widens: [fp16, bf16]}
    pow: {computes: power, floating: true}
    neg: {computes: negative}
    abs: {computes: absolute}
    min: {computes: fmin, given: {triton.language.PropagateNan.ALL: min_or_nan}}
    max: {computes: fmax, given: {triton.language.PropagateNan.ALL: max_or_nan}}
    min_or_nan: {computes: minimum}
    max_or_nan: {computes: maximum}
    shl: {computes: left_shift}
    shr: {computes: right_shift}
    and: {computes: bitwise_and}
    or: {computes: bitwise_or}
    xor: {computes: bitwise_xor}
    invert: {computes: invert}
    not: {computes: logical_not, gives: i1}
    lt: {computes: less, gives: i1}
    le: {computes: less_equal, gives: i1}
    gt: {computes: greater, gives: i1}
    ge: {computes: greater_equal, gives: i1}
    eq: {computes: equal, gives: i1}
    ne: {computes: not_equal, gives: i1}
    exp: {computes: exp, floating: true}
    exp2: {computes: exp2, floating: true}
    log: {computes: log, floating: true}
    log2: {computes: log2, floating: true}
    sqrt: {computes: sqrt, floating: true}
    sin: {computes: sin, floating: true}
    cos: {computes: cos, floating: true}
    tan: {computes: tan, floating: true}
    tanh: {computes: tanh, floating: true}
    erf: {computes: erf, floating: true}
    floor: {computes: floor, floating: true}
    ceil: {computes: ceil, floating: true}
    trunc: {computes: trunc, floating: true}
    round: {computes: rint, floating: true}
    triton.language.umulhi: {computes: high_product}
    triton.language.uint_to_uniform_float: {computes: uniform, gives: fp32}
    triton.language.libdevice.round: {computes: round_away_from_zero, floating: true}
    triton.language.libdevice.llrint: {computes: rint, floating: true, gives: i64}
    triton.language.libdevice.llround: {computes: round_away_from_zero, floating: true, gives: i64}
    triton.language.libdevice.float2int_rn: {computes: rint, floating: true, gives: i32}
    triton.language.libdevice.float2int_rz: {computes: trunc, floating: true, gives: i32}
    triton.language.libdevice.isinf: {computes: isinf, gives: i1}
    triton.language.libdevice.finitef: {computes: isfinite, gives: i1}
    triton.language.libdevice.isfinited: {computes: isfinite, gives: i1}
    triton.language.libdevice.signbit: {computes: signbit, gives: i32}
    triton.language.libdevice.asin: {computes: arcsin, floating: true}
    triton.language.libdevice.acos: {computes: arccos, floating: true}
    triton.language.libdevice.atan: {computes: arctan, floating: true}
    triton.language.libdevice.atan2: {computes: arctan2, floating: true}
    triton.language.libdevice.sinh: {computes: sinh, floating: true}
    triton.language.libdevice.cosh: {computes: cosh, floating: true}
    triton.language.libdevice.asinh: {computes: arcsinh, floating: true}
    triton.language.libdevice.acosh: {computes: arccosh, floating: true}
    triton.language.libdevice.atanh: {computes: arctanh, floating: true}
    triton.language.libdevice.log10: {computes: log10, floating: true}
    triton.language.libdevice.cbrt: {computes: cbrt, floating: true}
    triton.language.libdevice.copysign: {computes: copysign, floating: true}
    triton.language.libdevice.fmod: {computes: fmod, floating: true}
    triton.language.libdevice.hypot: {computes: hypot, floating: true}
    triton.language.libdevice.remainder: {computes: nearest_remainder, floating: true}
    triton.language.libdevice.nextafter: {computes: nextafter, floating: true}
    triton.language.libdevice.ldexp: {computes: scale_by_power_of_two, floating: true}
    triton.language.libdevice.erfc: {computes: erfc, floating: true}
    triton.language.libdevice.erfinv: {computes: erfinv, floating: true}
    triton.language.libdevice.normcdfinv: {computes: normal_quantile, floating: true}
    triton.language.libdevice.tgamma: {computes: gamma, floating: true}
    triton.language.libdevice.lgamma: {computes: log_gamma, floating: true}
    triton.language.libdevice.popc: {computes: count_ones, gives: i32}
    triton.language.libdevice.clz: {computes: leading_zeros, gives: i32}
    triton.language.libdevice.ffs: {computes: first_one, gives: i32}

  # Reductions and scans, by their `combine`.
  combinations:
    add: {computes: add, widens: [i1, i8, i16, u8, u16]}
    mul: {computes: multiply, widens: [i1, i8, i16, u8, u16]}
    max: {computes: fmax, widens: [fp16, bf16, i1, i8, i16, u8, u16], signed: true, position: argmax}
    min: {computes: fmin, widens: [fp16, bf16, i1, i8, i16, u8, u16], signed: true, position: argmin}
    and: {computes: bitwise_and}
    or: {computes: bitwise_or}
    xor: {computes: bitwise_xor}

  # The operations of the kind `opaque`. Replay cannot execute one that has no row.
  movements:
    triton.language.join: join
    triton.language.split: split
    triton.language.cat: concatenate
    triton.language.interleave: interleave
    triton.language.sort: sort
    triton.language.bitonic_merge: merge
    triton.language.flip: flip
    triton.language.topk: greatest
    triton.language.histogram: histogram
    triton.language.gather: take
    triton.language.rand: uniform
    triton.language.randn: normal
    triton.language.randint: random
    triton.language.rand4x: uniform
    triton.language.randn4x: normal
    triton.language.randint4x: random
    triton.language.philox: random
    triton.language.philox_impl: random

  # What a kernel can ask of an element type: the types that say yes.
  type_questions:
    is_fp64: [fp64]
    is_fp32: [fp32]
    is_fp16: [fp16]
    is_bf16: [bf16]
    is_fp8: [fp8e4nv, fp8e5, fp8e4b8, fp8e4b15, fp8e5b16]
    is_floating: [fp64, fp32, fp16, bf16, fp8e4nv, fp8e5, fp8e4b8, fp8e4b15, fp8e5b16]
    is_standard_floating: [fp64, fp32, fp16, bf16]
    is_int: [i1, i8, i16, i32, i64, u8, u16, u32, u64]
    is_int_signed: [i8, i16, i32, i64]
    is_int_unsigned: [i1, u8, u16, u32, u64]
    is_bool: [i1]
    is_int1: [i1]
    is_int8: [i8]
    is_int16: [i16]
    is_int32: [i32]
    is_int64: [i64]
    is_uint8: [u8]
    is_uint16: [u16]
    is_uint32: [u32]
    is_uint64: [u64]
    is_fp8e4nv: [fp8e4nv]
    is_fp8e5: [fp8e5]
    is_fp8e4b8: [fp8e4b8]
    is_fp8e4b15: [fp8e4b15]
    is_fp8e5b16: [fp8e5b16]
