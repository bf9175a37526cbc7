# Kernels that a code generator registers from YAML. A file is known by its shape: lists under headings, one list of
# entries, or a record keyed by operator.
tables:
  # Headings whose entries are kernels, and headings that register nothing. Any other is unexplained.
  kernel_headings: [supported, full_codegen, autograd, aten, official, native, ops, operators, functions, kernels]
  modifier_headings: [symint, ir_gen, non_native, custom, custom_autograd, unsupported]
  # The fields in which an entry may name its operator.
  operator_fields: [func, operator_name, op, operator, schema, signature, aten, aten_op, op_name, name]

define:
  # Registration code in a template or in Python's strings, or PyTorch's own generator.
  generator: >-
    first(b for b in library_blocks if b.file.language != "cpp" and b.args[0] not in ["_", "quantized"]
          and not b.args[1].matches("Autocast|Meta|CPU") and b.block.text.matches(r"[$%]|\{\{|\{\w+\}"))
    or first(line for file in source.containing(["gen_backend_stubs", "torchgen.dest", "torchgen.gen"], "python")
             if not is_pytorch_tree for line in file.search(r"gen_backend_stubs|torchgen\.(?:dest|gen)"))
  is_read(file): first(source.containing(file.name, "python")) or first(source.containing(file.name))
  # A bare list of names may as well say what a model uses or what a test skips.
  is_operator_file(file):
    let:
      content: data(file).value
      other_backend: >-
        is_record(content) and content.get("backend") in tables.upstream.devices and content.get("backend") != dispatch_key
    value: >-
      not other_backend and (file.text.matches(r"^(supported|full_codegen|cpp_namespace):|^\s*- func:")
        or is_read(file) and (generator or not is_list(content) or any(is_record(each) for each in content)))
  yaml_naming_operators: >-
    [file for file in codebase(target.files("native_functions.yaml" if kept_guard else ["*.yaml", "*.yml"], role="product")).containing(
       ["supported:", "full_codegen:", "autograd:", "func:", "addmm", "softmax", "empty_strided", "add.Tensor", "add.out"])
     if known(data(file))]
  operator_files: '[file for file in yaml_naming_operators if is_operator_file(file)]'
  operator_headings: '[each for file in operator_files for each in data(file).children if is_text(each.key) and is_list(each.value)]'

  entry_name(entry): >-
    operator_name(str(first(entry.value[field] for field in tables.operator_fields if entry.value.get(field))
                      if is_record(entry.value) else entry.value).split("(")[0].strip())
  template_stems: '[stem_of(file.name) for file in target.files(role="template") if "makeFallthrough" not in file.text]'
  opts_out(fields): any(fields.get(key) == false for key in ["register", "registration", "register_op", "register_operator"])
  lacks_its_template(fields): >-
    any(is_text(fields.get(key)) and stem_of(fields[key]) not in template_stems for key in ["template_name", "template"])

  # A tree that keeps one of PyTorch's keys inherits the composites, which have kernels for that key beneath them.
  own_spellings: '[dispatch_key, backend.upper()] + (["CompositeExplicitAutograd", "CompositeImplicitAutograd"] if kept_guard else [])'
  dispatched_key(written): >-
    dispatch_key if written in own_spellings else first(present([key if is_device_key(key) else none
      for key in [written, written.replace(backend.upper(), dispatch_key)]]))
  # The keys and functions of an entry. In a copy of PyTorch's own file, one that names no key is not the backend's.
  entry_kernels(fields, is_upstream): >-
    [] if opts_out(fields) or lacks_its_template(fields)
    else [{"key": dispatch_key, "function": none}] if "ufunc_inner_loop" in fields and dispatch_key == "CUDA"
    else [{"key": key, "function": str(function)} for keys, function in fields["dispatch"].items() for written in str(keys).split(",")
          for key in present([dispatched_key(written.strip())])] if is_record(fields.get("dispatch"))
    else [{"key": dispatch_key, "function": none}] if kept_guard or not is_upstream else []

  # With no function named, a generator calls the one named after the operator. `ATEN_OP2(add, out)` tells the overload.
  falls_back_by_hand(name, at): >-
    any(call.always and call.name in tables.cpu_fallbacks and "".join(name.split(".")) in
        ["".join(call.words[index + 1:index + (3 if call.words[index] == "ATEN_OP2" else 2)])
         for index in range(len(call.words)) if call.words[index].startswith("ATEN_OP")]
        for reach in cpp_reach(cpp_with_fallbacks, stem_of(name), at, 0) for call in reach.calls)
  cpp_with_fallbacks: codebase([file for file in source.containing("call_fallback_fn", "cpp")])
  listed_kind(name, function, at): >-
    "native" if kept_guard or stem_of(name) in tables.transfers or name not in tables.operator_of_kernel and not function
    else cpp_kind(function, at, name) if function else "cpu" if falls_back_by_hand(name, at) else "native"
  kernels_of_entry(name, entry, is_upstream): >-
    [kernel_record(name, each.key, listed_kind(name, each.function, entry.node), entry.node)
     for each in entry_kernels(entry.value if is_record(entry.value) else {}, is_upstream)]

  listed_kernels: >-
    [k for heading in operator_headings if heading.key in tables.kernel_headings
     for entry in heading.children for k in kernels_of_entry(entry_name(entry), entry, false)]
    + [kernel_record(entry_name(entry), dispatch_key, "cpu", entry.node)
       for heading in operator_headings if heading.key.startswith(["fallback", "cpu_fallback"]) for entry in heading.children]
    + [k for file in operator_files if is_list(data(file).value) for is_upstream in [file.text.matches(r"^\s+(CPU, )?CUDA[,:]")]
       for entry in data(file).children for k in kernels_of_entry(entry_name(entry), entry, is_upstream)]
    + [k for file in operator_files if is_record(data(file).value)
       if any(operator_name(str(key)) in tables.operator_of_kernel for key in data(file).value)
       for entry in data(file).children if is_record(entry.value) for k in kernels_of_entry(operator_name(str(entry.key)), entry, false)]
