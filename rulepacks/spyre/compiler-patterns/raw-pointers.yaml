id: no-raw-pointers
title: Memory is touched only through descriptors
rationale: Spyre has no loads or stores by address. A site that hits a compiler gap stays in descriptor form.
query: (call) @call
where: call.callee in ["triton.language.load", "triton.language.store"]
evidence: "`{brief(call.text, 50)}` goes through a raw pointer. No comment excuses that."
fix: Use `tl.make_tensor_descriptor` and its `load`, `store`, `gather` or `scatter`.
examined: "{plural(sites, 'call')} examined"

tests:
  - name: no comment excuses a raw access
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          # [gap] scalar load — too narrow for a descriptor
          value = tl.load(x_ptr)  # expect: fail
          tl.store(x_ptr + 1, value)  # expect: fail
  - name: nor does the descriptor profile
    sample: row_sum
    files:
      tensor_descriptor.py: |
        import triton
        import triton.language as tl

        @triton.jit
        def k(x_ptr, M, N, B: tl.constexpr):
            tl.store(x_ptr, 0)  # expect: fail
    set: {profile: descriptor}
  - name: descriptor methods of the same names, beside an original that uses pointers
    sample: row_sum
