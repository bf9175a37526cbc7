id: gap-gather-block
title: A gather whose block is not one row is annotated
rationale: >-
  A gather or scatter takes one row for each index, so its block needs a rank of 2 or more and a leading extent of 1.
data:
  names: [gather block, scatter block]
  state: open
  source: torch-spyre/triton at 661d116f, docs/patterns/memory.md
  covers: [test_gather_rank1_block_rejected, test_gather_3d_block_dim0_not_one_fails]
applies: is_open(this)
skipped: "{closed_reason(this)}"
each: >-
  kernel in kernels for access in kernel.accesses if access.indices and access.descriptor
  if not is_one_row(kernel, access.descriptor.block)
let:
  near: "[access, access.descriptor]"
  hits: "true"
where: is_demanded(this) and not is_annotated(kernel, near, this)
evidence: >-
  `{access.descriptor}` is used for a {access.kind} with the block [{access.descriptor.block}], but the compiler
  needs a rank of 2 or more and a leading extent of 1.
fix: >-
  Use a block of `[1, BLOCK]`, and describe a vector as `[n, 1]`. If it must stay, write `# [gap] gather block — reason` above it.
rewrite:
  - before: access
    insert: "# [gap] gather block — the block of `{brief(access.descriptor, 30)}` is not one row of a table"
examined: "{gap_examined(this, sites)}"

tests:
  - name: a block of two rows
    sample: lookup
    edit:
      - ['[1, BD]', '[2, BD]']
      - ['table.gather(ids.load([0]), 0)', 'table.gather(ids.load([0]), 0)  # expect: fail']
  - name: a block of rank 1
    sample: lookup
    edit:
      - ['[V, D], [D, 1], [1, BD]', '[V], [1], [1]']
      - ['table.gather(ids.load([0]), 0)', 'table.gather(ids.load([0]), 0)  # expect: fail']
  - name: annotated
    sample: lookup
    edit: [['[1, BD])', '[2, BD])  # [gap] gather block — rows come in pairs']]
  - name: one row, beside a plain store of many
    sample: lookup
  - name: the cure
    sample: lookup
    edit: [['[1, BD]', '[2, BD]']]
    status: FAIL
    after: [["rows = ", "# [gap] gather block — the block of `table` is not one row of a table\n    rows = "]]
