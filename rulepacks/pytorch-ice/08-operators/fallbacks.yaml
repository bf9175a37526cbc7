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
  autograd_at: >-
    first(catch_alls(autograd_blocks))
    or first(each.at for each in python_on(["Autograd" + dispatch_key]) if each.at.name == "fallback")
  autograd_points: >-
    earns(2, autograd_at, f"Registered on `Autograd{dispatch_key}` at {autograd_at.place}") if autograd_at
    else absent(f"a `fallback` on `Autograd{dispatch_key}`; PyTorch's default applies")

  chosen_at: >-
    first(k.at for k in aten_kernels if k.kind == "fallback")
    or first(call for b in library_blocks if b.block and b.args[0] == "aten" and len(b.args) > 1
             and key_in(b.args[1]).matches(f"^(Sparse|Quantized|Nested).*{dispatch_key}$")
             for call in b.block.calls("impl") if kernel_kind(call.code) == "fallback")
    or first(line for file in operator_files for line in file.search(r"^[ -]+(\w*fall_?back\w*): *(?:true|True)\b"))
    or first(cpp_mentions(source, "call_fallback_fn", r"\bcall_fallback_fn(_symint)?\s*<"))
    or first(each.at for each in python_on_aten if each.at.name != "fallback" and kernel_kind(each.at.text) == "fallback")
    or first(found for file in source.containing("call_fallback_fn", "python")
             for found in file.search(r"^[^#\n]*[\x22\x27][^#\n]*\b(call_fallback_fn(?:_symint)?)<&"))
  chosen_points: >-
    earns(2, chosen_at, f"An operator is sent to the CPU at {chosen_at.place}") if chosen_at
    else unless_in_submodule(absent("a CPU fallback registered for one operator, or `call_fallback_fn` in a kernel"))

  other: first(device_catch_alls)
  catch_all_points: >-
    earns(2, cpu_catch_all, f"Registered on `{dispatch_key}` at {cpu_catch_all.place}") if cpu_catch_all
    else earns(0, other.at, f"The fallback at {other.at.place} only "
                            + ("throws" if other.kind == "throws" else "falls through")) if other
    else absent(f"a `fallback` on `{dispatch_key}`, in C++ or Python")

  fallthroughs: '[call for b in device_blocks if "makeFallthrough" in b.block.words for call in b.block.calls("makeFallthrough")]'
  # A template for a single operator does nothing until an operator list selects it.
  unselected: >-
    [call for call in fallthroughs if call.file.role == "template" and call.file.text.matches(r"impl\(\s*\x22?\$?\{.*makeFallthrough")
     and not call.file.text.matches(r"\{%-?\s*for\b")
     and not any(file.text.matches(r"^[^#\n]*\b" + call.file.name.split(".")[0] + r"\b") for file in operator_files)]
  fallthrough_at: >-
    first(call for call in fallthroughs if call not in unselected)
    or first(each.at for each in python_on_device("fallthrough_kernel") if "fallthrough_kernel" in each.at.text)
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
