id: no-invented-layout
title: No stick layout is built by hand
rationale: >-
  A descriptor states the logical tensor. How it is cut into sticks belongs in `tl.spyre_tensor_layout`, where the
  compiler can see it and the launch can change it.
applies: for_spyre and not is_generated
skipped: '{"the compiler chose this layout" if for_spyre else "the descriptor profile has no layouts"}'
each: kernel in kernels for descriptor in kernel.descriptors if len(descriptor.shape) > 1
let:
  stick: descriptor.shape[-1]
  is_stick_sized: >-
    any(launch.number(stick) * width == param.stick_bytes for launch in kernel.launches
        for width in ([element_bytes(descriptor, launch)] if element_bytes(descriptor, launch) else [2, 4]))
  divides_an_axis: >-
    any(part.operands[1] == stick for extent in descriptor.shape[:-1] for part in extent.parts("floor") + extent.parts("ceil"))
  # Sticks of one row, with another axis placed between their number and their elements.
  reorders_an_axis: stick.value != none and stick in descriptor.strides[:-2]
  # Adjacent sticks that every load joins into one axis again.
  loads: "[access.value for access in kernel.accesses if access.descriptor == descriptor and not access.writes]"
  rejoins_an_axis: >-
    loads and stick in descriptor.strides[-2:-1] and descriptor.block[-2] != 1
    and all(any(op.kind == "reshape" and op.result.operands == [tile] and op.result.shape[-1] == descriptor.block[-2] * stick
                for op in kernel.operations) for tile in loads)
  is_named_for_sticks: any("stick" in name.lower() for extent in descriptor.shape for name in extent.symbols)
where: is_stick_sized and (divides_an_axis or reorders_an_axis or rejoins_an_axis or is_named_for_sticks)
evidence: >-
  `{descriptor}` factors one logical axis into sticks of {param.stick_bytes} bytes: shape [{descriptor.shape}],
  strides [{descriptor.strides}].
fix: Describe the logical tensor, and mark the split with `tl.spyre_tensor_layout`.
examined: "{plural(sites, 'descriptor')}"

tests:
  - name: an axis factored into sticks
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [N // 64, M, 64], [64, N, 1], [1, B, 64])  # expect: fail
  - name: a logical axis that happens to be one stick wide
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N, 64], [N * 64, 64, 1], [1, B, 64])
  - name: sticks that are joined again after the load
    source: |
      @triton.jit
      def k(x_ptr, M, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, 16, 64], [1024, 64, 1], [B, 4, 64])  # expect: fail
          tile = x.load([0, 0, 0]).reshape(B, 256)
  - {name: a generated kernel, sample: generated, status: N/A}
  - name: a split that a marker states
    sample: marked
