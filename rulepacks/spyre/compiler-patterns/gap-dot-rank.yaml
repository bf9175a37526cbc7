id: gap-dot-rank
title: A dot of rank above 3 is annotated
rationale: >-
  The compiler lowers products of matrices and of batches of matrices, and no higher ranks.
data:
  names: [dot rank, rank-4 dot, 4d dot]
  state: open
  source: torch-spyre/triton at 661d116f, docs/patterns/compute.md
  covers: [test_dot_4d_rejected]
applies: is_open(this)
skipped: "{closed_reason(this)}"
each: >-
  kernel in kernels for op in kernel.operations if op.kind == "dot" and len(op.input.shape) > 3
let:
  near: "[op]"
where: not is_annotated(kernel, near, this)
evidence: >-
  This dot works on tiles of rank {len(op.input.shape)}; the compiler takes 2 or 3.
fix: >-
  Collapse the leading axes first. If it must stay, write `# [gap] dot rank — reason` above it.
examined: "{plural(sites, 'site')}{', annotated' if sites else ''}"
