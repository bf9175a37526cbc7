id: gap-dot-rank
title: A dot of rank above 3 is annotated
rationale: >-
  The compiler lowers products of rank 2 and 3, but `tl.dot` folds further leading axes into one before that. Authors
  annotate it all the same, so an annotation is neither demanded nor stale.
data:
  names: [dot rank, rank-4 dot, 4d dot]
  state: unconfirmed
  source: torch-spyre/triton at 661d116f, python/triton/language/core.py
  covers: [test_dot_4d_rejected]
applies: is_open(this)
skipped: "{closed_reason(this)}"
each: >-
  kernel in kernels for op in kernel.operations if op.kind == "dot" and len(op.input.shape) > 3
let:
  near: "[op]"
  hits: "true"
where: is_demanded(this) and not is_annotated(kernel, near, this)
evidence: >-
  This dot works on tiles of rank {len(op.input.shape)}; the compiler takes 2 or 3.
fix: >-
  Collapse the leading axes first. If it must stay, write `# [gap] dot rank — reason` above it.
rewrite:
  - before: op
    insert: "# [gap] dot rank — the tiles have rank {len(op.input.shape)}"
examined: "{gap_examined(this, sites)}"

tests:
  - name: nothing is demanded
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          a = tl.zeros([2, 2, B, B], tl.float16)
          c = tl.dot(a, a)
    status: PASS
  - name: rank 4, on demand
    set: &demanded {demand_unconfirmed_gaps: true}
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          a = tl.zeros([2, 2, B, B], tl.float16)
          c = tl.dot(a, a)  # expect: fail
    says: 'rank 4'
  - name: annotated
    set: *demanded
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          a = tl.zeros([2, 2, B, B], tl.float16)
          # [gap] dot rank — two batch axes
          c = tl.dot(a, a)
  - name: collapsed to rank 3 first
    set: *demanded
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          a = tl.zeros([2, 2, B, B], tl.float16)
          b = tl.reshape(a, [4, B, B])
          c = tl.dot(b, b)
  - name: the cure
    set: *demanded
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          a = tl.zeros([2, 2, B, B], tl.float16)
          c = tl.dot(a, a)
    status: FAIL
    after: [["c = tl", "# [gap] dot rank — the tiles have rank 4\n    c = tl"]]
