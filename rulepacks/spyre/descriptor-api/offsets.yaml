id: block-offsets
title: Offsets are multiples of the block
rationale: >-
  A descriptor's offsets count elements, not tiles. A tile counter that is not scaled by the block makes tiles overlap
  and leaves most of the tensor untouched.
each: kernel in kernels for axis in kernel.axes if axis.block not in [none, 1]
let:
  rest: axis.offset.remainder(axis.block)
  counts_tiles: >-
    any(count.operands[1] == axis.block and any(name in axis.extent.symbols for name in count.symbols)
        for count in rest.parts("ceil") + rest.parts("floor") if rest.uses("counter") or rest.uses("program_id"))
  is_aligned_at_every_launch: >-
    all(launch.settle(axis.offset).remainder(launch.settle(axis.block)) == 0 for launch in kernel.launches)
  unaligned: rest != 0 and not is_aligned_at_every_launch
  unscaled: counts_tiles and (axis.sweep() == none or axis.sweep().missed != none)
  loop: sharing_loop(axis)
  steps_by_programs: >-
    loop.step.kind == "program_count" and loop.start.uses("program_id") and loop.start.remainder(axis.block) == 0
    and rest == loop.counter * loop.step
once_per: "[kernel, axis.block, rest]"
checks:
  - id: unscaled-step
    where: unaligned and not unscaled and steps_by_programs
    at: loop
    evidence: >-
      This loop starts at a multiple of `{axis.block}`, but steps by the number of programs alone, so the tiles of
      `{axis.access.descriptor}` overlap.
    fix: Multiply the step by `{axis.block}`.
    let:
      step: loop.node.field("right").args[2]
    rewrite_when: step != none and not loop.callers and axis.block.kind in ["symbol", "constant"]
    rewrite: [{replace: step, with: "{as_operand(step)} * {axis.block}"}]
  - id: unscaled-counter
    where: unaligned and unscaled
    evidence: >-
      The offset `{axis.access.offsets[axis.position - (1 if axis.access.indices else 0)].node}` on axis {axis.position}
      of `{axis.access.descriptor}` counts tiles of `{axis.block}`, but an offset counts elements.
    fix: Multiply it by `{axis.block}`.
    let:
      offsets: axis.access.node.args[0]
      offset: offsets.elements[axis.position] if offsets.kind in ["list", "tuple"] else none
    # Of a sum, only a part may count tiles.
    rewrite_when: >-
      offset.kind == "identifier" and rest == axis.offset and not axis.callers and not axis.access.indices
      and axis.block.kind in ["symbol", "constant"]
    rewrite: [{replace: offset, with: "{offset} * {axis.block}"}]
  - id: not-a-multiple
    severity: warn
    where: unaligned and not unscaled and not steps_by_programs and not is_generated
    evidence: >-
      The offset on axis {axis.position} of `{axis.access.descriptor}` is not built as a multiple of `{axis.block}`:
      it includes `{brief(rest)}`.
    fix: Count in tiles and multiply by `{axis.block}`, or give the shifted part an axis or a descriptor of its own.
examined: "{plural(sites, 'offset')}"

tests:
  - name: a tile counter that is not scaled
    sample: row_sum
    edit: [['[band * BM, col]).to(tl.float32)', '[band, col]).to(tl.float32)  # expect: fail']]
    says: 'Multiply it by `BM`'
    after: [['[band, col]', '[band * BM, col]']]
  - name: a strided loop whose step is not scaled
    source: |
      @triton.jit
      def k(x_ptr, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [N], [1], [B])
          for at in range(tl.program_id(0) * B, N, tl.num_programs(0)):  # expect: fail
              x.store([at], x.load([at]) * 2)
    says: Multiply the step
    after: [['tl.num_programs(0)', 'tl.num_programs(0) * B']]
  - name: a shifted offset
    sample: row_sum
    edit: [['[band * BM, col]).to(tl.float32)', '[band * BM, col + 1]).to(tl.float32)  # expect: warn']]
  - name: a stepping loop, and a counter scaled through a local
    sample: row_sum
    edit: [['out_desc.store([band * BM], total)', "row = BM * band\n        out_desc.store([row], total)"]]
  - name: a generated kernel's offsets are the compiler's business
    sample: generated
    edit: [[triton_kernel.py, "x.load([row, 0, 0])", "x.load([row, 0, 8])"]]
  - name: zero, and any index on an axis of extent 1
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [1, B])
          x.store([M - 1, 0], x.load([tl.program_id(0), 0]))
