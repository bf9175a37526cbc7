id: gap-reduce-combiner
title: A reduction with a combiner of its own is annotated
rationale: >-
  The compiler needs the neutral element of a reduction, and knows it only for the plain ones.
data:
  names: [reduce combiner, custom combiner, custom reduce]
  state: open
  source: torch-spyre/triton at 661d116f, docs/patterns/compute.md
  covers: [test_subf_combiner_fails]
applies: is_open(this)
skipped: "{closed_reason(this)}"
each: >-
  kernel in kernels for op in kernel.operations if op.kind == "reduce" and op.combine == "custom"
let:
  near: "[op]"
where: not is_annotated(kernel, near, this)
evidence: >-
  This reduction's combiner is not a plain sum, product, minimum, maximum or bitwise operation.
fix: >-
  Build it from plain reductions. If it must stay, write `# [gap] reduce combiner — reason` above it.
examined: "{plural(sites, 'site')}{', annotated' if sites else ''}"
