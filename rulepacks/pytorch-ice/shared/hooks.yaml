# The accelerator hooks, in C++ or in Python.
define:
  hook_classes: >-
    leaf_classes(own_subclasses(["PrivateUse1HooksInterface", f"{dispatch_key}HooksInterface"]))
  hook_installs: >-
    own_calls("RegisterPrivateUse1HooksInterface")
    or ([] if dispatch_key == "PrivateUse1" else own_calls(f"REGISTER_{dispatch_key.upper()}_HOOKS"))

  # A backend written in Python gets PyTorch's stand-ins unless it passes objects of its own.
  python_runtime_setups: '[] if is_pytorch_tree and not python_rename else python_setups'
  python_hook_installs: >-
    present([argument_of(call, "hook", 2) for call in python_runtime_setups if argument_of(call, "hook", 2).text != "None"])
    + ([] if is_pytorch_tree else python_calls(source, "register_python_privateuseone_hook"))
  python_hook_class: none if is_pytorch_tree else last(python_subclasses(source, "PrivateUse1Hooks"))
  python_hook_names: '{"isAvailable": "is_available", "isBuilt": "is_built", "hasPrimaryContext": "has_primary_context"}'
  python_hook_part(name, found): >-
    runtime_part(name, found.node, found.body, len(python_hook_installs) > 0) if found
    else unseen_part(name, first(python_hook_installs)) if python_hook_installs and not python_hook_class
    else runtime_part(name, first(python_runtime_setups), "stock" if python_runtime_setups else none, true)

  hook_part(names): >-
    best_part([method_part(each, names, len(hook_installs) > 0) for each in hook_classes])
    or (python_hook_part(names[0], python_hook_class.member(python_hook_names[names[0]]))
        if names[0] in python_hook_names and not hook_installs else unseen_part(names[0], first(hook_installs)))

  covered_hooks: >-
    ["hasPrimaryContext", "getDefaultGenerator", "getDeviceFromPtr", "isBuilt", "isAvailable", "getNewGenerator",
     "getPinnedMemoryAllocator", "resizePrivateUse1Bytes", "deviceCount", "setCurrentDevice", "getCurrentDevice", "init",
     "initPrivateUse1", "exchangeDevice", "isPinnedPtr", "maybeExchangeDevice"]
  uncovered_hooks: >-
    sorted(unique(method.name for each in hook_classes for method in each.methods
                  if method.is_override and method.name not in covered_hooks and method.name.removeprefix("~") != each.name))
