format: 1
name: triton
version: 1.0.0
description: What rules about Triton kernels need. A library with no rules of its own.

targets:
  noun: kernel
  layouts:
    - {name: file, files: "*.py", each_file: true, where: len(programs(target.main)) > 0}

include: [tables.yaml, launches.yaml, tensors.yaml, replay.yaml]

define:
  # A helper that nothing calls any more touches no memory, and is no kernel.
  entry_points(file):
    let:
      uncalled: "[program for program in programs(file) if not program.is_helper]"
    value: >-
      uncalled if len(uncalled) == 1 else [program for program in uncalled if may_touch_memory(program)] or uncalled
  may_touch_memory(program): not known(not program.accesses) or len(program.accesses + program.descriptors) > 0
  kernels: >-
    entry_points(target.main) or unknown(f"{target.main} has no function under `@triton.jit` to review")
  operations(kind): "[op for kernel in kernels for op in kernel.operations if op.kind == kind]"
  descriptors: "[descriptor for kernel in kernels for descriptor in kernel.descriptors]"
  reads_program_id(kernel): any(op.kind == "program_id" for op in kernel.operations)

  # "(BLOCK=64 from wrapper.py:13)", or nothing where the source alone gives the numbers.
  given(launch, names): f"({launch.describe(names)})" if launch.describe(names) else ""

hover:
  tile:
    each: >-
      kernel in programs(here.file) if not kernel.is_helper
      for node in [node for node in [here] + here.ancestors if kernel.values_at(node)][:1]
      for compilation in kernel.compilations
      for form in compilation.forms(kernel.values_at(node)) if form.value.shape
    let:
      launch: compilation.launch
      shape: "[launch.settle(extent) for extent in form.value.shape]"
      type: launch.scalar(form.value.dtype)
      follows: form.value.dtype.tensors
      type_name: >-
        type.name if type else f"the element type of {listed(follows)}" if follows else "unknown element type"
      count: product([launch.number(extent) for extent in form.value.shape])
      amount: >-
        "" if count == none else f", {size(count * ((type.bits + 7) // 8))}" if type else f", {count} elements"
      launch_values: launch.describe(unique([name for extent in form.value.shape for name in extent.symbols]))
    where: launch.reaches(form.value)
    text: >-
      `{brief(node, 40)}`: `[{shape}]` of {type_name}{amount} {f"({launch_values})" if launch_values else ""}
  live-bytes:
    each: >-
      kernel in programs(here.file) if kernel.node.contains(here) and not kernel.is_helper
      for compilation in kernel.compilations
      for usage in kernel.usage_by_line(compilation.launch) if usage.node == here.statement
    let:
      is_exact: not usage.formula.symbols and all(tile.type != "?" for tile in usage.tiles)
    text: >-
      Live at this statement: {"" if is_exact else "at least"} {size(usage.bytes)},
      in {listed([brief(tile.value, 30) for tile in usage.tiles])}

testing:
  file: kernel.py
  preamble: |
    import triton
    import triton.language as tl

samples:
  copy_kernel:
    kernel.py: |
      import triton
      import triton.language as tl

      @triton.jit
      def copy(x_ptr, out_ptr, n, BLOCK: tl.constexpr):
          offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
          tl.store(out_ptr + offsets, tl.load(x_ptr + offsets, mask=offsets < n), mask=offsets < n)
