# What a `tl.spyre_tensor_layout` marker says.
tables:
  # Each may also be written as its place in this list.
  layout_words: [identity, floordiv, mod]

define:
  layout_word(entry): >-
    none if len(entry) not in [2, 3]
    else first(tables.layout_words[code] for code in range(len(tables.layout_words))
               if entry[1] in [code, tables.layout_words[code]])
  layout_entries(marker, launch):
    let:
      written: marker.arg("layout")
      layout: >-
        launch.value(written) if is_list(launch.value(written))
        else unknown(f"no launch gives `{written}`. State it, as in --assume '{written}=(0, 1)'")
    value: >-
      [{"written": entry, "dim": first(entry), "how": layout_word(entry), "stick": entry[2] if len(entry) == 3 else 0}
       if is_list(entry) else {"written": entry, "dim": entry, "how": "identity", "stick": 0}
       for entry in layout]
  has_sticks(kernel, descriptor, launch): >-
    any(entry.how != "identity" for marker in kernel.operations
        if marker in layout_markers and marker.arg("desc") == descriptor and launch.reaches(marker)
        for entry in layout_entries(marker, launch))
  has_block_under_a_stick: >-
    any(launch.number(marker.arg("desc").block[entry.dim]) < entry.stick for kernel in kernels
        for marker in kernel.operations if marker in layout_markers for launch in launches_at(kernel, marker)
        for entry in layout_entries(marker, launch) if entry.dim in range(len(marker.arg("desc").block)))

  contraction_sides(op): >-
    [{"own": op.arg("input"), "axis": -1, "other": op.arg("other"), "other_axis": -2},
     {"own": op.arg("other"), "axis": -2, "other": op.arg("input"), "other_axis": -1}]
  # A product or a reduction gives a tile in the scratchpad, which has no layout.
  loaded_axes(operand, axis): >-
    [] if any(value.kind in ["dot", "reduce"] for value in operand.origins) else operand.runs_along(axis)
