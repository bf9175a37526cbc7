# Which backend this is, and how it integrates.
define:
  renames: python_calls(source, "rename_privateuse1_backend")
  cpp_renames: cpp_calls(source, "register_privateuse1_backend")
  module_registrations: python_calls(source, "torch._register_device_module")
  guard_registrations: cpp_calls(source, "C10_REGISTER_GUARD_IMPL")
  library_blocks: cpp_calls(source, "TORCH_LIBRARY_IMPL", templates=true)

  dispatch_key: first(call.args[0].split("::")[-1] for call in guard_registrations) or "PrivateUse1"
  path: param.path or ("pu1" if dispatch_key == "PrivateUse1" else "in-tree-key")
  is_scored: path != "private"
  backend: >-
    param.device or first(python_object(call.arg(0)).value for call in renames + module_registrations)
    or first(call.args[0].strip('"') for call in cpp_renames) or dispatch_key.lower()
  signals: "[]"
