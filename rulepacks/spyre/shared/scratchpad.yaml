# The scratchpad's peak, and the batch that would use the rest.
define:
  percent_of_scratchpad(count): round(100 * count / param.scratchpad_bytes, 2)
  # Only the five tiles that are shown are worded: a chart asks this of every line.
  tiles_in(usage): >-
    listed([f"`{brief(tile.value, 30)}` [{tile.shape}] {tile.type if tile.type != '?' else 'of unknown type'} = {size(tile.bytes)}"
            for tile in usage.tiles[:5]] + usage.tiles[5:], 5, "")
  names_in(usage): >-
    [name for tile in usage.tiles for extent in tile.value.shape for name in extent.symbols]
    + [name for tile in usage.tiles for name in tile.value.dtype.tensors]

  # The peak over a kernel's launches, with these stand-ins for what a launch leaves open.
  peak(kernel, extent, element_bytes): >-
    most([{"kernel": kernel, "launch": launch, "usage": usage, "bytes": usage.bytes}
          for launch in kernel.launches for usage in kernel.usage(launch, extent, element_bytes)], by="bytes")
  least_peak(kernel): peak(kernel, 1, 1)
  likely_peak(kernel): peak(kernel, param.assumed_extent, param.assumed_element_bytes)
  fullest: most([likely_peak(kernel) for kernel in kernels], by="bytes")

  largest_block(found): >-
    last(2 ** power for power in range(25)
         if most(found.kernel.usage(found.launch, 2 ** power, param.assumed_element_bytes), by="bytes").bytes
            <= param.scratchpad_bytes)
  assumed(found):
    let:
      open: unique(found.usage.formula.symbols)
    value: >-
      " ".join([
        f"No launch gives {listed(open)}: the peak is {found.usage.formula} bytes, shown at {param.assumed_extent}, and fits up to {largest_block(found)}."
        if open else none,
        f"Elements of unknown type are taken as {param.assumed_element_bytes} bytes."
        if any(tile.type == "?" for tile in found.usage.tiles) else none])
  peak_summary: >-
    "no tiles" if not fullest
    else f"peak {size(fullest.bytes)}, {percent_of_scratchpad(fullest.bytes)}% of {size(param.scratchpad_bytes)}"
         if fullest.bytes <= param.scratchpad_bytes
    else f"peak at least {size(least_peak(fullest.kernel).bytes)} of {size(param.scratchpad_bytes)}, and {size(fullest.bytes)} as estimated"
  live_bytes_chart(found):
    let:
      lines: found.kernel.usage_by_line(found.launch, param.assumed_extent, param.assumed_element_bytes)
    value: >-
      {"title": f"Live bytes in `{found.kernel.name}`, against the scratchpad",
       "unit": "bytes", "limit": param.scratchpad_bytes, "note": assumed(found),
       "points": [{"line": usage.node.line, "text": brief(usage.node, 100), "value": usage.bytes, "detail": tiles_in(usage)}
                  for usage in lines]}

  # The extents that the kernel sets no limit to, each with the first tile or descriptor that has it.
  uncapped_extents(kernel): >-
    unique([{"extent": extent, "node": value} for value in kernel.values if value.kind != "parameter" if known(value.shape)
            for extent in value.shape if kernel.cap(extent) == none], by="extent")
  whole_axis_blocks(kernel): >-
    unique([{"extent": extent, "node": descriptor} for descriptor in kernel.descriptors for extent in descriptor.block
            if kernel.cap(extent) == none and has_size(kernel, extent)], by="extent")
  # A distribution loop that takes one item at a time, reduces it, and carries nothing to the next.
  item_axis(kernel): >-
    first(axis for axis in shared_axes(kernel) if axis.extent != none
          if all(likely_peak(kernel).launch.number(other.block) == 1
                 for other in moves_with(kernel, sharing_loop(axis)) if other.block != none)
          if any(op.kind in ["reduce", "dot"] and sharing_loop(axis) in op.loops for op in kernel.operations)
          if not any(value.shape and value in kernel.data_path.carried for value in sharing_loop(axis).carried))
  batch(kernel):
    let:
      found: likely_peak(kernel)
      axis: item_axis(kernel)
      total: >-
        product([found.launch.number(extent) for extent in
                 unique([other.extent for other in moves_with(kernel, sharing_loop(axis)) if other.access == axis.access])])
      items: >-
        last(count for count in [2 ** power for power in range(12)]
             if count <= param.max_block_items and count * found.bytes <= param.scratchpad_bytes // 2
             if total == none or (total + count - 1) // count >= param.cores)
    value: >-
      {"kernel": kernel, "found": found, "axis": axis, "total": total, "block_items": items or 1,
       "axis_name": f"{axis.extent} (axis {axis.position} of {axis.access.descriptor})"}
      if found and percent_of_scratchpad(found.bytes) < param.low_use_percent and axis else none
  batches: present([batch(kernel) for kernel in authored_kernels])

  # The size of a block's last dimension. A capped extent counts as its cap.
  last_extent(descriptor, launch): launch.number(descriptor.block[-1]) or launch.cap(descriptor.block[-1])
  element_bytes(descriptor, launch): (launch.scalar(descriptor.dtype).bits + 7) // 8
  is_narrow(descriptor, launch, unknown_bytes): >-
    launch.reaches(descriptor)
    and last_extent(descriptor, launch) * (element_bytes(descriptor, launch) or unknown_bytes) < param.min_last_block_bytes
