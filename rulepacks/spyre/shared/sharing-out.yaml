# The words of the cures that share a kernel's work out among the cores. The cures are in `grid-fits-32-cores`.
define:
  # Wherever an id picks memory, it does so through a loop that takes account of the number of programs.
  is_persistent(kernel):
    let:
      picked: '[axis for axis in kernel.axes if axis.offset.uses("program_id")]'
      tests: '[guard.term for access in kernel.accesses for guard in access.guards if guard.term.uses("program_id")]'
    value: >-
      len(picked + tests) > 0 and all(is_shared(axis) for axis in picked)
      and (len(picked) > 0 or all(test.uses("program_count") and test.uses("counter") for test in tests))
  # The descriptors say how much work there is if nothing launches the kernel, or if a fixed grid may be the mistake itself.
  repeated(kernel):
    let:
      is_sized_by_grid: >-
        any(converting or launch.grid and launch.cap(launch.programs) == none for launch in kernel.launches if launch.node)
    value: none if is_persistent(kernel) or literal_edits(kernel) else kernel.repetition(by_descriptors=not is_sized_by_grid)

  # The loop. It is strided, so it needs no clamp, and every program's share differs by one item at most.
  work_name(kernel):
    let:
      axes: repeated(kernel).axes
    value: >-
      axes[0].index if len(axes) == 1 and not axes[0].has_methods
      else fresh_name(kernel.node, "work", besides=repeated(kernel).names)
  decoded(work, counts, position):
    let:
      later: counts[position + 1:]
      divisor: later[0] if len(later) == 1 else f"({' * '.join(later)})"
      quotient: f"{work} // {divisor}" if later else work
    value: quotient if position == 0 else f"{quotient} % {counts[position]}"
  running_flag(kernel): fresh_name(kernel.node, "is_active", besides=repeated(kernel).names)
  loop_header(kernel):
    let:
      body: repeated(kernel)
      work: work_name(kernel)
      counts: "[axis.count for axis in body.axes]"
      above: >-
        [lines.text for lines in body.invariants]
        + [f"{axis.count} = {axis.formula}" for axis in body.axes if axis.formula]
      comments: "[comment for lines in body.namings for comment in lines.comments]"
      decoding: >-
        [f"{body.axes[n].index} = {decoded(work, counts, n)}" for n in range(len(counts)) if body.axes[n].index != work]
      opening: >-
        (comments + decoding if decoding else []) + body.copies
        + ([f"{running_flag(kernel)} = True"] if any(exit.kind == "nested" for exit in body.exits) else [])
      bounds: f"{in_language('program_id')}(0), {' * '.join(counts)}, {in_language('num_programs')}(0)"
    value: >-
      "\n".join(above + ([""] if above or body.adjoins else []) + ([] if decoding else comments)
                + [f"for {work} in range({bounds}):"] + [f"    {line}" for line in opening])

  # Triton has no `return` in a loop, so what one would skip goes under a test.
  unless_ended(kernel, exit): >-
    "\n".join(exit.lines.comments + [f"if {exit.goes_on}:"]) if exit.kind == "guard"
    else "else:" if exit.kind == "branch"
    else f"if {running_flag(kernel)}:"
  # In Triton's interpreter a loop's variable is a plain number, which has no `to`.
  loop_edits(kernel):
    let:
      body: repeated(kernel)
      casts: >-
        [{"node": call, "text": f"{in_language('cast')}({axis.index}, {call.args[0]})"}
         for axis in body.axes if axis.index == work_name(kernel) for call in axis.casts]
    value: >-
      outermost(casts + [{"node": each.node, "text": each.text} for each in body.respellings])
      + [{"node": node, "text": f"{running_flag(kernel)} = False"}
         for exit in body.exits if exit.kind == "nested" for node in exit.returns]
  loop_leftovers(kernel):
    let:
      body: repeated(kernel)
    value: >-
      [lines for lines in body.invariants] + [lines for lines in body.namings]
      + [exit.lines for exit in body.exits if exit.kind == "guard"]
      + [node for exit in body.exits if exit.kind in ["branch", "last"] for node in exit.returns]

  # The grid. A kernel that shares its work along several axes keeps them.
  rank_read(kernel): max([0] + [op.arg("axis").constant for op in kernel.operations if op.kind == "program_id"]) + 1
  # A conversion starts with the original's grid, which may be of any size and rank.
  is_gpu_grid(kernel, launch): converting and (not is_within_cores(launch) or len(launch.grid) != rank_read(kernel))
  fixed_grid(kernel, launch):
    let:
      rank: rank_read(kernel) if is_persistent(kernel) else 1
      side: 4 if rank > 1 and param.cores % 4 == 0 else 1
    value: f"({param.cores},)" if rank == 1 else f"({[param.cores // side, side, 1][:rank]})"
  is_within_cores(launch): launch.cap(launch.programs) != none and launch.cap(launch.programs) <= param.cores
  is_too_wide(launch): >-
    not is_within_cores(launch) and (launch.grows(launch.programs) or launch.cap(launch.programs) != none)
  regridded(kernel): >-
    [] if literal_edits(kernel)
    else unique([launch for launch in kernel.launches if launch.grid
                 if is_too_wide(launch) or is_gpu_grid(kernel, launch)
                 or not is_persistent(kernel) and (converting or len(launch.grid) > 1 or not is_within_cores(launch))], by="node")
  # Where the numbers of a table's grid are written.
  grid_constants(launch):
    let:
      mentions: >-
        [node for node in launch.node.file.find("[(pair value: (_) @grid) (assignment right: (_) @grid)]")
         if node.parent.children[0].text.matches(r"(?i)^.?grid.?$")]
      written: >-
        [node.definitions[0].find("(assignment right: (_) @value)")[0] if len(node.definitions) == 1 else node
         for node in mentions]
    value: >-
      [node for node in written if known(node.value) and node.value == [launch.number(extent) for extent in launch.grid]]
      if launch.variant else []
  grid_edits(kernel): >-
    [edit for launch in regridded(kernel) for edit in
       [{"node": node, "text": fixed_grid(kernel, launch)} for node in grid_constants(launch)]
       or [{"node": subscript_of(launch), "text": f"{subscript_of(launch).children[0]}[{fixed_grid(kernel, launch)}]"}]]
  subscript_of(launch): >-
    first(node for node in [launch.node.field("function")] if node.kind == "subscript") if not launch.variant else none
  literal_leftovers(kernel): >-
    needed_only_by([edit.node for edit in literal_edits(kernel)], keeping=[edit.text for edit in literal_edits(kernel)])
  grid_leftovers(kernel): >-
    needed_only_by([part for launch in regridded(kernel) if not launch.variant for part in subscript_of(launch).children[1:]],
                   keeping=[passed.text for size in repeated(kernel).sizes for passed in size.passed])

  # A literal number of cores.
  grid_axis_of(term): first(str(term.parts("program_id")[0]).find_all(r"\d"))
  number_of_programs(term): f"{in_language('num_programs')}({grid_axis_of(term)})"
  number_at(kernel, node): >-
    node.value if known(node.value)
    else first(value.term for value in kernel.parameters + kernel.values if value.name == node.text)
  # It stands for the number of programs: it is a plausible one under a fixed grid, or each grid is that or capped by it.
  counts_cores(kernel, node, start):
    let:
      count: number_at(kernel, node)
      extents: >-
        [{"launch": launch, "term": launch.grid[number(grid_axis_of(start))]} for launch in kernel.launches if launch.grid]
    value: >-
      count > 1 and all(each.launch.cap(each.term) != none for each in extents) if known(node.value)
      else count != none and len(extents) > 0
           and all(each.launch.term(count) in [each.term] + (each.term.operands if each.term.kind == "min" else [])
                   for each in extents)
  # A local that holds the number is given the new one.
  where_written(node):
    let:
      assignment: >-
        first(first(node.definitions).find("(assignment left: (identifier) !type) @assignment"))
    value: assignment.field("right") if len(node.definitions) == 1 and assignment.function != none else node
  # In a loop's step, or in the division that gives its share.
  literal_counts(kernel, loop):
    let:
      program: first(loop.start.parts("program_id"))
      call: loop.node.field("right")
      step: call.args[2] if len(call.args) > 2 else none
      factors: '[] if step == none else [step] + (step.children if step.kind == "binary_operator" else [])'
      in_step: >-
        [node for node in factors
         if number_at(kernel, node) != none and loop.start * number_at(kernel, node) == program * loop.step][:1]
      shares: >-
        [value.node for value in kernel.values if value.term.kind in ["ceil", "floor"]
         if loop.start.remainder(program * value.term) == 0 and value.function in ["ceildiv", "floordiv"]]
      in_share: "[node for share in shares[:1] for node in divisors_in(share)]"
      is_only_use: all(axis.offset.uses("counter") for axis in kernel.axes if axis.offset.uses("program_id"))
    value: >-
      [where_written(node) for node in in_step or in_share if counts_cores(kernel, node, loop.start)]
      if program != none and not loop.start.uses("program_count") and not loop.step.uses("program_count") and is_only_use
      else []
  literal_edits(kernel): >-
    [{"node": node.parent, "text": f"{in_language('cdiv')}({rounded_up(node.parent)}, {number_of_programs(loop.start)})"}
     if rounded_up(node.parent) else {"node": node, "text": number_of_programs(loop.start)}
     for loop in kernel.loops for node in literal_counts(kernel, loop)]
  # The `n` of `(n + 31) // 32`.
  rounded_up(division):
    let:
      sum: first(division.field("left").children)
    value: >-
      sum.field("left")
      if division.field("operator").text == "//" and division.field("right").kind == "integer"
      and division.field("left").kind == "parenthesized_expression" and sum.field("operator").text == "+"
      and sum.field("right").kind == "integer" and sum.field("right").value == division.field("right").value - 1
      else none
  # `cdiv(n, 32)`, `n // 32`, `(n + 31) // 32`, and both in `(n + 32 - 1) // 32`.
  divisors_in(division):
    let:
      divisor: division.args[1] if division.kind == "call" else division.field("right")
      alike: '[node for node in division.find("[(identifier) (integer)] @leaf") if node.text == divisor.text]'
    value: >-
      [divisor] if division.kind == "call" or division.field("left").kind == "identifier" or rounded_up(division)
      else alike if len(alike) == 2 else []
  owner_counts(kernel, turn): >-
    [where_written(value.node.field("right")) for value in kernel.values if value.term == turn and value.function == "mod"]

  # In the source of a loop over one share: what its end is clamped to, and the total that it should be.
  low_clamp(kernel, loop, share):
    let:
      clamp: first(value for value in kernel.values if value.term == loop.stop and value.function == "min")
      division: first(value.node for value in kernel.values if value.term == share and value.node.kind == "call")
      limit: >-
        first(clamp.node.args[n] for n in range(len(clamp.node.args))
              if clamp.operands[1 - n].term == loop.start + share)
      total: division.args[0]
    value: >-
      {"limit": limit, "total": total}
      if division.function == clamp.node.function
      and not any(name.text in total.text.find_all(r"\w+") and name.line >= division.line
                  for name in division.function.find("[(assignment left: (_) @name) (augmented_assignment left: (_) @name)]"))
      else none
