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
  key: '"Autocast" + dispatch_key'
  # CUDA's key also goes by its older name.
  # A template may leave the rest of the key to its generator.
  all_blocks: >-
    blocks_on(key) + (blocks_on("Autocast") if dispatch_key == "CUDA" else [])
    + [b for b in library_blocks if b.file.language != "cpp" and len(b.args) == 3 and b.block and b.args[1].matches("^Autocast[{$%@]")]
  blocks: '[b for b in all_blocks if b.args[0] != "_" and b.block.words]'
  python: python_on([key])
  casts: '[each.at for each in python if each.at.name != "fallback"]'
  # Where a generator fills the block, or one macro picks the policy, the policies are in the files that apply them.
  policy_files: >-
    [m.file for m in cpp_mentions(source, "lower_precision_fp")]
    if any(b.args[0] == "aten" for b in blocks)
    and not any(b.block.code.matches("(?i)lower?_precision|fp32") for b in blocks) else []
  policies: '[call for b in blocks for call in block_calls(b)]'
  # The same once the backend's macros are expanded, and the entries of the lists that fill a template.
  expanded_policies: >-
    [{"at": call.node, "text": f"{call.name}({', '.join(call.args)})"}
     for b in blocks if b.file.language == "cpp" for call in cpp_expanded_calls(b, "impl") if key_in(call.block_args[1]) != dispatch_key]
    + [{"at": entry.node, "text": " ".join(entry.headings + [str(each) for each in entry.cells])}
       for template in unique([b.file for b in blocks if b.file.language != "cpp" and not policy_files]) for entry in live_entries(template)
       if operators_among(entry.cells)]
  # A macro that names only the operator takes its policy from a table of macros elsewhere.
  operators_without_policy: >-
    [call.arguments[0].code for call in policies if len(call.arguments) in [1, 2] and call.name.matches("^(?!TORCH_|AT)[A-Z0-9_]+$")
     and not call.code.matches("(?i)precision|fp32|promote")]
  policies_in_tables: >-
    [m for m in cpp_mentions(source, ["LowerPrecision", "lower_precision"],
                             r"\b[A-Z][A-Z0-9_]++\(\s*\w+\s*,[^()\n]*(?i:lower_?precision|fp32)\w*\s*\)")
     if m.words[1] in operators_without_policy and not m.code.matches("^KERNEL_(CPU|CUDA)")] if operators_without_policy else []

  # A kernel written by hand has no policy word. Its body shows what it casts to.
  by_hand: >-
    [{"at": call, "text": first(call.strings) or "",
      "words": [word for function in cpp_functions(source, last(call.arguments[-1].words) or call.name) for word in function.words]}
     for call in policies if call.name == "impl" and call.arguments and not call.code.matches("(?i)precision|fp32|promote|banned|fallthrough")]
    + [{"at": call, "text": " ".join(python_kernel_names(call)), "words": call.text.find_all(r"\w+") + (python_object(first(call.args[1:])).words or [])}
       for call in casts]
  by_hand_in_float32: '[each for each in by_hand if any(word.matches(r"(?i)fp32|float32|full|^k?float$") for word in each.words)]'
  products: r"(^|[ :])(mm|bmm|addmm|matmul|linear|_?conv)"

  casts_all: first(call for call in catch_alls(all_blocks) if "makeFallthrough" not in call.words)
  policy_at: >-
    first(b for b in blocks if b.args[0] == "aten") or first(blocks + casts) or casts_all
  catch_all_at: first(catch_alls(all_blocks)) or first(python).at
  policy_points: >-
    earns(2, policy_at, f"Registered on `{key}` at {policy_at.place}") if policy_at
    else earns(1, catch_all_at, f"Only a fallthrough at {catch_all_at.place}; no operator is cast") if catch_all_at
    else absent(f"registrations on `{key}`")

  # What may hold policies that were not read.
  unread: >-
    casts_all or first(each.at for each in by_hand if each not in by_hand_in_float32)
    or first(call for call in policies if not policies_in_tables and call.name.matches("^(?!TORCH_|ADD_NS)[A-Z0-9_]+$")
             and not call.code.matches("(?i)precision|fp32|promote"))
    or first(b for b in blocks if b.file.role == "template" and not policy_files)
  policy_words: r"\bKERNEL_PRIVATEUSEONE\b|\b(?i:lower_precision_fp)\b"
  trace: >-
    unread or (none if policy_at else
               trace_of(["KERNEL_PRIVATEUSEONE", "lower_precision_fp", "LOWER_PRECISION_FP"], policy_words)
               or (none if catch_all_at else trace_of_key("Autocast")))
  upstream_has_policies: path == "in-tree-key" and dispatch_key in ["XPU", "MTIA", "MAIA", "MPS"]

  lowering_at: >-
    first(call for call in policies if call.code.matches("(?i)lower?_precision|_(fp16|bf16)\\b"))
    or first(each.at for each in expanded_policies if each.text.matches("(?i)lower?_precision"))
    or first(m for m in policies_in_tables if m.code.matches("(?i)lower_?precision"))
    or first(cpp_mentions(codebase(unique(policy_files)), "lower_precision_fp"))
    or first(each.at for each in by_hand if each.text.matches(products))
  lowering_points: >-
    earns(2, lowering_at, f"Lower precision is applied at {lowering_at.place}") if lowering_at
    else absent(f"operators with the `lower_precision_fp` policy on `{key}`")

  # PyTorch's own lists, which a backend can apply whole, cover these operators.
  needs_float32: >-
    {"softmax": r"softmax|FORALL_FP32_SET_OPT_DTYPE", "layer_norm": r"layer_norm|FORALL_FP32\(",
     "losses": r"_loss|cross_entropy|FORALL_FP32\("}
  float32_policies: >-
    [{"at": call, "text": call.code} for call in policies + policies_in_tables if call.code.matches("(?i)fp32")]
    + [{"at": m, "text": m.code} for m in cpp_mentions(codebase(unique(policy_files)), "lower_precision_fp",
                                                       r"(?i)fp32\w*\s*=?\s*\{[^;]*|^.*\bfp32\w*\)")]
    + [each for each in expanded_policies if each.text.matches("(?i)fp32")]
    + by_hand_in_float32
  missing: '[name for name in needs_float32 if not any(each.text.matches(needs_float32[name]) for each in float32_policies)]'
  float32_at: first(each.at for name in needs_float32 for each in float32_policies if each.text.matches(needs_float32[name])) or first(float32_policies).at
  float32_points: >-
    absent(f"operators with an `fp32` policy on `{key}`") if not float32_at
    else earns(1, float32_at, f"A float32 policy at {float32_at.place}, but not for {', '.join(missing)}") if missing
    else earns(2, float32_at, f"Softmax, layer norm and losses stay in float32: {float32_at.place}")

  read: policy_points if row.id == "11.1" else lowering_points if row.id == "11.5" else float32_points
  in_source: >-
    may_earn_more(read.points, read.at, f"{read.evidence}. Recent releases of PyTorch have policies of their own for this key. {ask_the_dispatcher}")
    if upstream_has_policies and not policy_at
    else unless_traced(read, trace)

  # The dispatcher shows which operators are cast, but not to what.
  held: '[each for each in dumped_on(key) if each.form in ["kernel", "boxed"]]'
  not_held: '[name for name in needs_float32 if not any(each.name == "*" or each.name.matches(needs_float32[name]) for each in held)]'
  held_float32: first(each.at for name in needs_float32 for each in held if each.name == "*" or each.name.matches(needs_float32[name]))
  held_product: first(each.at for each in held if each.name == "*" or each.name.matches(products))
  policy_by_dispatcher: >-
    earns(1, dumped_on(key)[0].at, f"The dispatcher holds only fallthroughs on `{key}`; no operator is cast")
    if dumped_on(key) and not held else settled(in_source, first(held).at, f"kernel on `{key}`")
  lowering_by_dispatcher: settled(in_source, held_product, f"kernel on `{key}` for a matrix product or a convolution")
  float32_by_dispatcher: >-
    settled(in_source, none, f"kernel on `{key}` for softmax, layer norm or a loss") if not held_float32
    else earns(1, held_float32, f"The dispatcher holds no kernel on `{key}` for {', '.join(not_held)}") if not_held
    else in_source if in_source.points == 2 or in_source.points == 1 and in_source.verified
    else may_earn_more(1, held_float32, f"The dispatcher holds kernels on `{key}` for all three, and cannot show that they keep float32. `--run` does")
  by_dispatcher: policy_by_dispatcher if row.id == "11.1" else lowering_by_dispatcher if row.id == "11.5" else float32_by_dispatcher
