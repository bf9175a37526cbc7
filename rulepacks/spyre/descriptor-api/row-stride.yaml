id: row-stride
title: A constant row stride is a multiple of 16 bytes
severity: warn
rationale: >-
  Triton's descriptors need each row to start on 16 bytes. The Spyre procedure does not say so, but the kernel would
  not run elsewhere. A stride that follows a problem size is not judged by the sample that a launch gives.
data:
  alignment: 16
each: kernel in authored_kernels for descriptor in kernel.descriptors
let:
  uneven: >-
    first({"stride": stride, "launch": launch, "bytes": launch.term(stride).value * width}
          for stride in descriptor.strides[:-1] if not has_size(kernel, stride)
          for launch in kernel.launches if launch.reaches(descriptor) and launch.term(stride).value != none
          if launch.variant == none or kernel.is_compile_time(stride)
          for width in [element_bytes(descriptor, launch) or param.assumed_element_bytes]
          if launch.term(stride).value * width % this.data.alignment != 0)
where: uneven != none
evidence: >-
  The stride `{uneven.stride}` of `{descriptor}` is {uneven.bytes} bytes, which is no multiple of {this.data.alignment}
  {given(uneven.launch, uneven.stride.symbols + descriptor.dtype.tensors)}.
  {"" if element_bytes(descriptor, uneven.launch) else f"Elements of unknown type are taken as {param.assumed_element_bytes} bytes."}
fix: Pad the rows to a multiple of {this.data.alignment} bytes.
examined: "{plural(sites, 'descriptor')}"

tests:
  - name: a literal stride
    sample: row_sum
    edit: [['[N, 1], [BM, BN])', '[100, 1], [BM, BN])  # expect: warn']]
    assume: {x_ptr: fp16}
    says: is 200 bytes
  - name: the same stride, in a wider type
    sample: row_sum
    edit: [['[N, 1], [BM, BN])', '[100, 1], [BM, BN])']]
    assume: {x_ptr: fp32}
  - name: a constant at the launch
    sample: row_sum
    edit:
      - ['M, N, BM:', 'M, N, pitch, BM:']
      - ['[N, 1], [BM, BN])', '[pitch, 1], [BM, BN])  # expect: warn']
      - [wrapper.py, 'M, N, BM=16', 'M, N, 255, BM=16']
    says: are taken as 4 bytes
  - name: a sample of a size
    sample: row_sum
    edit: [[wrapper.py, 'M, N, BM=16', 'M, 255, BM=16']]
