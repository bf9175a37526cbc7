# What the rules of `compiles` share. They rest on what a launch settles, and never on an assumed size or type.
define:
  # `built` is one compilation of a kernel. It must translate a step whatever the launch leaves open, or may for some choices.
  must_translate(built, step): built.reach(step) == "always"
  may_translate(built, step): built.reach(step) in ["always", "optional"]
  translating(kernel, step): first(built for built in kernel.compilations if may_translate(built, step))
  unless_sure(built, step): >-
    not must_translate(built, step) and "A compile-time condition that no launch settles may turn this code off."

  extents(shape): '"[" + ", ".join([str(extent) for extent in shape]) + "]" if shape else "a scalar"'
  constants_given(kernel, built): >-
    given(built.launch, [each.name for each in kernel.parameters if first(built.forms(each)).is_constant])

  only_floats(form): all(each.floating for each in form.types)
  is_run_time(form): form.is_constant == false
  has_several_elements(form): form.size != none and form.size > 1
  is_scalar(form): form.shape != none and not form.shape
  is_power_of_two(count): count in [2 ** power for power in range(32)]
  type_words(form): >-
    str(form.types[0]) if len(form.types) == 1 else "a float" if only_floats(form)
    else " or ".join([str(each) for each in form.types])

  unbound_words(unbound, strays): >-
    ", and ".join(present([
      f"has no parameter {listed(strays)}" if strays else none,
      f"is not given {listed(unbound.missing)}" if unbound.missing else none,
      f"is given {listed(unbound.repeated)} twice" if unbound.repeated else none,
      f"is given {plural(unbound.surplus, 'argument')} too many" if unbound.surplus else none]))
