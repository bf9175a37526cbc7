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
