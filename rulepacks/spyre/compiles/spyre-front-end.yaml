id: spyre-front-end
title: The kernel uses only what Spyre's Triton has
rationale: >-
  Spyre's Triton has no `libdevice`, one dot precision and no 8-bit floats. It reads a descriptor's shape from the kernel,
  and numbers its cores along exactly the grid axes that the kernel reads. No annotation excuses these.
data:
  source: torch-spyre/triton at 661d116f, python/triton/language, backend/compiler.py, DistributeWork.cpp and LowerInterTile.cpp
  covers: [test_errors]
  dot_precisions: [ieee]
  gather_bits: 32
  inter_tile: {combiner: [add, max, mul], mode: [all_reduce, reduce_to_one]}
  # What `triton.language` exports there.
  functions: [
    abs, add, advance, arange, argmax, argmin, associative_scan, assume, atomic_add, atomic_and, atomic_cas, atomic_max,
    atomic_min, atomic_or, atomic_xchg, atomic_xor, bfloat16, bitonic_merge, block_type, broadcast, broadcast_to, cast,
    cat, cdiv, ceil, clamp, condition, const, constexpr, constexpr_type, cos, cumprod, cumsum, debug_barrier,
    device_assert, device_print, div_rn, dot, dot_scaled, dtype, erf, exp, exp2, expand_dims, fdiv, flip, float16,
    float32, float64, float8e4b15, float8e4b8, float8e4nv, float8e5, float8e5b16, floor, fma, full, gather, histogram,
    inline_asm_elementwise, int1, int16, int32, int64, int8, inter_tile, interleave, join, load, load_tensor_descriptor,
    log, log2, make_block_ptr, make_tensor_descriptor, map_elementwise, max, max_constancy, max_contiguous, maximum,
    min, minimum, mul, multiple_of, num_programs, pair_uniform_to_normal, permute, philox, philox_impl, pi32_t,
    pointer_type, program_id, rand, rand4x, randint, randint4x, randn, randn4x, range, ravel, reduce, reduce_or,
    reshape, rsqrt, sigmoid, sin, slice, softmax, sort, split, spyre_tensor_layout, sqrt, sqrt_rn, squeeze,
    static_assert, static_print, static_range, store, store_tensor_descriptor, str_to_ty, sub, sum, swizzle2d,
    target_info, tensor, tensor_descriptor, tensor_descriptor_type, to_tensor, topk, trans, tuple, tuple_type, uint16,
    uint32, uint64, uint8, uint_to_uniform_float, umulhi, unsqueeze, view, void, where, wk_slice_coord, xor_sum, zeros,
    zeros_like]
applies: for_spyre
skipped: the descriptor profile is not compiled for Spyre
each: kernel in kernels
let:
  grids: '[{"launch": launch, "reads": grid_reads(kernel, launch)} for launch in kernel.launches]'
