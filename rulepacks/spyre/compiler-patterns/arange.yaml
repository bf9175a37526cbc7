id: arange-in-arithmetic
title: No tl.arange is used
severity: info
rationale: No pass lowers `tl.arange` yet, in arithmetic or elsewhere, though the usual tail mask needs it.
data:
  covers: [test_make_range_in_arithmetic_survives]
applies: for_spyre
skipped: the descriptor profile has no compiler gaps
each: kernel in kernels
let:
  lanes: first(op for op in kernel.operations if op.kind == "lanes" and launches_at(kernel, op))
where: lanes != none
at: lanes
evidence: "`tl.arange` does not lower on Spyre yet."
fix: Keep it where a tail mask needs it; elsewhere, let the descriptor do the indexing.
examined: "{plural(sites, 'kernel')}"

tests:
  - name: a tail mask is noted, and the rule still passes
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          inside = M + tl.arange(0, B) < N  # expect: info
    status: PASS
  - name: one that is only stored
    sample: row_sum
    edit: [['BM], total)', 'BM], tl.arange(0, BM))  # expect: info']]
  - name: arithmetic on loaded data, beside an original that uses it
    sample: row_sum
