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
examined: "{plural(sites, 'site')}{', none in need of a further annotation' if sites else ''}"

tests:
  - name: rank 4
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          a = tl.zeros([2, 2, B, B], tl.float16)
          c = tl.dot(a, a)  # expect: fail
    says: 'rank 4'
  - name: annotated
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          a = tl.zeros([2, 2, B, B], tl.float16)
          # [gap] dot rank — two batch axes
          c = tl.dot(a, a)
  - name: collapsed to rank 3 first
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          a = tl.zeros([2, 2, B, B], tl.float16)
          b = tl.reshape(a, [4, B, B])
          c = tl.dot(b, b)
