# The YAML from which a code generator registers kernels. A file is known by its shape: lists under headings, one list of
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
    or first(line for language in ["python", none] for file in source.containing(".impl(", language)
             if not is_pytorch_tree and (language or file.role == "template")
             for line in file.search(r"\.impl\(\\?\x22(?:aten::)?[{$%@][^\n]*\);"))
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
