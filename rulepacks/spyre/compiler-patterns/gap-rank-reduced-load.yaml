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
where: load == reshape_input(op) and not is_annotated(kernel, near, this)
evidence: >-
  This reshape drops the leading unit axes of a tile loaded from `{load.access.descriptor}`: [{load.shape}] to [{op.result.shape}].
fix: >-
  Keep the block's rank, and reduce with `keep_dims=True`. If it must stay, write `# [gap] rank-reduced load — reason` above it.
examined: "{plural(sites, 'site')}{', annotated' if sites else ''}"
