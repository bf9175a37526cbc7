id: scratchpad-room
title: The estimated peak leaves room
severity: warn
rationale: >-
  `tile-fits-scratchpad` fails only on what is certain. Where no launch gives a block or an element type, the peak is an
  estimate, and one above the scratchpad deserves a look.
each: kernel in kernels
let:
  estimated: likely_peak(kernel)
where: estimated and estimated.bytes > param.scratchpad_bytes
at: estimated.usage
cause: first_failure(kernel, ["tile-fits-scratchpad/overflow"]) if least_peak(kernel).bytes > param.scratchpad_bytes else none
evidence: >-
  The peak is {size(estimated.bytes)}, {percent_of_scratchpad(estimated.bytes)}% of the scratchpad: {tiles_in(estimated.usage)}.
  {assumed(estimated)}
fix: Use smaller blocks, or let a launch give the blocks and the element types.
examined: "{plural(kernels, 'kernel')}"

tests:
  - {name: a small peak, sample: row_sum, status: PASS}
  - name: an overflow
    sample: row_sum
    edit: [[wrapper.py, 'BM=16, BN=64', 'BM=1024, BN=1024']]
    status: WARN
    says: '% of the scratchpad'
  - name: an overflow that rests on an assumed extent
    sample: row_sum
    delete: wrapper.py
    set: {assumed_extent: 1024}
    status: WARN
    says: 'No launch gives'
