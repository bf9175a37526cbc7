rationale: >-
  Fallbacks decide what happens to an operator that has no kernel. What `fallback` means depends on the key: on the
  backend's own it reaches the CPU, on the Autograd key it covers gradients, and on the Autocast key it is routine.
rows:
  - id: 8.4.1
    order: 95
    priority: 1
    path: both
    title: Fallback on the Autograd key
    fix: Call `m.fallback(...)` in a `TORCH_LIBRARY_IMPL(_, Autograd<Key>, m)` block.
  - id: 8.4.2
    order: 96
    priority: 2
    path: both
    title: CPU fallback for chosen operators
    fix: Register a boxed function that calls `at::native::cpu_fallback` for each such operator.
  - id: 8.4.3
    order: 97
    priority: 2
    path: both
    title: CPU fallback for all other operators
    fix: In `TORCH_LIBRARY_IMPL(_, <Key>, m)`, give `m.fallback` a function that calls `at::native::cpu_fallback`.
  - id: 8.4.4
    order: 98
    priority: 3
    path: both
    title: Fallthrough for operators that only touch metadata
    fix: Register `torch::CppFunction::makeFallthrough()` on the backend's key for such operators.
let:
  # What may hold a registration of any kind.
  doubts: unexplained_kernels if dump else unfollowed_registrations
  catch_all_doubts: '[each for each in doubts if dump or each.at.text.matches("(?i)fallback")]'

  autograd_at: first(catch_alls_on("Autograd" + dispatch_key)).at
  autograd_points: >-
    earns(2, autograd_at, f"Registered on `Autograd{dispatch_key}` at {autograd_at.place}") if autograd_at
    else unless_unexplained(absent(f"a `fallback` on `Autograd{dispatch_key}`; PyTorch's default applies"), [] if dump else catch_all_doubts)

  # A kernel may also take the CPU for some inputs only, or have its generator write that in.
  chosen_at: >-
    first(k.at for k in backend_kernels if k.kind == "cpu" and k.name != "*")
    or first(line for file in operator_files for line in file.search(r"^[ -]+(\w*fall_?back\w*): *(?:true|True)\b"))
    or (none if is_pytorch_tree else first(cpp_mentions(source, "call_fallback_fn", r"\bcall_fallback_fn(_symint)?\s*<", templates=true)))
    or first(each.written_at for each in python_on([dispatch_key]) if each.name and each.name != "*"
             for reach in present([each.function.reach]) if cpu_detours(reach, each.name))
  chosen_points: >-
    earns(2, chosen_at, f"An operator is sent to the CPU at {chosen_at.place}") if chosen_at
    else unless_unexplained(absent("a kernel for one operator that calls `cpu_fallback`, or computes on a copy on the CPU"), doubts)

  other: first(catch_alls_on(dispatch_key))
  catch_all_points: >-
    earns(2, cpu_catch_all, f"Registered on `{dispatch_key}` at {cpu_catch_all.place}") if cpu_catch_all
    else may_earn_more(0, other.at, f"The catch-all at {other.at.place} was not seen to reach the CPU") if other.kind == "native"
    else earns(0, other.at, f"The fallback at {other.at.place} only " + ("throws" if other.kind == "throws" else "falls through")) if other
    else unless_unexplained(absent(f"a `fallback` on `{dispatch_key}`, in C++ or Python"), catch_all_doubts)

  in_templates: >-
    [call.node for call in unnamed_cpp_registrations if not dump and "makeFallthrough" in (last(call.args) or "")]
  # A template for a single operator does nothing until an operator list selects it.
  unselected: >-
    [at for at in in_templates if at.file.role == "template" and not at.file.text.matches(r"\{%-?\s*for\b")
     and not any(file.text.matches(r"^[^#\n]*\b" + stem_of(at.file.name) + r"\b") for file in operator_files)]
  fallthrough_at: >-
    first(k.at for k in backend_kernels if k.kind == "fallthrough" and k.key == dispatch_key)
    or first(at for at in in_templates if at not in unselected)
    or first(each.at for each in python_on([dispatch_key]) if not dump and each.function.spelling.endswith("fallthrough_kernel"))
  fallthrough_points: >-
    earns(2, fallthrough_at, f"A fallthrough on `{dispatch_key}` at {fallthrough_at.place}") if fallthrough_at
    else earns(1, unselected[0], f"A fallthrough at {unselected[0].place}, in a template that no operator list selects") if unselected
    else absent(f"`makeFallthrough` or `fallthrough_kernel` on `{dispatch_key}` itself")
