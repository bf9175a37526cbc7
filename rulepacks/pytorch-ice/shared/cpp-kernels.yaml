# Kernels that C++ registers. `cpp_registrations` is in the `pytorch` library.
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

  # None if only the build or a run settles it. A macro from outside the repository may take the name bare.
  cpp_operator(call): >-
    "*" if call.name == "fallback"
    else quoted_operator(call) if quoted_operator(call)
    else call.args[0] if call.name not in ["impl", "#include"] and first(call.args) in tables.operator_of_kernel else none
  cpp_kernels: >-
    [kernel_record(name, each.key, cpp_kind(last(each.call.args), each.call.node, name), each.call.node)
     for each in cpp_registrations if each.call.args for name in present([cpp_operator(each.call)])]
  unnamed_cpp_registrations: >-
    [each.call for each in cpp_registrations if each.key == dispatch_key and cpp_operator(each.call) == none]
