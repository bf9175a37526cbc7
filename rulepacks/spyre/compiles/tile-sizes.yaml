id: tile-sizes
title: Tiles have sizes that Triton takes
rationale: >-
  A range of lanes is a power of two long, also for Spyre, whose other extents need not be. No tile has more than 2**20
  elements, and no descriptor more than 5 axes.
data: {most_elements: 1048576, most_axes: 5}
each: kernel in kernels
checks:
  - id: arange
    each: op in kernel.operations if op.kind == "lanes" for built in kernel.compilations for form in built.forms(op.result)
    where: form.size != none and not is_power_of_two(form.size) and may_translate(built, op)
    at: op
    evidence: "`{op.node.text}` has {form.size} lanes, which is not a power of two {constants_given(kernel, built)}."
    fix: Round the length up to a power of two, and mask the rest.
    downgrade: unless_sure(built, op)
  - id: elements
    each: built in kernel.compilations
    let:
      too_large: first(form for form in built.tiles if form.size != none and form.size > this.data.most_elements)
    where: too_large
    at: too_large.value
    evidence: >-
      A tile of {extents(too_large.shape)} has {too_large.size} elements, and Triton takes {this.data.most_elements}
      {constants_given(kernel, built)}.
    fix: Use smaller blocks, and loop.
  - id: axes
    each: descriptor in kernel.descriptors if known(descriptor.shape)
    where: len(descriptor.shape) > this.data.most_axes and translating(kernel, descriptor)
    evidence: "`{descriptor}` has {len(descriptor.shape)} axes, and Triton takes {this.data.most_axes}."
    fix: Merge axes that are contiguous.
examined: "{plural(kernels, 'kernel')}"
tests:
  - {name: a block that is no power of two, sample: row_sum, assume: {BN: 96}, status: PASS}
  - name: a range that is none
    sample: row_sum
    assume: {BN: 96}
    edit: [["x * x, axis=1)", "x * tl.arange(0, BN)[None, :], axis=1)  # expect: fail"]]
    says: 96 lanes
  - name: too many elements
    sample: row_sum
    assume: {BM: 1024, BN: 2048}
    edit: [["col]).to(tl.float32)", "col]).to(tl.float32)  # expect: fail"]]
  - name: six axes
    sample: row_sum
    edit: [["[M], [1], [BM])", "[M, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1], [BM, 1, 1, 1, 1, 1])  # expect: fail"]]
