id: no-block-pointers
title: The kernel uses no block pointers
rationale: The Spyre compiler lowers tensor descriptors only.
query: (call) @call
where: >-
  call.callee in ["triton.language.make_block_ptr", "triton.language.advance"]
  or call.name == "advance" and call.receiver.derives_from("triton.language.make_block_ptr")
evidence: "`{call.name}` works on a block pointer, which Spyre cannot lower."
fix: Build a descriptor with `tl.make_tensor_descriptor`, and pass the offsets to each load and store.
# `no-raw-pointers` converts the accesses. Then the pointers are left over.
let:
  leftovers: first(each for each in rules if each.id == "no-leftovers").data
  idle: >-
    [each.node for each in unused(call.function, [inner for inner in call.function.calls if not only_computes(inner, leftovers)])
     if not each.kept_targets and each.node.text.matches(r"\b(make_block_ptr|advance)\(")]
rewrite_when: any(statement.contains(call) for statement in idle)
rewrite:
  - delete: idle
examined: "{plural(sites, 'call')} examined"

tests:
  - name: making and advancing a block pointer
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          p = tl.make_block_ptr(x_ptr, [N], [1], [0], [B], [0])  # expect: fail
          p = tl.advance(p, [B])  # expect: fail
          p = p.advance([B])  # expect: fail
  - name: the cure deletes those that nothing reads through
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          p = tl.make_block_ptr(x_ptr, [N], [1], [0], [B], [0])  # expect: fail
          q = tl.make_block_ptr(x_ptr, [M], [1], [0], [B], [0])  # expect: fail
          for start in range(0, N, B):
              tl.store(q, 0.0)
              p = tl.advance(p, [B])  # expect: fail
    after:
      - ["    p = tl.make_block_ptr(x_ptr, [N], [1], [0], [B], [0])\n", ""]
      - ["        p = tl.advance(p, [B])\n", ""]
  - name: a comment that names one
    sample: row_sum
    edit: [['    bands =', "    # was tl.make_block_ptr(x_ptr) and tl.advance\n    bands ="]]
