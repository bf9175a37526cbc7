id: no-block-pointers
title: No block pointers
rationale: The Spyre compiler lowers tensor descriptors only.
query: (call) @call
where: >-
  call.callee in ["triton.language.make_block_ptr", "triton.language.advance"]
  or call.name == "advance" and call.receiver.derives_from("triton.language.make_block_ptr")
evidence: "`{call.name}` works on a block pointer, which Spyre cannot lower."
fix: Build a descriptor with `tl.make_tensor_descriptor`, and pass the offsets to each load and store.
examined: "{plural(sites, 'call')} examined"

tests:
  - name: making and advancing a block pointer
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          p = tl.make_block_ptr(x_ptr, [N], [1], [0], [B], [0])  # expect: fail
          p = tl.advance(p, [B])  # expect: fail
          p = p.advance([B])  # expect: fail
  - name: a comment that names one
    sample: row_sum
    edit: [['    bands =', "    # was tl.make_block_ptr(x_ptr) and tl.advance\n    bands ="]]
