id: arange-in-arithmetic
title: No tl.arange is used in arithmetic
severity: info
rationale: The compiler does not yet lower `tl.arange` in tensor arithmetic, though the usual tail mask needs it.
data:
  covers: [test_make_range_in_arithmetic_survives]
applies: for_spyre
skipped: the descriptor profile has no compiler gaps
each: kernel in kernels
let:
  lanes: >-
    first(op for op in kernel.operations if op.kind == "lanes"
          if any(value.kind == "elementwise" and op.result in value.origins for value in kernel.values))
where: lanes != none
at: lanes
evidence: "`tl.arange` in arithmetic does not lower on Spyre yet."
fix: Keep it where a tail mask needs it; elsewhere, let the descriptor do the indexing.
examined: "{plural(sites, 'kernel')}"

tests:
  - name: a tail mask is noted, and the rule still passes
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          inside = M + tl.arange(0, B) < N  # expect: info
    status: PASS
  - name: arithmetic on loaded data, beside an original that uses it
    sample: row_sum
