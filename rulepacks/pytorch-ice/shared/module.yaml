# The device module, `torch.<name>`: where it is, and what its functions earn.
tables:
  device_module:
    covered: [is_available, device_count, synchronize, memory_allocated, empty_cache, max_memory_allocated, memory_reserved,
      memory_summary, memory_stats, Stream, Event, current_stream, set_stream, manual_seed, get_rng_state, set_rng_state,
      initial_seed, get_amp_supported_dtype]
    # What a backend with no device module may call the same thing.
    equivalents:
      device_count: [local_device_count, addressable_device_count]
      synchronize: [sync, wait_device_ops]
      memory_allocated: [get_memory_info]
      max_memory_allocated: [get_memory_info]
      memory_summary: [get_memory_info]
    # The module that PyTorch supplies to a Python backend which passes none has stubs of these.
    defaults: [is_available, device_count, manual_seed_all]
    other_devices: [cpu, cuda, xpu, mps, mtia, meta]

samples:
  # Its device module is torch_toy/toy.py, which each test supplies.
  with_module:
    torch_toy/__init__.py: |
      import torch
      from . import toy

      torch.utils.rename_privateuse1_backend("toy")
      torch._register_device_module("toy", toy)
  on_in_tree_key:
    csrc/guard.cpp: |
      C10_REGISTER_GUARD_IMPL(IPU, ToyGuard);

