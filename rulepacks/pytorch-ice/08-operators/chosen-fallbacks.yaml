rationale: An operator that the device lacks still works, slowly, if its kernel sends it to the CPU.
rows:
  - id: 8.4.2
    order: 96
    priority: 2
    path: both
    title: CPU fallback for chosen operators
    fix: Register a boxed function that calls `at::native::cpu_fallback` for each such operator.
let:
  # A kernel may also take the CPU for some inputs only, or have its generator write that in.
  chosen_at: >-
    first(k.at for k in backend_kernels if k.kind == "cpu" and k.name != "*")
    or first(line for file in operator_files for line in file.search(r"^[ -]+(\w*fall_?back\w*): *(?:true|True)\b"))
    or (none if is_pytorch_tree else first(cpp_mentions(source, "call_fallback_fn", r"\bcall_fallback_fn(_symint)?\s*<", templates=true)))
    or first(each.written_at for each in python_on([dispatch_key]) if each.name and each.name != "*"
             for reach in present([each.function.reach]) if cpu_detours(reach, each.name))
points: >-
  earns(2, chosen_at, f"An operator is sent to the CPU at {chosen_at.place}") if chosen_at
  else unless_unexplained(absent("a kernel for one operator that calls `cpu_fallback`, or computes on a copy on the CPU"), possible_registrations)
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
  - name: a fallthrough in a template is not a CPU fallback
    sample: [bare, fallthrough_template]
    points: 0
  - name: a fallthrough template that an operator selects
    sample: bare
    files:
      codegen/skip.jinja2: |
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl({{ name }}, torch::CppFunction::makeFallthrough()); }
      codegen/ops.yaml: |
        - func: alias
          template: skip
    points: 0
  - name: a generator that writes the fallback into kernels
    sample: bare
    files:
      codegen/emit.py: |
        def retry(op):
            return f"return at::native::call_fallback_fn<&on_host, ATEN_OP({op})>::call(self);"
    points: 2
  - name: a generator's comment
    sample: bare
    files:
      codegen/emit.py: |
        # Some day: "call_fallback_fn<&on_host, Op>"
    points: 0
  - name: an operator list that asks for a fallback
    sample: bare
    files:
      codegen/ops.yaml: |
        - func: addmm
          cpu_fallback: true
    points: 2
  - name: a fallback that is switched off, and an operator with the word in its name
    sample: bare
    files:
      codegen/ops.yaml: |
        - func: addmm
          cpu_fallback: false
      csrc/ops.cpp: |
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("_grid_sampler_2d_cpu_fallback", toy_sample); }
    points: 0