checks:
  - id: function
    each: op in unique(kernel.operations, by="node") if op.node.kind == "call"
    let:
      name: op.node.callee.removeprefix("triton.language.")
      is_for_gpus: name.startswith(["libdevice.", "extra."])
      is_missing: op.node.callee.startswith("triton.language.") and first(name.split(".")) not in this.data.functions
      # The inner modules have more than the package exports.
      is_from_an_inner_module: op.node.text.matches(r"^[\w.]*\b(core|standard|random|semantic)\.")
    where: is_missing and not is_from_an_inner_module and is_compiled(kernel, op)
    evidence: >-
      {f"`{op.node.field('function').text}` is a GPU's library function, and Spyre has no such library." if is_for_gpus
       else f"Spyre's Triton has no `tl.{name}`."}
    fix: >-
      {f"Use `tl.{last(name.split('.'))}`." if last(name.split(".")) in this.data.functions
       else "Use `2 * tl.sigmoid(2 * x) - 1`." if name.endswith("tanh")
       else "Build it from the functions of `tl`, such as `tl.exp`, `tl.log` and `tl.erf`."}
    once_per: "[kernel, name]"
    explains: "`{op.name}` is not in the pack's table"
  - id: dot-precision
    each: op in kernel.operations if op.kind == "dot"
    let:
      refused: >-
        first(precision for launch in launches_at(kernel, op) for precision in [launch.value(op.arg("input_precision"))]
              if is_text(precision) and precision.lower() not in this.data.dot_precisions)
    where: refused != none and is_compiled(kernel, op)
    evidence: This dot asks for the precision "{refused}", and Spyre has only {listed(this.data.dot_precisions)}.
    fix: Drop `input_precision`.
  - id: fp8
    let:
      casts: >-
        [{"at": value, "type": launch.scalar(value.dtype), "launch": launch} for value in kernel.values if value.kind == "cast"
         for launch in kernel.launches if is_fp8(launch.scalar(value.dtype)) and launch.reaches(value) and is_compiled(kernel, value)]
      arguments: >-
        [{"at": parameter, "type": launch.type_of(parameter.name), "launch": launch} for parameter in kernel.parameters
         for launch in kernel.launches if is_fp8(launch.type_of(parameter.name)) and not kernel.is_compile_time(parameter.term)]
      fp8_value: first(arguments) or first(casts)
    where: fp8_value != none
    at: fp8_value.at
    evidence: >-
      `{brief(fp8_value.at, 50)}` has the type {fp8_value.type}{f" (from {fp8_value.launch})" if arguments else ""}, and
      Spyre has no 8-bit floats.
    fix: Use fp16, or int8 with a scale.
  - id: wide-gather
    each: access in kernel.accesses if access.indices and access.descriptor
    let:
      too_wide: >-
        first(launch for launch in launches_at(kernel, access) if launch.scalar(access.descriptor.dtype).bits > this.data.gather_bits)
    where: too_wide != none
    evidence: >-
      This {access.kind} moves elements of {too_wide.scalar(access.descriptor.dtype)} (from {too_wide}), and the compiler
      takes at most {this.data.gather_bits} bits.
    fix: Pass the tensor in a narrower type, or as a view of twice as many 32-bit elements.
  - id: host-descriptor
    each: access in unique(through_host_descriptors(kernel), by="tensor")
    evidence: "`{access.descriptor}` arrives as a descriptor, so the compiler cannot see its shape and strides."
    fix: Pass the tensor, and call `tl.make_tensor_descriptor` in the kernel.
  - id: inter-tile
    each: >-
      op in kernel.operations if op.name == "triton.language.inter_tile" for name, offered in this.data.inter_tile.items()
    let:
      refused: >-
        first([word] for launch in launches_at(kernel, op) for word in [launch.value(op.arg(name))]
              if is_text(word) and word not in offered)
    where: refused != none
    at: op
    evidence: '`tl.inter_tile` has no {name} "{first(refused)}" that the compiler lowers; it has {listed(offered)}.'
    fix: >-
      {"For a minimum, take the maximum of the negated values." if first(refused) == "min" else "Use one of those."}
  - id: count-without-id
    let:
      without_id: first(grid for grid in grids if grid.reads and not any(read.op.kind == "program_id" for read in grid.reads))
    where: without_id != none
    at: first(without_id.reads).op
    evidence: "`{kernel}` uses the number of programs and never its own program id, which the compiler refuses."
    fix: Share the work by `tl.program_id`, or drop `tl.num_programs`.
  - id: skipped-axis
    let:
      skipping: first(grid for grid in grids if skipped_axes(grid.reads))
    where: skipping != none
    at: most(skipping.reads, by="axis").op
    evidence: >-
      `{kernel}` uses grid axis {grid_rank(skipping.reads) - 1} and not axis {first(skipped_axes(skipping.reads))}. The
      compiler needs every axis from 0 up.
    fix: Renumber the axes from 0, in the kernel and in the grid.
  - id: grid-rank
    let:
      misfit: >-
        first(grid for grid in grids if grid.reads and grid.launch.grid and not skipped_axes(grid.reads)
              if len(grid.launch.grid) != grid_rank(grid.reads))
    # A conversion keeps the original's grid until `grid-fits-32-cores` replaces it.
    where: not converting and misfit != none
    at: misfit.launch.node or first(misfit.reads).op
    evidence: >-
      The grid ({misfit.launch.grid}) from {misfit.launch} has rank {len(misfit.launch.grid)}, and `{kernel}` uses a grid of
      rank {grid_rank(misfit.reads)}. The compiler needs the two to be equal, even where an extent is 1.
    fix: Give the grid one extent for each axis that the kernel uses.
