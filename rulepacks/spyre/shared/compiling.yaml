# What the rules of `compiles` share. They rest on what a launch settles, and never on an assumed size or type.
define:
  # The first compilation that translates a step, whatever the launch leaves open or for some of its choices.
  translating(kernel, step): >-
    first(built for built in kernel.compilations if built.reach(step) in ["always", "optional"])
  unless_sure(built, step): >-
    built.reach(step) != "always" and "A compile-time condition that no launch settles may turn this code off."

  extents(shape): '"[" + ", ".join([str(extent) for extent in shape]) + "]" if shape else "a scalar"'
  constants_given(kernel, built): >-
    given(built.launch, [each.name for each in kernel.parameters if first(built.forms(each)).is_constant])

  only_floats(form): all(each.floating for each in form.types)
  is_run_time(form): form.is_constant == false
  type_words(form): >-
    str(form.types[0]) if len(form.types) == 1 else "a float" if only_floats(form)
    else " or ".join([str(each) for each in form.types])

  unbound_words(unbound, strays): >-
    ", and ".join(present([
      f"has no parameter {listed(strays)}" if strays else none,
      f"is not given {listed(unbound.missing)}" if unbound.missing else none,
      f"is given {listed(unbound.repeated)} twice" if unbound.repeated else none,
      f"is given {plural(unbound.surplus, 'argument')} too many" if unbound.surplus else none]))
