# Padded lanes, and when they matter.
define:
  can_be_ragged(kernel, axis): >-
    not is_whole(kernel, axis)
    and not all(launch.term(axis.block) == 1 or not launch.reaches(axis) and launch.variant != none and is_fixture
                or has_one_shape(kernel) and launch.number(axis.extent) % launch.number(axis.block) == 0
                   and launch.settle(axis.offset).remainder(launch.settle(axis.block)) == 0
                or launch.term(axis.extent).value == none and launch.term(axis.extent).remainder(launch.term(axis.block)) == 0
                for launch in kernel.launches)
  ragged_excuse(kernel, axis): >-
    "An assertion demands that it divides." if kernel.demands("multiple", axis.extent, axis.block)
    else is_fixture and untriggered
         if not any(launch.number(axis.extent) % launch.number(axis.block) != 0 for launch in parallel_launches(kernel))
         else none

  # A large finite number does for an infinity, and zero does for a maximum over values that are never negative.
  is_neutral(op, pad, identity): >-
    pad.holds == identity
    or identity == -inf and (number(pad.holds) <= -10000 or number(pad.holds) <= 0 and op.input.nonnegative)
    or identity == inf and number(pad.holds) >= 10000
    or identity == -inf and pad.order < 0 or identity == inf and pad.order > 0
    or identity == none and pad.selected_by != none
    or pad.holds in ["a parameter", "another tile's data"]

  edges_are_unfilled: param.edge_fill == "undefined"
  padding_of(op): op.unfilled_padding if edges_are_unfilled else op.padding
  is_unfilled(pad): edges_are_unfilled and pad.axis.access.descriptor != none

  reductions(kernel): "[op for op in kernel.operations if op.combine and op.input]"
  has_hazard(kernel): any(pad.hazard != none for op in reductions(kernel) for pad in op.padding)

  padded_tile(pad): brief(pad.tile)
  is_undefined(pad): pad.hazard.kind == "load"
  what_is_loaded(pad):
    let:
      access: pad.axis.access
      tile: f"`{padded_tile(pad)}` (line {access.node.line})"
    value: >-
      f"`{brief(pad.hazard.name or pad.hazard.access.tensor)}` (line {pad.hazard.node.line}) has no `other=`, so it is undefined"
      if is_undefined(pad)
      else f"{tile} holds arbitrary data" if is_unfilled(pad)
      else f"{tile} holds 0" if access.descriptor
      else f"{tile} holds {brief(access.other.node, 30)}" if access.other
      else f"{tile} is masked"
  how_changed(pad): >-
    "" if is_undefined(pad)
    else f"; `{brief(pad.changed_by.node, 50)}` makes those lanes {'non-zero' if pad.holds == 'data' else pad.holds}" if pad.changed_by
    else f"; the select on line {pad.selected_by.node.line} leaves {pad.holds} there" if pad.selected_by.kind == "select"
    else "" if pad.selected_by != none and pad.selected_by == pad.axis.access.value
    else f"; those lanes come to hold {pad.holds}" if pad.holds != ("data" if is_unfilled(pad) else 0) else ""
