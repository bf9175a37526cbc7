# Kernels that a code generator registers from YAML. `operator_files` is in the `pytorch` library.
define:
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

  listed_kernels: yaml_kernels or generated_kernels
  yaml_kernels: >-
    [k for heading in operator_headings if heading.key in tables.kernel_headings
     for entry in heading.children for k in kernels_of_entry(entry_name(entry), entry, false)]
    + [kernel_record(entry_name(entry), dispatch_key, "cpu", entry.node)
       for heading in operator_headings if heading.key.startswith(["fallback", "cpu_fallback"]) for entry in heading.children]
    + [k for file in operator_files if is_list(data(file).value) for is_upstream in [file.text.matches(r"^\s+(CPU, )?CUDA[,:]")]
       for entry in data(file).children for k in kernels_of_entry(entry_name(entry), entry, is_upstream)]
    + [k for file in operator_files if is_record(data(file).value)
       if any(operator_name(str(key)) in tables.operator_of_kernel for key in data(file).value)
       for entry in data(file).children if is_record(entry.value) for k in kernels_of_entry(operator_name(str(entry.key)), entry, false)]
