# The backend's runtime: its hooks, guard, allocators, generator and process groups, and how their methods are graded.
define:
  # A fork holds PyTorch's own backends too. There, only code that names the device is the vendor's.
  vendors_own(found): >-
    found if path not in ["fork", "hybrid"]
    else [each for each in found
          if any(word.lower() in f"{each.file.relative} {brief(each.code, 200)}".lower() for word in [backend, dispatch_key])]
  own_calls(names): vendors_own(cpp_calls(source, names))
  own_subclasses(bases): vendors_own(cpp_subclasses(source, bases))

  # A wheel ships headers and binaries. What its sources define or register cannot be seen.
  runtime_is_compiled: >-
    not guard_installs and not python_guard_installs
    and not any(file.name.endswith([".cpp", ".cc", ".cxx", ".mm"]) for file in source.containing("DeviceGuardImpl", "cpp"))
    and any(file.name.endswith([".so", ".pyd", ".dylib"]) or file.name.endswith(".h") and "include/" in file.relative
            for file in source.files)
  runtime_lacks(sought): >-
    may_earn_more(0, none, f"The runtime is compiled, and its source is not here. Looked for {sought}")
    if runtime_is_compiled else absent(sought)
  never_registered(at, what): >-
    may_earn_more(1, at, f"{what} at {at.place}; its registration would be in compiled code") if runtime_is_compiled
    else earns(1, at, f"{what} at {at.place}, but never registered")
  leaf_classes(classes): '[each for each in classes if not any(each.name in other.bases for other in classes)]'
  used_elsewhere(holder): >-
    first(use for use in cpp_mentions(source, holder.name)
          if use.file.name.split(".")[0] != holder.file.name.split(".")[0])

  # A part is one method that a row asks for. `body` is none where nothing defines it.
  runtime_part(name, at, body, registered): >-
    {"name": name, "at": at, "body": body, "registered": registered,
     "rank": 0 if body == none else 1 if body == "throws" else 2 if body not in ["real", "missing"]
             else 3 if body == "missing" or not registered else 4}
  # A setter that never looks at its argument sets nothing.
  cpp_body(found): >-
    "ignoring" if found.body == "real" and found.name.matches("(?i)^(unchecked|maybe)?(set|exchange)")
    and not found.uses_arguments else found.body
  cpp_part(name, found, registered): runtime_part(name, found, cpp_body(found), registered)
  best_part(parts): most(parts, "rank")
  stub_wording: >-
    {"constant": "returns a fixed value", "empty": "does nothing", "ignoring": "ignores its argument",
     "stock": "is PyTorch's stand-in", "finished": "only returns finished work", "cpu": "hands out CPU memory",
     "throws": "always throws", "missing": "is only declared", "real": "is implemented"}
  part_note(part): >-
    f"no `{part.name}`" if part.body == none
    else f"`{part.name}` {stub_wording[part.body]} at {part.at.place}"
         + ("" if part.registered or part.rank < 2 or runtime_is_compiled else ", but its class is never registered")
  parts_note(parts): '"; ".join(part_note(part) for part in parts)'
  graded_parts(parts, sought): >-
    runtime_lacks(sought) if all(part.rank == 0 for part in parts)
    else earns(2, parts[0].at, parts_note(parts)) if all(part.rank == 4 for part in parts)
    else earns(0, best_part(parts).at, parts_note(parts)) if all(part.rank < 2 for part in parts)
    else may_earn_more(1, best_part(parts).at, parts_note(parts))
    if all(part.body == "missing" or part.rank == 4 or part.rank == 3 and runtime_is_compiled for part in parts)
    else earns(1, best_part(parts).at, parts_note(parts))

  # Hooks. A backend written in Python gets PyTorch's stand-ins unless it passes objects of its own.
  python_runtime_setups: python_calls(source, "_setup_privateuseone_for_python_backend")
  python_hook_installs: python_runtime_setups + python_calls(source, "register_python_privateuseone_hook")
  python_hook_class: first(python_subclasses(source, "PrivateUse1Hooks")) if python_hook_installs else none
  python_hook_names: '{"isAvailable": "is_available", "isBuilt": "is_built", "hasPrimaryContext": "has_primary_context"}'
  python_hook_part(name, found): >-
    runtime_part(name, found.node, found.body, true) if found
    else runtime_part(name, first(python_runtime_setups), "stock" if python_runtime_setups else none, true)
  hook_classes: >-
    leaf_classes(own_subclasses(["PrivateUse1HooksInterface", f"{dispatch_key}HooksInterface"]))
  hook_installs: >-
    own_calls("RegisterPrivateUse1HooksInterface")
    or ([] if dispatch_key == "PrivateUse1" else own_calls(f"REGISTER_{dispatch_key.upper()}_HOOKS"))
  hook_part(names): >-
    best_part([cpp_part(names[0], each.method(names), len(hook_installs) > 0) for each in hook_classes])
    or (python_hook_part(names[0], python_hook_class.member(python_hook_names[names[0]]))
        if names[0] in python_hook_names else runtime_part(names[0], none, none, false))
  covered_hooks: >-
    ["hasPrimaryContext", "getDefaultGenerator", "getDeviceFromPtr", "isBuilt", "isAvailable", "getNewGenerator",
     "getPinnedMemoryAllocator", "resizePrivateUse1Bytes", "deviceCount", "setCurrentDevice", "getCurrentDevice", "init",
     "initPrivateUse1", "exchangeDevice", "isPinnedPtr", "maybeExchangeDevice"]
  uncovered_hooks: >-
    sorted(unique(method.name for each in hook_classes for method in each.methods
                  if method.name not in covered_hooks and method.name.removeprefix("~") != each.name
                  and each.code.matches("\\b" + method.name + "\\s*\\([^;{}]*\\boverride\\b")))

  # The guard. Registrations for PyTorch's own devices are not the backend's.
  is_own_device(argument): >-
    argument.matches(f"(?i){dispatch_key}|PrivateUse") or not argument.matches("(::|\\b)k?(CPU|CUDA|Meta|Lazy)$")
  guard_installs: >-
    [call for call in own_calls(["C10_REGISTER_GUARD_IMPL", "registerDeviceGuard"])
     if len(call.args) > 1 and is_own_device(call.args[0])]
    or present(cpp_mentions(source, "DeviceGuardImplRegistrar", "\\bDeviceGuardImplRegistrar\\b\\s*\\w*\\s*[({=]"))
  python_guard_installs: python_runtime_setups + python_calls(source, "register_python_privateuseone_device_guard")
  written_guards: own_subclasses(["DeviceGuardImplInterface", "NoOpDeviceGuardImpl"])
  guard_classes: >-
    [each for each in written_guards if any(each.name in call.words for call in guard_installs)]
    or leaf_classes(written_guards)
  stock_guard: >-
    first(call for call in guard_installs if "NoOpDeviceGuardImpl" in call.words)
    or first(each for each in guard_classes if "NoOpDeviceGuardImpl" in each.bases) or first(python_guard_installs)
  guard_part(name): >-
    best_part([cpp_part(name, each.method(name), len(guard_installs) > 0) for each in guard_classes]
              + [runtime_part(name, stock_guard, "stock" if stock_guard and name != "synchronizeDevice" else none, true)])
  guard_or_hook(method, hook): >-
    guard_part(method) if guard_part(method).rank == 4 else best_part([hook_part([hook]), guard_part(method)])
  # PyTorch keeps one guard for a device, so the methods of rival classes do not add up.
  guard_parts(methods): >-
    [guard_part(name) for name in methods] if len(guard_classes) < 2
    else most([{"parts": parts, "rank": sum(part.rank for part in parts)} for each in guard_classes
               for parts in [[cpp_part(name, each.method(name), len(guard_installs) > 0) for name in methods]]], "rank").parts
  graded_guard(methods): >-
    graded_parts(guard_parts(methods), f"{listed(methods)} in a subclass of `DeviceGuardImplInterface`")

  # Allocators. Other libraries have an `Allocator` too, but only PyTorch's deals in `DataPtr`.
  allocator_installs: >-
    [call for call in own_calls(["REGISTER_ALLOCATOR", "SetAllocator"])
     if len(call.args) > 1 and not call.qualifier.matches("[.>]") and is_own_device(call.args[0])]
  allocator_classes: >-
    [each for each in own_subclasses(["Allocator", "DeviceAllocator"])
     if "DataPtr" in each.words or "DeviceAllocator" in each.bases]
  is_host_allocator(holder): holder.name.matches("Host|Pinned")

  # Generators.
  generator_classes: own_subclasses(["GeneratorImpl", "CPUGeneratorImpl"])
  generator_macro: first(own_calls("REGISTER_GENERATOR_PRIVATEUSE1"))
  generator_factory: >-
    runtime_part("REGISTER_GENERATOR_PRIVATEUSE1", generator_macro, "real", true) if generator_macro
    else hook_part(["getNewGenerator"])

  # Process groups. Dynamo and RPC have a `register_backend` too, so the owner matters.
  group_installs: >-
    python_calls(source, "Backend.register_backend")
    or [use for use in cpp_mentions(source, "register_backend", "attr\\(\\s*\"register_backend\"\\s*\\)")
        if use.file.text.matches("\"(\\w+\\.)*Backend\"")]
  cpp_groups: >-
    [each for each in own_subclasses(["Backend", "ProcessGroup"])
     if any(name in each.words for name in ["allreduce", "broadcast", "allgather", "barrier", "send"])
     or each.name.startswith("ProcessGroup")]
  python_groups: python_subclasses(source, ["ProcessGroup", "_distributed_c10d.Backend"])

  kineto_submodule: first(each for each in absent_submodules if "kineto" in str(each).lower())
  profiler_lacks(sought): >-
    may_earn_more(0, none, f"The Kineto submodule is not checked out. Looked for {sought}") if kineto_submodule
    else may_earn_more(0, none, f"The vendored copy of Kineto is not read. Looked for {sought}")
    if any(file.name == "libkineto.h" for file in target.files(role="vendored"))
    else may_earn_more(0, none, f"The build fetches a copy of Kineto. Looked for {sought}")
    if codebase(target.files(["*.sh", "*.cmake", "CMakeLists.txt", "setup.py"], role="product")).containing("kineto.git")
    else runtime_lacks(sought)

  # A collective that builds its result and calls nothing else moves no data.
  only_makes_work(calls): >-
    all(call.name and call.name.matches("(?i)^(make_intrusive|\\w*(ret|create|make|finished|completed?|done|dummy|fake)_?work\\w*|_?work|future|set_result|markCompleted|TORCH_CHECK)$")
        for call in calls)
  cpp_collective(name, found): >-
    runtime_part(name, found, "finished" if found.body == "real" and not found.uses_arguments and only_makes_work(found.calls())
                 else found.body, len(group_installs) > 0)
  python_collective(name, found): >-
    runtime_part(name, found.node, "finished" if found.body == "real" and found.kind == "function"
                 and only_makes_work(found.node.calls) else found.body, len(group_installs) > 0)
  collective_part(names): >-
    first(part for each in cpp_groups for name in names for part in [cpp_collective(name, each.method(name))] if part.rank == 4)
    or best_part([runtime_part(names[0], none, none, false)]
                 + [cpp_collective(name, each.method(name)) for each in cpp_groups for name in names]
                 + [python_collective(name, each.member(name)) for each in python_groups for name in names])
