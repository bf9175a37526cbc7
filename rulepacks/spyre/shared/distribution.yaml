# How work is shared among the cores.
define:
  is_shared(axis): axis.offset.uses("program_id") and axis.offset.uses("counter") and axis.offset.uses("program_count")
  moves_with(kernel, loop): '[axis for axis in kernel.axes if loop.counter in axis.offset.parts("counter")]'
  innermost_loop(axis): last(loop for loop in axis.loops if loop.counter in axis.offset.parts("counter"))
  sharing_loop(axis): >-
    first(loop for loop in axis.loops if loop.counter in axis.offset.parts("counter") and loop.start.uses("program_id"))
    or innermost_loop(axis)
  shared_axes(kernel): "[axis for axis in kernel.axes if is_shared(axis)]"
  distribution_loops: unique([sharing_loop(axis) for kernel in kernels for axis in shared_axes(kernel)])
  grids_summary:
    let:
      grids: >-
        unique([f"({[launch.settle(extent) for extent in launch.grid]}) from {launch}"
                for kernel in kernels for launch in kernel.launches if launch.grid])
    value: >-
      "grid " + listed(grids, 3, "") if grids else f"no launch gives a grid, so at most {param.cores} programs are assumed"
  # The first read of each axis's id.
  program_id_reads(kernel): >-
    unique([{"id": op.result.term, "node": op} for op in kernel.operations if op.kind == "program_id"], by="id")
  # It depends on which program this is, and not on how many there are.
  ignores_the_grid(term): term.uses("program_id") and not term.uses("program_count")
  shares_that_ignore_the_grid(kernel): >-
    unique([{"loop": sharing_loop(axis), "axis": axis} for axis in kernel.axes
            if ignores_the_grid(axis.offset) and axis.offset.uses("counter")
            if axis.extent != none or sharing_loop(axis).start.uses("program_id")
            if not is_within_a_team(axis)], by="loop")
  guards_that_ignore_the_grid(kernel): >-
    unique([guard for access in kernel.accesses for guard in access.guards if ignores_the_grid(guard.term)])
  # The id is split in two: teams share one axis, and the members of a team another.
  is_within_a_team(axis): >-
    any(part.operands[0].kind == "program_id" for part in axis.offset.parts("mod"))
    and any(is_shared(other) for other in axis.access.axes)

  # The first axis of each loop on which several programs run past what one alone does.
  overruns(kernel): >-
    unique([{"loop": sharing_loop(axis), "axis": axis} for axis in shared_axes(kernel) if axis.sweep().surplus != none],
           by="loop")
  # A pointer has no extent to play through, so there the clamp is looked for in the loop's bound.
  unclamped_pointer_loops(kernel): >-
    unique([sharing_loop(axis) for axis in shared_axes(kernel) if axis.extent == none and not axis.guards
            if sharing_loop(axis).stop.uses("program_id") and not sharing_loop(axis).stop.uses("min")
            if sharing_loop(axis).stop.uses("ceil")])
  # In the source of a loop over one whole share: where its end is worked out, and the total that is shared.
  share_bounds(kernel, loop):
    let:
      bound: loop.node.field("right").args[1]
      end: >-
        bound.definitions[0].find("(assignment right: (_) @value)")[0] if bound.kind == "identifier" else bound
      division: >-
        first(value.node for value in kernel.values
              if value.term in loop.start.parts("ceil") and value.term == loop.stop - loop.start
              if value.node.callee == "triton.language.cdiv" and value.node.function == loop.node.function)
      total: division.arg(0)
      reassigned: >-
        [name.text for name in division.function.find("[(assignment left: (_) @name) (augmented_assignment left: (_) @name)]")
         if name.line >= division.line]
    value: >-
      {"end": end, "total": total}
      if total != none and len(bound.definitions) <= 1 and end.line >= division.line
      and (bound.kind != "identifier" or end.parent.field("left").text == bound.text)
      and not any(word in reassigned for word in total.text.find_all(r"\w+")) else none
  overrun_excuse(kernel, axis): >-
    is_fixture and not any(axis.sweep(launch).surplus != none for launch in parallel_launches(kernel)) and untriggered
  gap_excuse(kernel, axes): >-
    is_fixture and not any(axis.sweep(launch).missed != none for axis in axes for launch in parallel_launches(kernel))
    and untriggered

selections:
  unclamped-shares:
    each: >-
      kernel in kernels for overrun in overruns(kernel)
      if not has_one_shape(kernel) or any(overrun.axis.sweep(launch).surplus != none for launch in kernel.launches)
    let:
      sweep: overrun.axis.sweep()
