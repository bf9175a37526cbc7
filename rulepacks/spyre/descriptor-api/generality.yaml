id: keeps-generality
title: The conversion takes the shapes and strides that the original took
severity: warn
rationale: A compile-time shape is compiled again for each size. A computed stride is wrong for a tensor that is a view.
applies: is_conversion
skipped: only a conversion has callers to keep
each: kernel in kernels
checks:
  - id: compile-time-shape
    let:
      fixed: >-
        [descriptor for descriptor in kernel.descriptors if any(extent.symbols for extent in descriptor.shape)
         if all(kernel.is_compile_time(extent) for extent in descriptor.shape)]
    where: fixed
    at: fixed
    evidence: The shape of {listed(fixed)} is fixed at compile time, so each size needs a compilation of its own.
    fix: Pass the sizes as run-time arguments.
  - id: computed-strides
    let:
      original: original_of(kernel) if originals else none
      # Whatever they are called, these are strides.
      declared: >-
        [{"tensor": op.result.tensor, "name": name} for op in original.operations if op.kind == "descriptor"
         for stride in op.result.strides for name in stride.symbols
         if not any(name in extent.symbols for extent in op.result.shape)]
      dropped: >-
        [parameter for parameter in original.parameters
         if "stride" in parameter.name.lower() or any(item.name == parameter.name for item in declared)
         if not any(own.name == parameter.name and own.name not in kernel.data_path.unused for own in kernel.parameters)]
      computed: >-
        [descriptor for descriptor in kernel.descriptors if any(has_size(kernel, stride) for stride in descriptor.strides)
         if any(axis.access.tensor == descriptor.tensor and parameter.name in axis.offset.symbols
                for axis in original.axes for parameter in dropped)
         or any(item.tensor == descriptor.tensor and item.name == parameter.name for item in declared for parameter in dropped)]
    where: dropped and computed
    at: computed
    evidence: The original takes {listed(dropped)}; here the strides of {listed(computed)} are computed from sizes.
    fix: Keep the stride arguments, so that views still work.
examined: "{plural(descriptors, 'descriptor')}"

tests:
  - name: a compile-time shape
    sample: row_sum
    edit:
      - ['M, N, BM:', 'M: tl.constexpr, N, BM:']
      - ['[1], [BM])', '[1], [BM])  # expect: warn']
  - name: a stride argument replaced by a size
    sample: row_sum
    edit:
      - [original.py, 'N, BN:', 'N, row_stride, BN:']
      - [original.py, 'row * N', 'row * row_stride']
      - ['[BM, BN])', '[BM, BN])  # expect: warn']
    says: '`row_stride`'
  - name: a block pointer's stride, still passed and now ignored
    sample: row_sum
    edit:
      - [original.py, 'N, BN:', 'N, pitch, BN:']
      - [original.py, 'x_ptr + row * N + cols, mask=cols < N, other=0.0', 'tl.make_block_ptr(x_ptr, (row + 1, N), (pitch, 1), (row, 0), (1, BN), (1, 0))']
      - ['M, N, BM:', 'M, N, pitch, BM:']
      - ['[BM, BN])', '[BM, BN])  # expect: warn']
    says: '`pitch`'
  - name: the original computed its strides too, and one extent stays a run-time value
    sample: row_sum
    edit: [['M, N, BM:', 'M, N: tl.constexpr, BM:']]
  - name: a fixture has no callers
    sample: fixture
    status: N/A
