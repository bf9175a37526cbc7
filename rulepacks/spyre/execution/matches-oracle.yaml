id: matches-oracle
title: The output matches the oracle's
rationale: A generated kernel has no original. Its wrapper.py makes its inputs, and computes what it must give.
applies: has_oracle
skipped: only a generated kernel's wrapper.py has an oracle, in `make_inputs` and `run`
each: kernel in working_kernels
let:
  difference: worst(observed(kernel, results_of(kernel, "oracle")))
where: difference != none
evidence: "{witnessed(difference)}, on the inputs of `make_inputs`."
fix: Compute what `run` in wrapper.py does, for every element.
examined: '{agreement("oracle", working_kernels)}'
tests:
  - name: results within the tolerance
    files: &generated
      triton_kernel.py: |
        import triton
        import triton.language as tl

        @triton.jit
        def negate(x, out):
            lanes = tl.program_id(0) * 8 + tl.arange(0, 8)
            tl.store(out + lanes, -tl.load(x + lanes))
      wrapper.py: |
        SIGNATURE = {"x": "*fp16", "out": "*fp16"}
        GRID = (4,)
        OUTPUT_KEY = "out"
        def make_inputs(): ...
        def run(inputs): ...
    probes:
      "*":
        value:
          obstacles: []
          comparisons:
            - &close {tensor: out, type: fp16, whole: false, index: [3], got: "2", expected: "2", error: 0.001,
              largest: "0.002", unequal: 0.5, finite: true, change: 4 programs, baseline: the oracle}
    status: PASS
    says: largest relative error 0.00
  - name: results that differ
    files: *generated
    probes: {"*": {value: {obstacles: [], comparisons: [{<<: *close, got: "5", error: 0.75, largest: "3"}]}}}
    status: FAIL
    says: "`out[3]` is 5, against 2 with the oracle"
  - {name: a conversion, sample: row_sum, probes: {}, status: N/A}
