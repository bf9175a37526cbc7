id: existing-functions
title: Functions exist, and take the arguments that they are given
rationale: A kernel can call only what Triton defines, a few builtins, and other jitted functions.
data:
  builtins: [len, list, range, float, int, isinstance, getattr, hasattr, print, min, max]
  other_builtins: [abs, all, any, bool, divmod, enumerate, map, pow, reversed, round, sorted, sum, zip]
  # What `triton.language` and its submodules have besides the rows of the table.
  functions: [PropagateNan, aggregate_replace, block_type, const, constexpr_type, dtype, extern_elementwise, get_int_dtype,
    slice, sort_impl, str_to_ty, tensor, tensor_descriptor, tensor_descriptor_type, tuple_type]
  methods: [abs, advance, argmax, argmin, associative_scan, atomic_add, atomic_and, atomic_cas, atomic_load, atomic_max,
    atomic_min, atomic_or, atomic_poll, atomic_store, atomic_xchg, atomic_xor, broadcast_to, cast, cdiv, ceil, cos, cumprod,
    cumsum, erf, exp, exp2, expand_dims, flip, floor, gather, histogram, item, log, log2, logical_and, logical_or, max, min,
    permute, ravel, reduce, reduce_or, reshape, rsqrt, sigmoid, sin, softmax, sort, split, sqrt, sqrt_rn, store, sum, to,
    trans, view, xor_sum]
each: kernel in kernels
checks:
  - id: function
    each: op in kernel.operations if op.kind == "unknown" or op.name in this.data.other_builtins
    let:
      parts: op.name.split(".")
      # For Spyre, `spyre-front-end` has the shorter list.
      is_missing_from_tl: >-
        not for_spyre and parts[:-1] == ["triton", "language"] and not parts[-1].startswith("_")
        and parts[-1] not in this.data.functions
      is_refused_builtin: op.name in this.data.other_builtins and not op.node.field("function").definitions
    where: (is_refused_builtin or is_missing_from_tl) and translating(kernel, op)
    evidence: "Triton has no `{op.node.callee if len(parts) == 1 else 'tl.' + parts[-1]}`."
    fix: Use a function of `triton.language`. Of Python's builtins, a kernel has only {listed(this.data.builtins, 11)}.
    once_per: "[kernel, op.name]"
    explains: "`{op.name}` is not in the pack's table"
  - id: method
    each: op in kernel.operations if op.receiver and op.node.receiver and op.node.name not in this.data.methods
    let:
      is_called_on_a_tile: >-
        any(form.shape and may_translate(built, op) for built in kernel.compilations for form in built.forms(op.receiver))
    where: is_called_on_a_tile
    evidence: A tile has no method `{op.node.name}`.
    fix: Call a function of `triton.language` on it.
    once_per: "[kernel, op.name]"
    explains: "`{op.name}` is not in the pack's table"
  - id: arguments
    each: call in kernel.misfits
    where: translating(kernel, call)
    evidence: "`{call.node.name}` {unbound_words(call.unbound, call.unbound.unknown)}."
    fix: Match the call to the function's parameters.
examined: "{plural(kernels, 'kernel')}"
tests:
  - {name: calls that fit, sample: row_sum, status: PASS}
  - name: a function that does not exist
    set: {profile: descriptor}
    sample: row_sum
    files:
      tensor_descriptor.py: |
        import triton
        import triton.language as tl

        @triton.jit
        def k(x_ptr):
            tl.store(x_ptr, tl.mean(tl.arange(0, 8)))  # expect: fail
    says: no `tl.mean`
  - name: a builtin that Triton lacks
    sample: row_sum
    edit: [["x * x, axis=1)", "abs(x), axis=1)  # expect: fail"]]
  - name: a builtin's name that the file binds
    source: |
      from ..elsewhere import round

      @triton.jit
      def k(x_ptr, sum: tl.constexpr):
          tl.store(x_ptr, sum(round(tl.load(x_ptr))))
    status: PASS
  - name: a method of PyTorch
    sample: row_sum
    edit: [[".to(tl.float32)", ".float()  # expect: fail"]]
  - name: a mask on a descriptor's load
    sample: row_sum
    edit: [["col]).to(tl.float32)", "col], mask=None).to(tl.float32)  # expect: fail"]]
    says: has no parameter `mask`
  - name: a missing type
    sample: row_sum
    edit: [["[BM], tl.float32)", "[BM])  # expect: fail"]]
    says: is not given `dtype`
  - name: a helper with an argument too many
    sample: row_sum
    edit: [["x * x, axis=1)", "square(x, x), axis=1)  # expect: fail"], ["@triton.jit\n", "@triton.jit\ndef square(x):\n    return x * x\n\n@triton.jit\n"]]
  - name: a module that cannot be read is no tile
    source: |
      from ..elsewhere import extension

      @triton.jit
      def k(x_ptr):
          tl.store(x_ptr, extension.program_id(0))
    status: PASS
  - {name: a keyword that only tunes, sample: row_sum, edit: [["range(0, N, BN)", "tl.range(0, N, BN, flatten=True)"]], status: PASS}
