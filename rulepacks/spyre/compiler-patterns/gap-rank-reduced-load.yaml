id: gap-rank-reduced-load
title: A reshape that drops a load's leading unit axes is annotated
rationale: >-
  Triton folds such a reshape or squeeze into a load that has no other use, and the compiler does not yet lower the result.
data:
  names: [rank-reduced load, rank-reduce, rank reduction]
  state: open
  source: torch-spyre/triton at 661d116f, lib/Dialect/Triton/Transforms/Combine.cpp
  covers: [test_rank_reduced_load_fails]
applies: is_open(this)
skipped: "{closed_reason(this)}"
# With a cast of unknown types in between, a site may carry the annotation without its being stale, but need not.
each: >-
  kernel in kernels for op in kernel.operations if is_reshape(op)
  for load in unique([load for launch in kernel.launches for load in reduced_loads(kernel, op.result, launch, true)])
let:
  near: "[op, load, load.access.descriptor]"
  hits: any(folds_into_load(kernel, op.result, launch) for launch in launches_at(kernel, op))
at: op
where: is_demanded(this) and hits and not is_annotated(kernel, near, this)
evidence: >-
  This reshape drops the leading unit axes of a tile loaded from `{load.access.descriptor}`: [{load.shape}] to [{op.result.shape}].
fix: >-
  Keep the block's rank: `tl.dot` takes a batch axis, a gather takes indices of any rank, and a reduction takes
  `keep_dims=True`. If it must stay, write `# [gap] rank-reduced load — reason` above it.
rewrite:
  - before: op
    insert: "# [gap] rank-reduced load — the tile from `{brief(load.access.descriptor, 30)}` loses its leading unit axes"
examined: "{gap_examined(this, sites)}"

tests:
  - name: the leading unit axis is dropped
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N, N], [N * N, N, 1], [1, B, B])
          tile = x.load([0, 0, 0])
          flat = tl.reshape(tile, [B, B])  # expect: fail
  - name: annotated above the descriptor
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          # [gap] rank-reduced load — the dot needs a matrix
          x = tl.make_tensor_descriptor(x_ptr, [M, N, N], [N * N, N, 1], [1, B, B])
          flat = x.load([0, 0, 0]).reshape(B, B)
  - name: a reshape that merges axes, and one of a computed tile
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N, N], [N * N, N, 1], [1, B, B])
          merged = tl.reshape(x.load([0, 0, 0]), [B * B])
          computed = tl.reshape(x.load([0, 0, 0]) * 2, [B, B])
  - name: a squeeze
    sample: slab
    edit: [['tile.reshape(B, B)', 'tl.squeeze(tile, 0)  # expect: fail']]
  - name: a load with another use
    sample: slab
    edit: [['out.store([0, 0], flat)', 'out.store([0, 0], flat + tl.sum(tile, 0))']]
    status: PASS
  - name: another use that nothing needs
    sample: slab
    edit: [['tile.reshape(B, B)', "tile.reshape(B, B)  # expect: fail\n    unused = tl.sum(tile, 0)"]]
  - name: a cast to the type that it has
    sample: slab
    assume: {x_ptr: fp32}
    edit: [&cast ['tile.reshape', 'tile.to(tl.float32).reshape']]
    status: FAIL
  - {name: a cast to another type, sample: slab, assume: {x_ptr: fp16}, edit: [*cast], status: PASS}
  - {name: a cast from a type that no launch gives, sample: slab, edit: [*cast], status: PASS}
  - name: a cast to its own type, whatever that is
    sample: slab
    edit: [['tile.reshape', 'tile.to(x_ptr.dtype.element_ty).reshape']]
    status: FAIL
  - name: a leading extent that the launch makes 1
    sample: slab
    assume: {L: 1}
    edit: &merged [['[1, B, B]', '[L, B, B]'], ['reshape(B, B)', 'reshape(L * B, B)'], ['B: tl', 'L: tl.constexpr, B: tl']]
    status: FAIL
  - {name: or makes 2, sample: slab, assume: {L: 2}, edit: *merged, status: PASS}
  - name: the cure
    sample: slab
    edit: [['tile.reshape(B, B)', 'L.reshape(tile, [B, B])'], ["as tl\n", "as tl\nimport triton.language as L\n"]]
    status: FAIL
    after: [["flat = ", "# [gap] rank-reduced load — the tile from `x` loses its leading unit axes\n    flat = "]]