points: >-
  autograd_points if row.id == "8.4.1"
  else chosen_points if row.id == "8.4.2"
  else catch_all_points if row.id == "8.4.3"
  else fallthrough_points
tests:
  - name: each kind on its own key
    sample: bare
    files:
      csrc/fallback.cpp: |
        void on_host(const c10::OperatorHandle& op, Stack* stack) { at::native::cpu_fallback(op, stack); }
        TORCH_LIBRARY_IMPL(_, PrivateUse1, m) { m.fallback(CppFunction::makeFromBoxedFunction<&on_host>()); }
        TORCH_LIBRARY_IMPL(_, AutogradPrivateUse1, m) { m.fallback(CppFunction::makeFallthrough()); }
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
          m.impl("erfinv", CppFunction::makeFromBoxedFunction<&toy_cpu_fallback>());
          m.impl("alias", CppFunction::makeFallthrough());
        }
    points: {"*": 2}
  - name: the same from Python
    sample: bare
    files:
      torch_toy/ops.py: |
        from torch.library import Library, fallthrough_kernel

        everything = Library("_", "IMPL")
        everything.fallback(on_host, "PrivateUse1")
        everything.fallback(fallthrough_kernel, "AutogradPrivateUse1")
        aten = Library("aten", "IMPL", "PrivateUse1")
        aten.impl("sin", cpu_fallback)
        aten.impl("alias", fallthrough_kernel)
    points: {"*": 2}
  - name: an autocast fallthrough, a fallback that throws and a comment earn nothing
    sample: bare
    files:
      csrc/fallback.cpp: |
        void refuse(const c10::OperatorHandle& op, Stack* stack) { TORCH_CHECK(false, "no kernel"); }
        TORCH_LIBRARY_IMPL(_, PrivateUse1, m) { m.fallback(CppFunction::makeFromBoxedFunction<&refuse>()); }
        TORCH_LIBRARY_IMPL(_, AutocastPrivateUse1, m) { m.fallback(CppFunction::makeFallthrough()); }
        // TORCH_LIBRARY_IMPL(_, AutogradPrivateUse1, m) { m.fallback(call_fallback_fn<&on_host>()); }
    points: {"*": 0}
  - name: a fallthrough in a template is not a CPU fallback
    sample: bare
    files:
      codegen/fallback.jinja2: |
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl({{ name }}, torch::CppFunction::makeFallthrough()); }
    points: {8.4.4: 1, "*": 0}
  - name: a fallthrough template that an operator selects
    sample: bare
    files:
      codegen/skip.jinja2: |
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl({{ name }}, torch::CppFunction::makeFallthrough()); }
      codegen/ops.yaml: |
        - func: alias
          template: skip
    points: {8.4.4: 2, "*": 0}
  - name: a generator that writes the fallback into kernels
    sample: bare
    files:
      codegen/emit.py: |
        def retry(op):
            return f"return at::native::call_fallback_fn<&on_host, ATEN_OP({op})>::call(self);"
    points: {8.4.2: 2, "*": 0}
  - name: a generator's comment
    sample: bare
    files:
      codegen/emit.py: |
        # Some day: "call_fallback_fn<&on_host, Op>"
    points: {"*": 0}
  - name: an operator list that asks for a fallback
    sample: bare
    files:
      codegen/ops.yaml: |
        - func: addmm
          cpu_fallback: true
    points: {8.4.2: 2, "*": 0}
  - name: a fallback that is switched off, and an operator with the word in its name
    sample: bare
    files:
      codegen/ops.yaml: |
        - func: addmm
          cpu_fallback: false
      csrc/ops.cpp: |
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("_grid_sampler_2d_cpu_fallback", toy_sample); }
    points: {"*": 0}
