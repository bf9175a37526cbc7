id: gap-gather-indices
title: A gather or scatter with computed indices is annotated
rationale: >-
  The compiler reads the indices from the tensor that they were loaded from, so nothing may come between that
  descriptor load and the gather or scatter: no arithmetic, select or conversion.
data:
  names: [gather indices, gather index, scatter indices, scatter index]
  state: open
  source: torch-spyre/triton at 661d116f, LowerDescriptorMemory.cpp
  covers: [test_gather_with_x_offsets_arg_fails_to_legalize]
applies: is_open(this)
skipped: "{closed_reason(this)}"
# With a cast of unknown types, or a reshape that folds into the load, a site may carry the annotation, but need not.
each: >-
  kernel in kernels for access in kernel.accesses if access.indices
  if not is_straight_from_a_load(kernel, access.indices)
let:
  near: "[access, access.descriptor, access.indices]"
  computed: >-
    first(form for launch in launches_at(kernel, access) for form in kernel.forms(access.indices, launch, true)
          if not is_block_load(form) and not (form.kind == "view" and folds_into_load(kernel, form, launch)))
  hits: computed != none and not (computed.doubt and unknown(computed.doubt))
where: is_demanded(this) and hits and not is_annotated(kernel, near, this)
evidence: >-
  The indices of this {access.kind} come from `{brief(computed.node, 50)}` (line {computed.node.line}), and not straight
  from a descriptor load.
fix: >-
  Have the launcher prepare the indices as int32, and pass on what the descriptor loads unchanged; or move consecutive
  rows as one block. If it must stay, write `# [gap] gather indices — reason` above it.
rewrite:
  - before: access
    insert: "# [gap] gather indices — the rows are computed, and do not come straight from a descriptor load"
examined: "{gap_examined(this, sites)}"

tests:
  - name: computed indices
    sample: lookup
    edit: [['table.gather(ids.load([0]), 0)', 'table.gather(tl.arange(0, BK), 0)  # expect: fail']]
  - name: annotated
    sample: lookup
    edit:
      - ['table.gather(ids.load([0]), 0)', 'table.gather(tl.arange(0, BK), 0)  # [gap] gather indices — a fixed pattern']
  - {name: loaded indices, sample: lookup, status: PASS}
  - name: arithmetic on them
    sample: lookup
    edit: [['ids.load([0]), 0)', 'ids.load([0]) + 1, 0)  # expect: fail']]
    says: "`ids.load([0]) + 1` (line 9)"
  - name: a shift that the launch makes 0
    sample: lookup
    assume: {SHIFT: 0}
    edit: [['ids.load([0])', 'ids.load([0]) + SHIFT'], &shift ['BK: tl', 'SHIFT: tl.constexpr, BK: tl']]
    status: PASS
  - name: a select before a scatter
    sample: lookup
    edit: [['out.store([0, 0], rows)', 'table.scatter(rows, tl.where(tl.arange(0, BK) < K, ids.load([0]), V), 0)  # expect: fail']]
  - name: a scatter by loaded indices
    sample: lookup
    edit: [['out.store([0, 0], rows)', 'table.scatter(rows, ids.load([0]), 0)']]
    status: PASS
  - name: indices that a gather fetched
    sample: lookup
    edit: [['out.store([0, 0], rows)', 'again = table.gather(rows, 0)  # expect: fail']]
  - name: a cast from a type that no launch gives
    sample: lookup
    edit: [&cast ['ids.load([0])', 'ids.load([0]).to(tl.int32)']]
    status: PASS
  - {name: a cast that narrows, sample: lookup, assume: {ids_ptr: i64}, edit: [*cast], status: FAIL}
  - name: a widening that is undone
    sample: lookup
    assume: {ids_ptr: i32}
    edit: [['ids.load([0])', 'ids.load([0]).to(tl.int64).to(tl.int32)']]
    status: PASS
  - name: arithmetic in a branch that the launch turns off
    sample: lookup
    assume: {SHIFT: 0}
    edit: &branch [*shift, ['rows = table.gather(ids.load([0]), 0)', "at = ids.load([0])\n    if SHIFT:\n        at += 1\n    rows = table.gather(at, 0)"]]
    status: PASS
  - {name: or on, sample: lookup, assume: {SHIFT: 1}, edit: *branch, status: FAIL}
  - name: a reshape that folds into the load is the other gap
    sample: lookup
    edit: [['[K], [1], [BK]', '[V, K], [K, 1], [1, BK]'], ['ids.load([0])', 'ids.load([0, 0]).reshape(BK)']]
    status: PASS
  - name: the cure
    sample: lookup
    edit: [['ids.load([0]), 0)', 'ids.load([0]) + 1, 0)']]
    status: FAIL
    after: [["rows = ", "# [gap] gather indices — the rows are computed, and do not come straight from a descriptor load\n    rows = "]]
