# How a backend's C++ classes fit their PyTorch bases. An `heir` comes from `cpp_heir(class, pytorch_surface(release))`,
# or from `cpp_heirs(code, pytorch_surface(release))`. Each list is incomplete where something cannot be decided.
define:
  # A head that a conditional cuts through may be read with the wrong branch.
  is_compiled(heir, method): >-
    is_built(heir, heir.codebase, heir.surface) and is_built(method, heir.codebase, heir.surface)
    and ("#" not in method.code or unknown(f"{method.place}: the head of `{method.name}` holds a conditional"))

  # These say `override`, and match no virtual method of a base. They do not compile.
  stale_overrides(heir): >-
    [method for method in heir.methods if method.is_override and not method.overrides and is_compiled(heir, method)]

  # These have the name of a virtual method of PyTorch's that nothing overrides. They compile, and PyTorch never calls them.
  hiding_methods(heir): >-
    [method for method in heir.methods
     if not method.is_override and not method.is_pure and any(each.is_library for each in method.namesakes)
     and not method.overrides and is_compiled(heir, method)
     and not any(each.is_overridden for each in method.namesakes if each.owner == first(method.namesakes).owner)]

  # The pure virtual methods of PyTorch's that a class lacks, though `code` makes an object of it. One that has a stale
  # override is left to `stale_overrides`.
  unimplemented_virtuals(heir, code): >-
    [virtual for virtual in heir.virtuals
     if virtual.is_library and virtual.is_pure and not virtual.is_overridden
     and not any(method.name == virtual.name and (method.conditions or method.is_override and not method.overrides)
                 for method in heir.methods)
     and is_concrete(heir, code)]
  is_concrete(heir, code): >-
    not any(method.is_pure for method in heir.methods) and is_instantiated(heir.name, code)
    and is_built(heir, heir.codebase, heir.surface)
  is_instantiated(name, code): >-
    any(true for form in tables.instantiations
        for use in cpp_mentions(code, name, form.replace("CLASS", r"(?:\w+::)*\b" + name + r"\b")))

tables:
  instantiations:
    - \bnew\s+CLASS
    - \bmake_\w+<\s*CLASS
    # A variable. `class Name final` is none.
    - CLASS\s+(?!final\b)\w+\s*[;({=]
    - \b\w*REGISTER_\w+\([^;()]*CLASS\s*[,)]
