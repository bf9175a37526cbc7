rationale: >-
  An operator of the backend's own needs a schema and a kernel to run, a meta kernel to be compiled, and a backward
  to be trained.
rows:
  - id: 8.5.1
    order: 99
    priority: 2
    path: both
    title: Schemas for custom operators
    fix: Declare them with `m.def` in `TORCH_LIBRARY`, or with `torch.library.custom_op`.
  - id: 8.5.2
    order: 100
    priority: 2
    path: both
    title: Device kernels for custom operators
    fix: Bind each kernel in `TORCH_LIBRARY_IMPL(<namespace>, <Key>, m)`.
  - id: 8.5.3
    order: 101
    priority: 2
    path: both
    title: Meta kernels for custom operators
    fix: Give each custom operator a `torch.library.register_fake` function, or a kernel on the `Meta` key.
  - id: 8.5.4
    order: 102
    priority: 2
    path: both
    title: Backward passes written as autograd functions
    fix: Subclass `torch.autograd.Function` with a `backward`, or call `torch.library.register_autograd`.
let:
  foreign_blocks: >-
    [b.block for b in cpp_calls(source, ["TORCH_LIBRARY", "TORCH_LIBRARY_FRAGMENT"]) + library_blocks
     if b.block and not is_own_namespace(first(b.args))]
  # However its library was opened, a `def` that is given a whole schema declares an operator.
  schema_at: >-
    first_schema
    or first(m for m in cpp_mentions(source, [") -> ", ")->"], r"\.(?:def|op)\(\s*(?:\w+\(\s*)?\x22(?!aten::)[\w:.]+\([^;]*?\)\s*->")
             if not any(block.contains(m) for block in foreign_blocks))

  # A kernel that names its own key: `m.impl("swirl", torch::kCUDA, &swirl)`.
  inline_kernel: r"\.impl\(\s*\x22(?!aten::)[^;{}]*?(?:::k?|\bk)"
  bound_at: >-
    first(b for b in device_blocks if is_own_namespace(b.args[0]) and b.block.words)
    or first(each.at for each in python_on_device(".") if is_own_namespace(each.space)
             or each.space == none and each.at.name == "register_kernel" and first_schema)
    or first(each.at for each in custom_schemas if each.at.file.language == "cpp"
             and each.at.code.matches(f"(::k?|\\bk){dispatch_key}\\b"))
    or first(m for m in cpp_mentions(source, [f"k{dispatch_key}", f"::{dispatch_key}"], inline_kernel + f"{dispatch_key}\\b")
             if not any(block.contains(m) for block in foreign_blocks))
    or first(listed_custom_schemas).at
    or first(call for call in schema_calls if call.name != "define"
             and (backend in texts_given(call) or call.arg("device_types").text.matches(f"{backend}|privateuseone")))

  # Kernels with no schema in sight, or a library that is opened in order to define something.
  schema_trace: >-
    bound_at or trace_of(["DEF\x22", "DEF\x27", "FRAGMENT\x22", "FRAGMENT\x27", "Library::DEF", "Library::FRAGMENT", "RegisterOperators",
                          "MAKE_TORCH_LIBRARY(", "custom_op"],
                         r"[\x22\x27:](?:DEF|FRAGMENT)\b|\bRegisterOperators\b|\bMAKE_TORCH_LIBRARY\(|\b\w*custom_op\(")
  schema_points: >-
    earns(2, schema_at, f"{plural(len(custom_operators) or len(custom_schemas) or 1, 'schema')}, the first at {schema_at.place}") if schema_at
    else unless_traced(absent("`TORCH_LIBRARY`, `custom_op` and `Library.define` in a namespace of the backend's own"), schema_trace)

  binding_points: >-
    earns(2, bound_at, f"Bound to `{dispatch_key}` at {bound_at.place}") if bound_at
    else may_earn_more(1, schema_at, f"Defined at {schema_at.place}; no kernel for `{dispatch_key}` in particular was found. {ask_the_dispatcher}")
      if schema_at
    else unless_traced(absent(f"kernels on `{dispatch_key}` in a namespace of the backend's own"), schema_trace)

  # Operators that the backend adds to aten, by patching PyTorch, are its own too.
  patched_in: >-
    [name for file in target.files("*native_functions*.patch") if known(file.text)
     for name in file.text.find_all(r"(?m)^\+- func: ([\w.]+)") if f"\n-- func: {name}(" not in file.text]
  meta_at: >-
    first(b for b in blocks_on("Meta") if is_own_namespace(b.args[0]) and b.block.words)
    or first(each.at for each in python_on(["Meta", "meta"]) if is_own_namespace(each.space))
    or first(use for file in source.containing(["register_fake", "impl_abstract", "register_meta"], "python")
             if (schema_at or bound_at) and known(calls(file))
             for use in calls(file) + [d for function in functions(file) for d in function.decorators]
             if (use.name in ["register_fake", "_register_fake", "impl_abstract"]
                 or use.name == "register_meta" and use.text.matches(r"\bops\.\w+\."))
             and not any(space in tables.foreign_namespaces for space in use.text.find_all(r"\b(\w+)(?:::|\.\w)")))
    or first(use for name in patched_in for use in python_calls(source, ["register_fake", "impl_abstract"])
             if f"aten::{name}" in texts_given(use))
    or first(m for m in cpp_mentions(source, ["kMeta", "::Meta"], inline_kernel + r"Meta\b")
             if not any(block.contains(m) for block in foreign_blocks))
  meta_trace: >-
    trace_of(["register_fake", "impl_abstract", "register_meta", "fake_impl", "\x22Meta\x22", "\x27Meta\x27", "Key::Meta", " Meta:"],
             r"register_fake|impl_abstract|register_meta|fake_impl|[\x22\x27]Meta[\x22\x27]|Key::Meta\b| Meta:")
    if schema_at or schema_trace else none
  meta_points: >-
    earns(2, meta_at, f"Registered at {meta_at.place}") if meta_at
    else unless_traced(absent("`register_fake`, `impl_abstract` and `Meta` kernels for the backend's own operators"), meta_trace)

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

  in_source: >-
    unless_in_submodule(schema_points if row.id == "8.5.1" else binding_points if row.id == "8.5.2"
                        else meta_points if row.id == "8.5.3" else backward_points)

  held: >-
    {"8.5.1": first(dumped_custom_operators).node,
     "8.5.2": dumped_custom_kernel([dispatch_key, "Autograd" + dispatch_key]),
     "8.5.3": dumped_custom_kernel(["Meta"]),
     "8.5.4": dumped_custom_kernel(["Autograd", "Autograd" + dispatch_key])}
  sought: >-
    {"8.5.1": "custom operator", "8.5.2": f"custom operator with a kernel on `{dispatch_key}`",
     "8.5.3": "custom operator with a kernel on `Meta`", "8.5.4": "custom operator with a backward"}
  # The script cannot tell operators added to PyTorch itself from PyTorch's, nor see an `autograd.Function`.
  may_be_hidden: path in ["fork", "hybrid"] or patched_in or row.id == "8.5.4"
