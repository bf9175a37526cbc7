# Sizes that are rounded down, or covered by one tile.
define:
  blocks(kernel): unique([extent for descriptor in kernel.descriptors for extent in descriptor.block if extent != 1])
  has_size(kernel, term): any(name in kernel.sizes for name in term.symbols)

  # Dividing by two, or by another size, splits an axis. Dividing a counter decodes a flat index, and
  # `pid * total // programs` is where a proportional share starts.
  rounds_a_size(kernel, floor):
    let:
      dividend: floor.operands[0]
      divisor: floor.operands[1]
      decodes_an_index: dividend.uses("counter") or dividend.uses("program_id")
      by_tiles: divisor in blocks(kernel) or divisor.uses("program_count")
      is_run_time_count: dividend.uses("loaded") or not kernel.is_compile_time(dividend) and dividend.symbols
      splits_an_axis: not by_tiles and (divisor == 2 or has_size(kernel, divisor))
    value: not decodes_an_index and (by_tiles and is_run_time_count or has_size(kernel, dividend) and not splits_an_axis)

  # The rounding is harmless if the loop still reaches every element, or if other code takes the remainder.
  loses_work(kernel, loop, floor):
    let:
      axes: moves_with(kernel, loop)
      takes_the_remainder: floor in loop.start.parts("floor") and not loop.start.uses("program_id")
      may_miss_elements: any(axis.sweep() == none or axis.sweep().missed != none for axis in axes)
      other_code_takes_the_remainder: >-
        any(floor in other.offset.parts("floor") and loop not in other.loops and other.offset != 0
            and not any(floor in later.stop.parts("floor") for later in other.loops)
            for other in kernel.axes)
    value: not takes_the_remainder and may_miss_elements and not other_code_takes_the_remainder

  is_trimmed(extent, floor, blocks): extent == floor * floor.operands[1] or floor.operands[1] in blocks

  rounded_down(kernel): >-
    unique([{"term": floor, "axes": moves_with(kernel, loop), "role": f"the trip count of the loop on line {loop.node.line}"}
            for loop in kernel.loops for floor in loop.trips.parts("floor")
            if rounds_a_size(kernel, floor) and loses_work(kernel, loop, floor)]
           + [{"term": floor, "axes": [], "role": f"an extent of `{descriptor}`"}
              for descriptor in kernel.descriptors for extent in descriptor.shape for floor in extent.parts("floor")
              if rounds_a_size(kernel, floor) and is_trimmed(extent, floor, descriptor.block)],
           by="term")

  rounded_down_at(kernel, launch): >-
    [{"name": parameter.name, "symbol": parameter.term, "term": floor}
     for parameter in kernel.parameters for floor in launch.term(parameter.term).parts("floor")
     if launch.follows_size(floor.operands[0]) and not launch.follows_size(floor.operands[1]) and floor.operands[1] != 2
     if (launch.term(parameter.term) == floor * floor.operands[1] if parameter.name in kernel.sizes
         else parameter.term not in blocks(kernel)
              and any(parameter.term in loop.trips.parts("symbol") for loop in kernel.loops))]

  # The launch makes the block follow the extent, or makes the two one value.
  is_whole(kernel, axis): >-
    all(launch.term(axis.extent) == launch.term(axis.block) and launch.term(axis.block).value == none
        for launch in kernel.launches)
  is_rounded_up(kernel, axis): >-
    all(launch.term(axis.block).kind == "power_of_two" and launch.term(axis.block).operands == [launch.term(axis.extent)]
        for launch in kernel.launches)
  # A first tile that is handled apart, ahead of the loop that takes the others.
  is_peeled(kernel, axis): >-
    any(other.access.descriptor == axis.access.descriptor and other.position == axis.position
        and other.offset.uses("counter") and other.offset.remainder(innermost_loop(other).counter) != 0
        for other in kernel.axes)
  single_tiles(kernel): >-
    [axis for axis in kernel.axes if axis.offset == 0 and axis.can_overhang and not kernel.is_compile_time(axis.extent)
     if not is_whole(kernel, axis) and not is_rounded_up(kernel, axis) and not is_peeled(kernel, axis)]

  # An axis that its loops are meant to cover whole: they are bounded by its own extent, or by mistake by another
  # extent of the same tensor, and no other access takes the rest.
  is_meant_whole(kernel, axis):
    let:
      bounds: axis.offset.parts("symbol")
      unused: not any(other.extent == axis.extent and axis.extent in other.offset.parts("symbol") for other in kernel.axes)
      follows_only_sizes_and_blocks: >-
        not axis.offset.uses("loaded") and all(symbol in blocks(kernel) or has_size(kernel, symbol) for symbol in bounds)
        and all(floor.uses("counter") for floor in axis.offset.parts("floor"))
      is_bounded_by_its_tensor: >-
        axis.extent in bounds or unused and any(extent in bounds for extent in axis.access.descriptor.shape)
      another_takes_the_rest: >-
        any(other.access.tensor == axis.access.tensor and other.position == axis.position and other.offset != axis.offset
            and other.sweep().missed != none and other.sweep().missed != axis.sweep().missed for other in kernel.axes)
    value: >-
      axis.extent.kind == "symbol" and follows_only_sizes_and_blocks and is_bounded_by_its_tensor
      and not another_takes_the_rest
  # No access of the loop reaches the first tile, and no other code takes it.
  starts_late(kernel, axis): >-
    is_shared(axis) and sharing_loop(axis).start.remainder(axis.block).symbols == []
    and all(other.offset == axis.offset for other in kernel.axes if other.extent == axis.extent)
  short_axes(kernel): >-
    [axis for axis in kernel.axes if axis.offset.uses("counter") and axis.extent != none
     if not axis.offset.uses("program_id") or axis.offset.uses("program_count")
     if axis.sweep().missed > 0 or axis.sweep().missed == 0 and starts_late(kernel, axis)
     if axis.sweep().dropped == none and axis.offset.remainder(axis.block) == 0
     if is_meant_whole(kernel, axis)]

  # How rounding down is written, and what stands for it when it rounds up.
  has_operator(node, sign): node.kind == "binary_operator" and node.field("operator").text == sign
  is_division(node): has_operator(node, "//")
  # The `n` of `n - n % B`, `n // B * B` and `B * (n // B)`.
  trimmed(node):
    let:
      left: without_parentheses(node.field("left"))
      right: without_parentheses(node.field("right"))
    value: >-
      node.field("left") if has_operator(node, "-") and has_operator(right, "%") and right.field("left").text == node.field("left").text
      else none if not has_operator(node, "*")
      else left.field("left") if is_division(left) and left.field("right").text == node.field("right").text
      else right.field("left") if is_division(right) and right.field("right").text == node.field("left").text
      else none
  ceiling(division, function): >-
    f"{spelled(function)}({copied(without_parentheses(division.field('left')))}, {copied(without_parentheses(division.field('right')))})"
  # A call would make a compile-time value a run-time one.
  ceiling_by_hand(division): >-
    f"({copied(division.field('left'))} + {copied(division.field('right'))} - 1) // {copied(division.field('right'))}"
  held_in(node):
    let:
      assignment: >-
        first(node.definitions[0].find("(assignment left: (identifier)) @assignment"))
    value: >-
      assignment.field("right")
      if len(node.definitions) == 1 and assignment.field("left").text == node.text and assignment.line == node.definitions[0].line
      else node
