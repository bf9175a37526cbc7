# Which backend this is, and how it integrates.
tables:
  # The device types and dispatch keys that PyTorch itself has, or has had, since 2.0.
  upstream:
    devices: [CPU, CUDA, MKLDNN, OPENGL, OPENCL, IDEEP, HIP, FPGA, MAIA, ORT, XLA, Vulkan, Metal, XPU, MPS, Meta, HPU, VE,
      Lazy, IPU, MTIA, PrivateUse1, PrivateUse2, PrivateUse3, COMPILE_TIME_MAX_DEVICE_TYPES]
    keys: [Undefined, CatchAll, Dense, Quantized, CustomRNGKeyId, MkldnnCPU, Sparse, SparseCsr, SparseCsrCPU, SparseCsrCUDA,
      NestedTensor, BackendSelect, Fake, Python, Functionalize, Named, Conjugate, Negative, ZeroTensor, ADInplaceOrView, Tracer,
      Batched, BatchedNestedTensor, VmapMode, DeferredInit, PythonTLSSnapshot, PreDispatch, PythonDispatcher, CPUTensorId,
      CUDATensorId, DefaultBackend, InvalidBit]
    key_prefixes: [Autograd, Autocast, FuncTorch, Composite, StartOf, EndOf, TESTING_ONLY, PrivateUse]
    # Keys that every backend may register on without being the backend of that key.
    common_keys: [CPU, CUDA, Meta, PrivateUse1]
  path_titles:
    pu1: PrivateUse1, out of tree
    fork: A fork of PyTorch
    in-tree-key: Out of tree, on a dispatch key that PyTorch owns
    hybrid: A fork of PyTorch that also uses PrivateUse1
    private: Private; no source to score

