id: any-program-count
title: The output is the same with 1, 4, 16 and 32 programs
rationale: A distribution loop must reach all of the work, however many programs share it.
applies: any(program_trials(kernel) for kernel in working_kernels)
skipped: there is no distribution loop, or the launcher sizes something by the number of programs
each: kernel in working_kernels if program_trials(kernel)
let:
  difference: first_difference(kernel, "programs")
where: difference != none
downgrade: outside_the_variants
evidence: "{witnessed_on(difference)}"
fix: Compute each share from `tl.program_id` and `tl.num_programs`, and reset accumulators for each item.
examined: '{agreement("programs", [kernel for kernel in working_kernels if program_trials(kernel)])}'
tests:
  - name: results within the tolerance
    sample: row_sum
    probes:
      "*":
        value:
          obstacles: []
          comparisons:
            - &close {tensor: out_ptr, type: fp32, whole: false, index: [3], got: "2", expected: "2", error: 0.00001,
              largest: "2e-05", unequal: 0.5, finite: true, change: 4 programs,
              baseline: 1 program}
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
