# Operators, and the kernels that are registered for one that PyTorch lacks.
tables:
  # PyTorch defines these in C++, so its list of schemas lacks them.
  unlisted_operators: [get_gradients, quantized_gru, quantized_lstm]

define:
  # The keys whose kernels serve the device: its own, and those for its autograd, quantized and sparse tensors.
  is_device_key(key): key in [prefix + dispatch_key for prefix in ["", "Autograd", "Quantized", "Sparse", "SparseCsr", "NestedTensor"]]
  # `aten::add.out` is `add.out`.
  operator_name(text): text.removeprefix("aten::").removesuffix(".default")
  stem_of(name): name.split(".")[0]

  # A list may also name the backend's own operators, unless torchgen reads it: `is_aten` says which.
  named_operator(name, at, is_aten): '{"name": name, "at": at, "is_aten": is_aten}'
  registered_operators: >-
    [named_operator(name, each.call.node, true) for each in cpp_registrations if each.call.name == "impl"
     for name in present([quoted_operator(each.call)])]
    + [named_operator(each.name, each.written_at, each.space == "aten") for each in python_aten_registrations
       if each.name not in [none, "*"] and any(is_device_key(key) for key in each["keys"])]
    + [named_operator(entry_name(entry), entry.node, not is_record(entry.value) and heading.key in ["supported", "full_codegen", "autograd"])
       for heading in operator_headings if heading.key in tables.kernel_headings for entry in heading.children]
    + [named_operator(entry_name(entry), entry.node, false) for file in operator_files if is_list(data(file).value)
       for entry in data(file).children]

  # A backend may add operators to aten: by a patch to PyTorch, in a list of its own, or by defining a schema.
  own_listed_operators: >-
    [entry_name(entry) for heading in operator_headings if heading.key.startswith("custom") for entry in heading.children]
  is_own_operator(entry):
    let:
      schema: entry.name.replace(".", r"\.") + r"\("
    value: >-
      any(file.search(r"^\+- func: *" + schema) for file in patches.containing(stem_of(entry.name)))
      or not entry.releases and (entry.name in own_listed_operators
        or any(file.search(r"\bdef(?:ine)?\([\s\w,(]*[\"'](?:aten::)?" + schema)
               for language in ["cpp", "python"] for file in source.containing(entry.name + "(", language)))

  missing_operators: >-
    [{"entry": entry, "at": each.at} for each in registered_operators if stem_of(each.name) not in tables.unlisted_operators
     for entry in [pytorch.operator(each.name)] if not entry.exists and (each.is_aten or entry.releases)
     and not is_own_operator(entry) and is_registered_with_release(each.at)]
  is_registered_with_release(at): >-
    is_built(at, source, pytorch) if at.file.language == "cpp"
    else is_for_release(at.file, target_release) and (at.file.language != "python" or python_can_run(python_source, pytorch, at))
  operator_is_gone(entry): >-
    f"PyTorch {target_release} has no operator `aten::{entry.name}`, so this kernel is never called. {release_history(entry)}"
    + (f" Its overloads are {listed(entry.elsewhere)}." if entry.elsewhere else "")