define:
  argument_of(call, name, position): first(each for each in call.keywords if each.name == name) or first(call.args[position:])
  is_other_device(node): str(python_object(node).value).split(":")[0] in [d for d in tables.device_module.other_devices if d != backend]

  module_call: >-
    first(call for call in module_registrations if python_object(argument_of(call, "device_type", 0)).value == backend)
    or first(call for call in module_registrations if not is_pytorch_tree and not is_other_device(argument_of(call, "device_type", 0)))
  module_setup: first(call for call in python_setups if not is_pytorch_tree or named_by(call))
  module_assignment: first(python_assignments(source, f"torch.{backend}"))
  module_in_tree: python_module(f"torch.{backend}") if path != "pu1" else none
  has_default_module: module_setup != none and module_call == none and argument_of(module_setup, "backend_module", 1) == none
  registered_module: >-
    python_object(argument_of(module_call, "module", 1) or argument_of(module_setup, "backend_module", 1) or module_assignment)
    if module_call or module_setup or module_assignment else module_in_tree
  module_is_registered: (module_call or module_setup or module_assignment or module_in_tree) != none and not has_default_module
  module_homes: >-
    present([python_module(name) for name in [f"torch_{backend}.{backend}", f"torch_{backend}", f"{backend}_torch", backend]])
    or present([python_module(name) for package in plugin_packages
                for name in [package + "." + package.removeprefix("torch_"), package]])
  # A backend that borrows one of PyTorch's keys names its package after itself, not after the key.
  plugin_packages: '[file.relative.split("/")[-2] for file in packaging_files("**/torch_*/__init__.py")]'
  device_module: registered_module or first(module_homes)

  # A function or class that the compiled extension hands to Python.
  binding_of(name): >-
    first(cpp_mentions(source, f'"{name}"', r'(?:\bdef\w*\s*\(|\{)\s*"' + name + r'"\s*,'))
  has_cpp_source: any(file.name.endswith([".cpp", ".cc", ".cxx"]) for file in source.files)

  module_member(name):
    let:
      names: "[name] + ([] if registered_module else tables.device_module.equivalents.get(name, []))"
    value: >-
      device_module.member(name) if registered_module
      else first(home.member(each) for each in names for home in module_homes)
           or first(found for each in names if path == "in-tree-key" and each not in ["Stream", "Event"]
                    for found in python_definitions(source, each)
                    if python_module(found.node.file).member(each) == found)

  # The outcome for a Python function or class that is there.
  python_outcome(found, label): >-
    earns(0, found, f"`{label}` always raises at {found.node.place}") if found.body == "throws"
    else earns(1, found, f"`{label}` is a stub at {found.node.place}: its body is {found.body}") if found.body != "real"
    else earns(1, found, f"`{label}` is a placeholder at {found.node.place}") if found.kind == "constant"
    else earns(1, found, f"`{label}` at {found.node.place} does nothing: the extension does not export {listed(found.relies_on)}")
      if found.relies_on and has_cpp_source and not any(binding_of(name) for name in found.relies_on)
    else earns(2, found, f"`{label}` is `{found.name}`, at {found.node.place}") if found.kind == "external"
    else earns(2, found, f"`{label}` is defined at {found.node.place}")

  compiled_outcome(owner, name): >-
    earns(2, binding_of(name), f"`{name}` is exported by the extension at {binding_of(name).place}") if binding_of(name)
    else may_earn_more(0, owner, f"No `{name}` in Python; the compiled extension behind {owner.node.place} may supply it")
      if not has_cpp_source
    else none

  # None if the module lacks the name.
  module_outcome(name):
    let:
      found: module_member(name)
      outcome: python_outcome(found, found.name if not registered_module else name) if found else none
    value: >-
      earns(1, module_setup, f"`{name}` is only the stub of PyTorch's default module, set up at {module_setup.place}")
        if has_default_module and name in tables.device_module.defaults
      else (compiled_outcome(device_module, name) if registered_module.is_open else none) if found == none
      else outcome if module_is_registered or outcome.points < 2
      else earns(2, found, f"There is no `torch.{backend}`; its equivalent is `{found.name}` at {found.node.place}")
        if path == "in-tree-key"
      else earns(1, found, f"`{name}` is defined at {found.node.place}, but not in a registered device module")

  # All parts give 2, none gives 0, and anything between gives 1.
  all_parts(names, outcomes, sought):
    let:
      found: present(outcomes)
      missing: "[names[index] for index in range(len(names)) if outcomes[index] == none]"
      points: 2 if not missing and all(each.points == 2 for each in found) else min(1, max(each.points for each in found))
      note: '"; ".join([each.evidence for each in found] + [f"no {listed(missing)}" if missing else none])'
    value: >-
      absent(sought) if not found
      else earns(points, first(found).at, note) if all(each.verified for each in found)
      else may_earn_more(points, first(found).at, note)

  module_row(names): >-
    all_parts(names, [module_outcome(name) for name in names],
              f"{listed(names)} in the device module ({device_module.node.file.relative})" if module_is_registered and device_module
              else f"{listed(names)}; the backend registers no device module of its own")

  # The module's `Stream` or `Event`, or else the generic class, which works through the device guard.
  generic_guards: '[] if is_pytorch_tree else cpp_subclasses(source, "DeviceGuardImplInterface")'
  guard_outcome(label, needed):
    let:
      methods: present([guard.method(needed) for guard in generic_guards])
      found: first(each for each in methods if each.body == "real") or first(methods)
    value: >-
      none if found == none
      else earns(2, found, f"`torch.{label}` works through the guard's `{needed}` at {found.place}") if found.body == "real"
      else earns(0, found, f"`torch.{label}` needs the guard's `{needed}`, which always throws at {found.place}")
        if found.body == "throws"
      else may_earn_more(1, found, f"`torch.{label}` needs the guard's `{needed}`, which is only declared at {found.place}")
        if found.body == "missing"
      else earns(1, found, f"`torch.{label}` needs the guard's `{needed}`, a stub at {found.place}")
  method_outcome(class_name, name, needed):
    let:
      label: f"{class_name}.{name}"
      owner: module_member(class_name)
      found: owner.member(name)
      bases: '[owner.name] if owner.kind == "external" else owner.external_bases or []'
      compiled: '[base for base in bases if not base.startswith(["torch.", "typing.", "ctypes."])]'
      own: >-
        python_outcome(owner, class_name) if owner.body == "throws"
        else python_outcome(found, label) if found
        else compiled_outcome(owner, name) if compiled else none
    value: >-
      earns(1, own.at, f"{own.evidence}, but not in a registered device module")
        if own.points == 2 and not module_is_registered and path != "in-tree-key" and guard_outcome(label, needed).points != 2
      else own or guard_outcome(label, needed)

  uncovered_module_apis: >-
    sorted([name for name in device_module.members or [] if not name.startswith("_")
            if name not in tables.device_module.covered if device_module.offers(name)])

  method_generation: >-
    module_setup or first(call for call in python_calls(source, "generate_methods_for_privateuse1_backend")
                          if call.callee.startswith("torch."))
  registration_for_device(function): >-
    first(call for call in each_python_call(source, function) for device in [argument_of(call, "device", 0)]
          if (backend in device.text if is_pytorch_tree else not is_other_device(device)))
