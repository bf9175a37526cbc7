id: last-block-bytes
title: A block's last dimension is wide enough
rationale: >-
  The review procedure demands 16 bytes in the last block dimension, as Triton's own descriptors do. A `# [gap]`
  comment does not excuse it; a `# [non-portable] reason` comment in the file makes it a warning.
each: kernel in kernels for descriptor in kernel.descriptors
let:
  # No element is wider than 8 bytes.
  certain: first(launch for launch in kernel.launches if is_narrow(descriptor, launch, 8))
  launch: >-
    certain or first(launch for launch in kernel.launches if is_narrow(descriptor, launch, param.assumed_element_bytes))
  extent: last_extent(descriptor, launch)
  width: element_bytes(descriptor, launch)
where: launch != none
downgrade: >-
  f"No launch gives the element type, so {param.assumed_element_bytes} bytes are assumed." if not certain
  else "The file is marked non-portable." if non_portable_comments
  else is_fixture and "A fixture may test this."
evidence: >-
  The last block dimension of `{descriptor}` holds {plural(extent, "element")}{f", {extent * width} bytes" if width else ""},
  and needs {param.min_last_block_bytes} bytes {given(launch, descriptor.block[-1].symbols + descriptor.dtype.tensors)}.
fix: >-
  Load several items at once. The Spyre compiler itself has dropped this limit, though the procedure has not: mark the
  file `# [non-portable] reason`, or pass `--set min_last_block_bytes=0`.
examined: "{plural(sites, 'descriptor')}"
