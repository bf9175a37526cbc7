# What Triton's functions do, in the engine's kinds of operation. A new function costs one row.
tables:
  dialect:
    decorators: [triton.jit]
    compile_time: [triton.language.constexpr]
    namespace: triton.language

  aliases:
    vllm.triton_utils.tl: triton.language
    vllm.triton_utils.tldevice: triton.language.libdevice
    vllm.triton_utils.triton: triton
    triton.runtime.jit.jit: triton.jit
    triton.runtime.autotuner: triton
    triton.runtime: triton
    triton.language.core: triton.language
    triton.language.math: triton.language
    triton.language.random: triton.language
    triton.language.standard: triton.language
    triton.language.extra.libdevice: triton.language.libdevice
    triton.language.extra.cuda.libdevice: triton.language.libdevice
    triton.language.extra.hip.libdevice: triton.language.libdevice

  types:
    fp64: {bits: 64, floating: true, names: [f64, float64, triton.language.float64, torch.float64, torch.double, .double]}
    fp32: {bits: 32, floating: true, names: [f32, float32, triton.language.float32, torch.float32, torch.float, .float]}
    fp16: {bits: 16, floating: true, names: [f16, float16, triton.language.float16, torch.float16, torch.half, .half]}
    bf16: {bits: 16, floating: true, names: [bfloat16, triton.language.bfloat16, torch.bfloat16, .bfloat16]}
    fp8e4nv: {bits: 8, floating: true, names: [fp8, triton.language.float8e4nv, torch.float8_e4m3fn]}
    fp8e5: {bits: 8, floating: true, names: [triton.language.float8e5, torch.float8_e5m2]}
    fp8e4b8: {bits: 8, floating: true, names: [triton.language.float8e4b8]}
    fp8e4b15: {bits: 8, floating: true, names: [triton.language.float8e4b15]}
    fp8e5b16: {bits: 8, floating: true, names: [triton.language.float8e5b16]}
    i64: {bits: 64, names: [int64, triton.language.int64, torch.int64, torch.long, .long]}
    i32: {bits: 32, names: [int32, triton.language.int32, torch.int32, torch.int, .int]}
    i16: {bits: 16, names: [int16, triton.language.int16, torch.int16]}
    i8: {bits: 8, names: [int8, triton.language.int8, torch.int8]}
    i1: {bits: 1, names: [bool, triton.language.int1, torch.bool]}
    u64: {bits: 64, names: [uint64, triton.language.uint64]}
    u32: {bits: 32, names: [uint32, triton.language.uint32]}
    u16: {bits: 16, names: [uint16, triton.language.uint16]}
    u8: {bits: 8, names: [uint8, triton.language.uint8, torch.uint8]}

  # What padded lanes must hold for each way of combining lanes.
  identities: {add: 0, mul: 1, max: -.inf, min: .inf, or: 0, xor: 0, and: 1}

  # Pairs whose difference is often made up for outside the kernel, by scaling an input.
  compensated: {exp2: exp, log2: log}

  operations:
    # Programs and loops. What yields a program id is every row of the kind `program_id`.
    triton.language.program_id: {kind: program_id, params: [axis]}
    triton.language.num_programs: {kind: program_count, params: [axis]}
    range: {kind: loop, params: [arg1, arg2, step]}
    triton.language.range: {kind: loop, params: [arg1, arg2, step]}
    triton.language.static_range: {kind: loop, params: [arg1, arg2, step], unrolled: true}

    # Memory
    triton.language.make_tensor_descriptor: {kind: descriptor, params: [base, shape, strides, block_shape, padding_option], roles: {padding_option: padding}}
    triton.language._experimental_make_tensor_descriptor: {same_as: triton.language.make_tensor_descriptor}
    triton.language.make_block_ptr: {kind: descriptor, params: [base, shape, strides, offsets, block_shape, order]}
    triton.language.advance: {kind: advance, params: [base, offsets]}
    triton.language.load: {kind: load, params: [pointer, mask, other, boundary_check, padding_option, cache_modifier, eviction_policy, volatile]}
    triton.language.store: {kind: store, params: [pointer, value, mask, boundary_check, cache_modifier, eviction_policy]}
    descriptor.load: {kind: load, params: [desc, offsets]}
    triton.language.load_tensor_descriptor: {kind: load, params: [desc, offsets]}
    descriptor.store: {kind: store, params: [desc, offsets, value]}
    triton.language.store_tensor_descriptor: {kind: store, params: [desc, offsets, value]}
    descriptor.gather: {kind: load, params: [desc, x_offsets, "*y_offset"], roles: {x_offsets: indices, y_offset: offsets}}
    descriptor.scatter: {kind: store, params: [desc, value, x_offsets, "*y_offset"], roles: {x_offsets: indices, y_offset: offsets}}
    triton.language.atomic_add: {kind: store, params: [pointer, val, mask, sem, scope], roles: {val: value}, combine: add}
    descriptor.atomic_add: {kind: store, params: [desc, offsets, value], combine: add}
    triton.language.atomic_max: {kind: store, params: [pointer, val, mask, sem, scope], roles: {val: value}, combine: max}
    descriptor.atomic_max: {kind: store, params: [desc, offsets, value], combine: max}
    triton.language.atomic_min: {kind: store, params: [pointer, val, mask, sem, scope], roles: {val: value}, combine: min}
    descriptor.atomic_min: {kind: store, params: [desc, offsets, value], combine: min}
    triton.language.atomic_and: {kind: store, params: [pointer, val, mask, sem, scope], roles: {val: value}, combine: and}
    descriptor.atomic_and: {kind: store, params: [desc, offsets, value], combine: and}
    triton.language.atomic_or: {kind: store, params: [pointer, val, mask, sem, scope], roles: {val: value}, combine: or}
    descriptor.atomic_or: {kind: store, params: [desc, offsets, value], combine: or}
    triton.language.atomic_xor: {kind: store, params: [pointer, val, mask, sem, scope], roles: {val: value}, combine: xor}
    descriptor.atomic_xor: {kind: store, params: [desc, offsets, value], combine: xor}
    triton.language.atomic_xchg: {kind: store, params: [pointer, val, mask, sem, scope], roles: {val: value}, combine: exchange}
    triton.language.atomic_cas: {kind: store, params: [pointer, cmp, val, sem, scope], roles: {val: value}, combine: exchange}

    # Making and converting tiles
    triton.language.arange: {kind: lanes, params: [start, end]}
    triton.language.full: {kind: fill, params: [shape, value, dtype]}
    triton.language.zeros: {kind: fill, params: [shape, dtype], fill: 0}
    triton.language.zeros_like: {kind: fill, params: [input], roles: {input: like}, fill: 0}
    triton.language.cast: {kind: cast, params: [input, dtype, fp_downcast_rounding, bitcast]}
    tile.to: {same_as: triton.language.cast}
    triton.language.pointer_type: {kind: pointer_type, params: [element_ty]}
    float: {kind: number, params: [x]}
    int: {kind: number, params: [x], whole: true}
    len: {kind: length, params: [x]}

    # Shapes
    triton.language.reshape: {kind: reshape, params: [input, "*shape"]}
    triton.language.view: {kind: reshape, params: [input, "*shape"]}
    triton.language.ravel: {kind: reshape, params: [x]}
    triton.language.item: {kind: reshape, params: [input], scalar: true}
    triton.language.broadcast_to: {kind: broadcast, params: [input, "*shape"]}
    triton.language.broadcast: {kind: broadcast, params: [input, other]}
    triton.language.trans: {kind: permute, params: [input, "*dims"]}
    triton.language.permute: {kind: permute, params: [input, "*dims"]}
    triton.language.expand_dims: {kind: expand, params: [input, axis]}
    triton.language.unsqueeze: {kind: expand, params: [x, dim], roles: {dim: axis}}
    triton.language.squeeze: {kind: expand, params: [x, dim], roles: {dim: axis}, drop: true}
    triton.language.join: {kind: opaque, params: [a, b], shape: joined}
    triton.language.split: {kind: opaque, params: [a], shape: split, results: 2}
    triton.language.cat: {kind: opaque, params: [input, other, can_reorder, dim], defaults: {dim: 0}, shape: doubled}
    triton.language.interleave: {kind: opaque, params: [a, b], shape: doubled}

    # Elementwise
    triton.language.where: {kind: select, params: [condition, x, y]}
    triton.language.abs: {kind: elementwise, params: [x], function: abs}
    triton.language.exp: {kind: elementwise, params: [x], function: exp}
    triton.language.exp2: {kind: elementwise, params: [x], function: exp2}
    triton.language.log: {kind: elementwise, params: [x], function: log}
    triton.language.log2: {kind: elementwise, params: [x], function: log2}
    triton.language.sqrt: {kind: elementwise, params: [x], function: sqrt}
    triton.language.sin: {kind: elementwise, params: [x], function: sin}
    triton.language.cos: {kind: elementwise, params: [x], function: cos}
    triton.language.erf: {kind: elementwise, params: [x], function: erf}
    triton.language.floor: {kind: elementwise, params: [x], function: floor}
    triton.language.ceil: {kind: elementwise, params: [x], function: ceil}
    triton.language.add: {kind: elementwise, params: [x, y, sanitize_overflow], arity: 2, function: add}
    triton.language.sub: {kind: elementwise, params: [x, y, sanitize_overflow], arity: 2, function: sub}
    triton.language.mul: {kind: elementwise, params: [x, y, sanitize_overflow], arity: 2, function: mul}
    triton.language.sqrt_rn: {kind: elementwise, params: [x], function: sqrt}
    math.sqrt: {kind: elementwise, params: [x], function: sqrt}
    math.log: {kind: elementwise, params: [x], function: log}
    math.log2: {kind: elementwise, params: [x], function: log2}
    math.exp: {kind: elementwise, params: [x], function: exp}
    abs: {kind: elementwise, params: [x], function: abs}
    triton.language.fdiv: {kind: elementwise, params: [x, y], function: div}
    triton.language.div_rn: {kind: elementwise, params: [x, y], function: div}
    triton.language.maximum: {kind: elementwise, params: [x, y, propagate_nan], arity: 2, function: max}
    triton.language.minimum: {kind: elementwise, params: [x, y, propagate_nan], arity: 2, function: min}
    max: {kind: elementwise, params: ["*values"], function: max}
    min: {kind: elementwise, params: ["*values"], function: min}
    triton.language.cdiv: {kind: elementwise, params: [x, div], function: ceildiv}
    triton.cdiv: {kind: elementwise, params: [x, div], function: ceildiv}
    triton.next_power_of_2: {kind: elementwise, params: [n], function: power_of_two}
    tile.logical_and: {kind: elementwise, params: [x, other], function: and}
    tile.logical_or: {kind: elementwise, params: [x, other], function: or}
    triton.language.umulhi: {kind: elementwise, params: [x, y]}
    triton.language.uint_to_uniform_float: {kind: elementwise, params: [x]}
    triton.language.inline_asm_elementwise: {kind: elementwise, params: [asm, constraints, args]}
    triton.language.map_elementwise: {kind: elementwise, params: [scalar_fn, "*args"]}

    # Rewrites that leave the value unchanged. The comparison with the original sees through each.
    triton.language.rsqrt: {kind: formula, params: [x], formula: "1.0 / sqrt(x)"}
    triton.language.sigmoid: {kind: formula, params: [x], formula: "1.0 / (1.0 + exp(-x))"}
    triton.language.fma: {kind: formula, params: [x, y, z], formula: "x * y + z"}
    triton.language.clamp: {kind: formula, params: [x, min, max, propagate_nan], defaults: {propagate_nan: null},
      formula: "minimum(maximum(x, min, propagate_nan), max, propagate_nan)"}
    triton.language.softmax: {kind: formula, params: [x, dim], defaults: {dim: 0},
      formula: "exp(x - max(x, dim, keep_dims=True)) / sum(exp(x - max(x, dim, keep_dims=True)), dim, True)"}
    triton.language.pair_uniform_to_normal: {kind: formula, params: [u1, u2],
      formula: "(sqrt(-2.0 * log(maximum(u1, 1e-7))) * cos(6.283185307179586 * u2),
        sqrt(-2.0 * log(maximum(u1, 1e-7))) * sin(6.283185307179586 * u2))"}
    triton.language.swizzle2d: {kind: formula, params: [i, j, size_i, size_j, size_g],
      formula: "((i * size_j + j) // (size_g * size_j) * size_g
        + (i * size_j + j) % (size_g * size_j) % minimum(size_i - (i * size_j + j) // (size_g * size_j) * size_g, size_g),
        (i * size_j + j) % (size_g * size_j) // minimum(size_i - (i * size_j + j) // (size_g * size_j) * size_g, size_g))"}

    # libdevice
    triton.language.libdevice.abs: {same_as: triton.language.abs}
    triton.language.libdevice.exp: {same_as: triton.language.exp}
    triton.language.libdevice.exp2: {same_as: triton.language.exp2}
    triton.language.libdevice.log: {same_as: triton.language.log}
    triton.language.libdevice.log2: {same_as: triton.language.log2}
    triton.language.libdevice.sqrt: {same_as: triton.language.sqrt}
    triton.language.libdevice.rsqrt: {same_as: triton.language.rsqrt}
    triton.language.libdevice.sin: {same_as: triton.language.sin}
    triton.language.libdevice.cos: {same_as: triton.language.cos}
    triton.language.libdevice.erf: {same_as: triton.language.erf}
    triton.language.libdevice.floor: {same_as: triton.language.floor}
    triton.language.libdevice.ceil: {same_as: triton.language.ceil}
    triton.language.libdevice.fma: {same_as: triton.language.fma}
    triton.language.libdevice.div_rn: {same_as: triton.language.div_rn}
    triton.language.libdevice.sqrt_rn: {same_as: triton.language.sqrt_rn}
    triton.language.libdevice.fast_expf: {same_as: triton.language.exp}
    triton.language.libdevice.fast_logf: {same_as: triton.language.log}
    triton.language.libdevice.fast_dividef: {same_as: triton.language.fdiv}
    triton.language.libdevice.fast_sinf: {same_as: triton.language.sin}
    triton.language.libdevice.fast_cosf: {same_as: triton.language.cos}
    triton.language.libdevice.fast_log2f: {same_as: triton.language.log2}
    triton.language.libdevice.fast_log10f: {same_as: triton.language.libdevice.log10}
    triton.language.libdevice.fast_exp10f: {same_as: triton.language.libdevice.exp10}
    triton.language.libdevice.fast_tanf: {same_as: triton.language.libdevice.tan}
    triton.language.libdevice.fast_tanhf: {same_as: triton.language.libdevice.tanh}
    triton.language.libdevice.fast_powf: {same_as: triton.language.libdevice.pow}
    triton.language.libdevice.add_rn: {same_as: triton.language.add}
    triton.language.libdevice.sub_rn: {same_as: triton.language.sub}
    triton.language.libdevice.mul_rn: {same_as: triton.language.mul}
    triton.language.libdevice.fma_rn: {same_as: triton.language.fma}
    triton.language.libdevice.rsqrt_rn: {same_as: triton.language.rsqrt}
    triton.language.libdevice.scalbn: {same_as: triton.language.libdevice.ldexp}
    triton.language.libdevice.float_as_uint: {same_as: triton.language.libdevice.float_as_int}
    triton.language.libdevice.uint_as_float: {same_as: triton.language.libdevice.int_as_float}
    triton.language.libdevice.tanh: {kind: elementwise, params: [x], function: tanh}
    triton.language.libdevice.tan: {kind: elementwise, params: [x], function: tan}
    triton.language.libdevice.trunc: {kind: elementwise, params: [x], function: trunc}
    triton.language.tanh: {kind: elementwise, params: [x], function: tanh}
    triton.language.libdevice.rint: {kind: elementwise, params: [x], function: round}
    triton.language.libdevice.nearbyint: {kind: elementwise, params: [x], function: round}
    triton.language.libdevice.round: {kind: elementwise, params: [x], function: round}
    triton.language.libdevice.llrint: {kind: elementwise, params: [x], function: round}
    triton.language.libdevice.llround: {kind: elementwise, params: [x], function: round}
    triton.language.libdevice.float2int_rn: {kind: elementwise, params: [x], function: round}
    triton.language.libdevice.float2int_rz: {kind: elementwise, params: [x], function: trunc}
    triton.language.libdevice.pow: {kind: elementwise, params: [x, y], function: pow}
    triton.language.pow: {kind: elementwise, params: [x, y], function: pow}
    triton.language.libdevice.log1p: {kind: formula, params: [x], formula: "log(1.0 + x)"}
    triton.language.libdevice.expm1: {kind: formula, params: [x], formula: "exp(x) - 1.0"}
    triton.language.libdevice.isnan: {kind: formula, params: [x], formula: "x != x"}
    triton.language.libdevice.exp10: {kind: formula, params: [x], formula: "pow(10.0, x)"}
    triton.language.libdevice.rcp_rn: {kind: formula, params: [x], formula: "1.0 / x"}
    triton.language.libdevice.rcbrt: {kind: formula, params: [x], formula: "1.0 / libdevice.cbrt(x)"}
    triton.language.libdevice.saturatef: {kind: formula, params: [x], formula: "clamp(x, 0.0, 1.0)"}
    triton.language.libdevice.sinpi: {kind: formula, params: [x], formula: "sin(3.141592653589793 * x)"}
    triton.language.libdevice.cospi: {kind: formula, params: [x], formula: "cos(3.141592653589793 * x)"}
    triton.language.libdevice.normcdf: {kind: formula, params: [x], formula: "0.5 * libdevice.erfc(-0.7071067811865476 * x)"}
    triton.language.libdevice.float_as_int: {kind: formula, params: [x], formula: "cast(x, int32, bitcast=True)"}
    triton.language.libdevice.int_as_float: {kind: formula, params: [x], formula: "cast(x, float32, bitcast=True)"}
    triton.language.libdevice.fdim: {kind: formula, params: [x, y], formula: "where(x <= y, 0.0, x - y)"}
    triton.language.libdevice.isinf: {kind: elementwise, params: [x]}
    triton.language.libdevice.asin: {kind: elementwise, params: [x]}
    triton.language.libdevice.acos: {kind: elementwise, params: [x]}
    triton.language.libdevice.atan: {kind: elementwise, params: [x]}
    triton.language.libdevice.sinh: {kind: elementwise, params: [x]}
    triton.language.libdevice.cosh: {kind: elementwise, params: [x]}
    triton.language.libdevice.log10: {kind: elementwise, params: [x]}
    triton.language.libdevice.erfc: {kind: elementwise, params: [x]}
    triton.language.libdevice.erfinv: {kind: elementwise, params: [x]}
    triton.language.libdevice.lgamma: {kind: elementwise, params: [x]}
    triton.language.libdevice.asinh: {kind: elementwise, params: [x]}
    triton.language.libdevice.acosh: {kind: elementwise, params: [x]}
    triton.language.libdevice.atanh: {kind: elementwise, params: [x]}
    triton.language.libdevice.cbrt: {kind: elementwise, params: [x]}
    triton.language.libdevice.tgamma: {kind: elementwise, params: [x]}
    triton.language.libdevice.normcdfinv: {kind: elementwise, params: [x]}
    triton.language.libdevice.finitef: {kind: elementwise, params: [x]}
    triton.language.libdevice.isfinited: {kind: elementwise, params: [x]}
    triton.language.libdevice.popc: {kind: elementwise, params: [x]}
    triton.language.libdevice.clz: {kind: elementwise, params: [x]}
    triton.language.libdevice.ffs: {kind: elementwise, params: [x]}
    triton.language.libdevice.atan2: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.copysign: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.fmod: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.hypot: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.ldexp: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.nextafter: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.remainder: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.signbit: {kind: elementwise, params: [x]}
    triton.language.libdevice.j0: {kind: elementwise, params: [x]}
    triton.language.libdevice.j1: {kind: elementwise, params: [x]}
    triton.language.libdevice.y0: {kind: elementwise, params: [x]}
    triton.language.libdevice.y1: {kind: elementwise, params: [x]}
    triton.language.libdevice.cyl_bessel_i0: {kind: elementwise, params: [x]}
    triton.language.libdevice.cyl_bessel_i1: {kind: elementwise, params: [x]}

    # Reductions, scans and products
    triton.language.sum: {kind: reduce, params: [input, axis, keep_dims, dtype], combine: add}
    triton.language.max: {kind: reduce, params: [input, axis, return_indices, return_indices_tie_break_left, keep_dims], combine: max}
    triton.language.min: {kind: reduce, params: [input, axis, return_indices, return_indices_tie_break_left, keep_dims], combine: min}
    triton.language.argmax: {kind: reduce, params: [input, axis, tie_break_left, keep_dims], combine: max, index: true}
    triton.language.argmin: {kind: reduce, params: [input, axis, tie_break_left, keep_dims], combine: min, index: true}
    triton.language.xor_sum: {kind: reduce, params: [input, axis, keep_dims], combine: xor}
    triton.language.reduce_or: {kind: reduce, params: [input, axis, keep_dims], combine: or}
    triton.language.reduce: {kind: reduce, params: [input, axis, combine_fn, keep_dims], roles: {combine_fn: combiner}}
    triton.language.cumsum: {kind: scan, params: [input, axis, reverse, dtype], combine: add}
    triton.language.cumprod: {kind: scan, params: [input, axis, reverse, dtype], combine: mul}
    triton.language.associative_scan: {kind: scan, params: [input, axis, combine_fn, reverse], roles: {combine_fn: combiner}}
    triton.language.dot: {kind: dot, params: [input, other, acc, input_precision, allow_tf32, max_num_imprecise_acc, out_dtype],
      roles: {out_dtype: dtype}}
    triton.language.dot_scaled: {kind: dot, params: [lhs, lhs_scale, lhs_format, rhs, rhs_scale, rhs_format, acc],
      roles: {lhs: left, rhs: right, out_dtype: dtype}}

    # Operations that move data between lanes, and random numbers
    triton.language.sort: {kind: opaque, params: [x, dim, descending]}
    triton.language.flip: {kind: opaque, params: [x, dim]}
    triton.language.bitonic_merge: {kind: opaque, params: [x, dim, descending]}
    triton.language.topk: {kind: opaque, params: [x, k, dim, descending], defaults: {descending: true}, shape: sized}
    triton.language.histogram: {kind: opaque, params: [input, num_bins, mask], shape: sized, type: i32}
    triton.language.gather: {kind: opaque, params: [src, index, axis], shape: second}
    triton.language.rand: {kind: opaque, params: [seed, offset, n_rounds], shape: broadcast, type: fp32}
    triton.language.randn: {kind: opaque, params: [seed, offset, n_rounds], shape: broadcast, type: fp32}
    triton.language.randint: {kind: opaque, params: [seed, offset, n_rounds], shape: broadcast, type: u32}
    triton.language.rand4x: {kind: opaque, params: [seed, offsets, n_rounds], shape: broadcast, type: fp32, results: 4}
    triton.language.randn4x: {kind: opaque, params: [seed, offset, n_rounds], shape: broadcast, type: fp32, results: 4}
    triton.language.randint4x: {kind: opaque, params: [seed, offset, n_rounds], shape: broadcast, type: u32, results: 4}
    triton.language.philox: {kind: opaque, params: [seed, c0, c1, c2, c3, n_rounds], shape: broadcast, type: u32, results: 4}
    triton.language.philox_impl: {kind: opaque, params: [c0, c1, c2, c3, k0, k1, n_rounds], shape: broadcast, type: u32, results: 4}

    # Hints, markers and debugging
    triton.language.constexpr: {kind: identity, params: [value]}
    triton.language.to_tensor: {kind: identity, params: [value]}
    triton.language.condition: {kind: identity, params: [value]}
    triton.language.tuple: {kind: identity, params: [value]}
    tuple: {kind: identity, params: [value]}
    triton.language.multiple_of: {kind: identity, params: [input, values]}
    triton.language.max_contiguous: {kind: identity, params: [input, values]}
    triton.language.max_constancy: {kind: identity, params: [input, values]}
    triton.language.assume: {kind: effect, params: [cond]}
    triton.language.static_assert: {kind: assertion, params: [cond, msg]}
    triton.language.device_assert: {kind: assertion, params: [cond, msg]}
    triton.language.debug_barrier: {kind: effect}
    triton.language.static_print: {kind: effect}
    triton.language.device_print: {kind: effect}
    print: {kind: effect}
