rationale: An operator that only touches metadata needs no kernel, if the dispatcher is told to pass it on.
rows:
  - id: 8.4.4
    order: 98
    priority: 3
    path: both
    title: Fallthrough for operators that only touch metadata
    fix: Register `torch::CppFunction::makeFallthrough()` on the backend's key for such operators.
let:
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
points: >-
  earns(2, fallthrough_at, f"A fallthrough on `{dispatch_key}` at {fallthrough_at.place}") if fallthrough_at
  else earns(1, unselected[0], f"A fallthrough at {unselected[0].place}, in a template that no operator list selects") if unselected
  else absent(f"`makeFallthrough` or `fallthrough_kernel` on `{dispatch_key}` itself")
tests:
  - name: each kind on its own key
    sample: [bare, cpp_fallbacks]
    points: 2
  - name: the same from Python
    sample: [bare, python_fallbacks]
    points: 2
  - name: an autocast fallthrough, a fallback that throws and a comment earn nothing
    sample: [bare, fallback_decoys]
    points: 0
  - name: a template that no operator list selects
    sample: [bare, fallthrough_template]
    points: 1
  - name: a fallthrough template that an operator selects
    sample: bare
    files:
      codegen/skip.jinja2: |
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl({{ name }}, torch::CppFunction::makeFallthrough()); }
      codegen/ops.yaml: |
        - func: alias
          template: skip
    points: 2
