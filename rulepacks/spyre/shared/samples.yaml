# Kernels that the tests in the rule files start from.
samples:
  row_sum:
    spyre.py: |
      import triton
      import triton.language as tl

      @triton.jit
      def row_sum(x_ptr, out_ptr, M, N, BM: tl.constexpr, BN: tl.constexpr):
          x_desc = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [BM, BN])
          out_desc = tl.make_tensor_descriptor(out_ptr, [M], [1], [BM])
          bands = tl.cdiv(M, BM)
          share = tl.cdiv(bands, tl.num_programs(0))
          start = tl.program_id(0) * share
          for band in range(start, tl.minimum(start + share, bands)):
              total = tl.zeros([BM], tl.float32)
              for col in range(0, N, BN):
                  x = x_desc.load([band * BM, col]).to(tl.float32)
                  total += tl.sum(x * x, axis=1)
              out_desc.store([band * BM], total)
    original.py: |
      import triton
      import triton.language as tl

      @triton.jit
      def row_sum_gpu(x_ptr, out_ptr, N, BN: tl.constexpr):
          row = tl.program_id(0)
          cols = tl.arange(0, BN)
          x = tl.load(x_ptr + row * N + cols, mask=cols < N, other=0.0).to(tl.float32)
          tl.store(out_ptr + row, tl.sum(x * x, axis=0))
    wrapper.py: |
      import triton
      from .spyre import row_sum

      def launch(x, out):
          M, N = x.shape
          row_sum[(32,)](x, out, M, N, BM=16, BN=64)
    conversion-notes.md: |
      ## Spyre-aware conversion

      Each core sums bands of `BM` of the `M` rows.
  generated:
    triton_kernel.py: |
      import triton
      import triton.language as tl

      @triton.jit
      def fused_neg(x_ptr, out_ptr):
          x = tl.make_tensor_descriptor(x_ptr, [4, 2, 64], [64, 256, 1], [1, 2, 64])
          out = tl.make_tensor_descriptor(out_ptr, [4, 2, 64], [64, 256, 1], [1, 2, 64])
          row = tl.program_id(0)
          out.store([row, 0, 0], -x.load([row, 0, 0]))
    wrapper.py: |
      SIGNATURE = {"x_ptr": "*fp16", "out_ptr": "*fp16"}
      GRID = (4,)
  masked_sum:
    spyre.py: |
      import triton
      import triton.language as tl

      @triton.jit
      def masked_sum(x_ptr, out_ptr, N, B: tl.constexpr):
          total = 0.0
          for start in range(0, N, B):
              cols = start + tl.arange(0, B)
              x = tl.load(x_ptr + cols, mask=cols < N, other=0.0)
              total += tl.sum(x)
          tl.store(out_ptr, total)
  # Goes after `row_sum`.
  fresh_output:
    wrapper.py: |
      import torch
      from .spyre import row_sum

      def launch(x):
          M, N = x.shape
          out = torch.empty(M, dtype=torch.float32)
          row_sum[(32,)](x, out, M, N, BM=16, BN=64)
          return out
