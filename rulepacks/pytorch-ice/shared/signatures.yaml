# Whether the backend's C++ classes fit PyTorch's. What cannot be decided is held against nobody.
define:
  certain(value): value if known(value) else none
  version_is_guessed: not param.pytorch_version and not pytorch_versions
  version_is_exact: param.pytorch_version != none or first(pytorch_versions).kind == "an exact pin"
  is_possible(release): >-
    true if version_is_guessed
    else version(release) == version(pytorch_version)[:2] if version_is_exact
    else version(release) <= version(pytorch_version)[:2] if first(pytorch_versions).kind == "an upper bound"
    else version(release) >= version(pytorch_version)[:2]
  newest_first: '[tables.releases[-1 - index] for index in range(len(tables.releases))]'
  # The releases that the backend may be built against. A fork is built against its own headers.
  possible_releases: '[] if is_pytorch_tree else [release for release in newest_first if is_possible(release)]'
  heir_in(holder, release): certain(cpp_heir(holder, pytorch_surface(release)))

  fault_in(heir):
    let:
      stale: certain(first(each for each in stale_overrides(heir) if not is_patched(each.name)))
      lacking: certain(first(each for each in unimplemented_virtuals(heir, source) if not is_patched(each.name)))
    value: >-
      f"`{stale.signature}` at {stale.place} overrides nothing" if stale
      else f"it lacks the pure virtual `{lacking.signature}`" if lacking else none
  # Why the class would not compile, if that is so for every release that the backend allows.
  compile_fault(holder):
    let:
      fault: fault_in(heir_in(holder, possible_releases[0]))
    value: >-
      f"`{holder.name}` would not compile against PyTorch {possible_releases[0]}: {fault}"
      if not version_is_guessed and possible_releases
         and all(heir_in(holder, release) and fault_in(heir_in(holder, release)) for release in possible_releases)
      else none

  fits_some_release(holder, name): >-
    any(certain(each.overrides) != false for release in possible_releases for each in heir_in(holder, release).methods
        if each.name == name)
  # A method with the name of a virtual one, and another signature. With no version named, the newest release judges it.
  hiding_fault(holder, found):
    let:
      heir: heir_in(holder, first(possible_releases))
      hiding: certain(first(each for each in hiding_methods(heir) if each.name == found.name))
    value: >-
      (f"`{hiding.signature}` at {hiding.place} does not override `{first(hiding.namesakes).signature}` "
       + f"of PyTorch {first(possible_releases)}, which never calls it")
      if not found.is_override and possible_releases and heir and hiding and not is_patched(found.name)
         and (version_is_guessed or not fits_some_release(holder, found.name))
      else none

  # A version that was read from the package may not be the one that it is built against.
  if_it_compiles(holder, evidence): >-
    earns(2, holder, evidence) if not compile_fault(holder)
    else earns(1, holder, compile_fault(holder)) if param.pytorch_version
    else may_earn_more(1, holder, compile_fault(holder))
