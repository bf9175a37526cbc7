# The calls in C++ that register a kernel. The engine expands the backend's macros, includes, helpers and loops over tables.
define:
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

  quoted_operator(call): >-
    operator_name(call.literal) if call.name != "#include" and call.literal.matches(r"^(aten::)?\w+(\.\w+)?$") else none
