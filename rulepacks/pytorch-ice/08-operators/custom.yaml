rationale: An operator of the backend's own is known to the dispatcher by its schema.
rows:
  - id: 8.5.1
    order: 99
    priority: 2
    path: both
    title: Schemas for custom operators
    fix: Declare them with `m.def` in `TORCH_LIBRARY`, or with `torch.library.custom_op`.
let:
  schema_points: >-
    earns(2, custom_schema_at, f"{plural(len(custom_operators) or len(custom_schemas) or 1, 'schema')}, the first at {custom_schema_at.place}") if custom_schema_at
    else unless_traced(absent("`TORCH_LIBRARY`, `custom_op` and `Library.define` in a namespace of the backend's own"), custom_schema_trace)
  in_source: unless_in_submodule(schema_points)
  held: first(dumped_custom_operators).node
points: in_source if not dump or dump_may_miss_operators and not held else settled(in_source, held, "custom operator")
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
  - name: a bound class is no schema
    sample: bare
    files:
      csrc/custom.cpp: |
        TORCH_LIBRARY(toy, m) { m.class_<Queue>("Queue").def(torch::init<>()); }
    points: 0
  - name: an autograd function in a generator's string
    sample: bare
    files:
      codegen/text.py: |
        GRADIENT = "struct $name : public torch::autograd::Function<$name> { $members };"
    points: 0
  - name: a library that a macro of the backend's own opens
    sample: [bare, library_opened_by_macro]
    points: 2
  - name: a function bound to Python is no schema
    sample: bare
    files:
      csrc/module.cpp: |
        PYBIND11_MODULE(_C, m) { m.def("count", []() -> int { return count(); }); }
    points: 0
    verified: true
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
