# What Triton's functions do, in the engine's kinds of operation. A new function costs one row.
tables:
  dialect:
    decorators: [triton.jit]
    compile_time: [triton.language.constexpr]
    namespace: triton.language

  import_names: {tl: triton.language, libdevice: triton.language.libdevice}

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

  # `required` counts the first parameters, which have no default. Only a row that has it lists every parameter.
  operations:
    # Programs and loops. What yields a program id is every row of the kind `program_id`.
    triton.language.program_id: {kind: program_id, params: [axis], required: 1}
    triton.language.num_programs: {kind: program_count, params: [axis], required: 1}
    range: {kind: loop, params: [arg1, arg2, step]}
    triton.language.range: {kind: loop,
      params: [arg1, arg2, step, num_stages, loop_unroll_factor, disallow_acc_multi_buffer, flatten, warp_specialize, disable_licm], required: 1}
    triton.language.static_range: {kind: loop, params: [arg1, arg2, step], required: 1, unrolled: true}

    # Memory
    triton.language.make_tensor_descriptor: {kind: descriptor, params: [base, shape, strides, block_shape, padding_option], required: 4, roles: {padding_option: padding}}
    triton.language._experimental_make_tensor_descriptor: {same_as: triton.language.make_tensor_descriptor}
    triton.language.make_block_ptr: {kind: descriptor, params: [base, shape, strides, offsets, block_shape, order], required: 6}
    triton.language.advance: {kind: advance, params: [base, offsets]}
    triton.language.load: {kind: load, params: [pointer, mask, other, boundary_check, padding_option, cache_modifier, eviction_policy, volatile], required: 1}
    triton.language.store: {kind: store, params: [pointer, value, mask, boundary_check, cache_modifier, eviction_policy], required: 2}
    descriptor.load: {kind: load, params: [desc, offsets], required: 2}
    triton.language.load_tensor_descriptor: {kind: load, params: [desc, offsets], required: 2}
    descriptor.store: {kind: store, params: [desc, offsets, value], required: 3}
    triton.language.store_tensor_descriptor: {kind: store, params: [desc, offsets, value], required: 3}
    descriptor.gather: {kind: load, params: [desc, x_offsets, "*y_offset"], required: 1, roles: {x_offsets: indices, y_offset: offsets}}
    descriptor.scatter: {kind: store, params: [desc, value, x_offsets, "*y_offset"], required: 2, roles: {x_offsets: indices, y_offset: offsets}}
    # No release has these four, though the compiler's tests write them.
    triton.language.descriptor_load: {same_as: descriptor.load}
    triton.language.descriptor_store: {same_as: descriptor.store, params: [desc, value, offsets]}
    triton.language.descriptor_gather: {same_as: descriptor.gather}
    triton.language.descriptor_scatter: {same_as: descriptor.scatter}
    triton.language.atomic_load: {kind: load, params: [pointer, mask, sem, scope], required: 1}
    triton.language.atomic_store: {kind: store, params: [pointer, val, mask, sem, scope], required: 2, roles: {val: value}, combine: exchange}
    triton.language.atomic_poll: {kind: opaque, params: [pointer, expected_value, sem, scope, timeout_ns], required: 2, type: i1}
    triton.language.atomic_add: {kind: store, params: [pointer, val, mask, sem, scope], required: 2, roles: {val: value}, combine: add}
    descriptor.atomic_add: {kind: store, params: [desc, offsets, value], required: 3, combine: add}
    triton.language.atomic_max: {kind: store, params: [pointer, val, mask, sem, scope], required: 2, roles: {val: value}, combine: max}
    descriptor.atomic_max: {kind: store, params: [desc, offsets, value], required: 3, combine: max}
    triton.language.atomic_min: {kind: store, params: [pointer, val, mask, sem, scope], required: 2, roles: {val: value}, combine: min}
    descriptor.atomic_min: {kind: store, params: [desc, offsets, value], required: 3, combine: min}
    triton.language.atomic_and: {kind: store, params: [pointer, val, mask, sem, scope], required: 2, roles: {val: value}, combine: and}
    descriptor.atomic_and: {kind: store, params: [desc, offsets, value], required: 3, combine: and}
    triton.language.atomic_or: {kind: store, params: [pointer, val, mask, sem, scope], required: 2, roles: {val: value}, combine: or}
    descriptor.atomic_or: {kind: store, params: [desc, offsets, value], required: 3, combine: or}
    triton.language.atomic_xor: {kind: store, params: [pointer, val, mask, sem, scope], required: 2, roles: {val: value}, combine: xor}
    descriptor.atomic_xor: {kind: store, params: [desc, offsets, value], required: 3, combine: xor}
    triton.language.atomic_xchg: {kind: store, params: [pointer, val, mask, sem, scope], required: 2, roles: {val: value}, combine: exchange}
    triton.language.atomic_cas: {kind: store, params: [pointer, cmp, val, sem, scope], required: 3, roles: {val: value}, combine: exchange}

    # Making and converting tiles
    triton.language.arange: {kind: lanes, params: [start, end], required: 2}
    triton.language.full: {kind: fill, params: [shape, value, dtype], required: 3}
    triton.language.zeros: {kind: fill, params: [shape, dtype], required: 2, fill: 0}
    triton.language.zeros_like: {kind: fill, params: [input], required: 1, roles: {input: like}, fill: 0}
    triton.language.cast: {kind: cast, params: [input, dtype, fp_downcast_rounding, bitcast], required: 2}
    tile.to: {same_as: triton.language.cast}
    triton.language.pointer_type: {kind: pointer_type, params: [element_ty, address_space, const], required: 1}
    float: {kind: number, params: [x]}
    int: {kind: number, params: [x], whole: true}
    len: {kind: length, params: [x]}
    list: {kind: identity, params: [value]}
    isinstance: {kind: instance, params: [value, class],
      classes: {triton.language.tensor: tile, triton.language.tensor_descriptor: descriptor, triton.language.tuple: list}}

    # Shapes
    triton.language.reshape: {kind: reshape, params: [input, "*shape", can_reorder], required: 1}
    triton.language.view: {kind: reshape, params: [input, "*shape"], required: 1}
    triton.language.ravel: {kind: reshape, params: [x, can_reorder], required: 1}
    triton.language.item: {kind: reshape, params: [input], scalar: true}
    triton.language.broadcast_to: {kind: broadcast, params: [input, "*shape"], required: 1}
    triton.language.broadcast: {kind: broadcast, params: [input, other], required: 2}
    triton.language.trans: {kind: permute, params: [input, "*dims"], required: 1}
    triton.language.permute: {kind: permute, params: [input, "*dims"], required: 1}
    triton.language.expand_dims: {kind: expand, params: [input, axis], required: 2}
    triton.language.unsqueeze: {kind: expand, params: [x, dim], required: 2, roles: {dim: axis}}
    triton.language.squeeze: {kind: expand, params: [x, dim], required: 2, roles: {dim: axis}, drop: true}
    triton.language.join: {kind: opaque, params: [a, b], required: 2, shape: joined}
    triton.language.split: {kind: opaque, params: [a], required: 1, shape: split, results: 2}
    triton.language.cat: {kind: opaque, params: [input, other, can_reorder, dim], required: 2, defaults: {dim: 0}, shape: doubled}
    triton.language.interleave: {kind: opaque, params: [a, b], required: 2, shape: doubled}

    # Elementwise
    triton.language.where: {kind: select, params: [condition, x, y], required: 3}
    triton.language.abs: {kind: elementwise, params: [x], required: 1, function: abs}
    triton.language.exp: {kind: elementwise, params: [x], required: 1, function: exp}
    triton.language.exp2: {kind: elementwise, params: [x], required: 1, function: exp2}
    triton.language.log: {kind: elementwise, params: [x], required: 1, function: log}
    triton.language.log2: {kind: elementwise, params: [x], required: 1, function: log2}
    triton.language.sqrt: {kind: elementwise, params: [x], required: 1, function: sqrt}
    triton.language.sin: {kind: elementwise, params: [x], required: 1, function: sin}
    triton.language.cos: {kind: elementwise, params: [x], required: 1, function: cos}
    triton.language.erf: {kind: elementwise, params: [x], required: 1, function: erf}
    triton.language.floor: {kind: elementwise, params: [x], required: 1, function: floor}
    triton.language.ceil: {kind: elementwise, params: [x], required: 1, function: ceil}
    triton.language.add: {kind: elementwise, params: [x, y, sanitize_overflow], required: 2, arity: 2, function: add}
    triton.language.sub: {kind: elementwise, params: [x, y, sanitize_overflow], required: 2, arity: 2, function: sub}
    triton.language.mul: {kind: elementwise, params: [x, y, sanitize_overflow], required: 2, arity: 2, function: mul}
    triton.language.sqrt_rn: {kind: elementwise, params: [x], required: 1, function: sqrt}
    math.sqrt: {kind: elementwise, params: [x], function: sqrt}
    math.log: {kind: elementwise, params: [x], function: log}
    math.log2: {kind: elementwise, params: [x], function: log2}
    math.exp: {kind: elementwise, params: [x], function: exp}
    abs: {kind: elementwise, params: [x], function: abs}
    triton.language.fdiv: {kind: elementwise, params: [x, y, ieee_rounding, approx], required: 2, arity: 2, function: div}
    triton.language.div_rn: {kind: elementwise, params: [x, y], required: 2, function: div}
    triton.language.maximum: {kind: elementwise, params: [x, y, propagate_nan], required: 2, arity: 2, function: max}
    triton.language.minimum: {kind: elementwise, params: [x, y, propagate_nan], required: 2, arity: 2, function: min}
    max: {kind: elementwise, params: ["*values"], function: max}
    min: {kind: elementwise, params: ["*values"], function: min}
    triton.language.cdiv: {kind: elementwise, params: [x, div], required: 2, function: ceildiv}
    triton.cdiv: {kind: elementwise, params: [x, div], function: ceildiv}
    triton.next_power_of_2: {kind: elementwise, params: [n], function: power_of_two}
    tile.logical_and: {kind: elementwise, params: [x, other], function: and}
    tile.logical_or: {kind: elementwise, params: [x, other], function: or}
    triton.language.umulhi: {kind: elementwise, params: [x, y], required: 2}
    triton.language.uint_to_uniform_float: {kind: elementwise, params: [x], required: 1}
    triton.language.inline_asm_elementwise: {kind: elementwise, params: [asm, constraints, args, dtype, is_pure, pack], required: 6, arity: 3}
    triton.language.map_elementwise: {kind: elementwise, params: [scalar_fn, "*args", pack], required: 1, arity: 2}

    # Rewrites that leave the value unchanged. The comparison with the original sees through each.
    triton.language.rsqrt: {kind: formula, params: [x], required: 1, formula: "1.0 / sqrt(x)"}
    triton.language.sigmoid: {kind: formula, params: [x], required: 1, formula: "1.0 / (1.0 + exp(-x))"}
    triton.language.fma: {kind: formula, params: [x, y, z], required: 3, formula: "x * y + z"}
    triton.language.clamp: {kind: formula, params: [x, min, max, propagate_nan], required: 3, defaults: {propagate_nan: null},
      formula: "minimum(maximum(x, min, propagate_nan), max, propagate_nan)"}
    triton.language.softmax: {kind: formula, params: [x, dim, keep_dims, ieee_rounding], required: 1, defaults: {dim: 0},
      formula: "exp(x - max(x, dim, keep_dims=True)) / sum(exp(x - max(x, dim, keep_dims=True)), dim, True)"}
    triton.language.pair_uniform_to_normal: {kind: formula, params: [u1, u2], required: 2,
      formula: "(sqrt(-2.0 * log(maximum(u1, 1e-7))) * cos(6.283185307179586 * u2),
        sqrt(-2.0 * log(maximum(u1, 1e-7))) * sin(6.283185307179586 * u2))"}
    triton.language.swizzle2d: {kind: formula, params: [i, j, size_i, size_j, size_g], required: 5,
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
    triton.language.sum: {kind: reduce, params: [input, axis, keep_dims, dtype], required: 1, combine: add}
    triton.language.max: {kind: reduce, params: [input, axis, return_indices, return_indices_tie_break_left, keep_dims], required: 1, combine: max}
    triton.language.min: {kind: reduce, params: [input, axis, return_indices, return_indices_tie_break_left, keep_dims], required: 1, combine: min}
    triton.language.argmax: {kind: reduce, params: [input, axis, tie_break_left, keep_dims], required: 2, combine: max, index: true}
    triton.language.argmin: {kind: reduce, params: [input, axis, tie_break_left, keep_dims], required: 2, combine: min, index: true}
    triton.language.xor_sum: {kind: reduce, params: [input, axis, keep_dims], required: 1, combine: xor}
    triton.language.reduce_or: {kind: reduce, params: [input, axis, keep_dims], required: 2, combine: or}
    triton.language.reduce: {kind: reduce, params: [input, axis, combine_fn, keep_dims], required: 3, roles: {combine_fn: combiner}}
    triton.language.cumsum: {kind: scan, params: [input, axis, reverse, dtype], required: 1, combine: add}
    triton.language.cumprod: {kind: scan, params: [input, axis, reverse, dtype], required: 1, combine: mul}
    triton.language.associative_scan: {kind: scan, params: [input, axis, combine_fn, reverse], required: 3, roles: {combine_fn: combiner}}
    triton.language.dot: {kind: dot, params: [input, other, acc, input_precision, allow_tf32, max_num_imprecise_acc, out_dtype], required: 2,
      roles: {out_dtype: dtype}}
    triton.language.dot_scaled: {kind: dot, params: [lhs, lhs_scale, lhs_format, rhs, rhs_scale, rhs_format, acc,
      fast_math, lhs_k_pack, rhs_k_pack, out_dtype], required: 6,
      roles: {lhs: left, rhs: right, out_dtype: dtype}}

    # Operations that move data between lanes, and random numbers
    triton.language.sort: {kind: opaque, params: [x, dim, descending], required: 1}
    triton.language.flip: {kind: opaque, params: [x, dim], required: 1}
    triton.language.bitonic_merge: {kind: opaque, params: [x, dim, descending], required: 1}
    triton.language.topk: {kind: opaque, params: [x, k, dim, descending], required: 2, defaults: {descending: true}, shape: sized}
    triton.language.histogram: {kind: opaque, params: [input, num_bins, mask], required: 2, shape: sized, type: i32}
    triton.language.gather: {kind: opaque, params: [src, index, axis], required: 3, shape: second}
    triton.language.rand: {kind: opaque, params: [seed, offset, n_rounds], required: 2, shape: broadcast, type: fp32}
    triton.language.randn: {kind: opaque, params: [seed, offset, n_rounds], required: 2, shape: broadcast, type: fp32}
    triton.language.randint: {kind: opaque, params: [seed, offset, n_rounds], required: 2, shape: broadcast, type: u32}
    triton.language.rand4x: {kind: opaque, params: [seed, offsets, n_rounds], required: 2, shape: broadcast, type: fp32, results: 4}
    triton.language.randn4x: {kind: opaque, params: [seed, offset, n_rounds], required: 2, shape: broadcast, type: fp32, results: 4}
    triton.language.randint4x: {kind: opaque, params: [seed, offset, n_rounds], required: 2, shape: broadcast, type: u32, results: 4}
    triton.language.philox: {kind: opaque, params: [seed, c0, c1, c2, c3, n_rounds], required: 5, shape: broadcast, type: u32, results: 4}
    triton.language.philox_impl: {kind: opaque, params: [c0, c1, c2, c3, k0, k1, n_rounds], required: 6, shape: broadcast, type: u32, results: 4}

    # Hints, markers and debugging
    triton.language.constexpr: {kind: identity, params: [value], required: 1}
    triton.language.to_tensor: {kind: identity, params: [x], required: 1}
    triton.language.condition: {kind: identity, params: [arg1, disable_licm], required: 1}
    triton.language.tuple: {kind: identity, params: [args, type], required: 1}
    tuple: {kind: identity, params: [value]}
    triton.language.multiple_of: {kind: identity, params: [input, values], required: 2}
    triton.language.max_contiguous: {kind: identity, params: [input, values], required: 2}
    triton.language.max_constancy: {kind: identity, params: [input, values], required: 2}
    triton.language.expect_zero: {kind: identity, params: [x, mask], required: 2}
    triton.language.extra.cuda.gdc_wait: {kind: effect}
    triton.language.extra.cuda.gdc_launch_dependents: {kind: effect}
    triton.language.assume: {kind: effect, params: [cond], required: 1}
    triton.language.static_assert: {kind: assertion, params: [cond, msg], required: 1}
    triton.language.device_assert: {kind: assertion, params: [cond, msg, mask], required: 1}
    triton.language.debug_barrier: {kind: effect, params: [], required: 0}
    triton.language.static_print: {kind: effect, params: ["*values", sep, end, file, flush], required: 0}
    triton.language.device_print: {kind: effect, params: [prefix, "*args", hex], required: 1}
    print: {kind: effect}

    # The rest of libdevice: rounding modes, conversions and rare functions. Replay gives each a stand-in.
    triton.language.libdevice.add_rd: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.add_ru: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.add_rz: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.brev: {kind: elementwise, params: [x]}
    triton.language.libdevice.byte_perm: {kind: elementwise, params: [x, y, z]}
    triton.language.libdevice.div_rd: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.div_ru: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.div_rz: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.double2float_rd: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2float_rn: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2float_ru: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2float_rz: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2hiint: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2int_rd: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2int_rn: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2int_ru: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2int_rz: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2ll_rd: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2ll_rn: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2ll_ru: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2ll_rz: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2loint: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2uint_rd: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2uint_rn: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2uint_ru: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2uint_rz: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2ull_rd: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2ull_rn: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2ull_ru: {kind: elementwise, params: [x]}
    triton.language.libdevice.double2ull_rz: {kind: elementwise, params: [x]}
    triton.language.libdevice.double_as_longlong: {kind: elementwise, params: [x]}
    triton.language.libdevice.erfcinv: {kind: elementwise, params: [x]}
    triton.language.libdevice.erfcx: {kind: elementwise, params: [x]}
    triton.language.libdevice.float2int_rd: {kind: elementwise, params: [x]}
    triton.language.libdevice.float2int_ru: {kind: elementwise, params: [x]}
    triton.language.libdevice.float2ll_rd: {kind: elementwise, params: [x]}
    triton.language.libdevice.float2ll_rn: {kind: elementwise, params: [x]}
    triton.language.libdevice.float2ll_ru: {kind: elementwise, params: [x]}
    triton.language.libdevice.float2ll_rz: {kind: elementwise, params: [x]}
    triton.language.libdevice.float2uint_rd: {kind: elementwise, params: [x]}
    triton.language.libdevice.float2uint_rn: {kind: elementwise, params: [x]}
    triton.language.libdevice.float2uint_ru: {kind: elementwise, params: [x]}
    triton.language.libdevice.float2uint_rz: {kind: elementwise, params: [x]}
    triton.language.libdevice.float2ull_rd: {kind: elementwise, params: [x]}
    triton.language.libdevice.float2ull_rn: {kind: elementwise, params: [x]}
    triton.language.libdevice.float2ull_ru: {kind: elementwise, params: [x]}
    triton.language.libdevice.float2ull_rz: {kind: elementwise, params: [x]}
    triton.language.libdevice.fma_rd: {kind: elementwise, params: [x, y, z]}
    triton.language.libdevice.fma_ru: {kind: elementwise, params: [x, y, z]}
    triton.language.libdevice.fma_rz: {kind: elementwise, params: [x, y, z]}
    triton.language.libdevice.hadd: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.hiloint2double: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.ilogb: {kind: elementwise, params: [x]}
    triton.language.libdevice.int2double_rn: {kind: elementwise, params: [x]}
    triton.language.libdevice.int2float_rd: {kind: elementwise, params: [x]}
    triton.language.libdevice.int2float_rn: {kind: elementwise, params: [x]}
    triton.language.libdevice.int2float_ru: {kind: elementwise, params: [x]}
    triton.language.libdevice.int2float_rz: {kind: elementwise, params: [x]}
    triton.language.libdevice.jn: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.ll2double_rd: {kind: elementwise, params: [x]}
    triton.language.libdevice.ll2double_rn: {kind: elementwise, params: [x]}
    triton.language.libdevice.ll2double_ru: {kind: elementwise, params: [x]}
    triton.language.libdevice.ll2double_rz: {kind: elementwise, params: [x]}
    triton.language.libdevice.ll2float_rd: {kind: elementwise, params: [x]}
    triton.language.libdevice.ll2float_rn: {kind: elementwise, params: [x]}
    triton.language.libdevice.ll2float_ru: {kind: elementwise, params: [x]}
    triton.language.libdevice.ll2float_rz: {kind: elementwise, params: [x]}
    triton.language.libdevice.logb: {kind: elementwise, params: [x]}
    triton.language.libdevice.longlong_as_double: {kind: elementwise, params: [x]}
    triton.language.libdevice.mul24: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.mul_rd: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.mul_ru: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.mul_rz: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.mulhi: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.norm3d: {kind: elementwise, params: [x, y, z]}
    triton.language.libdevice.norm4d: {kind: elementwise, params: [x, y, z, w]}
    triton.language.libdevice.rcp64h: {kind: elementwise, params: [x]}
    triton.language.libdevice.rcp_rd: {kind: elementwise, params: [x]}
    triton.language.libdevice.rcp_ru: {kind: elementwise, params: [x]}
    triton.language.libdevice.rcp_rz: {kind: elementwise, params: [x]}
    triton.language.libdevice.rhadd: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.rhypot: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.rnorm3d: {kind: elementwise, params: [x, y, z]}
    triton.language.libdevice.rnorm4d: {kind: elementwise, params: [x, y, z, w]}
    triton.language.libdevice.sad: {kind: elementwise, params: [x, y, z]}
    triton.language.libdevice.sqrt_rd: {kind: elementwise, params: [x]}
    triton.language.libdevice.sqrt_ru: {kind: elementwise, params: [x]}
    triton.language.libdevice.sqrt_rz: {kind: elementwise, params: [x]}
    triton.language.libdevice.sub_rd: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.sub_ru: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.sub_rz: {kind: elementwise, params: [x, y]}
    triton.language.libdevice.uint2double_rn: {kind: elementwise, params: [x]}
    triton.language.libdevice.uint2float_rd: {kind: elementwise, params: [x]}
    triton.language.libdevice.uint2float_rn: {kind: elementwise, params: [x]}
    triton.language.libdevice.uint2float_ru: {kind: elementwise, params: [x]}
    triton.language.libdevice.uint2float_rz: {kind: elementwise, params: [x]}
    triton.language.libdevice.ull2double_rd: {kind: elementwise, params: [x]}
    triton.language.libdevice.ull2double_rn: {kind: elementwise, params: [x]}
    triton.language.libdevice.ull2double_ru: {kind: elementwise, params: [x]}
    triton.language.libdevice.ull2double_rz: {kind: elementwise, params: [x]}
    triton.language.libdevice.ull2float_rd: {kind: elementwise, params: [x]}
    triton.language.libdevice.ull2float_rn: {kind: elementwise, params: [x]}
    triton.language.libdevice.ull2float_ru: {kind: elementwise, params: [x]}
    triton.language.libdevice.ull2float_rz: {kind: elementwise, params: [x]}
    triton.language.libdevice.yn: {kind: elementwise, params: [x, y]}
