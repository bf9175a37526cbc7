id: matches-original
title: The output matches the original's
rationale: Both kernels run on replay's problems in Triton's own interpreter, which checks replay and goes where it cannot.
applies: len(originals) > 0
skipped: "{why_not_compared}"
each: kernel in working_kernels
let:
  pair: kernel.compared_with(original_of(kernel))
  difference: first_difference(kernel, "original")
  guesses: difference["trial"].guesses
  rests_on_no_guess: >-
    not guesses
    or unknown(f"`{kernel}` differs from the original, but that rests on a guess at {listed(guesses, 99)}."
               + " Give `values`, or `original`, in inputs.yaml")
where: difference != none and rests_on_no_guess
downgrade: >-
  part_excuse(pair) or is_compensated(pair) and "It uses another base for its exponentials, which the caller may make up for."
evidence: "{witnessed_on(difference)}"
fix: Compute what `{pair.first}` does, for every element.
examined: '{agreement("original", working_kernels)}'
tests:
  - name: results within the tolerance
    sample: row_sum
    probes:
      "*":
        value:
          obstacles: []
          comparisons:
            - &close {tensor: out_ptr, type: fp32, whole: false, index: [3], got: "2", expected: "2", error: 0.00001,
              largest: "2e-05", unequal: 0.5, finite: true, change: 32 programs,
              baseline: the original}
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
  - name: a difference that rests on a guess
    sample: row_sum
    edit:
      - [original.py, "N, BN:", "width, BN:"]
      - [original.py, "row * N + cols, mask=cols < N", "row * width + cols, mask=cols < width"]
      - ["x * x", 'tl.inline_asm_elementwise("mov.b32 $0, $1;", "=r,r", [x], tl.float32, True, 1)']
    probes: {"*": {value: {obstacles: [], comparisons: [{<<: *close, error: 0.75}]}}}
    status: UNKNOWN
    says: a guess at `width`
