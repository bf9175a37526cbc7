id: running-values
title: A reduction over several tiles keeps all of them
rationale: >-
  A running maximum or total that each iteration overwrites holds only the last tile. Nothing shows while the axis fits
  one block.
each: kernel in kernels for loop in kernel.loops for running in loop.carried
let:
  update: running.update
  tiled_axis: >-
    first(axis for value in update.origins if value.access for axis in value.access.axes
          if axis.block not in [none, 1] and loop.counter in axis.offset.parts("counter") and loop in axis.loops)
  is_read_in_the_loop: any(running in value.operands for value in kernel.values if loop in value.loops and value != running)
  results: "[access.value for access in kernel.accesses if access.writes and loop not in access.loops]"
  is_reduced: >-
    any(value.kind == "reduce" and (value in update.origins or update in value.origins)
        for result in results if update in result.origins for value in result.origins)
  starts_as_a_constant: running.operands[0].constant != none
  is_overwritten: starts_as_a_constant and not is_read_in_the_loop
  loops_only_once: has_one_shape(kernel) and all(launch.number(loop.trips) == 1 for launch in kernel.launches)
where: is_overwritten and tiled_axis != none and is_reduced and not loops_only_once
downgrade: is_fixture and all(launch.number(loop.trips) == 1 for launch in parallel_launches(kernel)) and untriggered
at: update
evidence: >-
  Each iteration of the loop on line {loop.node.line} overwrites `{running}`, so afterwards it holds only the last tile of
  `{tiled_axis.access.descriptor}`.
fix: Combine each tile with the value so far, as in `m = tl.maximum(m, tile)`.
examined: "{plural(sites, 'running value')}"
tests:
  - {name: a running total, sample: row_sum, status: PASS}
  - name: a total that is overwritten
    sample: row_sum
    edit: [["total += tl.sum(x * x, axis=1)", "total = tl.sum(x * x, axis=1)  # expect: fail"]]
    says: only the last tile
  - name: a maximum that keeps only the last tile
    sample: row_sum
    edit: [["total += tl.sum(x * x, axis=1)", "total = tl.max(x * x, axis=1)  # expect: fail"]]