points: by_dispatcher if dump else in_source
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
  - name: a list macro that is handed the policy's macro
    sample: bare
    files:
      csrc/cast.cpp: |
        #define CASTS(lib) TORCH_LIBRARY_IMPL(aten, AutocastPrivateUse1, lib)
        #define PRODUCTS(_) _(mm) _(bmm)
        #define SUMS(_) _(softmax) _(layer_norm) _(l1_loss)
        #define NARROW(op) KERNEL_PRIVATEUSEONE(op, lower_precision_fp)
        #define WIDE(op) KERNEL_PRIVATEUSEONE(op, fp32)
        CASTS(m) { PRODUCTS(NARROW) SUMS(WIDE) }
    points: {"*": 2}
  - name: a template that a list fills, less an entry that is switched off
    sample: bare
    files:
      codegen/run.py: render("casts.j2", load("casts.json"))
      codegen/casts.j2: |
        TORCH_LIBRARY_IMPL(aten, Autocast{{ key }}, m) { {% for op in ops %} KERNEL_PRIVATEUSEONE({{ op.name }}, {{ op.how }}) {% endfor %} }
      codegen/casts.json: |
        {"lower_precision_fp": ["mm"], "fp32": ["softmax", "layer_norm", {"op": "mse_loss", "enabled": false}]}
    points: {11.6: 1, "*": 2}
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
  - name: a fork that keeps CUDA's key writes it as Autocast
    files:
      c10/core/DispatchKey.h: "enum class DispatchKey : uint16_t {\n  Undefined = 0,\n};\n"
      c10/cuda/guard.cpp: C10_REGISTER_GUARD_IMPL(CUDA, ToyGuard);
      aten/cast.cpp: |
        TORCH_LIBRARY_IMPL(aten, Autocast, m) { KERNEL_CUDA(mm, lower_precision_fp) }
    points: {11.6: 0, "*": 2}
  - name: kernels written by hand are judged by their bodies
    sample: bare
    files:
      csrc/cast.cpp: |
        Tensor narrow_mm(const Tensor& a, const Tensor& b) { return at::mm(a.to(at::kHalf), b.to(at::kHalf)); }
        Tensor wide_softmax(const Tensor& a, int64_t dim) { return at::softmax(a.to(at::kFloat), dim); }
        TORCH_LIBRARY_IMPL(aten, AutocastPrivateUse1, m) { m.impl("mm", narrow_mm); m.impl("softmax.int", wide_softmax); }
    points: {11.6: 1, "*": 2}
  - name: policies that are applied out of the dispatcher's sight are unverified
    sample: bare
    files:
      torch_toy/amp.py: |
        POLICIES = {"mm": Policy.LOWER_PRECISION_FP}
    points: {"*": 0}
    verified: false
    says: torch_toy/amp.py:1
  - name: with no sign of autocast, the zeros are verified
    sample: bare
    points: {"*": 0}
    verified: true
  - name: the dispatcher shows what is cast, but not that it stays in float32
    sample: [bare, dumped]
    set: {registrations: dump.json}
    edit:
      - - dump.json
        - '"AutocastPrivateUse1": {}'
        - '"AutocastPrivateUse1": {"aten::mm": "kernel", "aten::softmax.int": "kernel", "aten::layer_norm": "kernel", "aten::l1_loss": "kernel"}'
    points: {11.6: 1, "*": 2}
  - name: the dispatcher holds only a fallthrough
    sample: [bare, dumped]
    set: {registrations: dump.json}
    edit: [[dump.json, '"AutocastPrivateUse1": {}', '"AutocastPrivateUse1": {"*": "fallthrough"}']]
    points: {11.1: 1, "*": 0}
    verified: true
