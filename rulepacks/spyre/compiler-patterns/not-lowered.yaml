id: not-lowered
title: Every operation has a pass that lowers it
severity: info
rationale: >-
  The front end takes these operations, and the review procedure allows them, but no pass of the compiler turns them
  into Spyre's own yet.
data:
  source: torch-spyre/triton at 661d116f, LowerComputeOps.cpp and LowerDescriptorMemory.cpp
  # Without `triton.language.`. Some are built from others that do not lower: `argmax` from `arange`, `rand` from `umulhi`.
  functions: [
    cumsum, cumprod, associative_scan, clamp, sqrt_rn, div_rn, umulhi, gather, histogram, dot_scaled, map_elementwise,
    inline_asm_elementwise, device_print, argmax, argmin, sort, topk, flip, bitonic_merge, rand, randn, randint, rand4x,
    randn4x, randint4x, philox, descriptor.atomic_add, descriptor.atomic_max, descriptor.atomic_min, descriptor.atomic_and,
    descriptor.atomic_or, descriptor.atomic_xor]
applies: for_spyre
skipped: the descriptor profile has no compiler gaps
each: >-
  kernel in kernels
  for op in unique([op for op in kernel.operations if unlowered_as(op, this.data.functions) and launches_at(kernel, op)], by="name")
at: op
evidence: No pass lowers {unlowered_as(op, this.data.functions)} on Spyre yet.
fix: >-
  {"Use `tl.minimum(tl.maximum(x, low), high)`." if op.name.endswith(".clamp")
   else "Use `tl.sqrt`, if its rounding will do." if op.name.endswith(".sqrt_rn")
   else "Use `/`, if its rounding will do." if op.name.endswith(".div_rn")
   else "Keep it if the kernel needs it; the kernel then waits for the compiler."}
examined: "{plural(kernels, 'kernel')}"

tests:
  - {name: a sum of squares, sample: row_sum, status: PASS}
  - name: a scan is noted, and the rule still passes
    sample: row_sum
    edit: [['x * x, axis=1)', 'tl.cumsum(x, 1), axis=1)  # expect: info']]
    status: PASS
    says: "`tl.cumsum`"
  - name: a clamp
    sample: row_sum
    edit: [['x * x, axis=1)', 'tl.clamp(x, -1.0, 1.0), axis=1)  # expect: info']]
    says: tl.minimum
  - name: a bitcast, beside a plain cast
    sample: row_sum
    edit: [['x * x, axis=1)', 'x.to(tl.int32, bitcast=True), axis=1)  # expect: info']]
    says: a bitcast
  - name: a maximum with its position
    sample: row_sum
    edit: [['tl.sum(x * x, axis=1)', 'tl.max(x, 1, return_indices=True)[0]  # expect: info']]
  - name: a descriptor's atomic
    sample: row_sum
    edit: [['out_desc.store([band * BM], total)', 'out_desc.atomic_add([band * BM], total)  # expect: info']]
  - name: a branch that the launch turns off
    sample: row_sum
    edit: [['x * x,', 'tl.sqrt_rn(x) if BM == 1 else x,']]
