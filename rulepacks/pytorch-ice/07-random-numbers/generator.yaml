rationale: Random operators draw from a generator that PyTorch can make for the device.
rows:
  - id: "7.1"
    order: 57
    priority: 1
    path: both
    title: "A generator class derives from `c10::GeneratorImpl`"
    fix: "Derive a class from `c10::GeneratorImpl`, and hand it out from the hooks."
  - id: "7.2"
    order: 58
    priority: 2
    path: pu1
    since: "2.1"
    title: "The generator is registered"
    fix: "Override the hook `getNewGenerator`, which replaces `REGISTER_GENERATOR_PRIVATEUSE1`."
  - id: "7.5"
    order: 61
    priority: 2
    path: both
    title: "`torch.Generator` can be made for the device"
    fix: "Override the hook `getNewGenerator`."
let:
  written: first(generator_classes)
  replaced: first(python_assignments(source, "torch.Generator"))
  # Before the hook existed, PyTorch's constructor named the class of each of its own devices.
  built_in: >-
    first(cpp_mentions(codebase(target.files("torch/csrc/Generator.cpp")), written.name)) if is_pytorch_tree and written else none
  factory: generator_factory.at if generator_factory.rank == 4 and "CPUGenerator" not in generator_factory.at.text else none
  has_no_hook: generator_factory.rank == 0
  class_outcome: >-
    lacks_class(factory, "a subclass of `c10::GeneratorImpl`") if not written
    else if_it_compiles(written, f"`{written.name}` at {written.place}") if generator_factory.rank == 4 or used_elsewhere(written)
    else never_registered(written, f"`{written.name}` is defined")
  registration_outcome: >-
    earns(2, generator_macro, f"Registered at {generator_macro.place}") if generator_macro
    else graded_parts([generator_factory], "the hook `getNewGenerator` and `REGISTER_GENERATOR_PRIVATEUSE1`")
  replacement_outcome: >-
    earns(2, replaced, f"`torch.Generator` is replaced at {replaced.place}, and `{written.name}` is at {written.place}") if written
    else may_earn_more(1, replaced, f"`torch.Generator` is replaced at {replaced.place}, with no generator class in C++")
  constructor_outcome: >-
    registration_outcome if generator_macro
    else earns(2, built_in, f"`torch.Generator` makes `{written.name}` at {built_in.place}") if built_in
    else replacement_outcome if has_no_hook and replaced
    else never_registered(written, f"`{written.name}` is defined") if has_no_hook and written
    else registration_outcome
points: class_outcome if row.id == "7.1" else registration_outcome if row.id == "7.2" else constructor_outcome
tests:
  - name: a complete runtime
    sample: [bare, runtime]
    points: 2
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    points: 0
  - name: the older macro
    sample: bare
    files:
      csrc/random.cpp: |
        struct Dice : c10::GeneratorImpl {};
        REGISTER_GENERATOR_PRIVATEUSE1(make_dice)
    points: 2
  - name: a class that only its own files and a test mention
    sample: bare
    files:
      csrc/dice.h: |
        struct TORCH_API Dice : c10::GeneratorImpl { void roll(); };
      csrc/dice.cpp: |
        void Dice::roll() { state++; }
      tests/roll.cpp: |
        Dice dice;
    points: {"7.2": 0, "*": 1}
  - name: a replacement for `torch.Generator` hands the class out
    sample: bare
    files:
      csrc/dice.h: |
        struct Dice : c10::GeneratorImpl {};
      csrc/bind.cpp: |
        Generator make_dice() { return at::make_generator<Dice>(); }
      torch_toy/dice.py: |
        import torch
        torch.Generator = choose_generator
    points: {"7.2": 0, "*": 2}
