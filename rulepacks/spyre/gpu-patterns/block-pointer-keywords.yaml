id: no-block-pointer-keywords
title: No call passes a keyword that only block pointers take
rationale: A descriptor is always row-major, always checks its bounds, and always pads with zero.
data:
  keywords: [order, boundary_check, padding_option]
query: (call) @call
each: keyword in call.keywords
let:
  is_tritons: call.callee.startswith("triton.") or call.receiver.derives_from("triton.language.make_tensor_descriptor")
where: keyword.name in this.data.keywords and is_tritons
at: keyword
evidence: "`{keyword.name}` has no meaning on Spyre."
fix: Remove it. To pad with another value, select it after the load.
# A block pointer needs them until it is a descriptor, and other padding needs a select.
rewrite_when: >-
  any(access.node == call and access.descriptor for kernel in kernels for access in kernel.accesses)
  and call.receiver.derives_from("triton.language.make_tensor_descriptor")
  and (keyword.name == "boundary_check" or keyword.name == "padding_option" and keyword.value in ["zero", ""])
rewrite: [{delete: keyword}]
examined: "{plural(sites, 'keyword')} examined"

tests:
  - name: each keyword
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          p = tl.make_block_ptr(x_ptr, [N], [1], [0], [B], order=[0])  # expect: fail
          a = tl.load(p, boundary_check=[0])  # expect: fail
          b = tl.load(p, padding_option="zero")  # expect: fail
    after: []
  - name: a keyword left on a descriptor load
    sample: row_sum
    edit:
      - ['[band * BM, col]).to(tl.float32)', '[band * BM, col], boundary_check=[0]).to(tl.float32)  # expect: fail']
    after: [[', boundary_check=[0]', '']]
  - name: the same keyword on another library
    source: |
      import numpy

      TABLE = numpy.zeros(4, order="C")

      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [B, B])
