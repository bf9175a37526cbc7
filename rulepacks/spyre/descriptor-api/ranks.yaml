id: descriptor-ranks
title: Shape, strides, block and offsets have one rank
rationale: A descriptor has one extent, stride, block extent and offset for each axis.
each: kernel in kernels
checks:
  - id: definition
    each: descriptor in kernel.descriptors
    let:
      ranks_agree: len(descriptor.shape) == len(descriptor.strides) == len(descriptor.block)
    where: not ranks_agree
    evidence: >-
      `{descriptor}` has {plural(descriptor.shape, "extent")}, {plural(descriptor.strides, "stride")} and
      {plural(descriptor.block, "block extent")}.
    fix: Give all three lists one entry for each axis.
  - id: offsets
    each: access in kernel.accesses if access.kind in ["load", "store"] and access.descriptor
    where: len(access.offsets) != len(access.descriptor.block)
    evidence: "`{access.descriptor}` has rank {len(access.descriptor.block)}, but is given {plural(access.offsets, 'offset')}."
    fix: Pass one offset for each axis.
examined: "{plural(descriptors, 'descriptor')} and their accesses"

tests:
  - name: a stride is missing
    sample: row_sum
    edit: [['[N, 1], [BM, BN])', '[1], [BM, BN])  # expect: fail']]
    says: '2 extents, 1 stride'
  - name: an offset too many
    sample: row_sum
    edit: [['out_desc.store([band * BM], total)', 'out_desc.store([band * BM, 0], total)  # expect: fail']]
  - name: a gather takes indices and one offset
    sample: lookup
