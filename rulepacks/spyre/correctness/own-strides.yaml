id: own-strides
title: Each stride addresses the tensor that it belongs to
rationale: >-
  A launch that passes one tensor's stride for another's is right while both happen to be laid out alike, and wrong for
  the first view.
each: kernel in working_kernels for stride in replayed(kernel).strides
let:
  addresses_its_owner: any(name in stride.owners for name in stride.addressed)
where: stride.addressed and not addresses_its_owner
at: first(descriptor for descriptor in kernel.descriptors if descriptor.tensor in stride.addressed) or kernel
evidence: >-
  The launch passes `{stride.spelling}` as `{stride.parameter}`, and the kernel uses it only for
  {listed(stride.addressed)}, which may be laid out in another way.
fix: Address {listed(stride.addressed)} by strides of its own.
examined: "{plural(sites, 'stride')} that a launch passes"
tests:
  - name: a tensor's own stride
    sample: row_sum
    edit:
      - &taken ["M, N, BM:", "M, N, pitch, BM:"]
      - &used ["[N, 1]", "[pitch, 1]"]
      - [wrapper.py, "M, N, BM", "M, N, x.stride(0), BM"]
    status: PASS
  - name: the stride of another tensor
    sample: row_sum
    edit: [*taken, *used, [wrapper.py, "M, N, BM", "M, N, out.stride(0), BM"]]
    status: FAIL
    says: "`out.stride(0)`"
