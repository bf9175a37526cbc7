# Kernels that Python registers. `python_registrations` is in the `pytorch` library.
define:
  python_on(keys): '[each for each in python_registrations if any(key in each["keys"] for key in keys)]'
  python_on_device(hint): '[each for each in python_on([dispatch_key]) if each.at.file.text.matches(hint)]'
  python_kernel_names(call): present([each.name for each in python_registrations if each.at == call])

  python_kind(function, name): kind_of(function.spelling or "", present([function.reach]), name)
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
