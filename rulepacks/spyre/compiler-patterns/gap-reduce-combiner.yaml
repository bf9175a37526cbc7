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
  hits: "true"
where: is_demanded(this) and not is_annotated(kernel, near, this)
evidence: >-
  This reduction's combiner is not a plain sum, product, minimum, maximum or bitwise operation.
fix: >-
  Build it from plain reductions. If it must stay, write `# [gap] reduce combiner — reason` above it.
rewrite:
  - before: op
    insert: "# [gap] reduce combiner — the combiner is no plain sum, product, minimum or maximum"
examined: "{gap_examined(this, sites)}"

tests:
  - name: a difference
    source: |
      @triton.jit
      def combine(a, b):
          return a - b

      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [B, B])
          r = tl.reduce(x.load([0, 0]), 1, combine)  # expect: fail
  - name: annotated
    source: |
      @triton.jit
      def combine(a, b):
          return a - b

      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [B, B])
          # [gap] reduce combiner — no plain form
          r = tl.reduce(x.load([0, 0]), 1, combine)
  - name: a plain maximum in a helper
    source: |
      @triton.jit
      def combine(a, b):
          return tl.maximum(a, b)

      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [B, B])
          r = tl.reduce(x.load([0, 0]), 1, combine)
  - name: the cure
    source: |
      @triton.jit
      def combine(a, b):
          return a - b
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          r = tl.reduce(tl.zeros([B], tl.float32), 0, combine)
    status: FAIL
    after: [["r = tl", "# [gap] reduce combiner — the combiner is no plain sum, product, minimum or maximum\n    r = tl"]]
