id: gap-rank-reduced-load
title: A reshape that drops a load's leading unit axes is annotated
rationale: >-
  Triton folds such a reshape into the load, and the compiler does not yet lower the result.
data:
  names: [rank-reduced load, rank-reduce, rank reduction]
  state: open
  source: torch-spyre/triton at 661d116f, docs/patterns/memory.md
  covers: [test_rank_reduced_load_fails]
applies: is_open(this)
skipped: "{closed_reason(this)}"
each: >-
  kernel in kernels for op in kernel.operations if op.kind == "reshape" and op.result.operands
  for load in [uncast(reshape_input(op))] if load.access.kind == "load" and load.access.descriptor
  if without_leading_ones(load.shape, op.result.shape)
let:
  near: "[op, load, load.access.descriptor]"
at: op
# A cast in between stops the folding. Such a site may carry the annotation without its being stale, but need not.
where: load == reshape_input(op) and not is_annotated(kernel, near, this)
evidence: >-
  This reshape drops the leading unit axes of a tile loaded from `{load.access.descriptor}`: [{load.shape}] to [{op.result.shape}].
fix: >-
  Keep the block's rank, and reduce with `keep_dims=True`. If it must stay, write `# [gap] rank-reduced load — reason` above it.
examined: "{plural(sites, 'site')}{', none in need of a further annotation' if sites else ''}"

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
