id: no-gpu-hints
title: The kernel is not autotuned, and gives no hints to a GPU compiler
rationale: Spyre kernels are compiled ahead of time for one configuration, by a compiler that has no use for these.
data:
  removed:
    triton.autotune: tunes for a GPU at run time
    triton.Config: is a configuration for the GPU autotuner
    triton.language.assume: is a hint to the GPU compiler
    triton.language.multiple_of: is an alignment hint to the GPU compiler
    triton.language.max_contiguous: is a contiguity hint to the GPU compiler
  allowed_in_the_descriptor_profile: [triton.autotune, triton.Config]
query: "[(call) @use (decorator [(attribute) (identifier)] @use)]"
let:
  is_tuning: use.resolved in this.data.allowed_in_the_descriptor_profile
  hinted: none if is_tuning or use.resolved == "triton.language.assume" else use.arg("input")
  is_idle: >-
    use.parent.kind == "expression_statement"
    or use.parent.kind == "assignment" and use.parent.field("left").text == hinted.text and not use.parent.annotation
  tuned: first(kernel for kernel in programs(target.main) if use in kernel.node.decorators) if is_tuning else none
# The review procedure lets `max_constancy` pass, but a conversion has no reason to keep it.
where: >-
  use.resolved in this.data.removed and (for_spyre or not is_tuning)
  or converting and use.resolved == "triton.language.max_constancy"
evidence: "`{use.resolved.replace('triton.language', 'tl')}` {this.data.removed.get(use.resolved, 'is a hint to the GPU compiler')}."
fix: "Remove it{', and pass one set of block sizes at the launch' if is_tuning else ''}."
rewrite_when: tuned != none and can_untune(tuned, use) if is_tuning else is_next_use(use, this)
rewrite:
  - {when: not is_tuning and is_idle, delete: use.statement}
  - {when: not is_tuning and not is_idle, replace: use, with: "{copied(hinted) if stands_alone(use) else as_operand(hinted)}"}
  - {when: not is_tuning, delete: 'needed_only_by([use.field("function")])'}
  - {when: is_tuning, delete: "[use] + tuning_comments(use) + needed_only_by([use])"}
  - each: call in (launch_calls(tuned) if is_tuning else []) for name, value in tuned_at(tuned, call).items()
    add_argument: call
    with: "{name}={value}"
examined: "{sites} calls and decorators examined"

tests:
  - name: autotuning
    source: |
      @triton.autotune(  # expect: fail
          [triton.Config({"B": 64})],  # expect: fail
          key=["N"])
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [B, B])
  - name: the descriptor profile allows autotuning, but no hints
    files:
      tensor_descriptor.py: |
        import triton
        import triton.language as tl

        @triton.autotune([triton.Config({"B": 64})], key=["N"])
        @triton.jit
        def k(x_ptr, N, B: tl.constexpr):
            tl.assume(N > 0)  # expect: fail
    set: {profile: descriptor}
  - name: hints, under any import
    source: |
      from triton.language import multiple_of as aligned

      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          tl.assume(N > 0)  # expect: fail
          M = aligned(M, 16)  # expect: fail
          lanes = tl.max_contiguous(tl.arange(0, B), B)  # expect: fail
  - name: comments and strings
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          """No triton.autotune(...) here."""
          # tl.assume(N > 0)
          x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [B, B])
  - name: the cure keeps what a hint was given
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          tl.assume(N > 0)  # expect: fail
          M = tl.multiple_of(M, 16)  # expect: fail
          tl.multiple_of(N, 16)  # expect: fail
          lanes = tl.max_contiguous(tl.multiple_of(M + tl.arange(0, B), B), B)  # expect: fail
          twice = tl.multiple_of(values=16, input=M + N) * 2  # expect: fail
    after: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          lanes = M + tl.arange(0, B)
          twice = (M + N) * 2
  - name: an import goes with its last use
    sample: row_sum
    edit:
      - ["as tl\n", "as tl\nfrom triton.language import multiple_of as aligned\n"]
      - ["[band * BM, col]", "[aligned(band * BM, BM), aligned(col, BN)]"]
    status: FAIL
    after:
      - ["from triton.language import multiple_of as aligned\n", ""]
      - ["[aligned(band * BM, BM), aligned(col, BN)]", "[band * BM, col]"]
  - name: the largest configuration that fits is passed, and the helpers go
    sample: row_sum
    edit:
      - &tuned
        - "@triton.jit"
        - &tuner |-
          WIDTHS = [64, 256, 65536]

          def configs():
              return [triton.Config({"BM": 16, "BN": width}, num_warps=4) for width in WIDTHS]

          # Autotuned for each width.
          @triton.autotune(configs=configs(), key=["N"])
          @triton.jit
      - &untold [wrapper.py, ", BM=16, BN=64)", ")"]
    status: FAIL
    after: [[*tuner, "@triton.jit"], [wrapper.py, "M, N)", "M, N, BM=16, BN=256)"]]
  - name: under another import, beside heuristics and a launch of the original
    sample: row_sum
    edit:
      - ["import triton\n", "import triton\nfrom triton import Config, autotune as tune\n"]
      - ["@triton.jit", "@tune([Config({'BN': 32})], key=[])\n@triton.heuristics({'BM': lambda args: args['BN'] // 2})\n@triton.jit"]
      - [wrapper.py, "import triton\n", "from .original import row_sum_gpu\n"]
      - [wrapper.py, ", BM=16, BN=64)", ")\n    row_sum_gpu[(M,)](x, out, N, BN=64)"]
    status: FAIL
    after:
      - ["from triton import Config, autotune as tune\n", ""]
      - ["@tune([Config({'BN': 32})], key=[])\n", ""]
      - [wrapper.py, "M, N)", "M, N, BN=32)"]
  - name: a hook is part of what the kernel does
    sample: row_sum
    edit: [*tuned, *untold, ["num_warps=4", "pre_hook=print"]]
    status: FAIL
    after: []
  - {name: no launch to take the values, sample: row_sum, edit: [*tuned], delete: wrapper.py, status: FAIL, after: []}
  - name: the values go below a line that has a comment
    sample: row_sum
    edit: [*tuned, [wrapper.py, "(x, out, M, N, BM=16, BN=64)", "(\n        x, out,  # tensors\n        M, N,  # sizes\n    )"]]
    status: FAIL
    after: [[*tuner, "@triton.jit"], [wrapper.py, "# sizes\n", "# sizes\n        BM=16, BN=256,\n"]]
  - name: what other code needs stays
    sample: row_sum
    edit:
      - ["@triton.jit", "ROWS = 16\nWIDTH = 64\n@triton.autotune([triton.Config({'BM': ROWS, 'BN': WIDTH})], key=[])\n@triton.jit"]
      - ["BM], total)\n", "BM], total)\n\ndef padded(n, WIDTH=WIDTH):\n    return n + -n % WIDTH\n"]
      - [wrapper.py, "import row_sum", "import ROWS, row_sum"]
      - *untold
    status: FAIL
    after:
      - ["@triton.autotune([triton.Config({'BM': ROWS, 'BN': WIDTH})], key=[])\n", ""]
      - [wrapper.py, "M, N)", "M, N, BM=16, BN=64)"]
  - name: a waived hint stays, and so does its import
    source: |
      from triton.language import assume

      @triton.jit
      def k(x_ptr, M, N):
          assume(M > 0)  # rulecheck: ignore[no-gpu-hints] kept for the GPU build
          assume(N > 0)
    status: FAIL
    after: [["\n    assume(N > 0)", ""]]
