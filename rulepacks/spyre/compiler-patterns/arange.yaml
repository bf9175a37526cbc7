id: arange-in-arithmetic
title: Uses of tl.arange that do not lower yet are known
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
evidence: "`tl.arange` in arithmetic does not lower on Spyre yet. A tail mask needs it, so keep it."
