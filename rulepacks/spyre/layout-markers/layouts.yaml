id: stick-layout
title: Each layout describes whole sticks of its tensor
rationale: >-
  A layout has one entry for each physical dimension: `d`, `(d, "floordiv", S)` or `(d, "mod", S)`. A split dimension
  is stored in sticks of 128 bytes, so `S` follows from the element type, and both tensor and block hold whole sticks.
each: >-
  kernel in kernels for marker in kernel.operations if marker in layout_markers
  for launch in kernel.launches if launch.reaches(marker)
let:
  descriptor: marker.arg("desc")
  written: marker.arg("layout")
  layout: >-
    launch.value(written) if is_list(launch.value(written))
    else unknown(f"no launch gives `{written}`. State it, as in --assume '{written}=(0, 1)'")
  entries: >-
    [{"dim": entry[0], "how": entry[1], "stick": entry[2]} if is_list(entry) else {"dim": entry, "how": "whole", "stick": none}
     for entry in layout]
  valid: "[entry for entry in entries if entry.dim in range(len(descriptor.shape))]"
  splits: unique([entry for entry in valid if entry.how != "whole"], by="stick")
  split_dims: unique([entry for entry in valid if entry.how != "whole"], by="dim")
  source: f"from {launch}" if not is_list(written) else "written here"
at: marker
checks:
  - id: dimension-range
    each: entry in entries
    where: entry not in valid
    evidence: The layout ({source}) names dimension {entry.dim}, but `{descriptor}` has rank {len(descriptor.shape)}.
    fix: Count dimensions from 0.
  - id: repeated
    each: dim in unique([entry.dim for entry in valid])
    let:
      uses: sorted([str(entry.how) for entry in valid if entry.dim == dim])
    where: uses not in [["whole"], ["floordiv", "mod"]]
    evidence: The layout ({source}) has dimension {dim} as {listed(uses)}.
    fix: Name a dimension once, or split it into one `floordiv` and one `mod`.
  - id: stick-size
    each: entry in splits
    let:
      width: element_bytes(descriptor, launch)
    where: >-
      entry.stick * width != param.stick_bytes if width
      else not any(entry.stick * bytes == param.stick_bytes for bytes in [1, 2, 4, 8])
    evidence: >-
      The layout ({source}) splits by {entry.stick}, but a stick of {param.stick_bytes} bytes holds
      {f"{param.stick_bytes // width} elements of {launch.scalar(descriptor.dtype)}" if width else "that many of no element type"}.
    fix: Split by {param.stick_bytes} divided by the element size.
  - id: whole-sticks
    each: entry in split_dims if entry.stick > 0
    let:
      extent: launch.number(descriptor.shape[entry.dim])
      block: launch.number(descriptor.block[entry.dim])
      ragged: extent != none and extent % entry.stick != 0
    where: ragged or block < entry.stick
    evidence: >-
      Dimension {entry.dim} of `{descriptor}` is split into sticks of {entry.stick}, but
      {f"its extent is {extent}" if ragged else f"its block has only {block}"} (from {launch}).
    fix: Make the extent a multiple of {entry.stick}, and the block at least that.
  - id: gathered-rows
    where: >-
      any(entry.dim == 0 for entry in split_dims)
      and any(access.indices and access.descriptor == descriptor for access in kernel.accesses)
    evidence: The layout ({source}) splits dimension 0 of `{descriptor}`, whose rows are picked by index.
    fix: Split another dimension.
  - id: inline
    where: splits and (is_list(written) or not kernel.is_compile_time(written.term))
    evidence: This split layout does not arrive as a `tl.constexpr` argument, so it fits one element type only.
    fix: Pass the layout in from the launch.
examined: "{plural(layout_markers, 'marker')}, under each launch"

tests:
  - name: whole sticks; the axis that is not split may have any extent
    sample: marked
  - name: a layout with no split may be written in place
    sample: marked
    edit: [['layout(x, LAYOUT)', 'layout(x, [1, 0])']]
  - name: no marker
    sample: row_sum
    status: N/A
  - name: a dimension out of range
    sample: marked
    edit:
      - [lower.py, '64), 0,', '64), 2,']
      - ['layout(x, LAYOUT)', 'layout(x, LAYOUT)  # expect: fail']
    says: 'names dimension 2'
  - name: two mods
    sample: marked
    edit: [[lower.py, '"floordiv"', '"mod"']]
    status: FAIL
    says: 'has dimension 1 as'
  - name: the stick of another type
    sample: marked
    edit: [[lower.py, '*fp16', '*fp32']]
    status: FAIL
    says: 'holds 32 elements'
  - name: a ragged extent
    sample: marked
    edit: [[lower.py, '"N": 256', '"N": 200']]
    status: FAIL
    says: 'its extent is 200'
  - name: a block under one stick
    sample: marked
    edit: [[lower.py, '"BN": 128', '"BN": 32']]
    status: FAIL
    says: 'its block has only 32'
  - name: a split of gathered rows
    sample: marked
    edit:
      - [lower.py, '[(1, "floordiv", 64), 0, (1, "mod", 64)]', '[(0, "floordiv", 64), 1, (0, "mod", 64)]']
      - ['x.load([0, 0])', 'x.gather(tl.arange(0, 8), 0)']
    status: FAIL
    says: 'picked by index'
  - name: a split written in place
    sample: marked
    edit: [['layout(x, LAYOUT)', 'layout(x, [(1, "floordiv", 64), 0, (1, "mod", 64)])']]
    status: FAIL
    says: 'does not arrive'
  - name: a split held in a local
    sample: marked
    edit:
      - ['tl.spyre_tensor_layout(x, LAYOUT)', "SPLIT: tl.constexpr = [(1, \"floordiv\", 64), 0, (1, \"mod\", 64)]\n    tl.spyre_tensor_layout(x, SPLIT)"]
    status: FAIL
    says: 'does not arrive'
