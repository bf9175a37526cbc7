id: gap-offset-base
title: A descriptor on an offset pointer is annotated
rationale: >-
  The compiler does not yet lower a descriptor whose base is a pointer plus an offset.
data:
  names: [offset base, addptr, base offset]
  state: open
  source: torch-spyre/triton at 661d116f, docs/patterns/memory.md
  covers: [test_addptr_into_descriptor_fails]
applies: is_open(this)
skipped: "{closed_reason(this)}"
each: >-
  kernel in kernels for descriptor in kernel.descriptors if descriptor.tensor and descriptor.base_offset != 0
let:
  near: "[descriptor, descriptor.base if descriptor.base.kind != 'parameter' else none]"
where: not is_annotated(kernel, near, this)
evidence: >-
  `{descriptor}` starts at `{brief(descriptor.base.node)}`, a pointer plus an offset, which the compiler cannot lower yet.
fix: >-
  Describe the whole tensor, and move the offset into the load or store. If it must stay, write `# [gap] offset base — reason` above it.
examined: "{plural(sites, 'site')}{', annotated' if sites else ''}"
