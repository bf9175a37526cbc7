id: gap-rank-reduced-store
title: A reshape that adds leading unit axes for a store is annotated
rationale: >-
  Triton folds such a reshape into the store, and the compiler does not yet lower the result.
data:
  names: [rank-reduced store, rank-reduce, rank reduction]
  state: open
  source: torch-spyre/triton at 661d116f, docs/patterns/memory.md
  covers: []
applies: is_open(this)
skipped: "{closed_reason(this)}"
each: >-
  kernel in kernels for store in kernel.accesses if store.kind == "store" and store.descriptor
  for op in kernel.operations if op.kind == "reshape" and op.result == uncast(store.value) and op.result.operands
  if without_leading_ones(op.result.shape, reshape_input(op).shape)
let:
  near: "[op, store, store.descriptor]"
at: op
# A cast in between stops the folding. Such a site may carry the annotation without its being stale, but need not.
where: op.result == store.value and not is_annotated(kernel, near, this)
evidence: >-
  This reshape adds leading unit axes for the store to `{store.descriptor}`: [{reshape_input(op).shape}] to [{op.result.shape}].
fix: >-
  Compute in the block's rank. If it must stay, write `# [gap] rank-reduced store — reason` above it.
examined: "{plural(sites, 'site')}{', none in need of a further annotation' if sites else ''}"

tests:
  - name: a leading unit axis is added
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N, N], [N * N, N, 1], [1, B, B])
          tile = tl.zeros([B, B], tl.float32)
          x.store([0, 0, 0], tl.reshape(tile, [1, B, B]))  # expect: fail
  - name: annotated
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N, N], [N * N, N, 1], [1, B, B])
          tile = tl.zeros([B, B], tl.float32)
          # [gap] rank-reduced store — the dot gives a matrix
          x.store([0, 0, 0], tl.reshape(tile, [1, B, B]))
  - name: a reshape that splits an axis
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N, N], [N * N, N, 1], [1, B, B])
          tile = tl.zeros([B * B], tl.float32)
          x.store([0, 0, 0], tl.reshape(tile, [1, B, B]))
