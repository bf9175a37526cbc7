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
  hits: "true"
where: is_demanded(this) and not is_annotated(kernel, near, this)
evidence: >-
  `{descriptor}` starts at `{brief(descriptor.base.node)}`, a pointer plus an offset, which the compiler cannot lower yet.
fix: >-
  Describe the whole tensor, and move the offset into the load or store. If it must stay, write `# [gap] offset base — reason` above it.
rewrite:
  - before: descriptor
    insert: "# [gap] offset base — the descriptor starts at an offset from `{descriptor.tensor}`"
examined: "{gap_examined(this, sites)}"

tests:
  - name: a generated kernel that says why it is disabled
    sample: generated
    edit:
      - &moved [triton_kernel.py, "(x_ptr, [4", "(x_ptr + 64, [4"]
      - [wrapper.py, "GRID", "DISABLED_REASON = ('the base ' 'has an offset')\nGRID"]
    status: PASS
  - name: a generated kernel that is not disabled
    sample: generated
    edit: [*moved, [wrapper.py, "GRID", "DISABLED_REASON = None\nGRID"]]
    status: FAIL
  - name: an offset, through a local
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          row = x_ptr + M * N
          x = tl.make_tensor_descriptor(row, [N], [1], [B])  # expect: fail
  - name: an annotation of another gap
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          # [gap] dot rank — not lowered
          x = tl.make_tensor_descriptor(x_ptr + M, [N], [1], [B])  # expect: fail
  - name: annotated above, or on the line
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          # [gap] offset base — the row is chosen at run time
          x = tl.make_tensor_descriptor(x_ptr + M, [N], [1], [B])
          y = tl.make_tensor_descriptor(x_ptr + M, [N], [1], [B])  # [gap] offset base — as above
  - name: a pointer that is only renamed
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          base = x_ptr
          x = tl.make_tensor_descriptor(base, [M + N], [1], [B])
  - name: the descriptor profile has no gaps
    sample: row_sum
    files:
      tensor_descriptor.py: |
        import triton
        import triton.language as tl

        @triton.jit
        def k(x_ptr, M, N, B: tl.constexpr):
            x = tl.make_tensor_descriptor(x_ptr + M, [N], [1], [B])
    set: {profile: descriptor}
    status: N/A
  - name: the cure
    sample: row_sum
    edit: [['(x_ptr, [M', '(x_ptr + N, [M']]
    status: FAIL
    after: [["x_desc = ", "# [gap] offset base — the descriptor starts at an offset from `x_ptr`\n    x_desc = "]]