points: >-
  in_source if not dump or may_be_hidden and not held[row.id]
  else earns(1, held["8.5.1"], f"The dispatcher holds custom operators, but no kernel for `{dispatch_key}` in particular")
    if row.id == "8.5.2" and held["8.5.1"] and not held[row.id]
  else settled(in_source, held[row.id], sought[row.id])
tests:
  - name: a custom operator in C++
    sample: bare
    files:
      csrc/custom.cpp: |
        struct Swirl : public torch::autograd::Function<Swirl> { static variable_list backward(Context* c); };
        TORCH_LIBRARY_FRAGMENT(toy, m) { m.def("swirl(Tensor x) -> Tensor"); }
        TORCH_LIBRARY_IMPL(toy, PrivateUse1, m) { m.impl("swirl", swirl); }
        TORCH_LIBRARY_IMPL(toy, Meta, m) { m.impl("swirl", swirl_shape); }
    points: {"*": 2}
  - name: a custom operator in Python
    sample: bare
    files:
      torch_toy/custom.py: |
        from torch.autograd import Function
        from torch.library import custom_op

        @custom_op("toy::swirl", mutates_args=(), device_types="toy")
        def swirl(x):
            return launch(x)

        @swirl.register_fake
        def swirl_shape(x):
            return x.new_empty(x.shape)

        class Swirl(Function):
            @staticmethod
            def backward(context, gradient):
                return unswirl(gradient)
    points: {"*": 2}
  - name: other libraries' operators, comments and an unrelated backward earn nothing
    sample: bare
    files:
      csrc/vision.cpp: |
        TORCH_LIBRARY_FRAGMENT(torchvision, m) { m.def("nms(Tensor x) -> Tensor"); }
        TORCH_LIBRARY_IMPL(torchvision, PrivateUse1, m) { m.impl("nms", nms); }
        TORCH_LIBRARY_IMPL(_c10d_functional, Meta, m) { m.impl("all_reduce", shape); }
        // TORCH_LIBRARY(toy, m) { m.def("swirl(Tensor x) -> Tensor"); }
      torch_toy/tape.py: |
        # torch.library.custom_op("toy::swirl")
        class Tape:  # Not a torch.autograd.Function.
            def backward(self):
                return self.rewind()
    points: {"*": 0}
  - name: a bound class is no schema
    sample: bare
    files:
      csrc/custom.cpp: |
        TORCH_LIBRARY(toy, m) { m.class_<Queue>("Queue").def(torch::init<>()); }
    points: {"*": 0}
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
    points: {8.5.3: 2}
  - name: an autograd function in a generator's string
    sample: bare
    files:
      codegen/text.py: |
        GRADIENT = "struct $name : public torch::autograd::Function<$name> { $members };"
    points: {8.5.4: 2, "*": 0}
  - name: a library that a macro of the backend's own opens
    sample: bare
    files:
      csrc/custom.cpp: |
        OPEN_TOY_OPERATORS(ops) {
          ops.def("swirl(Tensor x) -> Tensor");
          ops.impl("swirl", torch::kPrivateUse1, &swirl);
          ops.impl("swirl", torch::kMeta, &swirl_shape);
        }
    points: {8.5.4: 0, "*": 2}
  - name: a function bound to Python is no schema
    sample: bare
    files:
      csrc/module.cpp: |
        PYBIND11_MODULE(_C, m) { m.def("count", []() -> int { return count(); }); }
    points: {"*": 0}
    verified: true
  - name: what could not be followed is unverified
    sample: bare
    files:
      csrc/custom.cpp: |
        static auto made = c10::RegisterOperators().op(schema_of(kSwirl), options(c10::DispatchKey::Meta));
        struct SwirlBackward : public torch::autograd::Node { variable_list apply(variable_list&& grads) override; };
    points: {"*": 0}
    verified: false
  - name: the dispatcher holds what the source does not show
    sample: [bare, dumped]
    set: {registrations: dump.json}
    edit: [[dump.json, '"custom_operators": {}', '"custom_operators": {"toy::swirl": ["Autograd", "Meta", "PrivateUse1"]}']]
    points: {"*": 2}
  - name: the dispatcher holds another library's operator, and not the one that is written
    sample: [bare, dumped]
    set: {registrations: dump.json}
    edit: [[dump.json, '"custom_operators": {}', '"custom_operators": {"torchvision::nms": ["Meta", "PrivateUse1"]}']]
    files:
      csrc/custom.cpp: |
        TORCH_LIBRARY(toy, m) { m.def("swirl(Tensor x) -> Tensor"); }
    points: {8.5.1: 1, 8.5.2: 1, "*": 0}
    verified: true
