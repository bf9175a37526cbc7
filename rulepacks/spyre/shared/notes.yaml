# The words of conversion-notes.md. Each sentence says what the files show, and is left out where they do not show it.
define:
  if_known(items): items if known(items) else []
  as_code(node): '"`" + " ".join(node.text.replace("`", "").split()) + "`"'
  bullet(text):
    let:
      line: r"\S.{0,117}"
      # What follows must not look to Markdown like a list, a quote or a heading.
      at_a_space: r"(?=\s[^-+*>#=\d]|$)"
      outside_code: r"(?=(?:[^`]*`[^`]*`)*[^`]*$)"
      lines: '" ".join(text.split()).find_all(f"{line}{at_a_space}{outside_code}|{line}{at_a_space}|" + r"\S+")'
    value: '"- " + "\n  ".join(lines)'
  bullets(texts): '"\n".join([bullet(text) for text in texts if known(text) and text])'
  prose(items): listed(items, 99, "")
  parameter_names(kernel): "[each.name for each in kernel.node.parameters]"
  own_launches(kernel): "[launch for launch in kernel.launches if known(launch) and launch.node]"

  note_on_sharing(kernel):
    let:
      loop: first(loop for loop in kernel.loops if loop.start.uses("program_id"))
      header: as_code(loop.node.field("right") or loop.node)
      grids: >-
        unique(["×".join(launch.grid) for launch in own_launches(kernel)
                if launch.grid and all(each.value != none for each in launch.grid)])
      sharing: >-
        f"The programs take the work items in turn, in the loop over {header}." if loop.step.uses("program_count")
        else f"Each program takes a contiguous share of the work items, in the loop over {header}."
             if loop.start.uses("program_count") and loop.stop.uses("program_id")
        else f"Each program loops over {header}."
    value: >-
      (sharing if loop != none else "No loop shares the work among the programs.")
      + (f" The grid is fixed, at {' or '.join(grids)}." if grids else "")

  note_on_descriptor(descriptor):
    let:
      name: f"`{descriptor.name}`" if descriptor.name else f"The descriptor on line {descriptor.node.line}"
    value: >-
      f"{name} describes {as_code(descriptor.node.arg('base'))} with the shape {as_code(descriptor.node.arg('shape'))} "
      + f"and the strides {as_code(descriptor.node.arg('strides'))}, "
      + f"in blocks of {as_code(descriptor.node.arg('block_shape'))}."

  note_on_parameter(kernel, name):
    let:
      shaped: >-
        unique([each.name for each in kernel.descriptors if each.name and any(name in term.symbols for term in each.shape)])
      uses: >-
        ([f"the shape of {listed(shaped, 99)}"] if shaped else [])
        + (["a stride"] if any(name in term.symbols for each in kernel.descriptors for term in each.strides) else [])
        + (["a block"] if any(name in term.symbols for each in kernel.descriptors for term in each.block) else [])
        + (["the number of work items"]
           if any(loop.start.uses("program_id") and name in loop.stop.symbols for loop in kernel.loops) else [])
      passed: >-
        unique([as_code(each) for launch in own_launches(kernel) for each in [argument_for(kernel, launch.node, name)]
                if known(each) and each and each.text != name])
    value: >-
      f"`{name}` is a new parameter" + (f", for {', and for '.join(uses)}." if if_known(uses) else ".")
      + (f" The launch passes {' or '.join(passed)}." if if_known(passed) else "")

  # What a descriptor demands, and a pointer does not.
  notes_on_demands(kernel):
    let:
      outer: >-
        unique([str(term) for each in kernel.descriptors for term in each.strides[:-1] if term.remainder(16) != 0])
      last: unique([str(each.strides[-1]) for each in kernel.descriptors if each.strides[-1] != 1])
    value: >-
      ["Unlike a pointer, a descriptor in stock Triton takes no truth values, and must start on a multiple of 16 bytes."
       + (f" A step of {listed(outer, 99).replace('` and `', '` or `')} elements must be such a multiple too." if outer else ""),
       f"{listed(last, 99)} must be 1, since a descriptor's last axis is contiguous." if last else none,
       "In stock Triton a gather or a scatter moves at least 8 rows, of at least 32 bytes each."
       if any(access.kind in ["gather", "scatter"] for access in kernel.accesses) else none]
      if kernel.descriptors else []

  note_on_masks(kernel):
    let:
      masked: unique([access.tensor for access in kernel.accesses if access.mask and access.tensor])
      selects: >-
        unique([as_code(op.node.args[0]) for op in kernel.operations if op.kind == "select" and op.node.args
                if any(value.kind == "lanes" for value in op.result.operands[0].origins)
                if not any(value.access != none and len(value.shape) > 0 for value in op.result.operands[0].origins)])
    value: >-
      [f"Accesses to {listed(masked, 99)} keep their masks." if masked else none,
       f"A select on {prose(selects)} masks lanes by their position." if len(selects) == 1
       else f"Selects on {prose(selects)} mask lanes by their position." if selects else none,
       "There are no masks: each descriptor's shape bounds its loads and stores."
       if kernel.descriptors and not any(value.kind in ["lanes", "select"] for value in kernel.values)
          and all(access.descriptor != none for access in kernel.accesses) else none]

  notes_on_kernel(kernel):
    let:
      original: original_of(kernel) if originals else none
      before: parameter_names(original) if known(original) and original else none
      added: "[name for name in parameter_names(kernel) if before != none and name not in before]"
      dropped: "[name for name in before if name not in parameter_names(kernel)]"
      plain: unique([access.tensor for access in kernel.accesses if access.descriptor == none and access.tensor])
    value: >-
      [note_on_sharing(kernel) if for_spyre else none]
      + [none if own_launches(kernel) or not known(kernel.launches) else "No launcher for it was found."]
      + if_known(unique([note_on_descriptor(each) for each in kernel.descriptors if each.node.arg("block_shape")]))
      + if_known(notes_on_demands(kernel))
      + [note_on_parameter(kernel, name) for name in added]
      + [f"The original's {listed(dropped, 99)} {'is' if len(dropped) == 1 else 'are'} not among its parameters." if dropped else none,
         f"Raw pointers still reach {listed(plain, 99)}." if plain else none]
      + note_on_masks(kernel)

  notes_on_files:
    let:
      gone: >-
        [name for name in first(each for each in rules if each.id == "no-gpu-hints").data.get("removed").keys()
         if uses_name(original_file, name) and not uses_name(target.main, name)]
      twins: >-
        [each.name for each in twin_launchers if not each.name.startswith("_")] or [each.name for each in twin_launchers]
      gaps: >-
        [f"{name} (line{'s' if len(lines) > 1 else ''} {prose(lines)})"
         for name in unique([gap_name(comment) for comment in gap_comments])
         for lines in [[comment.line for comment in gap_comments if gap_name(comment) == name]]]
    value: >-
      [f"What served only a GPU is gone: {listed([name.replace('triton.language', 'tl') for name in gone], 99)}."
       if gone else none,
       f"In wrapper.py, {listed(twins, 99)} {'launches' if len(twins) == 1 else 'launch'} the conversion, with the same "
       + "parameters as for the original." if twins else none,
       f"Compiler gaps, each marked `# [gap]`: {prose(gaps)}." if gaps else none]
  uses_name(file, dotted): any(known(call.callee) and call.callee == dotted for call in calls(file))

  # One line for each rule that still fails, or could not be decided.
  note_on_rule(id):
    let:
      failures: '[finding for finding in rule(id).findings if finding.severity == "fail"]'
      places: unique([f"{finding.path.split('/')[-1]}:{finding.line}" for finding in failures])
    value: >-
      f"The review could not decide {id}." if not known(rule(id))
      else f"{id}, at {prose(places)}. {failures[0].message}" if failures else none
  open_points: >-
    present([note_on_rule(each.id) for each in rules
             if each.section not in ["preflight", "conversion-notes", "fixtures", "execution", "converting"]
             if for_spyre or each.section not in ["invariants", "scratchpad"]])

  conversion_notes: >-
    "\n\n".join(
      [bullets(notes_on_kernel(kernels[0]) + notes_on_files)] if len(kernels) == 1
      else ([bullets(notes_on_files)] if bullets(notes_on_files) else [])
           + [f"### `{kernel.name}`\n\n{bullets(notes_on_kernel(kernel))}" for kernel in kernels])
    + (f"\n\n### Still needs judgement\n\n{bullets(open_points)}" if open_points else "")
