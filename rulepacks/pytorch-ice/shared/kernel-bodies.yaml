# A kernel is judged by what its body, and the helpers that it calls, do. Its name counts only if it has no body here.
tables:
  # PyTorch's functions that run an operator on the CPU.
  cpu_fallbacks: [cpu_fallback, call_fallback_fn, call_fallback_fn_symint, ts_eager_fallback, eager_fallback]
  # `x.cpu()`; and calls that lead to the CPU if their arguments name it.
  copies_to_cpu: [cpu, _to_cpu]
  moves: [to, _to_copy, toBackend, redispatchBoxed, callBoxedForDispatchKey, redispatch]
  # Calls that run a boxed operator again.
  reruns: [callBoxed, redispatchBoxed, callBoxedForDispatchKey, redispatch]
  cpu_words: [cpu, CPU, kCPU]
  # Calls that only prepare a tensor, and so compute nothing; and calls that give a number, which is no tensor on the CPU.
  preparations: [cpu, _to_cpu, to, _to_copy, copy_, contiguous, detach, clone, view, reshape, isinstance, move, tree_map]
  readings: [item, tolist, size, sizes, numel, dim, device, options, dtype, scalar_type]
  # Operators whose very job is to allocate, or to move data to and from the CPU.
  transfers: [empty, empty_strided, copy_, _copy_from, _copy_from_and_resize, _to_copy, to, _to_cpu, _local_scalar_dense, item]

define:
  is_copy_to_cpu(call): >-
    call.name in tables.copies_to_cpu or call.name in tables.moves and any(word in tables.cpu_words for word in call.words)
  copies_to_cpu(reach): '[call for call in reach.named(tables.copies_to_cpu + tables.moves) if is_copy_to_cpu(call)]'
  works_on_a_cpu_copy(call): >-
    call.name not in tables.preparations + tables.readings and any(is_copy_to_cpu(each) for each in call.first_inputs)
    and not any(each.name in ["item", "tolist"] for each in call.first_inputs)
  is_copy_back(call): >-
    not is_copy_to_cpu(call) and (call.name == "copy_" or call.name == "to" and any(
      word.lower() in [backend, "device", "dev", "options", "kprivateuse1", "privateuseone"] for word in call.words))
  # It calls the same operator on a copy, or copies back what it worked out from one. Reading an index is neither.
  round_trips(reach, name): >-
    [call for stem in [stem_of(name).strip("_")] for call in reach.calls
     if stem in call.name and call.name.removesuffix("_out").removesuffix("_outf").strip("_") == stem and works_on_a_cpu_copy(call)]
    + [each for call in reach.result if is_copy_back(call) for each in call.inputs if works_on_a_cpu_copy(each)]
    if stem_of(name) not in tables.transfers and copies_to_cpu(reach) else []
  cpu_detours(reach, name): reach.named(tables.cpu_fallbacks) + round_trips(reach, name)
  refuses_the_device(reach): >-
    any(call.always and first(call.args) == "self.is_cpu()" for call in reach.named(["TORCH_CHECK", "TORCH_CHECK_NOT_IMPLEMENTED"]))

  # A kernel that takes the CPU only for inputs that the device lacks is native.
  kind_of_kernel(reach, name): >-
    "cpu" if any(call.always for call in cpu_detours(reach, name))
    else "throws" if reach.throws or refuses_the_device(reach) else "native"
  # A catch-all or a boxed function serves many operators, so any way to the CPU counts. With none, it feeds something
  # else, such as a compiler.
  kind_of_catch_all(reach): '"throws" if reach.throws else "cpu" if general_detours(reach) else "native"'
  # Copying a scalar to the CPU is not enough: the operator must then be run, as in `op(*copies)`.
  general_detours(reach): >-
    cpu_detours(reach, "*") + ([] if not copies_to_cpu(reach) else reach.named(tables.reruns)
      + [call for call in reach.calls if first(call.args).startswith("*") and works_on_a_cpu_copy(call)])

  # Some operators have these words in their own names, which their kernels repeat.
  kind_by_name(function, name):
    let:
      words: function.replace(stem_of(name), "").lower()
    value: >-
      "fallthrough" if "fallthrough" in words
      else "throws" if words.matches("not_?(implemented|supported)|unsupported|unimplemented")
      else "cpu" if name == "*" or words.matches("fall_?back|(on|via)_?cpu") else "native"

  # `function` is the expression that is registered, and `reaches` are its definitions: overloads must agree.
  kind_of(function, reaches, name):
    let:
      kinds: >-
        unique([kind_of_catch_all(each) if name == "*" or "Boxed" in function else kind_of_kernel(each, name) for each in reaches])
    value: >-
      "fallthrough" if "makeFallthrough" in function or "fallthrough_kernel" in function
      else kind_by_name(function, name) if not kinds else kinds[0] if len(kinds) == 1
      else "cpu" if name == "*" and "cpu" in kinds else "native"

  # To save time, a kernel's helpers are sought only beside its registration and in files that can reach the CPU. One
  # function that serves many operators, or whose name is suspect, is followed everywhere.
  cpp_near_the_cpu: >-
    codebase([file for file in source.containing(tables.cpu_fallbacks + [".cpu()", "_to_cpu(", "kCPU)", "kCPU,", "::CPU)"], "cpp")])
  throws_elsewhere(function, at, name): >-
    name in tables.operator_of_kernel and kind_of(function, cpp_reach(source, function, at, 1), name) == "throws"
  cpp_kind(function, at, name): >-
    kind_of(function, cpp_reach(source, function, at, 4), name) if "Boxed" in function or kind_by_name(function, name) != "native"
    else "throws" if throws_elsewhere(function, at, name) else kind_of(function, cpp_reach(cpp_near_the_cpu, function, at), name)
