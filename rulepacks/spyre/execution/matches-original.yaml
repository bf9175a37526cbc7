id: matches-original
title: The output matches the original's
rationale: Both kernels run on the same seeded tensors. Unlike the static comparison, this covers addressing too.
applies: len(originals) > 0
skipped: "{why_not_compared}"
each: kernel in kernels
let:
  pair: kernel.compared_with(original_of(kernel))
  found: worst(pair.first, observed(kernel, "original"))
where: >-
  found != none
  and (not found.get("guessed")
       or unknown(f"`{kernel}` differs from the original, but that was passed {listed(found['guessed'])}, which is a guess."
                  + " Give `original.values` in inputs.yaml"))
downgrade: >-
  part_excuse(pair) or is_compensated(pair) and "It uses another base for its exponentials, which the caller may make up for."
evidence: "{witnessed(found)}"
fix: Compute what `{pair.first}` does, for every element.
examined: '{agreement("original", kernels)}'
tests:
  - name: results within the tolerance
    sample: row_sum
    probes:
      "*":
        value:
          obstacles: []
          comparisons:
            - &close {tensor: out_ptr, type: fp32, whole: false, index: [3], got: "2", expected: "2", error: 0.00001,
              largest: "2e-05", unequal: 0.5, finite: true, given: "M=73, N=164", data: mixed, seed: 1, change: 32 programs,
              baseline: the original}
    status: PASS
    says: 1 comparison
  - name: results that differ
    sample: row_sum
    probes: {"*": {value: {obstacles: [], comparisons: [{<<: *close, got: "5", error: 0.75, largest: "3"}]}}}
    status: FAIL
    says: ["`out_ptr[3]` is 5", "largest error is 3", "M=73", seed 1]
  - name: inputs that cannot be derived
    sample: row_sum
    probes: {"*": {value: {obstacles: [no launch gives `MODE`], comparisons: []}}}
    status: UNKNOWN
    says: no launch gives
  - name: a hang
    sample: row_sum
    probes: {"*": {status: timeout, message: it hung}}
    status: UNKNOWN
    says: it hung
  - name: a difference that rests on a guess
    sample: row_sum
    probes: {"*": {value: {obstacles: [], comparisons: [{<<: *close, error: 0.75, guessed: [N=M]}]}}}
    status: UNKNOWN
    says: a guess
