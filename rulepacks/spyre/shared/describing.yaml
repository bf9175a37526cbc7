# The words of the cure that turns a kernel's windows into descriptors. The cure itself is in `no-raw-pointers`.
tables:
  # What gives a tensor whose last axis is contiguous.
  dense_makers: [empty, zeros, ones, full, new_empty, new_zeros, new_ones, new_full, contiguous]

define:
  in_language(name): spelled(f"triton.language.{name}")
  bracketed(items): f"[{', '.join(items)}]"
  as_paragraph(lines): '"\n".join(lines + ["", ""])'

  # `x_desc` for `x_ptr`. Where a tensor is cut in several ways, each is named for what is loaded from it.
  stem_of(name): name.lower().removesuffix("_ptr").removesuffix("_pointer").removeprefix("ptr_")
  descriptor_wish(kernel, tiling):
    let:
      is_alone: all(other == tiling or other.tensor != tiling.tensor for other in kernel.windowing.tilings)
      load: first(window.access.value for window in tiling.windows if not window.access.writes)
      loaded: first(value.name for value in kernel.values if load in [value] + value.operands and value.kind in ["load", "cast"])
      is_ambiguous: any(stem_of(other.tensor) == stem_of(loaded) for other in kernel.windowing.tilings)
    value: >-
      f"{stem_of(tiling.tensor)}_desc" if is_alone or loaded == none or stem_of(loaded) == stem_of(tiling.tensor)
      else f"{stem_of(tiling.tensor)}_{stem_of(loaded)}_desc" if is_ambiguous
      else f"{stem_of(loaded)}_desc"
  descriptor_name(kernel, tiling):
    let:
      wish: descriptor_wish(kernel, tiling)
      namesakes: "[other for other in kernel.windowing.tilings if descriptor_wish(kernel, other) == wish]"
      place: first(n + 1 for n in range(len(namesakes)) if namesakes[n] == tiling)
      stem: wish.removesuffix("_desc") + ("_" if wish.matches(r"\d_desc$") else "")
    value: tiling.descriptor.name or fresh_name(kernel.node, wish if len(namesakes) == 1 else f"{stem}{place}_desc")
  # A helper that is called for several tensors has a name of its own for theirs.
  name_at(kernel, window):
    let:
      twins: "[other for other in kernel.windowing.windows if other.access.node == window.access.node]"
    value: >-
      descriptor_name(kernel, window.tiling) if all(other.tiling == window.tiling for other in twins)
      else fresh_name(window.access.node, "out_desc" if window.access.writes else "in_desc")
  # What the helper that holds a window lacks.
  handed_over(kernel, window): >-
    [{"name": name_at(kernel, window), "text": descriptor_name(kernel, window.tiling)}]
    + [{"name": index.text, "text": index.argument} for index in window.offsets if index.argument]
  descriptor_line(kernel, tiling): >-
    f"{descriptor_name(kernel, tiling)} = {in_language('make_tensor_descriptor')}({tiling.tensor}, "
    + f"shape={bracketed(tiling.shape)}, strides={bracketed(tiling.strides)}, block_shape={bracketed(tiling.block)})"
  # Those of optional tensors come last, under their flags.
  descriptor_lines(kernel):
    let:
      new: "[tiling for tiling in kernel.windowing.tilings if tiling.descriptor == none]"
      flagged: grouped([tiling for tiling in new if tiling.condition], by="condition")
    value: >-
      [descriptor_line(kernel, tiling) for tiling in new if not tiling.condition]
      + [line for condition, tilings in flagged.items()
         for line in [f"if {condition}:"] + [f"    {descriptor_line(kernel, tiling)}" for tiling in tilings]]
  first_statement(function): >-
    first(statement for statement in function.field("body").children
          if statement.kind != "comment" and first(statement.children).kind != "string")

  # A size goes ahead of the compile-time parameters, unless a `*` at a launch hides where those start.
  first_constant(kernel):
    let:
      place: first(n for n in range(len(kernel.parameters)) if kernel.is_compile_time(kernel.parameters[n].term))
      name: kernel.parameters[place].name
      is_placed: >-
        all(keyword_at(launch.node, name) or not any(each.text.startswith("*") for each in launch.node.args)
            for launch in kernel.launches)
    value: '{"node": kernel.parameters[place].node, "name": name, "place": place} if place != none and is_placed else none'
  keyword_at(site, name): first(keyword for keyword in site.keywords if keyword.name == name)

  # A last stride that is an argument stays one, and the compiler refuses any value but 1. So unless the launcher has seen
  # to that, it copies an input that is laid out otherwise, and asserts it of a tensor that is written.
  open_strides(kernel): >-
    unique([{"key": [passed.call, passed.tensor.text], "passed": passed, "can_copy": can_copy(kernel, tiling, passed)}
            for tiling in kernel.windowing.tilings if tiling.descriptor == none
            for passed in tiling.last_strides if passed.tensor.kind == "identifier" and not is_dense(passed)], by="key")
  is_dense(passed):
    let:
      name: passed.tensor.text
      tests: '[f"{name}.is_contiguous()", f"{name}.stride({passed.axis}) == 1", f"{name}.stride(-1) == 1", unit_test(passed, "!=")]'
    value: >-
      all(any(call.name in tables.dense_makers and call.parent.kind == "assignment" for call in origin.calls)
          for origin in passed.tensor.definitions)
      or any(test in passed.call.function.text for test in tests)
  unit_test(passed, operator): f"{passed.tensor.text}.stride({passed.axis}) {operator} 1"
  # A copy has other strides, so they may serve no other tensor than an output that is made like it.
  can_copy(kernel, tiling, passed): >-
    len(passed.tensor.definitions) == 1 and passed.call.function.contains(passed.tensor.definitions[0])
    and not any(access.writes and access.tensor == tiling.tensor for access in kernel.accesses)
    and all(access.tensor == tiling.tensor or not shares_stride(access, tiling)
            or access.writes and is_made_like(argument_for(kernel, passed.call, access.tensor), passed.tensor)
            for access in kernel.accesses)
    and not any(call != passed.call and call.field("function").kind == "subscript" for call in passed.call.function.calls)
  shares_stride(access, tiling): >-
    any(name in tiling.strides and name not in tiling.shape
        for term in [each.term for each in access.offsets] + (access.descriptor.strides or []) for name in term.symbols)
  is_made_like(output, model): >-
    len(output.definitions) == 1 and output.definitions[0].text.matches(r"_like\(" + model.text + r"\b")
  argument_for(kernel, call, name): >-
    call.arg(name, first(n for n in range(len(kernel.node.parameters)) if kernel.node.parameters[n].name == name))
  copying(passed): '"\n".join([f"if {unit_test(passed, ''!='')}:", f"    {passed.tensor.text} = {passed.tensor.text}.contiguous()"])'
  is_parameter(passed): passed.tensor.definitions[0].statement.kind == "function_definition"

  # A descriptor cannot hold truth values.
  truth_arguments(kernel): >-
    [{"node": argument_for(kernel, launch.node, tiling.tensor), "is_optional": tiling.condition != none}
     for tiling in unique(kernel.windowing.tilings, by="tensor") if tiling.needs_bytes and tiling.descriptor == none
     for launch in kernel.launches if launch.node]
  as_bytes(given, is_optional):
    let:
      tensor: given.text if given.kind in ["identifier", "call", "attribute", "subscript"] else f"({given.text})"
      present_too: f"{tensor} is not None and " if is_optional else ""
    value: >-
      f"{tensor}.view({spelled('torch.uint8')}) if {present_too}{tensor}.dtype == {spelled('torch.bool')} else {tensor}"

  # A descriptor takes 32-bit offsets, and scales them by its strides in 64 bits.
  narrow(index): >-
    index.text if not index.is_wide
    else f"{index.text}.to({in_language('int32')})" if index.text.matches(r"^\w+(\.reshape\(\[\w+\]\))?$") and index.is_tensor
    else f"{in_language('cast')}({index.text}, {in_language('int32')})"

  # The same lanes with other unit axes.
  regrouped(text, old, new):
    let:
      added: len(new) - len(old)
      slices: >-
        ["None" if n < added else ":" for n in range(len(new))] if new[added:] == old
        else ["None" if extent == "1" else ":" for extent in new]
    value: >-
      text if old == new
      else f"{text}{bracketed(slices)}" if added > 0 and (new[added:] == old or "1" not in old)
      else f"{text}.reshape({bracketed(new)})"
  without_units(shape): '[extent for extent in shape if extent != "1"]'
  # From one order of the axes to another.
  rearranged(text, old, new, order):
    let:
      flat: regrouped(text, old, without_units(old))
      turned: >-
        f"{in_language('trans')}({flat})" if len(order) == 2
        else f"{in_language('permute')}({flat}, {bracketed([str(axis) for axis in order])})"
    value: regrouped(text, old, new) if order == sorted(order) else regrouped(turned, without_units(new), new)
  # A gather or a scatter moves as many rows as it has indices.
  moved_shape(window): >-
    [window.shape[axis] for axis in window.order] if window.is_lookup else window.block

  descriptor_load(kernel, window):
    let:
      call: window.access.node
      name: name_at(kernel, window)
      offsets: "[narrow(index) for index in window.offsets]"
      block: >-
        f"{name}.gather({', '.join(offsets)})" if window.is_lookup else f"{name}.load({bracketed(offsets)})"
      back: "[n for axis in sorted(window.order) for n in range(len(window.order)) if window.order[n] == axis]"
      tile: rearranged(block, moved_shape(window), window.shape, back)
      other: window.access.other
      filler: >-
        "0" if other == none else copied(call.arg("other")) if other.constant != none
        else f"{in_language('cast')}({copied(call.arg('other'))}, {name}.dtype)"
      needs_select: window.is_masked or window.access.mask != none and other != none and other.constant != 0
    value: >-
      f"{in_language('where')}({copied(call.arg('mask'))}, {tile}, {filler})" if needs_select else tile

  # A descriptor does not stretch the value that it writes, and a scatter does not convert it.
  stored_node(window):
    let:
      node: window.access.node.arg("value")
      # A vector that was made a column or a row only to match its pointers.
      is_stood_up: >-
        node.kind == "subscript" and node.text.matches(r"\[(:, *None|None, *:)\]$")
        and len(window.value_shape) == 2 and without_units(window.value_shape) == moved_shape(window)
    value: node.field("value") if is_stood_up else node
  stored_block(kernel, window, written):
    let:
      node: stored_node(window)
      value: window.access.value
      dtype: f"{name_at(kernel, window)}.dtype"
      is_typed: >-
        value.dtype.tensors == [window.access.tensor] and value.kind in ["cast", "load"]
        or not window.is_lookup and value.kind in ["cast", "load"]
      operand: >-
        written if node.kind in ["identifier", "call", "attribute", "subscript", "parenthesized_expression"]
        else f"({written})"
      typed: operand if is_typed else f"{operand}.to({dtype})"
      given: window.value_shape
      full: window.block if len(given) > len(window.shape) else window.shape
      padded: '["1" for n in range(len(full) - len(given))] + given'
    value: >-
      f"{in_language('full')}({bracketed(moved_shape(window))}, {written}, {dtype})" if not given
      else typed if node != window.access.node.arg("value")
      else rearranged(typed, given, moved_shape(window), window.order) if padded == full
      else rearranged(f"{in_language('broadcast_to')}({regrouped(typed, given, padded)}, {bracketed(full)})",
                      full, moved_shape(window), window.order)
  descriptor_store(kernel, window):
    let:
      node: stored_node(window)
      whole: first(edit.text for edit in value_edits(kernel) if edit.node == node)
      block: stored_block(kernel, window, whole or edited_copy(kernel, node))
      name: name_at(kernel, window)
      offsets: "[narrow(index) for index in window.offsets]"
      # A row past the last is dropped.
      rows: >-
        f"{in_language('where')}({window.kept_rows}, {offsets[0]}, {window.tiling.shape[0]})" if window.is_masked
        else offsets[0]
    value: >-
      f"{name}.scatter({block}, {rows}, {offsets[1]})" if window.is_lookup
      else f"{name}.store({bracketed(offsets)}, {block})"

  # Each edit is a node and its new text. Empty text deletes the node.
  value_edits(kernel): >-
    [{"node": window.access.node, "text": descriptor_load(kernel, window)}
     for window in kernel.windowing.windows if not window.access.writes]
    + [{"node": read.node, "text": f"{descriptor_name(kernel, read.tiling)}.dtype"}
       for read in kernel.windowing.type_reads]
    + [{"node": written_as(new.node), "text": new.name} for new in kernel.windowing.names]
    + [{"node": fill.call.node.args[0], "text": bracketed(fill.shape)} for fill in kernel.windowing.fills]
    + [{"node": first(op.node.keywords) or last(op.node.args), "text": ""} for op in kernel.windowing.reductions]
    + [without_widening(cast.node) for cast in kernel.windowing.widenings]
  without_widening(call):
    let:
      is_assigned: call.parent.kind == "assignment"
    value: >-
      {"node": call.statement, "text": ""} if is_assigned and call.parent.field("left").text == call.receiver.text
      else {"node": call, "text": copied(call.receiver if is_assigned else call.field("function").field("object"))}
  written_as(node): node.parent if node.parent.kind == "parenthesized_expression" else node
  # What is copied from a node has the edits that lie inside it.
  edited_copy(kernel, node): >-
    copied(node, [[edit.node, edit.text] for edit in outermost([edit for edit in value_edits(kernel)
                                                                if node.contains(edit.node) and edit.node != node])])
  outermost(edits): >-
    [edit for edit in unique(edits, by="node")
     if not any(other.node != edit.node and other.node.contains(edit.node) for other in edits)]
  descriptor_edits(kernel): >-
    outermost(value_edits(kernel) + [{"node": window.access.node, "text": descriptor_store(kernel, window)}
                                     for window in kernel.windowing.windows if window.access.writes])
