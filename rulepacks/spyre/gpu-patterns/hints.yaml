id: no-gpu-hints
title: No autotuning and no hints for a GPU compiler
rationale: Spyre kernels are compiled ahead of time for one configuration, by a compiler that has no use for these.
data:
  removed:
    triton.autotune: tunes for a GPU at run time
    triton.Config: is a configuration for the GPU autotuner
    triton.language.assume: is a hint to the GPU compiler
    triton.language.multiple_of: is an alignment hint to the GPU compiler
    triton.language.max_contiguous: is a contiguity hint to the GPU compiler
  allowed_in_the_descriptor_profile: [triton.autotune, triton.Config]
query: "[(call) @use (decorator [(attribute) (identifier)] @use)]"
where: use.resolved in this.data.removed and (for_spyre or use.resolved not in this.data.allowed_in_the_descriptor_profile)
evidence: "`{use.resolved.replace('triton.language', 'tl')}` {this.data.removed[use.resolved]}."
fix: Remove it{"" if use.resolved.startswith("triton.language") else ", and pass one set of block sizes at the launch"}.
examined: "{sites} calls and decorators examined"

tests:
  - name: autotuning
    source: |
      @triton.autotune(  # expect: fail
          [triton.Config({"B": 64})],  # expect: fail
          key=["N"])
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [B, B])
  - name: the descriptor profile allows autotuning, but no hints
    files:
      tensor_descriptor.py: |
        import triton
        import triton.language as tl

        @triton.autotune([triton.Config({"B": 64})], key=["N"])
        @triton.jit
        def k(x_ptr, N, B: tl.constexpr):
            tl.assume(N > 0)  # expect: fail
    set: {profile: descriptor}
  - name: hints, under any import
    source: |
      from triton.language import multiple_of as aligned

      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          tl.assume(N > 0)  # expect: fail
          M = aligned(M, 16)  # expect: fail
          lanes = tl.max_contiguous(tl.arange(0, B), B)  # expect: fail
  - name: comments and strings
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          """No triton.autotune(...) here."""
          # tl.assume(N > 0)
          x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [B, B])
