# Kernels that Python registers. The engine follows names and functions through decorators, lists, tables and loops, from
# any module; in what it gives, `?` stands for a part that only a run settles.
define:
  library_files: >-
    [file for file in source.containing([".impl", "@impl(", " impl(", "\nimpl(", "register_kernel", ".fallback("], "python")
     if not is_pytorch_tree and file.text.matches(r"\b(impl|register_kernel|fallback)\b") and file.text.matches("(?i)lib|aten|custom_op")]
  # A value's text, or those of a list's items.
  texts_in(values): >-
    [each.spelling for value in values for each in (value.parts if value.spelling == "?" else [value])]
  is_library(value): value.spelling.endswith("Library()")
  # `torch.library` takes a device's name for its key, and a backend may ask PyTorch for either.
  key_named(text): >-
    dispatch_key if text.lower() in [backend, dispatch_key.lower()]
      or dispatch_key == "PrivateUse1" and (text == "privateuseone" or text.endswith("privateuse1_backend_name()"))
    else text.removesuffix(".name").split("DispatchKey.")[-1]

  # `aten::add.out`, `torch.ops.aten.add.out` or, on a library for aten, `add.out`. `whole` is what follows the name of
  # an operator object that names no overload.
  aten_name(spelling, whole):
    let:
      name: first(spelling.removesuffix(".name()").removesuffix(".__name__").find_all(r"(?:^|\.)aten(?:\.|::)(\w+(?:\.[\w?]+)?)$"))
    value: >-
      none if not name else stem_of(name) + ".*" if "?" in name
      else name + whole if "." not in name and "::" not in spelling else operator_name(name)

  # `library.impl(name, kernel, key)`, `impl(library, name, key)`, `impl("aten::name", key, kernel)`, `register_kernel`
  # and `library.fallback(kernel, key)`, each perhaps as a decorator.
  python_registration(call):
    let:
      library: first(each for each in present([call.receiver]) + call.given if is_library(each))
      given: '[each for each in call.given if not is_library(each)]'
      operator: none if call.name == "fallback" else call.keyword(["op_name", "qualname", "op"]) or first(given)
      spelling: operator.spelling or ""
      rest: '[each for each in given if each != operator]'
      space: >-
        spelling.split("::")[0] if "::" in spelling else first(spelling.find_all(r"\bops\.(\w+)\."))
        or first(each.spelling for each in library.parts[:1] if "?" not in each.spelling)
      function: first(each for each in rest if not each.is_constant and key_named(each.spelling) != dispatch_key
                      and (each.spelling != "?" or each.reach))
    value: >-
      {"at": call.node, "written_at": operator.node or call.node, "space": space, "function": function,
       "keys": [key_named(text) for text in texts_in(rest + (library.parts or [])[2:])],
       "name": "*" if call.name == "fallback" else aten_name(spelling, "")
               or (operator_name(spelling) if operator.is_constant and space in ["aten", none] and "?" not in spelling else none)}
  python_registrations: >-
    [python_registration(call) for call in python_flows(source, library_files, ["impl", "register_kernel", "fallback"]) if call.given]
  python_on(keys): '[each for each in python_registrations if any(key in each["keys"] for key in keys)]'
  python_on_device(hint): '[each for each in python_on([dispatch_key]) if each.at.file.text.matches(hint)]'
  python_kernel_names(call): present([each.name for each in python_registrations if each.at == call])

  python_kind(function, name): kind_of(function.spelling or "", present([function.reach]), name)
  python_aten_registrations: '[each for each in python_registrations if each.space in ["aten", "_", none]]'
  python_kernels: >-
    [kernel_record(each.name, key, python_kind(each.function, each.name), each.written_at)
     for each in python_aten_registrations if each.name for key in unique(each["keys"]) if is_device_key(key)]

  # Functions that are handed every operator, and may look it up in a table.
  torch_dispatches: '[] if is_pytorch_tree else [each.node for each in python_definitions(source, "__torch_dispatch__")]'
  python_catch_alls: present([each.function.reach.node for each in python_on([dispatch_key]) if each.name == "*"])
  # `torch.einsum` and `torch.nn.functional.gelu`, which `__torch_function__` is given, stand for their operators.
  table_key_name(key): >-
    aten_name(key.spelling, ".*")
    or first(name + ".*" for name in key.spelling.find_all(r"^torch\.(?:nn\.functional\.)?(\w+)$") if name in tables.operator_routes)
    or (key.spelling + ("" if "." in key.spelling else ".*") if key.is_constant and key.spelling in tables.operator_of_kernel else none)
  # Of what PyTorch makes from a list of operators, only its decompositions are kernels.
  is_kernel(value): >-
    not value.is_constant and (value.spelling.endswith("get_decompositions()") or not any(each.parts for each in value.parts[:1]))
  kernels_behind(handler): >-
    [kernel_record(name, dispatch_key, python_kind(entry.value, name), entry.key.node or handler)
     for entry in python_table_entries(source, handler) for name in present([table_key_name(entry.key)])
     if is_kernel(entry.value)]
  # A backend whose dispatcher can add, compare and multiply matrices, or that lists its kernels, has no need of such a table.
  has_own_arithmetic: all(op in checklist_operators_in(dispatcher_kernels) for op in ["add", "eq", "mm"])
  table_kernels: >-
    [k for handler in python_catch_alls + ([] if has_own_arithmetic or listed_kernels else torch_dispatches) for k in kernels_behind(handler)]
