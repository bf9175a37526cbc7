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

  original_file: target.file("original.py") if is_conversion else none
  originals: entry_points(original_file)

  layout_markers: '[op for op in operations("effect") if op.name == "triton.language.spyre_tensor_layout"]'
  non_portable_comments: '[comment for comment in target.main.comments if "[non-portable]" in comment.text.lower()]'

  fixture_variants: variants(target.file("meta.py"))
  is_parallel(variant): variant == none or variant.get("parallel", true) != false
  parallel_launches(kernel): "[launch for launch in kernel.launches if is_parallel(launch.variant)]"

  # Fixtures test the compiler, and their variants are their whole domain.
  untriggered: '"No parallel variant has values that trigger this."'
