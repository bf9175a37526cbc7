rationale: An operator of the backend's own can be trained through only if it has a backward.
rows:
  - id: 8.5.4
    order: 102
    priority: 2
    path: both
    title: Backward passes written as autograd functions
    fix: Subclass `torch.autograd.Function` with a `backward`, or call `torch.library.register_autograd`.
let:
  backward_at: >-
    first(m for m in cpp_mentions(source, ["autograd::Function<", "public Function<"],
                                  r"(?<!:):\s*(?:public\s+)?(?:::)?(?:torch::)?(?:autograd::)?Function<"))
    or first(each.member("backward").node
             for file in source.containing("def backward(", "python")
             for each in python_subclasses(codebase([file]), ["autograd.Function", "autograd.function.Function", "InplaceFunction"])
             if each.member("backward").body in ["real", "constant"])
    or first(python_calls(source, "register_autograd"))
    or first(cpp_mentions(source, "autograd::Function<", r"(?<!:):\s*public\s+(?:::)?torch::autograd::Function<", templates=true))
  # A node of the graph written by hand, a Function whose backward is elsewhere, or formulas for a generator.
  backward_trace: >-
    first(cpp_mentions(source, ["autograd::Node", "TraceableFunction"], r":\s*public\s+[\w:]*(?:autograd::Node|TraceableFunction)\b"))
    or first(found for file in source.containing("autograd.Function", "python") if "def backward(" not in file.text
             for found in file.search(r"^[ \t]*class \w+\(.*autograd\.Function"))
    or first(file.at_line(1) for file in target.files("*derivatives*.yaml", role="product"))
  backward_points: >-
    earns(2, backward_at, f"A custom backward at {backward_at.place}") if backward_at
    else unless_traced(absent("subclasses of `autograd.Function` with a `backward`, and `register_autograd`"), backward_trace)
  in_source: unless_in_submodule(backward_points)
  held: dumped_custom_kernel(["Autograd", "Autograd" + dispatch_key])
# A dump cannot show an `autograd.Function`, so it never takes points away.
points: settled(in_source, held, "custom operator with a backward") if dump and held else in_source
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
  - name: an autograd function in a generator's string
    sample: bare
    files:
      codegen/text.py: |
        GRADIENT = "struct $name : public torch::autograd::Function<$name> { $members };"
    points: 2
  - name: a library that a macro of the backend's own opens
    sample: [bare, library_opened_by_macro]
    points: 0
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
