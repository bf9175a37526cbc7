id: supported-syntax
title: The kernel uses only the Python that Triton translates
rationale: Triton's front end takes a subset of Python, and stops at anything else.
data:
  # Each form, with what to call it and what to write instead.
  refused:
    Break: ["`break`", Put the condition in the loop's bound or in a `while` test.]
    Continue: ["`continue`", Put the rest of the body under an `if`.]
    ChainedCompare: [a chained comparison, "Join two comparisons with `&`."]
    ChainedAssign: [a chained assignment, Assign each name by itself.]
    SubscriptAssign: [an assignment to an item, "Make a new tile with `tl.where`, or store through a descriptor."]
    AttributeAssign: [an assignment to an attribute, Use a local.]
    LoopElse: ["`else` on a loop", Move its body after the loop.]
    Try: ["`try`", Test the condition with an `if`.]
    Delete: ["`del`", Remove it.]
    Global: ["`global`", Pass the value as an argument.]
    Import: [an import, Import at the top of the file.]
    ImportFrom: [an import, Import at the top of the file.]
    Match: ["`match`", Use `if` and `elif`.]
    FunctionDef: [a nested function, Make it a jitted function of the module.]
    Lambda: ["`lambda`", Make it a jitted function of the module.]
    PlainCall: [a call of a plain Python function, "Put `@triton.jit` on the function."]
    Dict: [a dict, Use a tuple.]
    Set: [a set, Use a tuple.]
    GeneratorExp: [a generator, Use `tl.static_range`.]
each: kernel in kernels
checks:
  - id: form
    each: construct in kernel.constructs if construct.form in this.data.refused
    where: translating(kernel, construct)
    evidence: Triton does not translate {this.data.refused[construct.form][0]}.
    fix: "{this.data.refused[construct.form][1]}"
  - id: return
    each: construct in kernel.constructs if construct.form == "Return" and construct.loop
    where: translating(kernel, construct)
    evidence: Triton does not translate a `return` inside the loop on line {construct.loop.node.line}.
    fix: Put the condition in the loop's bound, or the rest of the body under an `if`.
  - id: raise
    each: construct in kernel.constructs if construct.form == "Raise"
    where: any(must_translate(built, construct) for built in kernel.compilations)
    evidence: Triton does not translate `raise`.
    fix: Use `tl.static_assert` or `tl.device_assert`.
  - id: tile-test
    each: construct in kernel.constructs if construct.test for built in kernel.compilations for form in built.forms(construct.test)
    where: form.shape and has_several_elements(form) and must_translate(built, construct)
    at: construct
    evidence: The test of this `if` is a tile of {extents(form.shape)}, and must be one value.
    fix: Use `tl.where`, or reduce the test.
explains: is not modelled (line {construct.node.line})
examined: "{plural(kernels, 'kernel')}"
tests:
  - {name: plain loops, sample: row_sum, status: PASS}
  - name: break
    sample: row_sum
    edit: [["            x = x_desc", "            if col > M:\n                break  # expect: fail\n            x = x_desc"]]
  - name: a chained comparison
    sample: row_sum
    edit: [["        out_desc.store", "        if 0 <= band < M:  # expect: fail\n            out_desc.store"]]
  - name: return in a loop
    sample: row_sum
    edit: [["        total = tl.zeros", "        if band > M:\n            return  # expect: fail\n        total = tl.zeros"]]
  - name: a helper that returns is called in a loop
    sample: row_sum
    edit: [["x * x,", "square(x),"], ["@triton.jit\n", "@triton.jit\ndef square(x):\n    return x * x\n\n@triton.jit\n"]]
    status: PASS
  - name: a helper that is not jitted
    sample: row_sum
    edit: [["x * x, axis=1)", "square(x), axis=1)  # expect: fail"], ["@triton.jit\n", "def square(x):\n    return x * x\n\n@triton.jit\n"]]
  - name: a dict in a function that Python runs at compile time
    sample: row_sum
    edit: [["x * x,", "x * scale(BM),"], ["@triton.jit\n", "@triton.constexpr_function\ndef scale(n):\n    return {16: 2}[n]\n\n@triton.jit\n"]]
    status: PASS
  - name: raise where no launch leads
    source: |
      @triton.jit
      def k(x_ptr, MODE: tl.constexpr):
          if MODE != "sum":
              raise ValueError(MODE)
    status: PASS
  - name: raise under a run-time test
    sample: row_sum
    edit: [["    start =", "    if M < 0:\n        raise ValueError  # expect: fail\n    start ="]]
  - name: a tile as a test
    sample: row_sum
    edit: [["        out_desc.store", "        if total > 0:  # expect: fail\n            out_desc.store"]]
