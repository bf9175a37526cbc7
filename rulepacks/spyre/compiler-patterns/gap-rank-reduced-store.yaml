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
where: op.result == store.value and not is_annotated(kernel, near, this)
evidence: >-
  This reshape adds leading unit axes for the store to `{store.descriptor}`: [{reshape_input(op).shape}] to [{op.result.shape}].
fix: >-
  Compute in the block's rank. If it must stay, write `# [gap] rank-reduced store — reason` above it.
examined: "{plural(sites, 'site')}{', annotated' if sites else ''}"
