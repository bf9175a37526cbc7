id: gap-rank-reduced-store
title: A reshape that adds leading unit axes for a store is annotated
rationale: >-
  Authors annotate it, but no pass folds a reshape into a store, so an annotation is neither demanded nor stale.
data:
  names: [rank-reduced store, rank-reduce, rank reduction]
  state: unconfirmed
  source: torch-spyre/triton at 661d116f, lib/Dialect/Triton/Transforms/Combine.cpp
  covers: []
applies: is_open(this)
skipped: "{closed_reason(this)}"
each: >-
  kernel in kernels for store in kernel.accesses if store.kind == "store" and store.descriptor
  for op in kernel.operations if is_reshape(op)
  if is_stored_by(store, op.result)
  if without_leading_ones(op.result.shape, reshape_input(op).shape)
let:
  near: "[op, store, store.descriptor]"
  hits: op.result == store.value
at: op
where: is_demanded(this) and hits and not is_annotated(kernel, near, this)
evidence: >-
  This reshape adds leading unit axes for the store to `{store.descriptor}`: [{reshape_input(op).shape}] to [{op.result.shape}].
fix: >-
  Compute in the block's rank. If it must stay, write `# [gap] rank-reduced store — reason` above it.
rewrite:
  - before: op
    insert: "# [gap] rank-reduced store — the tile gains leading unit axes for `{brief(store.descriptor, 30)}`"
examined: "{gap_examined(this, sites)}"

tests:
  - name: nothing is demanded
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N, N], [N * N, N, 1], [1, B, B])
          x.store([0, 0, 0], tl.reshape(tl.zeros([B, B], tl.float32), [1, B, B]))
    status: PASS
  - name: a leading unit axis is added, on demand
    set: &demanded {demand_unconfirmed_gaps: true}
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N, N], [N * N, N, 1], [1, B, B])
          tile = tl.zeros([B, B], tl.float32)
          x.store([0, 0, 0], tl.reshape(tile, [1, B, B]))  # expect: fail
  - name: annotated
    set: *demanded
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N, N], [N * N, N, 1], [1, B, B])
          tile = tl.zeros([B, B], tl.float32)
          # [gap] rank-reduced store — the dot gives a matrix
          x.store([0, 0, 0], tl.reshape(tile, [1, B, B]))
  - name: a reshape that splits an axis
    set: *demanded
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N, N], [N * N, N, 1], [1, B, B])
          tile = tl.zeros([B * B], tl.float32)
          x.store([0, 0, 0], tl.reshape(tile, [1, B, B]))
  - name: the cure
    set: *demanded
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [1, B])
          x.store([0, 0], tl.reshape(tl.zeros([B], tl.float32), [1, B]))
    status: FAIL
    after: [["x.store", "# [gap] rank-reduced store — the tile gains leading unit axes for `x`\n    x.store"]]
