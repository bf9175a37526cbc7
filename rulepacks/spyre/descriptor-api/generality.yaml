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
      fixed_shapes: >-
        [descriptor for descriptor in kernel.descriptors if any(extent.symbols for extent in descriptor.shape)
         if all(kernel.is_compile_time(extent) for extent in descriptor.shape)]
    where: fixed_shapes
    at: fixed_shapes
    evidence: The shape of {listed(fixed_shapes)} is fixed at compile time, so each size needs a compilation of its own.
    fix: Pass the sizes as run-time arguments.
  - id: computed-strides
    each: seen in replayed(kernel).differences_when_padded[:1] if originals and kernel in working_kernels
    let:
      place: seen.parting.node or seen.node
      access: first(access for access in kernel.accesses if place in [access, access.value])
    at: access.descriptor or place or kernel
    evidence: >-
      The original takes a stride that this kernel, or its launch, has given up. {witness_of(seen)}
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
    says: padded strides in `x_ptr`
  - name: the stride of an output, dropped
    source: |
      @triton.jit
      def clear(out_ptr, M, N, B: tl.constexpr):
          out = tl.make_tensor_descriptor(out_ptr, [M, N], [N, 1], [1, B])  # expect: warn
          for row in range(tl.program_id(0), M, tl.num_programs(0)):
              for col in range(0, N, B):
                  out.store([row, col], tl.zeros([1, B], tl.float32))
    files:
      original.py: |
        import triton
        import triton.language as tl

        @triton.jit
        def clear_gpu(out_ptr, ldc, N, B: tl.constexpr):
            cols = tl.program_id(1) * B + tl.arange(0, B)
            tl.store(out_ptr + tl.program_id(0) * ldc + cols, 0.0, mask=cols < N)
  - name: a stride kept under another name
    sample: row_sum
    delete: wrapper.py
    edit:
      - [original.py, 'N, BN:', 'N, row_stride, BN:']
      - [original.py, 'row * N', 'row * row_stride']
      - ['M, N, BM:', 'M, N, lda, BM:']
      - ['[N, 1], [BM, BN])', '[lda, 1], [BM, BN])']
  - name: a stride that the launch has given up
    sample: row_sum
    edit:
      - [original.py, 'N, BN:', 'N, pitch, BN:']
      - [original.py, 'row * N', 'row * pitch']
      - ['M, N, BM:', 'M, N, pitch, BM:']
      - ['[N, 1], [BM, BN])', '[pitch, 1], [BM, BN])  # expect: warn']
      - [wrapper.py, 'M, N, BM=16, BN=64)', "M, N, N, BM=16, BN=64)\n\ndef on_gpu(x, out):\n    row_sum_gpu[(x.shape[0],)](x, out, x.shape[1], x.stride(0), BN=128)"]
      - [wrapper.py, 'import triton', 'from .original import row_sum_gpu']
    says: has given up
  - name: the original computed its strides too, and one extent stays a run-time value
    sample: row_sum
    edit: [['M, N, BM:', 'M, N: tl.constexpr, BM:']]
  - name: a fixture has no callers
    sample: fixture
    status: N/A
