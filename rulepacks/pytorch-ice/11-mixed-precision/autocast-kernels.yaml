rationale: >-
  Autocast changes an operator's precision only if the backend registers a policy for it on its Autocast key: lower
  precision where that is faster, and float32 where the result would otherwise lose accuracy.
rows:
  - id: 11.1
    order: 122
    priority: 1
    path: both
    title: Registrations on the Autocast key
    fix: Register cast policies in `TORCH_LIBRARY_IMPL(aten, Autocast<Key>, m)`, and a fallthrough for the rest.
  - id: 11.5
    order: 126
    priority: 2
    path: both
    title: A lower-precision policy
    fix: Register matrix products and convolutions with the `lower_precision_fp` policy.
  - id: 11.6
    order: 127
    priority: 2
    path: both
    title: A float32 policy for softmax, layer norm and losses
    fix: Register `softmax`, `layer_norm` and the loss functions with an `fp32` policy.
let:
  blocks: '[b for b in autocast_blocks if b.args[0] != "_" and b.block.words]'
  python: python_on(["Autocast" + dispatch_key])
  casts: '[each.at for each in python if each.at.name != "fallback"]'
  # Where a generator fills the block, or one macro picks the policy, the policies are in the files that apply them.
  indirect: >-
    [m.file for m in cpp_mentions(source, "lower_precision_fp")]
    if any(b.args[0] == "aten" for b in blocks)
    and not any(b.block.code.matches("(?i)lower?_precision|fp32") for b in blocks) else []
  policies: '[call for b in blocks for call in block_calls(b)]'
  # A macro that names only the operator takes its policy from a table of macros elsewhere.
  bound_bare: >-
    [call.arguments[0].code for call in policies if len(call.arguments) in [1, 2] and call.name.matches("^(?!TORCH_|AT)[A-Z0-9_]+$")
     and not call.code.matches("(?i)precision|fp32|promote")]
  tabled: >-
    [m for m in cpp_mentions(source, ["LowerPrecision", "lower_precision"],
                             r"\b[A-Z][A-Z0-9_]++\(\s*\w+\s*,[^()\n]*(?i:lower_?precision|fp32)\w*\s*\)")
     if m.words[1] in bound_bare and not m.code.matches("^KERNEL_(CPU|CUDA)")] if bound_bare else []

  policy_at: first(b for b in blocks if b.args[0] == "aten") or first(blocks + casts)
  passes: first(catch_alls(autocast_blocks)) or first(python).at
  policy_points: >-
    earns(2, policy_at, f"Registered on `Autocast{dispatch_key}` at {policy_at.place}") if policy_at
    else earns(1, passes, f"Only a fallthrough at {passes.place}; no operator is cast") if passes
    else absent(f"registrations on `Autocast{dispatch_key}`")

  lowering_at: >-
    first(call for call in policies if call.code.matches("(?i)lower?_precision|_(fp16|bf16)\\b"))
    or first(m for m in tabled if m.code.matches("(?i)lower_?precision"))
    or first(cpp_mentions(codebase(unique(indirect)), "lower_precision_fp"))
    or first(call for call in casts
             if any(name.matches("^(mm|bmm|addmm|matmul|linear|conv)") for name in python_kernel_names(call)))
  lowering_points: >-
    earns(2, lowering_at, f"Lower precision is applied at {lowering_at.place}") if lowering_at
    else absent(f"operators with the `lower_precision_fp` policy on `Autocast{dispatch_key}`")

  # PyTorch's own lists, which a backend can apply whole, cover these operators.
  wanted: >-
    {"softmax": r"softmax|FORALL_FP32_SET_OPT_DTYPE", "layer_norm": r"layer_norm|FORALL_FP32\(",
     "losses": r"_loss|cross_entropy|FORALL_FP32\("}
  kept: >-
    [{"at": call, "text": call.code} for call in policies + tabled if call.code.matches("(?i)fp32")]
    + [{"at": m, "text": m.code} for m in cpp_mentions(codebase(unique(indirect)), "lower_precision_fp",
                                                       r"(?i)fp32\w*\s*=?\s*\{[^;]*|^.*\bfp32\w*\)")]
    + [{"at": call, "text": " ".join(python_kernel_names(call))} for call in casts
       if call.text.matches(r"(?i)fp32|float32|full|\bfloat\b")]
  missing: '[name for name in wanted if not any(each.text.matches(wanted[name]) for each in kept)]'
  float32_at: first(each.at for name in wanted for each in kept if each.text.matches(wanted[name])) or first(kept).at
  float32_points: >-
    absent(f"operators with an `fp32` policy on `Autocast{dispatch_key}`") if not float32_at
    else earns(1, float32_at, f"A float32 policy at {float32_at.place}, but not for {', '.join(missing)}") if missing
    else earns(2, float32_at, f"Softmax, layer norm and losses stay in float32: {float32_at.place}")
