# Kernels that C++ registers. The engine expands the backend's macros, includes, helpers and loops over tables.
define:
  blocks_on(key): '[b for b in library_blocks if len(b.args) > 1 and key_in(b.args[1]) == key and b.block]'
  device_blocks: blocks_on(dispatch_key)
  autograd_blocks: blocks_on("Autograd" + dispatch_key)
  autocast_blocks: blocks_on("Autocast" + dispatch_key)
  # The calls in a block as they are written, and in the helpers that it hands its library to.
  block_calls(b): >-
    [inner for call in b.block.calls() for inner in
     ([c for helper in cpp_functions(source, call.name) for c in helper.calls()] or [call]
      if len(call.arguments) == 1 and call.arguments[0].code == b.args[-1] else [call])]
  catch_alls(blocks): '[call for b in blocks if b.args[0] == "_" for call in b.block.calls("fallback")]'

  # A block inside a macro may get another namespace and key at each use.
  aten_blocks: >-
    [b for b in library_blocks if len(b.args) > 1 and b.block
     and (b.uses or b.args[0] in ["aten", "_"] and is_device_key(key_in(b.args[1])))]
  # A library may also be an object: `MAKE_TORCH_LIBRARY_IMPL(aten, Key)`, or `torch::Library(torch::Library::IMPL, ...)`.
  library_objects: >-
    [m for m in cpp_mentions(source, ["MAKE_TORCH_LIBRARY_IMPL", "Library::IMPL", "Kind::IMPL"],
                             r'(?:MAKE_TORCH_LIBRARY_IMPL\(|::IMPL,)\s*"?(?:aten|_)"?,[^;]*?' + dispatch_key + r"\b")
     if not is_pytorch_tree]
  # In a block for the key; in a fragment, naming the key itself; or on such an object.
  cpp_registrations: >-
    [{"call": call, "key": key} for b in aten_blocks for call in cpp_expanded_calls(b, ["impl", "fallback"])
     for key in [key_in(call.block_args[1])] if call.block_args[0] in ["aten", "_"] and is_device_key(key)]
    + [{"call": call, "key": dispatch_key} for b in cpp_calls(source, "TORCH_LIBRARY_FRAGMENT") if first(b.args) == "aten"
       for call in cpp_expanded_calls(b, "impl") if any(each.matches(f"(::|k){dispatch_key}\\b") for each in call.args[1:])]
    + [{"call": call, "key": dispatch_key} for file in unique([m.file for m in library_objects])
       for call in cpp_expanded_file(source, file, ["impl", "fallback"])]

  # None if only the build or a run settles it. A macro from outside the repository may take the name bare.
  cpp_operator(call): >-
    "*" if call.name == "fallback"
    else operator_name(call.literal) if call.name != "#include" and call.literal.matches(r"^(aten::)?\w+(\.\w+)?$")
    else call.args[0] if call.name not in ["impl", "#include"] and first(call.args) in tables.operator_of_kernel else none
  cpp_kernels: >-
    [kernel_record(name, each.key, cpp_kind(last(each.call.args), each.call.node, name), each.call.node)
     for each in cpp_registrations if each.call.args for name in present([cpp_operator(each.call)])]
  unnamed_cpp_registrations: >-
    [each.call for each in cpp_registrations if each.key == dispatch_key and cpp_operator(each.call) == none]