examined: "{plural(kernels, 'kernel')}, under each launch"

tests:
  - {name: a plain kernel, sample: row_sum, status: PASS}
  - name: libdevice, under any name
    sample: row_sum
    edit:
      - &libdevice ["as tl\n", "as tl\nfrom triton.language.extra.cuda.libdevice import rsqrt as inverse_root\n"]
      - ["x * x, axis=1)", "inverse_root(x), axis=1)  # expect: fail"]
    says: ["`inverse_root` is a GPU's", "Use `tl.rsqrt`"]
  - name: in a branch that the launch turns off
    sample: row_sum
    edit: [*libdevice, ["x * x", "inverse_root(x) if BM == 1 else x"]]
    status: PASS
  - name: a function that its Triton lacks
    sample: row_sum
    edit: [["x * x, axis=1)", "tl.math.tanh(x), axis=1)  # expect: fail"]]
    says: has no `tl.tanh`
  - name: tf32
    sample: row_sum
    edit: [["x * x, axis=1)", "tl.dot(x, x.T, input_precision='tf32'), axis=1)  # expect: fail"]]
  - name: allowing tf32 only falls back
    sample: row_sum
    edit: [["x * x", "tl.dot(x, x.T, allow_tf32=True) + tl.dot(x, x.T, input_precision='IEEE')"]]
    status: PASS
  - name: a cast to fp8
    sample: row_sum
    edit: [["BM], total)", "BM], total.to(tl.float8e5))  # expect: fail"]]
  - {name: a tensor of fp8, sample: row_sum, assume: {x_ptr: fp8e4nv}, status: FAIL, says: "`x_ptr` has the type fp8e4nv"}
  - {name: a gather of 64-bit elements, sample: lookup, assume: {table_ptr: i64}, status: FAIL, says: at most 32 bits}
  - {name: a gather of a type that no launch gives, sample: lookup, status: PASS}
  - name: a descriptor built on the host
    source: |
      @triton.jit
      def k(x_desc):
          tile = x_desc.load([0, 0])  # expect: fail
          x_desc.store([0, 0], tile * 2)
  - name: a combiner and a mode that it lacks
    sample: row_sum
    edit: [["BM], total)", "BM], tl.inter_tile(total, 'in', 'min', 'broadcast', work_slices=BN))"]]
    status: FAIL
    says: ['no combiner "min"', 'no mode "broadcast"']
  - name: ones that it has
    sample: row_sum
    edit: [["BM], total)", "BM], tl.inter_tile(total, 'in', 'add', 'all_reduce', work_slices=BN))"]]
    status: PASS
  - name: a program id that nothing uses
    sample: row_sum
    edit: [["start = tl.program_id(0) * share", "start, unused = 0, tl.program_id(0)"]]
    status: FAIL
    says: never its own program id
  - name: a skipped axis
    sample: row_sum
    edit: [["programs(0))", "programs(1))"], ["program_id(0) * share", "program_id(1) * share"]]
    status: FAIL
    says: uses grid axis 1 and not axis 0
  - name: a grid with a further axis of 1
    sample: row_sum
    edit: [&wider [wrapper.py, "(32,)", "(32, 1)"]]
    status: FAIL
    says: has rank 2
  - name: the same, where a branch uses that axis
    sample: row_sum
    edit: [*wider, ["    bands =", "    if tl.program_id(1) > 0:\n        return\n    bands ="]]
    status: PASS
  - name: a second axis that nothing uses
    sample: row_sum
    edit: [["    bands =", "    unused = tl.program_id(1)\n    bands ="]]
    status: PASS
  - name: the descriptor profile is for GPUs
    files:
      tensor_descriptor.py: |
        import triton
        import triton.language as tl

        @triton.jit
        def k(x_desc):
            x_desc.store([0], x_desc.load([0]))
    set: {profile: descriptor}
    status: N/A
