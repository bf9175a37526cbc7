# What the target release breaks in a backend's Python. Each item has a `name`, its `entry` in the surface, and its `places`.
tables:
  # Modules that may make names, but do not go on making those that they stop declaring.
  declaring_modules: [torch, torch._dynamo.decorators, torch._jit_internal, torch._inductor.remote_cache, torch.ao.nn,
    torch.distributed._functional_collectives, torch.fx.experimental.symbolic_shapes, torch.jit.frontend,
    torch.optim.optimizer, torch.utils._config_module, torch.utils._content_store, torch.utils.cpp_extension]
  # The same holds for the compiled core with its stubs, and for modules of settings.
  declaring_families: '^torch\._C\b|[._]config(_\w+)?$'
  # Names that are no longer declared, and are made on demand.
  undeclared_python_names: [torch.utils.cpp_extension.BuildExtension, torch.distributed._tensor.experimental,
    torch.distributed._tensor._utils, torch.distributed._tensor._shards_wrapper, torch.distributed._tensor.device_mesh]
  # Names that only some builds of PyTorch have.
  optional_python_names: '^torch\._C\b.*(?i:cuda|cudnn|nccl|xccl|ucc|mpi\b|xpu|mps|mtia|rocm|miopen)|\.fb(\.|$)'

define:
  # A generator's template is not Python until its holes are filled.
  python_source: codebase([file for file in source.files if file.language == "python" and file not in python_templates])
  python_templates: >-
    [file for file in source.containing(["$", "{{", "{%"], "python")
     if file.relative.matches(r"(?i)templates?[/.]") and file.text.matches(r"(?m)^[^#'\"\n]*(\$[{\w]|\{%|\{\{)")]
  # A fork is run with its own modules.
  used_python_names: '[] if is_pytorch_tree else python_uses(python_source, pytorch)'

  missing_python_names: >-
    [{"name": used.name, "entry": used.entry, "places": places} for used in used_python_names
     if may_be_missing(used) for places in [breaking_uses(used)] if places
     if is_missing(used) and not is_supplied_in_python(used)]
  # What no earlier release declared is no evidence of a break where PyTorch may make it: in a dynamic module, on a
  # class or among the operators.
  may_be_missing(used): >-
    false if known(used.entry.exists) and used.entry.exists
    else false if used.name in tables.undeclared_python_names or used.name.matches(tables.optional_python_names)
    else true if known(used.entry.exists) and used.kind in ["module", "name"]
    else was_declared(used.entry) and not is_left_to_the_build(used.entry)
  was_declared(entry): any(version(release) < version(target_release)[:2] for release in entry.releases)
  # A checkout lacks the stubs that its build writes. Their names are taken to be those of the nearest release.
  is_left_to_the_build(entry): >-
    not known(entry.exists) and not known(pytorch.python_name("torch.add").exists)
    and last(release for release in tables.releases if version(release) <= version(target_release)[:2]) in entry.releases
  is_missing(used):
    let:
      module: '".".join(used.name.split(".")[:-1])'
    value: >-
      module in tables.declaring_modules or module.matches(tables.declaring_families) or used.name.startswith("torch._C.")
      or not used.entry.exists

  # To set a name is a break only if PyTorch had it, and so no longer reads what the backend puts there.
  breaking_uses(used): >-
    [use for use in used.uses
     if (use.action != "write" or was_declared(used.entry)) and not use.is_caught and is_run(use)]
  is_run(use): is_for_release(use.node.file, target_release) and use.can_run
  is_supplied_in_python(used):
    let:
      word: last(used.name.split("."))
      path: used.name.replace(".", "/")
    value: >-
      any(use.action == "register" or use.action == "write" and (use.is_for_this_release or not was_declared(used.entry))
          for use in used.uses if use.action in ["register", "write"] and is_run(use))
      or patches_hold(path, r"--- /dev/null.*\n\+\+\+ \S*" + path + r"(\.py|/)")
      or patches_hold(word, r"(?m)^\+\s*((def|class)\s+" + word + r"\b|" + word + r"\s*[:=])")
      or not used.entry.releases and is_added_by_backend(used, word)
  # For a name that no release has had. Backends add theirs in loops over tables, in patches and from C++.
  is_added_by_backend(used, word): >-
    used.has_namesake or word == backend or patches_hold(word, r"(?m)^\+.*\b" + word + r"\b")
    or any(true for file in source.containing(f'"{word}"', "cpp"))

  # These have an `advice` too. A doubtful place is not worth a warning.
  deprecated_python: >-
    [{"name": used.name, "entry": used.entry, "advice": used.entry.deprecation, "places": places}
     for used in used_python_names if used.entry.deprecation
     for places in [[use for use in used.uses if use.action in ["import", "read"] and known(is_run(use)) and is_run(use)]] if places]
