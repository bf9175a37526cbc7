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

  entry_points(file): "[program for program in programs(file) if not program.is_helper]"
  kernels: >-
    entry_points(target.main) or unknown(f"{target.main} has no function under `@triton.jit` to review")
  original_file: target.file("original.py") if is_conversion else none
  originals: entry_points(original_file)

  operations(kind): "[op for kernel in kernels for op in kernel.operations if op.kind == kind]"
  descriptors: "[descriptor for kernel in kernels for descriptor in kernel.descriptors]"
  layout_markers: '[op for op in operations("effect") if op.name == "triton.language.spyre_tensor_layout"]'
  non_portable_comments: '[comment for comment in target.main.comments if "[non-portable]" in comment.text.lower()]'

  fixture_variants: variants(target.file("meta.py"))
  is_parallel(variant): variant == none or variant.get("parallel", true) != false
  parallel_launches(kernel): "[launch for launch in kernel.launches if is_parallel(launch.variant)]"
  reads_program_id(kernel): any(op.kind == "program_id" for op in kernel.operations)

  # "(BLOCK=64 from wrapper.py:13)", or nothing where the source alone gives the numbers.
  given(launch, names): f"({launch.describe(names)})" if launch.describe(names) else ""

  # Fixtures test the compiler, and their variants are their whole domain.
  untriggered: '"No parallel variant has values that trigger this."'