define:
  renames: python_calls(source, "rename_privateuse1_backend")
  python_setups: python_calls(source, "_setup_privateuseone_for_python_backend")
  cpp_renames: cpp_calls(source, "register_privateuse1_backend")
  module_registrations: python_calls(source, "torch._register_device_module")
  guard_registrations: cpp_calls(source, "C10_REGISTER_GUARD_IMPL")
  # `TORCH_LIBRARY_IMPL`, its stable form, or the backend's own macro of the same shape.
  library_blocks: >-
    [call for call in cpp_calls(source, "*_LIBRARY_IMPL", templates=true)
     if call.name == "TORCH_LIBRARY_IMPL" or len(call.arguments) == 3 and call.block]

  # A key may be a macro, which may paste a prefix to another: `CONCAT(Autograd, MY_KEY)`.
  macro_body(word): >-
    first(found.text for file in source.containing(word, "cpp")
          for found in file.search(r"^[ \t]*#[ \t]*define[ \t]+" + word + r"[ \t]+((?:[^\n\\/]|\\\r?\n)+)"))
    if word.matches("^[A-Z][A-Z0-9_]+$") and word not in tables.upstream.devices else none
  pasted_words(text): text.find_all(r"\b\w+\b(?!\s*(?:\(|::))")
  expanded(words): '[part for word in words for part in pasted_words(macro_body(word)) or [word]]'
  key_in(text): >-
    text if text == none or text.matches(r"^(\w*[a-z]\w*|CPU|CUDA)$")
    else "".join(expanded(expanded(expanded(pasted_words(text))))) if text.matches(r"^[\w:(), ]+$")
    else text.split("::")[-1]
  enumerators(file, name):
    let:
      body: first(file.search(r"(?s)enum\s+class\s+" + name + r"\b[^{;]*\{(.*?)\n\}"))
      # What stands in a comment, a `#define` or a macro's arguments is no enumerator.
      asides: file.search(r"//.*|/\*(?s:.*?)\*/|#(?:.*\\\r?\n)*.*|\([^()]*\)")
    value: >-
      [word for word in file.search(r"^[ \t]*([A-Z]\w*)[ \t]*(?:=[^,\n]*)?,")
       if body.contains(word) and not any(aside.contains(word) for aside in asides)]
  fork_device_type: >-
    first(word for file in target.files("**/core/DeviceType.h", "product") for word in enumerators(file, "DeviceType")
          if file.relative.matches("(c10|headeronly)/core/") and word.text not in tables.upstream.devices)
  fork_dispatch_key: >-
    first(word for file in target.files("**/c10/core/DispatchKey.h", "product")
          for word in file.search(r"^[ \t]*_\((\w+), extra\)") + enumerators(file, "DispatchKey")
          if word.text not in tables.upstream.devices + tables.upstream.keys
          if not word.text.startswith(tables.upstream.key_prefixes))
  fork_entry: fork_device_type or fork_dispatch_key
  # A whole PyTorch tree has PrivateUse1 machinery of its own, which says nothing about the vendor.
  is_pytorch_tree: len(target.files("c10/core/DispatchKey.h", "product")) > 0
  # A tree that adds no key serves its device through one of PyTorch's: the one that `device` names, or else CUDA's.
  guard_of(device): first(call for call in guard_registrations if key_in(call.args[0]).lower() == device)
  kept_guard: >-
    guard_of(param.device) or guard_of("cuda") or first(call for call in guard_registrations if owned_key(key_in(call.args[0])))
    if is_pytorch_tree and not fork_entry else none

  python_rename: first(call for call in renames + python_setups if not is_pytorch_tree or named_by(call))
  named_by(call): python_object(call.arg("rename" if call in python_setups else "backend_name", 0)).value
  cpp_rename: first(call for call in cpp_renames if not is_pytorch_tree or call.args[0].startswith('"'))
  pu1_guard: first(call for call in guard_registrations if key_in(call.args[0]) == "PrivateUse1" and not is_pytorch_tree)
  pu1_block: >-
    first(block for block in library_blocks if key_in(block.args[1]) == "PrivateUse1" and not is_pytorch_tree)
  owned_key(key): key in tables.upstream.devices and key not in tables.upstream.common_keys
  in_tree_guard: first(call for call in guard_registrations if owned_key(key_in(call.args[0])) and not is_pytorch_tree)
  in_tree_block: >-
    first(block for block in library_blocks if owned_key(key_in(block.args[1])) and not is_pytorch_tree)
  python_key(call): >-
    first(key for argument in call.args + call.keywords if known(argument.value) and is_text(argument.value)
          for key in tables.upstream.devices if key.lower() == argument.value.lower().replace("privateuseone", "privateuse1"))
  python_kernel_calls: each_python_call(source, ["torch.library.Library", "impl", "register_kernel"])
  pu1_python_kernel: first(call for call in python_kernel_calls if python_key(call) == "PrivateUse1")
  in_tree_python_kernel: first(call for call in python_kernel_calls if owned_key(python_key(call)))
  # The guard is the dependable signal. A stray block on another key, or a device module, is not.
  uses_pu1: python_rename or cpp_rename or pu1_guard or (pu1_block if not in_tree_guard else none)

  binaries: target.files(["*.so", "*.so.*", "*.pyd", "*.dylib", "*.dll"])
  # A wheel ships headers beside its libraries, but not the code that registers the device and allocates its tensors.
  core_is_in_source: >-
    len(python_setups) > 0
    or any(not call.file.name.endswith([".h", ".hpp"]) for call in guard_registrations + library_blocks if call.file.role == "product")
    or any(file.search(r"[\"':]empty\.memory_format[\"']") for file in source.containing("empty.memory_format", "python"))
  has_compiled_core: >-
    any(file.role == "product" for file in binaries) and depends_on_pytorch and not core_is_in_source
    and not any(target.files(["/CMakeLists.txt", "/setup.py"]) and file.name.endswith([".cpp", ".cc"]) for file in source.files)
  converter: >-
    first(python_calls(source, ["torch.onnx.export", "torch.jit.trace", "torch.export.export", "torch._dynamo.register_backend"]))
  detected_path: >-
    "private" if has_compiled_core
    else ("hybrid" if uses_pu1 else "fork") if fork_entry
    else "pu1" if uses_pu1
    else "fork" if kept_guard
    else "in-tree-key" if in_tree_guard or in_tree_block
    else "pu1" if pu1_python_kernel
    else "in-tree-key" if in_tree_python_kernel
    else "private" if (binaries and depends_on_pytorch) or (converter and package_name) else none
  depends_on_pytorch: >-
    len(torch_requirements) > 0 or any(file.search(r"^\s*(?:import|from)\s+torch\b") for file in source.containing("torch", "python"))
    or any("torch" in file.relative.lower() for file in binaries)
  # With no source, the device's name tells whether PyTorch owns its key.
  key_of_device: first(key for key in tables.upstream.devices if not target.has_source and key.lower() == param.device)
  path: param.path or (detected_path if target.has_source else "in-tree-key" if key_of_device else "pu1")
  is_scored: path != "private"

  dispatch_key: >-
    "PrivateUse1" if path in ["pu1", "hybrid"]
    else key_of_device or fork_entry.text or key_in((kept_guard or in_tree_guard).args[0]) or key_in(in_tree_block.args[1])
         or first(key_in(call.args[0]) for call in guard_registrations)
         or (python_key(in_tree_python_kernel) if in_tree_python_kernel else "PrivateUse1")
  # A compiled core names its device out of sight. The package's name tells it, if the Python spells a device that way.
  device_in_package_name: >-
    first(word for word in (package_name or "").lower().find_all("[a-z0-9]+") if word not in ["torch", "pytorch"]
          if any(file.search(f"[\"']{word}(:[^\"']*)?[\"']") for file in source.containing(word, "python")))
  backend: >-
    param.device or first(named_by(call) for call in renames + python_setups if is_text(named_by(call)))
    or first(call.args[0].strip('"') for call in cpp_renames if call.args[0].startswith('"'))
    or first(name for call in module_registrations for name in [python_object(call.arg("device_type", 0)).value]
             if is_text(name) and not is_pytorch_tree)
    or (dispatch_key.lower() if dispatch_key != "PrivateUse1" else none)
    or (device_in_package_name if path == "private" else none) or package_name or target.name

  signal(name, found): '{"name": name, "place": found.place}'
  signals: >-
    [signal("A rename of PrivateUse1", python_rename or cpp_rename),
     signal("A guard registered for PrivateUse1", pu1_guard),
     signal("Kernels registered on PrivateUse1", pu1_block),
     signal("A device module", first(module_registrations + python_setups)),
     signal("A guard registered for a key that PyTorch owns", in_tree_guard),
     signal("Kernels registered on a key that PyTorch owns", in_tree_block),
     signal("A device type that PyTorch lacks", fork_device_type),
     signal("A dispatch key that PyTorch lacks", fork_dispatch_key),
     signal("A PyTorch tree that keeps one of PyTorch's keys", kept_guard),
     {"name": "Compiled libraries", "place": first(binaries).relative}]
