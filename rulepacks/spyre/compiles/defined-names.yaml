id: defined-names
title: Every name is bound before it is read
rationale: >-
  Triton resolves names when it compiles a kernel. It forgets a name that only one side of a run-time `if` binds, and
  takes from the module only what is a `tl.constexpr`.
each: kernel in kernels
checks:
  - id: undefined
    each: read in kernel.undefined
    where: translating(kernel, read)
    evidence: "`{read}` is read here, and nothing has bound it. Triton will not compile this."
    fix: Assign `{read}` first, or make it a parameter.
  - id: one-branch
    each: read in kernel.branch_reads
    let:
      is_unbound_in_a_compilation: >-
        any(may_translate(built, read) and built.reach(read.way, read) == "always" for built in kernel.compilations)
    where: is_unbound_in_a_compilation
    evidence: "`{read.name}` is bound on only one side of the `if` on line {read.way.node.line}, so Triton does not find it here."
    fix: Give `{read.name}` a value before the `if`.
  - id: global
    each: read in kernel.global_reads
    where: translating(kernel, read)
    evidence: "`{read}` is a plain global, which a jitted function cannot read."
    fix: Write `{read} = tl.constexpr(...)`, or make it a parameter. An annotation is not enough.
examined: "{plural(kernels, 'kernel')}"
once_per: "[kernel, read]"
explains: "`{read}` is not defined"
tests:
  - {name: names that are bound, sample: row_sum, status: PASS}
  - name: a misspelt name
    sample: row_sum
    edit: [["* share\n", "* shares  # expect: fail\n"]]
  - name: a branch that the launch turns off
    sample: row_sum
    edit: [["* share\n", "* (shares if BM == 1 else share)\n"]]
    status: PASS
  - name: the right side of an `and` that the launch cuts short
    sample: row_sum
    edit: [["    start =", "    if BM == 1 and shares > 0:\n        return\n    start ="]]
    status: PASS
  - name: a name that a star import may bring
    source: |
      from ..elsewhere import *

      @triton.jit
      def k(x_ptr):
          tl.store(x_ptr, SCALE)
    status: PASS
  - name: a local named after a builtin
    sample: row_sum
    edit: [["    start =", "    max = max(M, N)\n    start ="]]
    status: PASS
  - name: bound under a run-time test
    sample: row_sum
    edit: [["    share =", "    if M > 0:\n        share ="], ["    start = tl.program_id(0) * share", "    share += 0  # expect: fail\n    start = 0"]]
    says: only one side
  - name: bound under a compile-time test that holds
    sample: row_sum
    edit: [["    share =", "    if BM > 1:\n        share ="]]
    status: PASS
  - name: bound under a compile-time test that fails
    sample: row_sum
    edit: [["    share =", "    if BM > 99:\n        share ="], ["    start = tl.program_id(0) * share", "    share += 0  # expect: fail\n    start = 0"]]
  - name: bound and read under one open flag
    source: |
      @triton.jit
      def k(x_ptr, b_ptr, FLAG: tl.constexpr):
          if FLAG:
              b = tl.load(b_ptr)
          if FLAG:
              tl.store(x_ptr + tl.program_id(0), b)
    status: PASS
  - name: bound in the first pass of an unrolled loop
    source: |
      @triton.jit
      def k(x_ptr):
          for i in tl.static_range(4):
              if i > 0:
                  tl.store(x_ptr + tl.program_id(0), last)
              last = tl.load(x_ptr + i)
    status: PASS
  - name: globals
    source: |
      PLAIN: tl.constexpr = 2
      MARKED = tl.constexpr(2)
      TYPE = tl.float32

      @triton.jit
      def k(x_ptr, n=PLAIN):
          tl.store(x_ptr, tl.full([], MARKED, TYPE))
          tl.store(x_ptr, PLAIN)  # expect: fail
