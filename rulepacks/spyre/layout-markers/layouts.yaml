id: stick-layout
title: Each layout describes whole sticks of its tensor
rationale: >-
  A layout has one entry for each physical dimension: `d` or `(d, "identity")`, `(d, "floordiv", S)` or `(d, "mod", S)`,
  where 0, 1 and 2 may stand for the three words. A split dimension is stored in sticks of 128 bytes, so `S` follows
  from the element type, and both tensor and block hold whole sticks. A dot over several sticks needs a layout on both operands.
each: >-
  kernel in kernels for marker in kernel.operations if marker in layout_markers
  for launch in kernel.launches if launch.reaches(marker)
let:
  descriptor: marker.arg("desc")
  written: marker.arg("layout")
  entries: layout_entries(marker, launch)
  valid: "[entry for entry in entries if entry.how and entry.dim in range(len(descriptor.shape))]"
  splits: unique([entry for entry in valid if entry.how != "identity"], by="stick")
  split_dims: unique([entry for entry in valid if entry.how != "identity"], by="dim")
  is_gathered: any(access.indices and access.descriptor == descriptor for access in kernel.accesses)
  source: f"from {launch}" if not is_list(written) else "written here"
at: marker
checks:
  - id: spelling
    each: entry in entries
    where: entry.how == none
    evidence: The layout ({source}) has the entry ({entry.written}), which the compiler cannot read.
    fix: Write `d`, `(d, "identity")`, `(d, "floordiv", S)` or `(d, "mod", S)`.
  - id: dimension-range
    each: entry in entries
    where: entry.how != none and entry not in valid
    evidence: The layout ({source}) names dimension {entry.dim}, but `{descriptor}` has rank {len(descriptor.shape)}.
    fix: Count dimensions from 0.
  - id: repeated
    each: dim in unique([entry.dim for entry in valid])
    let:
      uses: sorted([str(entry.how) for entry in valid if entry.dim == dim])
    where: uses not in [["identity"], ["floordiv", "mod"]]
    evidence: The layout ({source}) has dimension {dim} as {listed(uses)}.
    fix: Name a dimension once, or split it into one `floordiv` and one `mod`.
  - id: stick-size
    once_per: "[source, entry.stick, width]"
    each: entry in splits
    let:
      width: element_bytes(descriptor, launch)
      possible_widths: "[width] if width else [1, 2, 4, 8]"
      fills_a_stick: any(entry.stick * bytes == param.stick_bytes for bytes in possible_widths)
    where: not fills_a_stick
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
      {f"its block has only {block}" if block < entry.stick else f"its extent is {extent}"} (from {launch}).
    fix: Make the extent a multiple of {entry.stick}, and the block at least that.
  - id: gathered-rows
    let:
      splits_the_rows: any(entry.dim == 0 for entry in split_dims)
    where: splits_the_rows and is_gathered
    evidence: The layout ({source}) splits dimension 0 of `{descriptor}`, whose rows are picked by index.
    fix: Split another dimension.
  - id: gathered-rank
    where: len(descriptor.shape) > 2 and is_gathered
    evidence: "`{descriptor}` has rank {len(descriptor.shape)}, and the compiler lays out a gathered tensor only at rank 2."
    fix: Describe it as rows and columns, or drop the marker.
  - id: one-operand
    each: >-
      op in kernel.operations if op.kind == "dot" and launch.reaches(op)
      for side in contraction_sides(op) for axis in loaded_axes(side.own, side.axis) if axis.access.descriptor == descriptor
      for entry in split_dims if entry.dim == axis.position
    let:
      spans_several_sticks: launch.number(axis.block) > entry.stick
      other_has_sticks: >-
        any(has_sticks(kernel, other.access.descriptor, launch) for other in loaded_axes(side.other, side.other_axis))
    where: spans_several_sticks and not other_has_sticks
    evidence: >-
      The layout ({source}) splits dimension {entry.dim} of `{descriptor}` into sticks of {entry.stick}. The dot on line
      {op.node.line} contracts over it, and its other operand, `{brief(side.other, 40)}`, has no stick layout.
    fix: Mark the other operand's descriptor too, or contract one stick of {entry.stick} at a time.
  - id: inline
    let:
      is_a_constexpr_argument: not is_list(written) and kernel.is_compile_time(written.term)
    where: splits and not is_a_constexpr_argument
    evidence: This split layout does not arrive as a `tl.constexpr` argument, so it fits one element type only.
    fix: Pass the layout in from the launch.
examined: "{plural(layout_markers, 'marker')}, under each launch"

tests:
  - name: whole sticks; the axis that is not split may have any extent
    sample: marked
  - name: a layout with no split may be written in place
    sample: marked
    edit: [['layout(x, LAYOUT)', 'layout(x, [1, 0])']]
  - name: identity spelt out
    sample: marked
    edit: [[lower.py, '64), 0,', '64), (0, "identity"),']]
    status: PASS
  - name: codes for the words
    sample: marked
    edit: [[lower.py, '[(1, "floordiv", 64), 0, (1, "mod", 64)]', '[(1, 1, 64), (0, 0, 0), (1, 2, 64)]']]
    status: PASS
  - name: a word that the compiler lacks
    sample: marked
    edit: [[lower.py, '64), 0,', '64), (0, "whole"),']]
    status: FAIL
    says: cannot read
  - name: a split with no size
    sample: marked
    edit: [[lower.py, '"mod", 64', '"mod"']]
    status: FAIL
    says: splits by 0
  - name: a contraction over two sticks, with one operand marked
    sample: marked
    edit:
      - &dot ['x.store([0, 0], x.load([0, 0]) * 2)', "w = tl.make_tensor_descriptor(x_ptr, [N, N], [N, 1], [BN, BN])\n    x.store([0, 0], tl.dot(x.load([0, 0]), w.load([0, 0])))"]
    status: FAIL
    says: has no stick layout
  - name: the same, with the marked operand transposed on the right
    sample: marked
    edit: [*dot, ['x.load([0, 0]), w.load([0, 0])', 'w.load([0, 0]), tl.trans(x.load([0, 0]))']]
    status: FAIL
  - name: both are marked, each on its last dimension
    sample: marked
    edit: [*dot, ['    x.store(', "    tl.spyre_tensor_layout(w, LAYOUT)\n    x.store("]]
    status: PASS
  - {name: one stick at a time, sample: marked, edit: [*dot, [lower.py, '"BN": 128', '"BN": 64']], status: PASS}
  - name: the split axis is not contracted
    sample: marked
    edit: [['x.load([0, 0]) * 2', 'tl.dot(tl.zeros([BM, BM], tl.float16), x.load([0, 0]))']]
    status: PASS
  - name: a gather from three dimensions
    sample: marked
    edit: [['[M, N], [N, 1], [BM, BN]', '[M, N, N], [N * N, N, 1], [1, BN, BN]'], ['x.load([0, 0])', 'x.gather(tl.arange(0, 8), 0)']]
    status: FAIL
    says: only at rank 2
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
