id: any-block-size
title: The output is the same for different block sizes
rationale: The block size decides where the tail and its padding fall. A result that moves with it has a bug in one of them.
applies: any(block_trials(kernel) for kernel in working_kernels)
skipped: no block size can change without changing the problem or the grid
each: kernel in working_kernels if block_trials(kernel)
let:
  difference: first_difference(kernel, "blocks")
where: difference != none
downgrade: outside_the_variants
evidence: "{witnessed_on(difference)}"
fix: Round trip counts up, scale tile counters by the block, and keep padded lanes out of reductions.
examined: '{agreement("blocks", [kernel for kernel in working_kernels if block_trials(kernel)])}'
tests:
  - name: results within the tolerance
    sample: row_sum
    probes:
      "*":
        value:
          obstacles: []
          comparisons:
            - &close {tensor: out_ptr, type: fp32, whole: false, index: [3], got: "2", expected: "2", error: 0.00001,
              largest: "2e-05", unequal: 0.5, finite: true, change: BN=32,
              baseline: BN=64}
    status: PASS
    says: largest relative error 0.00
  - name: results that differ
    sample: row_sum
    probes: {"*": {value: {obstacles: [], comparisons: [{<<: *close, got: "5", error: 0.75, largest: "3"}]}}}
    status: FAIL
    says: ["`out_ptr[3]` is 5", "largest error is 3", the problem with M=]
  - name: inputs that cannot be derived
    sample: row_sum
    probes: {"*": {value: {obstacles: [nothing gives a value to `MODE`], comparisons: []}}}
    status: UNKNOWN
    says: nothing gives a value
  - name: a hang
    sample: row_sum
    probes: {"*": {status: timeout, message: it hung}}
    status: UNKNOWN
    says: it hung
