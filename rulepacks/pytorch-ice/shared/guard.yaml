# The device guard, in C++ or in Python.
tables:
  guard:
    # The methods of the guard that each function of `torch.accelerator` calls.
    behind_accelerator:
      current_device_index: [getDevice]
      current_device_idx: [getDevice]
      device_count: [deviceCount]
      is_available: [deviceCount]
      synchronize: [synchronizeDevice]
      current_stream: [getStream]
      set_stream: [exchangeStream]

define:
  # Registrations for PyTorch's own devices are not the backend's.
  guard_installs: >-
    [call for call in own_calls(["C10_REGISTER_GUARD_IMPL", "registerDeviceGuard"])
     if len(call.args) > 1 and is_own_device(call.args[0]) and "Masquerading" not in call.code]
    or vendors_own(present(cpp_mentions(source, "DeviceGuardImplRegistrar", "\\bDeviceGuardImplRegistrar\\b\\s*\\w*\\s*[({=]")))
  python_guard_installs: >-
    python_runtime_setups + ([] if is_pytorch_tree else python_calls(source, "register_python_privateuseone_device_guard"))
  python_guard_class: none if is_pytorch_tree else first(python_subclasses(source, "_acc.DeviceGuard"))
  written_guards: own_subclasses(["DeviceGuardImplInterface", "NoOpDeviceGuardImpl"])
  # The class that the macro names is the guard, even if its base is not here.
  guard_classes: >-
    [each for each in written_guards if any(each.name in call.words for call in guard_installs)]
    or leaf_classes(written_guards)
    or [each for call in guard_installs if call.text.startswith("C10_REGISTER_GUARD_IMPL")
        for each in cpp_classes(source, last(call.args[1].split("<")[0].split("::")))]
  stock_guard: >-
    first(call for call in guard_installs if "NoOpDeviceGuardImpl" in call.words)
    or first(each for each in guard_classes if "NoOpDeviceGuardImpl" in each.bases) or first(python_guard_installs)
  unseen_guard: none if guard_classes or stock_guard else first(guard_installs)

  own_guard_part(name): >-
    best_part([method_part(each, [name], len(guard_installs) > 0) for each in guard_classes]) or unseen_part(name, unseen_guard)
  guard_part(name): >-
    runtime_part(name, stock_guard, "stock", true)
    if stock_guard and name != "synchronizeDevice" and own_guard_part(name).rank == 0 else own_guard_part(name)
  guard_or_hook(method, hook): >-
    guard_part(method) if guard_part(method).rank == 4 else best_part([hook_part([hook]), guard_part(method)])
  # PyTorch keeps one guard for a device, so the methods of rival classes do not add up.
  guard_parts(methods): >-
    [guard_part(name) for name in methods] if len(guard_classes) < 2
    else most([{"parts": parts, "rank": sum(part.rank for part in parts)} for each in guard_classes
               for parts in [[method_part(each, [name], len(guard_installs) > 0) for name in methods]]], "rank").parts
  graded_guard(methods): >-
    graded_parts(guard_parts(methods), f"{listed(methods)} in a subclass of `DeviceGuardImplInterface`")

  # A backend written in Python may replace the functions of `torch.accelerator` instead.
  accelerator_users: codebase([] if is_pytorch_tree else present(source.containing("accelerator", "python")))
  accelerator_replacement(name):
    let:
      given: first(python_assignments(accelerator_users, f"torch.accelerator.{name}"))
      label: f"torch.accelerator.{name}"
    value: >-
      none if given == none
      else python_outcome(python_object(given), label) if python_object(given)
      else may_earn_more(1, given, f"`{label}` is replaced at {given.place}, by a value that could not be followed")
  accelerator_patch: >-
    first(call for call in each_python_call(codebase(present(accelerator_users.containing("accelerator,", "python"))), "setattr")
          if len(call.args) == 3 and call.args[1].kind != "string" and python_object(call.args[0]).name == "torch.accelerator")