points: >-
  policy_points if row.id == "11.1"
  else lowering_points if row.id == "11.5"
  else float32_points
tests:
  - name: policies through macros without semicolons
    sample: bare
    files:
      csrc/cast.cpp: |
        TORCH_LIBRARY_IMPL(aten, AutocastPrivateUse1, m) {
          KERNEL_PRIVATEUSEONE(bmm, lower_precision_fp)
          TOY_CAST(softmax, int, fp32_set_opt_dtype)
          AT_FORALL_FP32(TOY_KEEP)
        }
    points: {"*": 2}
  - name: a block that exists only in a generator's string
    sample: bare
    files:
      codegen/text.py: |
        CASTS = """
        TORCH_LIBRARY_IMPL(aten, AutocastPrivateUse1, m) {{
        {entries}
        }}
        """
      csrc/cast.h: |
        const Names fp32_names{"softmax", "layer_norm", "mse_loss"};
        Policy policy_of(Name name) { return fp32_names.count(name) ? Policy::fp32 : Policy::lower_precision_fp; }
    points: {"*": 2}
  - name: a fallthrough alone casts nothing
    sample: bare
    files:
      csrc/cast.cpp: |
        TORCH_LIBRARY_IMPL(_, AutocastPrivateUse1, m) { m.fallback(torch::CppFunction::makeFallthrough()); }
    points: {11.1: 1, "*": 0}
  - name: expected test output and another device's policies earn nothing
    sample: bare
    files:
      tests/expected.cpp: |
        TORCH_LIBRARY_IMPL(aten, AutocastPrivateUse1, m) { KERNEL_PRIVATEUSEONE(mm, lower_precision_fp) }
      csrc/cast.cpp: |
        TORCH_LIBRARY_IMPL(aten, AutocastCPU, m) { KERNEL_CPU(mm, lower_precision_fp) KERNEL_CPU(softmax, fp32) }
    points: {"*": 0}
  - name: a key that a macro pastes together, and policies in a table of their own
    sample: bare
    files:
      csrc/keys.h: |
        #define TOY_KEY PrivateUse1
        #define TOY_CAST_KEY \
          C10_CONCATENATE(Autocast, TOY_KEY)
      csrc/table.h: |
        TOY_RULE(bmm, LowerPrecision);
        TOY_RULE(softmax, Fp32);
        TOY_RULE(layer_norm, Fp32);
        TOY_RULE(l1_loss, Fp32);
      csrc/cast.cpp: |
        TORCH_LIBRARY_IMPL(aten, TOY_CAST_KEY, m) { TOY_CAST(bmm) TOY_CAST(softmax, int) TOY_CAST(layer_norm) TOY_CAST(l1_loss) }
    points: {"*": 2}
  - name: a table's policies count only for the operators that are registered
    sample: bare
    files:
      csrc/table.h: |
        TOY_RULE(bmm, LowerPrecision);
        TOY_RULE(softmax, Fp32);
        TOY_RULE(layer_norm, Fp32);
        TOY_RULE(l1_loss, Fp32);
      csrc/cast.cpp: |
        TORCH_LIBRARY_IMPL(aten, AutocastPrivateUse1, m) { TOY_CAST(layer_norm) }
    points: {11.1: 2, 11.5: 0, 11.6: 1}
