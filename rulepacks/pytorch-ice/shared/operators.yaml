# What the backend registers with the dispatcher: from C++ blocks, from a code generator's YAML, and from Python.
tables:
  # Namespaces whose schemas belong to PyTorch or to another library.
  foreign_namespaces: [_, aten, prim, prims, quantized, _quantized, c10d, _c10d_functional, c10d_functional,
    _c10d_functional_autograd, _dtensor, symm_mem, inductor, fsdp, profiler, torchvision, torchaudio, torchao, fbgemm]

define:
  # C++.
  blocks_on(key): '[b for b in library_blocks if len(b.args) > 1 and key_in(b.args[1]) == key and b.block]'
  device_blocks: blocks_on(dispatch_key)
  autograd_blocks: blocks_on("Autograd" + dispatch_key)
  autocast_blocks: blocks_on("Autocast" + dispatch_key)
  # The calls in a block, and in the helpers that it hands its library to.
  block_calls(b): >-
    [inner for call in b.block.calls() for inner in
     ([c for helper in cpp_functions(source, call.name) for c in helper.calls()] or [call]
      if len(call.arguments) == 1 and call.arguments[0].code == b.args[-1] else [call])]
  catch_alls(blocks): '[call for b in blocks if b.args[0] == "_" for call in b.block.calls("fallback")]'
  # A block inside a macro registers one kernel at each use, perhaps through a second macro.
  wrapper_uses(b): >-
    [outer for use in b.uses for outer in (use.uses or [use])
     if not outer.code.matches(r"[(,] ?(CPU|CUDA|Meta|(Autograd|Autocast|Quantized|Sparse|Nested)\w*) ?,")]
  kernel_calls(b): >-
    [call for call in block_calls(b) + wrapper_uses(b)
     if call.arguments and call.name.matches(r"^impl|^(?!TORCH_(FN|SELECTIVE))[A-Z][A-Za-z0-9]*(_[A-Z0-9]+)*$")]
  kernel_name(call): >-
    first(text for text in call.strings if text != "aten::")
    or first(call.arguments[1 if call.arguments[0].code == "m" and len(call.arguments) > 1 else 0].words) or ""
  # The function that a registration names last.
  kernel_function(call): last(call.arguments[-1].words)
  kernel_kind(text): >-
    "fallthrough" if text.matches(r"(?i)fallthrough")
    else "throws" if text.matches(r"(?i)not_?(implemented|supported)|unsupported|unimplemented")
    else "fallback" if text.matches(r"(?i)fall_?back|(on|via)_?cpu") else "native"
  # Some operators have such words in their own names, which their kernels repeat.
  registered_kind(name, text): '"native" if kernel_kind(name) == kernel_kind(text) else kernel_kind(text)'
  kernel(name, kind, at, function): >-
    {"op": tables.operator_of_kernel.get(name.removeprefix("aten::").removesuffix(".default")), "name": name, "kind": kind,
     "at": at, "function": function}
  # Functions that begin by throwing, or by refusing every tensor that is not on the CPU.
  refusing_functions: >-
    [first(m.words) for m in cpp_mentions(codebase(unique([b.file for b in device_blocks])), "_LIBRARY_IMPL",
     r"\b\w++(?=\([^;{}()]*+\)\s*\{\s*(?:\w*(?:DEBUG|LOG|TRACE)\w*\([^;]*;\s*)*"
     + r"(?:throw\b|AT_ERROR|TORCH_CHECK\w*\(\s*(?:false|self\.is_cpu\(\))\s*,))")]
  cpp_kernels: >-
    [kernel(name, "throws" if function in refusing_functions else registered_kind(name, call.code), call, function)
     for b in device_blocks + autograd_blocks if b.args[0] == "aten" for call in kernel_calls(b)
     for name in [kernel_name(call)] for function in [kernel_function(call)]]
  # Kernels of a generator's list whose whole body hands the work to the CPU.
  fallback_bodies: >-
    [".".join(last(m.code.find_all(r"ATEN_OP2?\(([^)]*)\)")).find_all(r"\w+"))
     for m in cpp_mentions(source, "call_fallback_fn",
       r"^\w[^;{}]*+\{(?:(?!\bif\b|\breturn\b)[^{}])*+return[\w\s:]*call_fallback_fn<[^;]*?ATEN_OP2?\([^)]*\)")]

  # YAML, known by its shape: lists under headings, one list of entries, or a record keyed by operator.
  operator_files: >-
    [file for file in codebase(target.files(["*.yaml", "*.yml"], role="product")).containing(
       ["supported:", "full_codegen:", "autograd:", "func:", "addmm", "softmax", "empty_strided", "add.Tensor", "add.out"])
     if known(data(file)) and (file.text.matches(r"^(supported|full_codegen|cpp_namespace):|^\s*- func:")
       or first(source.containing(file.name, "python")) or first(source.containing(file.name)))]
  operator_headings: '[each for file in operator_files for each in data(file).children if is_text(each.key) and is_list(each.value)]'
  entry_name(entry): >-
    str(entry.value if not is_record(entry.value)
        else entry.value.get("func") or entry.value.get("operator_name") or entry.value.get("op")
        or entry.value.get("operator") or entry.value.get("schema") or entry.value.get("signature")
        or str(entry.value.get("name")).replace("(", " (")).split("(")[0]
  template_stems: '[file.name.split(".")[0] for file in target.files(role="template") if "makeFallthrough" not in file.text]'
  # An entry is skipped if it names a template that is missing, opts out, or gives kernels for other devices only.
  is_generated(fields, upstream): >-
    not any(str(key).matches("^regist(er|ration)(_op|_operator)?$") and fields[key] == false for key in fields)
    and (not is_text(fields.get("template_name") or fields.get("template"))
     or (fields.get("template_name") or fields.get("template")).split(".")[0] in template_stems)
    and (any(key.matches(f"(^|[ ,]|Autograd)({dispatch_key}|{backend.upper()})($|,)") for key in fields["dispatch"])
         if is_record(fields.get("dispatch")) else not upstream)
  listed_kernels(entries, kind, upstream): >-
    [kernel(name, "fallback" if name in fallback_bodies else kind, entry.node, none)
     for entry in entries for name in [entry_name(entry).removeprefix("aten::")] if name in tables.operator_of_kernel
     and (not is_record(entry.value) or is_generated(entry.value, upstream))]
  yaml_kernels: >-
    [k for heading in operator_headings
     if heading.key.matches("^(supported|full_codegen|autograd|aten|official|native|ops|operators|functions|(cpu_)?fallback.*)$")
     for k in listed_kernels(heading.children, kernel_kind(heading.key), false)]
    + [k for file in operator_files if is_list(data(file).value)
       for k in listed_kernels(data(file).children, "native", file.text.matches(r"^\s+(CPU, )?CUDA[,:]"))]
    + [kernel(key, "native", data(file).get(key).node, none) for file in operator_files if is_record(data(file).value)
       for key in data(file).value if key in tables.operator_of_kernel and is_record(data(file).value[key])]

  # Python.
  library_files: >-
    [file for file in source.containing([".impl(", "@impl(", "register_kernel(", ".fallback(", "library.impl"], "python")]
  constant_text(node): >-
    node.value if known(node.value) and is_text(node.value)
    else python_object(node).value
      if node.text.matches(r"^[\w.]*(\b[A-Z][A-Z0-9_]+|(?i:key|device|name|backend)\w*)$") and is_text(python_object(node).value)
    else none
  texts_given(call): present([constant_text(each) for each in (call.args or []) + (call.keywords or [])])
  library_behind(node): >-
    first(each for each in node.origins + present([python_object(node).node]) if each.name == "Library" and each.args)
    if node else none
  python_registration(call, library): >-
    {"at": call, "texts": texts_given(call) + texts_given(library)[1:],
     "space": first(text.split("::")[0] for text in texts_given(call) if "::" in text) or first(texts_given(library))
              or ("aten" if call.text.matches(r"\baten\b") else none)}
  # Only the files that match `hint` are parsed.
  python_registrations(keys, hint): >-
    [each for file in library_files if file.text.matches(hint) and known(calls(file))
     for call in calls(file) if call.name in ["impl", "register_kernel", "fallback"]
     for each in [python_registration(call, library_behind(call.receiver) or library_behind(first(call.args)))]
     if any(key in each.texts for key in keys)]
  python_on(keys): python_registrations(keys, "(?i)" + "|".join(keys))
  python_on_device(hint): python_registrations([dispatch_key, backend, "privateuseone"], hint)
  # A file that registers aten kernels names the namespace or an overload, or computes the name.
  python_on_aten: >-
    python_on_device(r"Library\(\s*[\x22\x27]aten\b|(impl|register_kernel)\(\s*(\w+,\s*)?(f?[\x22\x27]aten::|[\w.]*\baten\.)"
      + r"|\.impl\(\s*(?!TORCH_|[\w.]+,\s*[\x22\x27])[A-Za-z_]|(?i:aten)\w*\.impl\(|impl\(\s*(\w+,\s*)?[\x22\x27](\w+\.\w+|_copy_from)")
  names_in(nodes): >-
    [name for node in nodes for name in node.text.find_all(r"(?:[\x22\x27](?:aten::)?|\baten\.)(\w+(?:\.\w+)?)")
     if name.removesuffix(".default") in tables.operator_of_kernel]
  # The name is written in the call, or comes from a table that a loop reads, or from the uses of a helper.
  python_kernel_names(call): >-
    names_in(call.args[:2]) or ([] if constant_text(first(call.args)) else
      names_in([origin for arg in call.args[:2] for origin in arg.origins if origin.kind != "function_definition"])
      or names_in([arg for helper in present([call.function.function or call.function])
                   for use in python_calls(source, helper.name) for arg in use.args])
      or names_in(call.file.find("(pair key: (_) @key)") + call.file.find("(decorator) @decorator")))
  python_kernels: >-
    [kernel(name, "throws" if python_object(first(each.at.args[1:])).body == "throws" else kernel_kind(each.at.text),
            each.at, none)
     for each in python_on_aten + python_on(["Autograd" + dispatch_key])
     if each.space in ["aten", none] for name in python_kernel_names(each.at)]

  # Together.
  aten_kernels: cpp_kernels + python_kernels + yaml_kernels
  source_kernels: >-
    [kernel_record(k.name, dispatch_key, "cpu" if k.kind == "fallback" else k.kind, k.at) for k in aten_kernels]
    + [kernel_record("*", dispatch_key, "cpu" if k.kind == "fallback" else k.kind, k.at) for k in device_catch_alls]
  source_unexplained: >-
    [unexplained(each, f"The submodule `{each.text}` is absent and may hold more", none) for each in present([operator_submodule])]

  device_catch_alls: >-
    [{"at": call, "kind": "fallthrough" if "makeFallthrough" in call.words
       else "throws" if cpp_functions(source, kernel_function(call) or "fallback")
         and all(each.body == "throws" for each in cpp_functions(source, kernel_function(call) or "fallback"))
       else "fallback"} for call in catch_alls(device_blocks) if call.arguments]
    + [{"at": each.at, "kind": "fallthrough" if "fallthrough" in each.at.text
         else "throws" if python_object(first(each.at.args)).body == "throws" else "fallback"}
       for each in python_on_device(r"\.fallback\(") if each.at.name == "fallback"]
  cpu_catch_all: first(each.at for each in device_catch_alls if each.kind == "fallback")

  operator_submodule: >-
    first(each for each in absent_submodules
          if each.text.matches(r"(?i)(^|[-_/])(ops?|operators?|kernels?|aten)([-_/]|$)") or not aten_kernels)
  # For a row that the missing operator source could raise.
  unless_in_submodule(outcome): >-
    may_earn_more(outcome.points, outcome.at, f"{outcome.evidence}. The submodule `{operator_submodule.text}` is absent and may hold more")
    if operator_submodule and outcome.points < 2 else outcome

  # The backend's own operators.
  is_own_namespace(name): name != none and name not in tables.foreign_namespaces
  schema_files: >-
    [file for file in source.containing(["custom_op(", "triton_op(", ".define(", "@define("], "python")
     if file.text.matches(r"\bLibrary\b|\blibrary\b|_LIB\b|_lib\b")]
  # Listing every name by pattern, past comments and docstrings, saves parsing these files.
  python_schemas: >-
    [{"name": name, "at": found} for file in schema_files
     for space in [first(file.text.find_all(r"\bLibrary\(\s*[\x22\x27](\w+)[\x22\x27],\s*[\x22\x27](?:DEF|FRAGMENT)")) or backend]
     for found in file.search(r"(?:#.*|\x22{3}[\s\S]*?\x22{3}|\x27{3}[\s\S]*?\x27{3})(*SKIP)(*FAIL)"
       + r"|(?:\bcustom_op|\btriton_op|[.@]define)\(\s*(?:\w+,\s*)?([\x22\x27][\w:.]+)")
     for name in [found.text[1:] if "::" in found.text else f"{space}::{found.text[1:]}"]
     if is_own_namespace(name.split("::")[0])]
  schema_calls: >-
    [call for file in schema_files if known(calls(file))
     for call in calls(file) if call.name in ["custom_op", "triton_op", "define"] and call.args]
  # Also finds a schema whose name is computed.
  first_schema: >-
    first(custom_schemas).at
    or first(call for call in schema_calls if is_own_namespace(
         python_registration(call, library_behind(call.receiver) or library_behind(first(call.args))).space
         or (backend if call.name != "define" else none)))
  custom_schemas: >-
    [{"name": b.args[0] + "::" + (first(call.strings) or "").split("(")[0].split("::")[-1], "at": call}
     for b in cpp_calls(source, ["TORCH_LIBRARY", "TORCH_LIBRARY_FRAGMENT", "STABLE_TORCH_LIBRARY"], templates=true)
     if b.block and is_own_namespace(first(b.args)) for call in block_calls(b) if call.name == "def"
     and not call.code.matches(r"\bclass_\b|\btorch::init\b")]
    + python_schemas + listed_custom_schemas
  listed_custom_schemas: >-
    [{"name": backend + "::" + entry_name(entry), "at": entry.node}
     for heading in operator_headings if heading.key in ["custom", "custom_autograd"] for entry in heading.children]
  custom_operators: sorted(unique([each.name for each in custom_schemas if each.name.matches(r"^\w+::[\w.]+$")]))
