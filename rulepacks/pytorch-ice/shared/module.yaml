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
    # `torch.mtia` is PyTorch's, and each of its functions calls a hook of the backend's.
    behind_mtia: {is_available: hasMTIA, device_count: deviceCount, synchronize: deviceSynchronize, empty_cache: emptyCache,
      memory_stats: memoryStats, memory_allocated: memoryStats, max_memory_allocated: memoryStats,
      current_stream: getCurrentStream, set_stream: setCurrentStream}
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
  module_assignment: >-
    first(python_assignments(source, f"torch.{backend}"))
    or first(call.args[2] for call in each_python_call(codebase(present(source.containing("setattr(torch,", "python"))), "setattr")
             if len(call.args) == 3 and call.args[0].text == "torch" and python_object(call.args[1]).value == backend)
  cpp_module_call: >-
    first(vendors_own(present(cpp_mentions(source, "_register_device_module", r'\(\s*"_register_device_module"\s*\)'))))
  module_in_tree: python_module(f"torch.{backend}") if path != "pu1" else none
  has_default_module: module_setup != none and module_call == none and argument_of(module_setup, "backend_module", 1) == none
  registered_module: >-
    python_object(argument_of(module_call, "module", 1) or argument_of(module_setup, "backend_module", 1) or module_assignment)
    if module_call or module_setup or module_assignment else module_in_tree
  module_registration: module_call or module_setup or module_assignment or module_in_tree.node or cpp_module_call
  module_is_registered: module_registration != none and not has_default_module
  # PyTorch has a module for the key already, and the backend leaves it in place.
  leans_on_pytorchs_module: >-
    path == "in-tree-key" and dispatch_key in tables.runtime.supplied_by_pytorch and not module_is_registered
  module_homes: >-
    present([python_module(name) for name in [f"torch_{backend}.{backend}", f"torch_{backend}", f"{backend}_torch", backend]])
    or present([python_module(name) for package in plugin_packages
                for name in [package + "." + package.removeprefix("torch_"), package]])
  # A backend that borrows one of PyTorch's keys names its package after itself, not after the key.
  plugin_packages: '[file.relative.split("/")[-2] for file in packaging_files("**/torch_*/__init__.py")]'
  device_module: registered_module or first(module_homes)

  # A function or class that the compiled extension hands to Python. `owner` is the class of a method.
  exports_of(name, owner): '[each for each in cpp_exports(source, name) if each.owner in [none, owner] or each.owner == name]'
  binding_of(name): first(cpp_exports(source, name))
  most_real(exports): first(each for each in exports if each.body in ["real", "missing"]) or first(exports)
  export_outcome(export, label): >-
    earns(0, export, f"`{label}` is `{export.name}` of the extension, which always throws, at {export.place}") if export.body == "throws"
    else earns(2, export, f"`{label}` is exported by the extension at {export.place}")
      if export.body in ["real", "missing"] or export.body == "constant" and label == "get_amp_supported_dtype"
    else earns(1, export, f"`{label}` is `{export.name}` of the extension, which {stub_wording[export.body]}, at {export.place}")

  # What other code sets on the module counts too.
  attached_member(name): python_object(first(python_assignments(source, f"torch.{backend}.{name}")))
  module_member(name):
    let:
      names: "[name] + ([] if registered_module else tables.device_module.equivalents.get(name, []))"
    value: >-
      (registered_module.member(name) or attached_member(name)) if registered_module
      else attached_member(name) or first(home.member(each) for each in names for home in module_homes)
           or first(found for each in names if path == "in-tree-key" and each not in ["Stream", "Event"]
                    for found in top_level_definitions(each))
  top_level_definitions(name): >-
    [found for found in python_definitions(source, name) if python_module(found.node.file).member(name) == found]

  # A function that only passes on is as real as the extension's function, or the guard's method, that it reaches.
  reached_outcome(found, label):
    let:
      dotted: found.passes_to.name
      name: last(dotted.split("."))
      methods: tables.guard.behind_accelerator.get(name) if dotted.startswith("torch.accelerator.") and has_guard else none
      is_compiled: has_cpp_source and not dotted.startswith("self.") and (dotted.startswith("torch._C.") or not dotted.startswith("torch."))
      export: most_real(exports_of(name, none)) if is_compiled else none
    value: none if dotted == none else graded_guard(methods) if methods else export_outcome(export, label) if export else none

  # The outcome for a Python function or class that is there.
  python_outcome(found, label):
    let:
      reached: reached_outcome(found, label)
    value: >-
      earns(0, found, f"`{label}` always raises at {found.node.place}") if found.body == "throws"
      else earns(1, found, f"`{label}` is a stub at {found.node.place}: its body is {found.body}") if found.body != "real"
      else earns(1, found, f"`{label}` is a placeholder at {found.node.place}") if found.kind == "constant"
      else earns(1, found, f"`{label}` at {found.node.place} does nothing: the extension does not export {listed(found.relies_on)}")
        if found.relies_on and has_cpp_source and not any(binding_of(name) for name in found.relies_on)
      else reworded(reached, f"{found.node.place} only passes on: {reached.evidence}") if reached and reached.points < 2
      else earns(2, found, f"`{label}` is `{found.name}`, at {found.node.place}") if found.kind == "external"
      else earns(2, found, f"`{label}` is defined at {found.node.place}")
  reworded(outcome, evidence): '{"points": outcome.points, "at": outcome.at, "evidence": evidence, "verified": outcome.verified}'

  # The extension's source explains what it exports, unless it holds the name in a way that was not followed.
  extension_lacks(name): has_cpp_source and not first(cpp_mentions(source, name, f"\\b{name}\\b"))
  is_own_extension(opening): opening.kind == "external" and any(part.startswith("_") for part in opening.name.split("."))
  # For a name that Python source does not show, in a module or class that may have more than it shows.
  opened_outcome(openings, name, owner):
    let:
      export: most_real(exports_of(name, owner))
      # The file that sets names as it runs lists this one, or decorates its definition.
      listed_lazily: >-
        first(found for opening in openings if opening.kind != "external" and not owner
              for found in top_level_definitions(name)
              if any(each.text == name for each in opening.node.file.find("(string_content) @text"))
                 or found.node.file == opening.node.file and found.node.decorators)
      unexplained: first(each for each in openings if not (is_own_extension(each) and extension_lacks(name)))
    value: >-
      none if not openings
      else export_outcome(export, name) if export
      else python_outcome(listed_lazily, name) if listed_lazily
      else may_earn_more(0, unexplained, f"No `{name}` in the source, but {unexplained.node.place} may supply it") if unexplained
      else none

  pytorchs_module_outcome(name):
    let:
      hook: tables.device_module.behind_mtia.get(name) if dispatch_key == "MTIA" and hook_classes else none
    value: >-
      graded_parts([hook_part([hook])], f"the hook `{hook}`") if hook
      else may_earn_more(0, none, f"`torch.{backend}.{name}` would be PyTorch's own, whose source is not here")

  # None if the module lacks the name.
  module_outcome(name):
    let:
      found: module_member(name)
      outcome: python_outcome(found, found.name if not registered_module else name) if found else none
      lacking: >-
        opened_outcome(registered_module.openings, name, none) if registered_module
        else pytorchs_module_outcome(name) if leans_on_pytorchs_module
        else may_earn_more(0, module_registration, f"The module that {module_registration.place} registers could not be followed")
          if module_is_registered
        else may_earn_more(0, none, f"{runtime_elsewhere}. It may register a module with `{name}`")
          if runtime_elsewhere and not has_default_module
        else none
    value: >-
      earns(1, module_setup, f"`{name}` is only the stub of PyTorch's default module, set up at {module_setup.place}")
        if has_default_module and name in tables.device_module.defaults and not attached_member(name)
      else lacking if found == none
      else outcome if module_is_registered or outcome.points < 2 or found == attached_member(name)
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
      else earns(points, first(found).at, note) if all(each.verified for each in found) or points == 1 and missing
      else may_earn_more(points, first(found).at, note)

  module_row(names): >-
    all_parts(names, [module_outcome(name) for name in names],
              f"{listed(names)} in the device module ({device_module.node.file.relative})" if module_is_registered and device_module
              else f"{listed(names)}; the backend registers no device module of its own")

  # The module's `Stream` or `Event`, or else the generic class, which works through the device guard.
  guard_outcome(label, needed):
    let:
      part: own_guard_part(needed)
      outcome: graded_parts([part], f"the guard's `{needed}`")
    value: >-
      none if part.body in [none, "inherited"] and outcome.verified
      else reworded(outcome, f"`torch.{label}` works through the guard: {outcome.evidence}")
  method_outcome(class_name, name, needed):
    let:
      label: f"{class_name}.{name}"
      owner: module_member(class_name)
      found: owner.member(name)
      unseen_bases: >-
        [base for base in [owner] + (owner.parents or []) if base.kind in ["external", "value"]
         if not base.name.startswith(["typing.", "ctypes.", "abc.", "object"])
         if not base.name.startswith("torch.") or base.name.matches(r"^torch\.(_C\._\w+|cuda\.|xpu\.)")]
      own: >-
        python_outcome(owner, class_name) if owner.body == "throws"
        else python_outcome(found, label) if found
        else opened_outcome(unseen_bases + owner.openings, name, last(first(unseen_bases).name.split(".")) or class_name) if owner
        else opened_outcome(registered_module.openings, name, class_name) if exports_of(class_name, none) and registered_module
        else none
    value: >-
      earns(1, own.at, f"{own.evidence}, but not in a registered device module")
        if own.points == 2 and not module_is_registered and path != "in-tree-key" and guard_outcome(label, needed).points != 2
      else own if own.points > 0 or own.verified else guard_outcome(label, needed) or own

  uncovered_module_apis: >-
    sorted([name for name in device_module.members or [] if not name.startswith("_")
            if name not in tables.device_module.covered if device_module.offers(name)])

  method_generation: >-
    module_setup or first(call for call in python_calls(source, "generate_methods_for_privateuse1_backend")
                          if call.callee.startswith("torch."))
  registration_for_device(function): >-
    first(call for call in each_python_call(source, function) for device in [argument_of(call, "device", 0)]
          if (backend in device.text if is_pytorch_tree else not is_other_device(device)))
