id: last-stride
title: The last axis is contiguous
rationale: A descriptor moves whole rows of its block, so its last stride must be 1.
each: kernel in kernels for descriptor in kernel.descriptors
let:
  stride: descriptor.strides[-1]
  launch: first(launch for launch in kernel.launches if launch.number(stride) not in [none, 1])
  is_launched_strided: launch != none
  is_column_major: stride in descriptor.shape and stride != 1 and 1 in descriptor.strides[:-1]
where: is_launched_strided or is_column_major
evidence: The last stride of `{descriptor}` is `{stride}`, not 1 {given(launch, stride.symbols) if launch else ""}.
fix: Order the axes so that the contiguous one is last, and transpose the tile if need be.
examined: "{plural(sites, 'descriptor')}"

tests:
  - name: a literal stride
    sample: row_sum
    edit: [['[N, 1], [BM, BN])', '[N, 2], [BM, BN])  # expect: fail']]
  - name: a column-major tensor
    sample: row_sum
    edit: [['[N, 1], [BM, BN])', '[1, M], [BM, BN])  # expect: fail']]
  - name: a stride argument may well be 1
    source: |
      @triton.jit
      def k(x_ptr, N, stride, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [N], [stride], [B])
