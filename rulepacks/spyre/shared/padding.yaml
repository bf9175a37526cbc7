# Padded lanes, and when they matter.
define:
  can_be_ragged(kernel, axis): >-
    not is_whole(kernel, axis) and not all(leaves_no_tail(kernel, axis, launch) for launch in kernel.launches)
  leaves_no_tail(kernel, axis, launch):
    let:
      takes_single_elements: launch.term(axis.block) == 1
      is_off_in_this_variant: not launch.reaches(axis) and launch.variant != none and is_fixture
      divides_the_one_shape: >-
        has_one_shape(kernel) and launch.number(axis.extent) % launch.number(axis.block) == 0
        and launch.settle(axis.offset).remainder(launch.settle(axis.block)) == 0
      divides_every_size: >-
        launch.term(axis.extent).value == none and launch.term(axis.extent).remainder(launch.term(axis.block)) == 0
    value: takes_single_elements or is_off_in_this_variant or divides_the_one_shape or divides_every_size
  # Of a padded index: a select gives it another row than 0, or it is negative.
  is_sent_off_the_tensor(pad): pad.selected_by and pad.holds != 0 or number(pad.holds) < 0
  ragged_excuse(kernel, axis): >-
    "An assertion demands that it divides." if kernel.demands("multiple", axis.extent, axis.block)
    else is_fixture and untriggered
         if not any(launch.number(axis.extent) % launch.number(axis.block) != 0 for launch in parallel_launches(kernel))
         else none

  is_neutral(op, pad, identity):
    let:
      # A large finite number does for an infinity, and zero does for a maximum over values that are never negative.
      loses_a_maximum: number(pad.holds) <= -10000 or number(pad.holds) <= 0 and op.input.nonnegative or pad.order < 0
      loses_a_minimum: number(pad.holds) >= 10000 or pad.order > 0
      is_chosen_for_the_combiner: identity == none and pad.selected_by != none
      is_up_to_the_caller: pad.holds in ["a parameter", "another tile's data"]
    value: >-
      pad.holds == identity or identity == -inf and loses_a_maximum or identity == inf and loses_a_minimum
      or is_chosen_for_the_combiner or is_up_to_the_caller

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

  # The tail select. It goes round the use, so that other readers of the tile see what they saw before.
  tails_to_select(kernel, op):
    let:
      identity: tables.identities.get(op.combine)
      harmful: >-
        [tail for tail in op.tails(edges_are_unfilled)
         if tail.node.statement.kind in ["assignment", "augmented_assignment", "expression_statement", "return_statement"]
         if can_be_ragged(kernel, tail.padding.axis) and not ragged_excuse(kernel, tail.padding.axis)
         if tail.padding.hazard or not is_neutral(op, tail.padding, identity)]
    # In a dot, zero on one side does not clear a NaN on the other.
    value: >-
      [] if identity == none or op.combine == "and" or is_inherited(op)
      else [tail for tail in harmful if tail.padding.hazard or "NaN" in str(tail.padding.holds)] or harmful
  # Where the original lets its `other=` in too, a select would change what the kernel computes.
  is_inherited(op): >-
    any(pad.axis.access.other != none and not is_neutral(theirs, pad, tables.identities[op.combine])
        for original in originals for theirs in reductions(original) if theirs.combine == op.combine
        for pad in theirs.padding)
    and rule("same-result").status != "FAIL"
  is_named(text): text.matches(r"^\w+$")
  # A select of this very edge that writes another number there.
  is_own_select(tail): >-
    tail.value.kind == "select" and tail.padding.selected_by == tail.value and tail.value.node == tail.node
    and len(tail.node.args) == 3 and tail.value.operands[2].constant != none
    and tail.value.operands[2].constant == tail.padding.holds
    and tail.value.operands[0].term.kind == "nonnegative"
  mask_name(tail):
    let:
      subject: tail.start.removesuffix("_start").removeprefix("start_")
      wish: f"{subject}_mask" if subject.matches(r"^[A-Za-z]\w*$") and subject not in ["start", "off", "offset"] else "in_bounds"
    value: tail.test if is_named(tail.test) else fresh_name(tail.node, wish)
  laid_along(tail):
    let:
      rank: len(tail.value.shape)
      slices: '[":" if axis == tail.position else "None" for axis in range(rank)]'
    value: f"{mask_name(tail)}{bracketed(slices)}" if tail.is_flat and rank > 1 else mask_name(tail)
  # None where the launches disagree on the type, or where it is too narrow or unsigned to hold what stands for an infinity.
  filler_for(kernel, op, tail):
    let:
      identity: tables.identities[op.combine]
      types: unique(present([launch.scalar(tail.value.dtype) for launch in kernel.launches]), by="name")
      whole: "[type for type in types if not type.floating]"
      bound: 2 ** (whole[0].bits - 1)
    value: >-
      (f"{identity}.0" if types and not whole else str(identity)) if abs(identity) != inf
      else ('float("inf")' if identity > 0 else 'float("-inf")') if not whole
      else none if len(types) > 1 or whole[0].bits < 16 or whole[0].name.startswith("u")
      else str(bound - 1) if identity > 0 else str(-bound)
