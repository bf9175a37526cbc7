# Where the backend's own operators are declared and bound: what the rows about them share.
define:
  foreign_library_blocks: >-
    [b.block for b in cpp_calls(source, ["TORCH_LIBRARY", "TORCH_LIBRARY_FRAGMENT"]) + library_blocks
     if b.block and not is_own_namespace(first(b.args))]
  # However its library was opened, a `def` that is given a whole schema declares an operator.
  custom_schema_at: >-
    first_schema
    or first(m for m in cpp_mentions(source, [") -> ", ")->"], r"\.(?:def|op)\(\s*(?:\w+\(\s*)?\x22(?!aten::)[\w:.]+\([^;]*?\)\s*->")
             if not any(block.contains(m) for block in foreign_library_blocks))
  # A kernel that names its own key: `m.impl("swirl", torch::kCUDA, &swirl)`.
  kernel_naming_its_key: r"\.impl\(\s*\x22(?!aten::)[^;{}]*?(?:::k?|\bk)"
  custom_kernel_at: >-
    first(b for b in device_blocks if is_own_namespace(b.args[0]) and b.block.words)
    or first(each.at for each in python_on_device(".") if is_own_namespace(each.space)
             or each.space == none and each.at.name == "register_kernel" and first_schema)
    or first(each.at for each in custom_schemas if each.at.file.language == "cpp"
             and each.at.code.matches(f"(::k?|\\bk){dispatch_key}\\b"))
    or first(m for m in cpp_mentions(source, [f"k{dispatch_key}", f"::{dispatch_key}"], kernel_naming_its_key + f"{dispatch_key}\\b")
             if not any(block.contains(m) for block in foreign_library_blocks))
    or first(listed_custom_schemas).at
    or first(call for call in schema_calls if call.name != "define"
             and (backend in texts_given(call) or call.arg("device_types").text.matches(f"{backend}|privateuseone")))
  # Kernels with no schema in sight, or a library that is opened in order to define something.
  custom_schema_trace: >-
    custom_kernel_at or trace_of(["DEF\x22", "DEF\x27", "FRAGMENT\x22", "FRAGMENT\x27", "Library::DEF", "Library::FRAGMENT", "RegisterOperators",
                          "MAKE_TORCH_LIBRARY(", "custom_op"],
                         r"[\x22\x27:](?:DEF|FRAGMENT)\b|\bRegisterOperators\b|\bMAKE_TORCH_LIBRARY\(|\b\w*custom_op\(")
  # Operators that the backend adds to aten, by patching PyTorch, are its own too.
  operators_patched_into_aten: >-
    [name for file in target.files("*native_functions*.patch") if known(file.text)
     for name in file.text.find_all(r"(?m)^\+- func: ([\w.]+)") if f"\n-- func: {name}(" not in file.text]
  # The script cannot tell operators added to PyTorch itself from PyTorch's.
  dump_may_miss_operators: path in ["fork", "hybrid"] or operators_patched_into_aten
