# The backend's runtime: which code is the vendor's, what may be out of sight, and how a class's methods are graded.
tables:
  runtime:
    # Keys whose guard, hooks, allocator and device module are part of PyTorch itself.
    supplied_by_pytorch: [CUDA, XPU, MPS, MTIA]
    # Submodules that hold no part of a runtime.
    common_libraries: '(?i)googletest|gtest|benchmark|pybind|nanobind|fmt|spdlog|json|kineto|eigen|cutlass|docs?$|tests?$'
    # PyTorch's classes, whose defaults are known. A base that is neither here nor in the source may define anything.
    known_bases: '^((PrivateUse1|[A-Z]+|Accelerator)HooksInterface|DeviceGuardImplInterface|NoOpDeviceGuardImpl|(Device|Host)?Allocator|Backend|ProcessGroup|ProfilerStubs|enable_shared_from_this)$'
    # Macros that declare no method of an interface.
    plain_macros: 'COPY|MOVE|ASSIGN|DIAGNOSTIC|WARNING|PRAGMA|DEPRECATED|NODISCARD|SINGLETON|^PYBIND'

define:
  # A fork holds PyTorch's own backends too. There, only code that names the device is the vendor's.
  names_device(text): any(word.lower() in text.lower() for word in [backend, dispatch_key])
  vendors_own(found): >-
    found if path not in ["fork", "hybrid"]
    else [each for each in found if names_device(f"{each.file.relative} {brief(each.code, 200)}")]
  own_calls(names): vendors_own(cpp_calls(source, names))
  own_subclasses(bases): vendors_own(cpp_subclasses(class_source, bases))
  # In a whole tree, a class of the vendor's lies in a file that names the device. Caffe2 and the HIP disguise are PyTorch's.
  class_source: >-
    codebase([file for file in source.containing([backend, backend.upper(), dispatch_key], "cpp")
              if not file.relative.startswith("caffe2/") and "Masquerading" not in file.name])
    if is_pytorch_tree else source

  has_cpp_source: any(file.name.endswith([".cpp", ".cc", ".cxx", ".mm", ".cu"]) for file in source.files)
  has_guard: len(guard_installs + python_guard_installs) > 0
  # A wheel ships headers and binaries. What its sources define or register cannot be seen.
  runtime_is_compiled: >-
    not has_guard
    and not any(file.name.endswith([".cpp", ".cc", ".cxx", ".mm"]) for file in source.containing("DeviceGuardImpl", "cpp"))
    and any(file.name.endswith([".so", ".pyd", ".dylib"]) or file.name.endswith(".h") and "include/" in file.relative
            for file in source.files)
  loaded_extension: >-
    first(each_python_call(source, "torch.ops.load_library"))
    or first(statement for statement in python_rename.file.find("[(import_statement) (import_from_statement)] @statement")
             for words in [[word.text for word in statement.find("(identifier) @word")]] if "_C" in words and words[0] != "torch")
  runtime_submodule: first(each for each in absent_submodules if not each.text.matches(tables.runtime.common_libraries))
  # No device works without a guard. Where the source registers none, this says where the runtime may be.
  runtime_elsewhere: >-
    none if has_guard
    else "The runtime is compiled, and its source is not here" if runtime_is_compiled
    else f"PyTorch itself holds the runtime for `{dispatch_key}`, and its source is not here"
      if path == "in-tree-key" and dispatch_key in tables.runtime.supplied_by_pytorch
    else none if written_guards
    else f"The runtime may be in the submodule {runtime_submodule.text}, which is not checked out" if runtime_submodule
    else f"The runtime may be in the library that {loaded_extension.place} loads, whose source is not here"
      if not has_cpp_source and loaded_extension
    else none
  runtime_lacks(sought): >-
    may_earn_more(0, none, f"{runtime_elsewhere}. Looked for {sought}") if runtime_elsewhere else absent(sought)
  never_registered(at, what): >-
    may_earn_more(1, at, f"{what} at {at.place}; its registration would be in code that is not here") if runtime_elsewhere
    else earns(1, at, f"{what} at {at.place}, but never registered")
  # For a row that asks for the registration alone.
  lacks_registration(written, sought): >-
    runtime_lacks(sought) if written == none or runtime_elsewhere
    else earns(0, written, f"`{written.name}` is defined at {written.place}, but never registered. Looked for {sought}")
  # For a row that asks for the class. What is registered exists, whether or not it was recognised.
  lacks_class(install, sought): >-
    may_earn_more(0, install, f"The class that is registered at {install.place} could not be followed. Looked for {sought}")
    if install else runtime_lacks(sought)
  leaf_classes(classes): '[each for each in classes if not any(each.name in other.bases for other in classes)]'
  used_elsewhere(holder): >-
    first(use for use in cpp_mentions(source, holder.name)
          if use.file.name.split(".")[0] != holder.file.name.split(".")[0])

  # What a query captures with one of the spellings, in the Python files that hold one.
  python_spellings(code, query, spellings): >-
    [found for file in code.containing(spellings, "python") for found in file.find(query) if found.text in spellings]

  # A part is one method that a row asks for. `body` is a key of `stub_wording`, or none where there is no class to hold it.
  # Ranks: 0 is not there, 1 throws, 2 is a stub, 3 is written but not reached, and 4 works.
  runtime_part(name, at, body, registered):
    let:
      rank: >-
        0 if body in [none, "inherited", "hidden"] else 1 if body == "throws" else 2 if body not in ["real", "missing"]
        else 3 if body == "missing" or not registered else 4
      # Of parts that are not there, the one that says most about why.
      telling: 0.5 if body == "hidden" else 0.25 if body == "inherited" else 0
    value: '{"name": name, "at": at, "body": body, "registered": registered, "rank": rank, "weight": rank + telling}'
  best_part(parts): most(parts, "weight")
  # A setter that never looks at its argument sets nothing.
  cpp_body(found): >-
    "ignoring" if found.body == "real" and found.name.matches("(?i)^(unchecked|maybe)?(set|exchange)")
    and not found.uses_arguments else found.body
  cpp_part(name, found, registered): runtime_part(name, found, cpp_body(found), registered)
  # Where a class may get methods that cannot be seen: a macro among its members, or a base that is not here.
  unseen_members(holder): >-
    first(use for use in holder.member_macros if not use.code.matches(tables.runtime.plain_macros))
    or first(holder for base in holder.bases if not base.matches(tables.runtime.known_bases) and not cpp_classes(source, base))
  missing_part(name, holder, registered): >-
    runtime_part(name, unseen_members(holder), "hidden", registered) if unseen_members(holder)
    else runtime_part(name, holder, "inherited", registered)
  # A method that is written, and that PyTorch cannot call as it stands.
  unfit_part(part, body, fault): >-
    {"name": part.name, "at": part.at, "body": body, "registered": part.registered, "rank": 2, "weight": 2, "fault": fault}
  method_part(holder, names, registered):
    let:
      found: holder.method(names)
      part: cpp_part(names[0], found, registered)
    value: >-
      missing_part(names[0], holder, registered) if found == none
      else part if part.rank < 2
      else unfit_part(part, "stale" if fits_some_release(holder, found.name) else "hiding", hiding_fault(holder, found))
        if hiding_fault(holder, found)
      else unfit_part(part, "stale", compile_fault(holder)) if compile_fault(holder)
      else part
  # A class that is registered, and was not recognised, may have any method.
  unseen_part(name, install): runtime_part(name, install, "hidden" if install else none, true)

  stub_wording: >-
    {"constant": "returns a fixed value", "empty": "does nothing", "ignoring": "ignores its argument",
     "stock": "is PyTorch's stand-in", "finished": "only returns finished work", "cpu": "hands out CPU memory",
     "throws": "always throws", "missing": "is only declared", "real": "is implemented",
     "inherited": "is not overridden by the class", "hidden": "may come from code that could not be followed,"}
  part_note(part): >-
    f"no `{part.name}`" if part.body == none
    else part.fault if part.fault
    else f"`{part.name}` {stub_wording[part.body]} at {part.at.place}"
         + ("" if part.registered or runtime_elsewhere
            else ", which is also never registered" if part.body == "inherited"
            else "" if part.rank < 2 else ", but its class is never registered")
  parts_note(parts): '"; ".join(unique(part_note(part) for part in parts))'
  may_work(part): >-
    part.rank == 4 or part.body in ["missing", "hidden"] or part.rank == 3 and runtime_elsewhere != none
    or part.body == "stale" and not param.pytorch_version
  graded_parts(parts, sought):
    let:
      at: best_part(parts).at
      note: parts_note(parts)
    value: >-
      runtime_lacks(sought) if all(part.body == none for part in parts)
      else earns(2, at, note) if all(part.rank == 4 for part in parts)
      else (may_earn_more(0, at, note) if runtime_elsewhere or any(part.body == "hidden" for part in parts)
            else earns(0, at, note))
        if all(part.rank < 2 for part in parts)
      else may_earn_more(1, at, note) if all(may_work(part) for part in parts)
      else earns(1, at, note)

  # Allocators. Other libraries have an `Allocator` too, but only PyTorch's deals in `DataPtr`.
  is_own_device(argument): >-
    argument.matches(f"(?i){dispatch_key}|PrivateUse") or not argument.matches("(::|\\b)k?(CPU|CUDA|Meta|Lazy)$")
  allocator_installs: >-
    [call for call in own_calls(["REGISTER_ALLOCATOR", "SetAllocator"])
     if len(call.args) > 1 and not call.qualifier.matches("[.>]") and is_own_device(call.args[0])]
    or [use for use in vendors_own(present(cpp_mentions(source, "AllocatorRegisterer", r"\bAllocatorRegisterer<[^;>]*(?=>)")))
        if is_own_device(use.code.split("<")[1])]
  allocator_classes: >-
    [each for each in own_subclasses(["Allocator", "DeviceAllocator"])
     if "DataPtr" in each.words or "DeviceAllocator" in each.bases]
  is_host_allocator(holder): holder.name.matches("Host|Pinned")

  # With no allocator of its own, a backend written in Python keeps the device's data in a subclass of `Tensor`.
  tensor_subclass: >-
    none if is_pytorch_tree or allocator_installs
    else first(each for each in python_subclasses(codebase(present(source.containing(
                 ["__torch_dispatch__", "_make_wrapper_subclass", "_make_subclass", "create_empty_tensor"], "python"))), "torch.Tensor"))

  # Generators.
  generator_classes: own_subclasses(["GeneratorImpl", "CPUGeneratorImpl"])
  generator_macro: first(own_calls("REGISTER_GENERATOR_PRIVATEUSE1"))
  generator_factory: >-
    runtime_part("REGISTER_GENERATOR_PRIVATEUSE1", generator_macro, "real", true) if generator_macro
    else hook_part(["getNewGenerator"])

  kineto_submodule: first(each for each in absent_submodules if "kineto" in str(each).lower())
  profiler_lacks(sought): >-
    may_earn_more(0, none, f"The Kineto submodule is not checked out. Looked for {sought}") if kineto_submodule
    else may_earn_more(0, none, f"The vendored copy of Kineto is not read. Looked for {sought}")
    if any(file.name == "libkineto.h" for file in target.files(role="vendored"))
    else may_earn_more(0, none, f"The build fetches a copy of Kineto. Looked for {sought}")
    if codebase(target.files(["*.sh", "*.cmake", "CMakeLists.txt", "setup.py"], role="product")).containing("kineto.git")
    else runtime_lacks(sought)
