# Further starting points for tests: a gather, a load of one slab, a kernel with a layout marker, and a compiler fixture.
samples:
  lookup:
    spyre.py: |
      import triton
      import triton.language as tl

      @triton.jit
      def lookup(table_ptr, ids_ptr, out_ptr, V, K, D, BK: tl.constexpr, BD: tl.constexpr):
          table = tl.make_tensor_descriptor(table_ptr, [V, D], [D, 1], [1, BD])
          ids = tl.make_tensor_descriptor(ids_ptr, [K], [1], [BK])
          out = tl.make_tensor_descriptor(out_ptr, [K, D], [D, 1], [BK, BD])
          rows = table.gather(ids.load([0]), 0)
          out.store([0, 0], rows)
  slab:
    spyre.py: |
      import triton
      import triton.language as tl

      @triton.jit
      def first_slab(x_ptr, out_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N, N], [N * N, N, 1], [1, B, B])
          out = tl.make_tensor_descriptor(out_ptr, [N, N], [N, 1], [B, B])
          tile = x.load([0, 0, 0])
          flat = tile.reshape(B, B)
          out.store([0, 0], flat)
  marked:
    spyre.py: |
      import triton
      import triton.language as tl

      @triton.jit
      def double(x_ptr, M, N, BM: tl.constexpr, BN: tl.constexpr, LAYOUT: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [BM, BN])
          tl.spyre_tensor_layout(x, LAYOUT)
          x.store([0, 0], x.load([0, 0]) * 2)
    lower.py: |
      from .spyre import double

      VARIANTS = {"half": {
          "KERNEL": double,
          "SIGNATURE": {"x_ptr": "*fp16"},
          "CONSTEXPRS": {"M": 10, "N": 256, "BM": 2, "BN": 128, "LAYOUT": [(1, "floordiv", 64), 0, (1, "mod", 64)]},
          "GRID": [1],
      }}
  fixture:
    kernel.py: |
      import triton
      import triton.language as tl

      @triton.jit
      def double(x_ptr, N, BLOCK: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [N], [1], [BLOCK])
          for at in range(tl.program_id(0) * BLOCK, N, tl.num_programs(0) * BLOCK):
              x.store([at], x.load([at]) * 2)

      @triton.jit
      def double_1core(y_ptr, N, BLOCK: tl.constexpr):
          y = tl.make_tensor_descriptor(y_ptr, [N], [1], [BLOCK])
          for at in range(0, N, BLOCK):
              y.store([at], y.load([at]) * 2)
    meta.py: |
      from . import kernel

      SIGNATURE = {"x_ptr": "*fp32", "y_ptr": "*fp32", "N": "i32", "BLOCK": "i32"}
      VARIANTS = {
          "default": {
              "kernel_fn": kernel.double, "grid": [32], "summary": "Doubles a vector.",
              "constexpr": ["BLOCK"], "params": {"N": [4096], "BLOCK": [64]},
          },
          "serial": {
              "kernel_fn": kernel.double_1core, "grid": [1], "parallel": False,
              "summary": "One core, to test the loop alone.", "tags": ["simplified:loop"],
          },
          # more
      }
