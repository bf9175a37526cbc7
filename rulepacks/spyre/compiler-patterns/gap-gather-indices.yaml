id: gap-gather-indices
title: A gather whose indices are not loaded is annotated
rationale: >-
  The compiler finds a gather's rows by tracing its indices back to a descriptor load.
data:
  names: [gather indices, gather index, scatter indices]
  state: open
  source: torch-spyre/triton at 661d116f, docs/patterns/memory.md
  covers: [test_gather_with_x_offsets_arg_fails_to_legalize]
applies: is_open(this)
skipped: "{closed_reason(this)}"
each: >-
  kernel in kernels for access in kernel.accesses if access.indices
  if not (any(value.access.descriptor for value in access.indices.origins) or (access.indices.doubt and unknown(access.indices.doubt)))
let:
  near: "[access, access.descriptor, access.indices]"
# A scatter may carry the annotation without its being stale, but need not.
where: access.kind == "gather" and not is_annotated(kernel, near, this)
evidence: >-
  The indices `{brief(access.indices)}` of this gather do not come from a descriptor load.
fix: >-
  Load the indices through a descriptor, or load consecutive rows as one block. If it must stay, write `# [gap] gather indices — reason` above it.
examined: "{plural(sites, 'site')}{', none in need of a further annotation' if sites else ''}"

tests:
  - name: computed indices
    sample: lookup
    edit: [['table.gather(ids.load([0]), 0)', 'table.gather(tl.arange(0, BK), 0)  # expect: fail']]
  - name: annotated
    sample: lookup
    edit:
      - ['table.gather(ids.load([0]), 0)', 'table.gather(tl.arange(0, BK), 0)  # [gap] gather indices — a fixed pattern']
  - name: loaded indices, after a cast
    sample: lookup
    edit: [['ids.load([0])', 'ids.load([0]).to(tl.int32)']]
