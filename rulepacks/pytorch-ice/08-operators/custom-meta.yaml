rationale: An operator of the backend's own can be compiled only if a meta kernel gives the shapes of its results.
rows:
  - id: 8.5.3
    order: 101
    priority: 2
    path: both
    title: Meta kernels for custom operators
    fix: Give each custom operator a `torch.library.register_fake` function, or a kernel on the `Meta` key.
let:
  meta_at: >-
    first(b for b in blocks_on("Meta") if is_own_namespace(b.args[0]) and b.block.words)
    or first(each.at for each in python_on(["Meta", "meta"]) if is_own_namespace(each.space))
    or first(use for file in source.containing(["register_fake", "impl_abstract", "register_meta"], "python")
             if (custom_schema_at or custom_kernel_at) and known(calls(file))
             for use in calls(file) + [d for function in functions(file) for d in function.decorators]
             if (use.name in ["register_fake", "_register_fake", "impl_abstract"]
                 or use.name == "register_meta" and use.text.matches(r"\bops\.\w+\."))
             and not any(space in tables.foreign_namespaces for space in use.text.find_all(r"\b(\w+)(?:::|\.\w)")))
    or first(use for name in operators_patched_into_aten for use in python_calls(source, ["register_fake", "impl_abstract"])
             if f"aten::{name}" in texts_given(use))
    or first(m for m in cpp_mentions(source, ["kMeta", "::Meta"], kernel_naming_its_key + r"Meta\b")
             if not any(block.contains(m) for block in foreign_library_blocks))
  meta_trace: >-
    trace_of(["register_fake", "impl_abstract", "register_meta", "fake_impl", "\x22Meta\x22", "\x27Meta\x27", "Key::Meta", " Meta:"],
             r"register_fake|impl_abstract|register_meta|fake_impl|[\x22\x27]Meta[\x22\x27]|Key::Meta\b| Meta:")
    if custom_schema_at or custom_schema_trace else none
  meta_points: >-
    earns(2, meta_at, f"Registered at {meta_at.place}") if meta_at
    else unless_traced(absent("`register_fake`, `impl_abstract` and `Meta` kernels for the backend's own operators"), meta_trace)
  in_source: unless_in_submodule(meta_points)
  held: dumped_custom_kernel(["Meta"])
points: >-
  in_source if not dump or dump_may_miss_operators and not held
  else settled(in_source, held, "custom operator with a kernel on `Meta`")
tests:
  - name: a custom operator in C++
    sample: [bare, cpp_custom_operator]
    points: 2
  - name: a custom operator in Python
    sample: [bare, python_custom_operator]
    points: 2
  - name: other libraries' operators, comments and an unrelated backward earn nothing
    sample: [bare, custom_operator_decoys]
    points: 0
  - name: a meta kernel for an operator that a patch adds to aten
    sample: bare
    files:
      patches/native_functions.yaml.patch: |
        +- func: swirl(Tensor x) -> Tensor
      torch_toy/shapes.py: |
        import torch

        @torch.library.register_fake("aten::swirl")
        def swirl_shape(x):
            return x.new_empty(x.shape)
    points: 2
  - name: a library that a macro of the backend's own opens
    sample: [bare, library_opened_by_macro]
    points: 2
  - name: what could not be followed is unverified
    sample: [bare, unfollowed_custom_operator]
    points: 0
    verified: false
  - name: the dispatcher holds what the source does not show
    sample: [bare, dumped]
    set: {registrations: dump.json}
    edit: [[dump.json, '"custom_operators": {}', '"custom_operators": {"toy::swirl": ["Autograd", "Meta", "PrivateUse1"]}']]
    points: 2
  - name: the dispatcher holds another library's operator, and not the one that is written
    sample: [bare, dumped]
    set: {registrations: dump.json}
    edit: [[dump.json, '"custom_operators": {}', '"custom_operators": {"torchvision::nms": ["Meta", "PrivateUse1"]}']]
    files:
      csrc/custom.cpp: |
        TORCH_LIBRARY(toy, m) { m.def("swirl(Tensor x) -> Tensor"); }
    points: 0
    verified: true
