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
      dropped: >-
        [parameter for parameter in original.parameters if "stride" in parameter.name.lower()
         if not any(own.name == parameter.name for own in kernel.parameters)]
      computed: >-
        [descriptor for descriptor in kernel.descriptors if any(has_size(kernel, stride) for stride in descriptor.strides)
         if any(axis.access.tensor == descriptor.tensor and parameter.name in axis.offset.symbols
                for axis in original.axes for parameter in dropped)]
    where: dropped and computed
    at: computed
    evidence: The original takes {listed(dropped)}; here the strides of {listed(computed)} are computed from sizes.
    fix: Keep the stride arguments, so that views still work.
examined: "{plural(descriptors, 'descriptor')}"
