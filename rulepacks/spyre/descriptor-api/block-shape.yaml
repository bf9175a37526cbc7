id: block-shape
title: Block shapes are fixed at compile time
rationale: A block's shape is part of its type. In the descriptor profile, Triton also demands powers of two.
each: kernel in kernels for descriptor in kernel.descriptors for extent in descriptor.block
checks:
  - id: run-time
    where: not kernel.is_compile_time(extent)
    evidence: The block extent `{extent}` of `{descriptor}` is known only at run time.
    fix: Use a `tl.constexpr` parameter; the descriptor clips the last tile.
  - id: power-of-two
    each: launch in kernel.launches if not for_spyre and launch.number(extent) != none
    where: not is_power_of_two(launch.number(extent))
    at: descriptor
    evidence: The block extent `{extent}` of `{descriptor}` is {launch.number(extent)}, not a power of two {given(launch, extent.symbols)}.
    fix: Round it up to a power of two.
examined: "{plural(sites, 'block extent')}"

tests:
  - name: a run-time extent
    sample: row_sum
    edit: [['[BM, BN])', '[BM, N])  # expect: fail']]
    says: '`N`'
  - name: arithmetic on constants, and no power of two, for Spyre
    sample: row_sum
    edit: [['[BM, BN])', '[BM, 3 * BN])']]
  - name: the descriptor profile demands powers of two
    sample: row_sum
    files:
      tensor_descriptor.py: |
        import triton
        import triton.language as tl

        @triton.jit
        def k(x_ptr, M, N, B: tl.constexpr):
            x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [B, B])  # expect: fail
    set: {profile: descriptor}
    assume: {B: 48}
    says: 'is 48, not a power of two'
  - name: a tensor extent need not be one
    sample: row_sum
    files:
      tensor_descriptor.py: |
        import triton
        import triton.language as tl

        @triton.jit
        def k(x_ptr, M, N, B: tl.constexpr):
            x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [B, B])
    set: {profile: descriptor}
    assume: {B: 64, N: 48}
