id: last-block-bytes
title: A block's last dimension is wide enough
rationale: >-
  The review procedure demands 16 bytes in the last block dimension, as Triton's own descriptors do. A `# [gap]`
  comment does not excuse it; a `# [non-portable] reason` comment in the file makes it a warning.
each: kernel in kernels for descriptor in kernel.descriptors
let:
  # No element is wider than 8 bytes.
  surely_narrow: first(launch for launch in kernel.launches if is_narrow(descriptor, launch, 8))
  launch: >-
    surely_narrow or first(launch for launch in kernel.launches if is_narrow(descriptor, launch, param.assumed_element_bytes))
  extent: last_extent(descriptor, launch)
  width: element_bytes(descriptor, launch)
  is_too_narrow: launch != none
where: is_too_narrow
once_per: "[kernel, descriptor.block[-1], extent, width]"
downgrade: >-
  f"No launch gives the element type, so {param.assumed_element_bytes} bytes are assumed." if not surely_narrow
  else "The file is marked non-portable." if non_portable_comments
  else "The compiler wrote this kernel, and has no such limit." if has_one_shape(kernel)
  else is_fixture and "In a fixture this limit is only a warning."
evidence: >-
  The last block dimension of `{descriptor}` holds {plural(extent, "element")}{f", {extent * width} bytes" if width else ""},
  but needs at least {param.min_last_block_bytes} bytes {given(launch, descriptor.block[-1].symbols + descriptor.dtype.tensors)}.
fix: >-
  Load several items at once. The Spyre compiler itself has dropped this limit, though the procedure has not: mark the
  file `# [non-portable] reason`, or pass `--set min_last_block_bytes=0`.
examined: "{plural(sites, 'descriptor')}"

tests:
  - name: one element is too few for every type, and a gap comment is no excuse
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          # [gap] scalar load — one value for each row
          x = tl.make_tensor_descriptor(x_ptr, [N], [1], [1])  # expect: fail
    says: 'min_last_block_bytes=0'
  - name: the launch gives the extent and the type
    sample: marked
    edit:
      - [lower.py, '"BN": 128', '"BN": 4']
      - ['[BM, BN])', '[BM, BN])  # expect: fail']
    says: '4 elements, 8 bytes'
  - name: an assumed type only warns
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [N], [1], [2])  # expect: warn
    says: 'are assumed'
  - name: a non-portable file only warns
    source: |
      # [non-portable] Spyre only
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [N], [1], [1])  # expect: warn
  - name: a fixture only warns
    sample: fixture
    edit: [[meta.py, '"BLOCK": [64]', '"BLOCK": [2]']]
    status: WARN
  - name: so does a generated kernel
    sample: generated
    edit: [[triton_kernel.py, "[1, 2, 64])\n    out", "[1, 2, 4])\n    out"]]
    status: WARN
  - name: exactly 16 bytes, under a leading extent of 1
    sample: marked
    edit: [[lower.py, '"BM": 2, "BN": 128', '"BM": 1, "BN": 8']]
  - name: the limit can be lifted
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [N], [1], [1])
    set: {min_last_block_bytes: 0}
