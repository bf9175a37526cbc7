# The vocabulary that the rules share.
tables:
  facts:
    date: 2026-08-07
    sources: the review procedure of torch-spyre/spyre-kernels, and the compiler in torch-spyre/triton at 661d116f

define:
  for_spyre: param.profile == "spyre"
  is_conversion: target.layout == "conversion"
  is_fixture: target.layout == "fixture"
  is_loose: target.layout == "loose"
  is_generated: target.layout == "model"
  # Nobody writes a generated kernel, so nobody takes advice on it.
  authored_kernels: "[] if is_generated else kernels"
  # The compiler's output for one shape need only be right for that shape, with its own grid.
  has_one_shape(kernel): >-
    is_generated and len(kernel.descriptors) > 0
    and all(launch.term(extent).value != none for launch in kernel.launches for each in kernel.descriptors for extent in each.shape)
  general_kernels: "[kernel for kernel in kernels if not has_one_shape(kernel)]"

  original_file: target.file("original.py") if is_conversion else none
  originals: entry_points(original_file)

  layout_markers: '[op for op in operations("effect") if op.name == "triton.language.spyre_tensor_layout"]'
  non_portable_comments: '[comment for comment in target.main.comments if "[non-portable]" in comment.text.lower()]'

  fixture_variants: variants(target.file("meta.py"))
  is_parallel(variant): variant == none or variant.get("parallel", true) != false
  parallel_launches(kernel): "[launch for launch in kernel.launches if is_parallel(launch.variant)]"

  # Fixtures test the compiler, and their variants are their whole domain.
  untriggered: '"No parallel variant has values that trigger this."'
