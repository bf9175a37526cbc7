rationale: An operator of the backend's own runs on the device only if a kernel is bound to the device's key.
rows:
  - id: 8.5.2
    order: 100
    priority: 2
    path: both
    title: Device kernels for custom operators
    fix: Bind each kernel in `TORCH_LIBRARY_IMPL(<namespace>, <Key>, m)`.
let:
  binding_points: >-
    earns(2, custom_kernel_at, f"Bound to `{dispatch_key}` at {custom_kernel_at.place}") if custom_kernel_at
    else may_earn_more(1, custom_schema_at, f"Defined at {custom_schema_at.place}; no kernel for `{dispatch_key}` in particular was found. {ask_the_dispatcher}")
      if custom_schema_at
    else unless_traced(absent(f"kernels on `{dispatch_key}` in a namespace of the backend's own"), custom_schema_trace)
  in_source: unless_in_submodule(binding_points)
  held_operator: first(dumped_custom_operators).node
  held: dumped_custom_kernel([dispatch_key, "Autograd" + dispatch_key])
points: >-
  in_source if not dump or dump_may_miss_operators and not held
  else earns(1, held_operator, f"The dispatcher holds custom operators, but no kernel for `{dispatch_key}` in particular")
    if held_operator and not held
  else settled(in_source, held, f"custom operator with a kernel on `{dispatch_key}`")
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
    points: 1
    verified: true
