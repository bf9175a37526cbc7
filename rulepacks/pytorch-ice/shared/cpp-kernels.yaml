# Kernels that C++ registers. `cpp_registrations` is in the `pytorch` library.
tables:
  # The kernels that call a dispatch stub, where the stub is not named after them.
  callers_of_stub: {add: [add, sub], div_true: [div], pow_tensor_tensor: [pow], GeluKernel: [gelu], clamp_min_scalar: [relu],
    and: [all], or: [any], fill: [fill_, zero_], uniform: [uniform_], normal: [normal_], bernoulli_scalar: [bernoulli_],
    masked_fill: [masked_fill_], index_put: [_index_put_impl_], mse: [mse_loss], copy: [copy_],
    LayerNormKernel: [native_layer_norm], GroupNormKernel: [native_group_norm]}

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
  # PyTorch has kernels of its own for a few keys, which leave the arithmetic to a dispatch stub.
  stub_macro: f"REGISTER_{dispatch_key}_DISPATCH"
  stub_kernels: >-
    [kernel_record(name, dispatch_key, cpp_kind(last(call.args), call.node, name), call.node)
     for file in unique([use.file for each in cpp_calls(source, stub_macro) for use in [each] + each.uses])
     for call in cpp_expanded_file(source, file, stub_macro) if call.args
     for stub in [last(call.args[0].split("::")).removesuffix("_stub")]
     for name in tables.callers_of_stub.get(stub, [stub]) if name in tables.operator_of_kernel]
    if path == "in-tree-key" and dispatch_key in tables.runtime.supplied_by_pytorch else []
  unnamed_cpp_registrations: >-
    [each.call for each in cpp_registrations if each.key == dispatch_key and cpp_operator(each.call) == none]
