rationale: Kernels on the backend's Autograd key decide how gradients are recorded for its tensors.
rows:
  - {id: 10.1, order: 113, priority: 1, path: both, title: Kernels or a fallback on the Autograd key,
    fix: "Register kernels or a fallback in `TORCH_LIBRARY_IMPL(..., Autograd<Key>, m)`."}
let:
  found: >-
    first(b for b in autograd_blocks if b.block.words) or first(python_on(["Autograd" + dispatch_key])).at
    or first(heading.node for heading in operator_headings if heading.key == "autograd" and heading.value)
    or first(line for file in operator_files for line in file.search(f"^ +Autograd{dispatch_key}:"))
    or first(k.at for k in source_kernels if k.key == "Autograd" + dispatch_key)
    or first(cpp_mentions(source, "Autograd" + dispatch_key, f"\\.(?:impl|fallback)\\([^;{{}}]*::k?Autograd{dispatch_key}\\b"))
  in_source: >-
    earns(2, found, f"Registered on `Autograd{dispatch_key}` at {found.place}") if found
    else unless_traced(
      absent(f"registrations on `Autograd{dispatch_key}` and an `autograd` list for the code generator; PyTorch's default applies"),
      none if autograd_blocks else trace_of_key("Autograd"))
points: settled(in_source, first(dumped_on("Autograd" + dispatch_key)).at, f"registration on `Autograd{dispatch_key}`")
tests:
  - name: a block on the key
    sample: bare
    files:
      csrc/grad.cpp: |
        TORCH_LIBRARY_IMPL(aten, AutogradPrivateUse1, m) { m.impl("linear", toy_linear); }
    points: {10.1: 2}
  - name: the generator's autograd list produces the block
    sample: bare
    files:
      codegen/kernels.yaml: |
        supported: [abs]
        autograd: [max_pool2d]
    points: {10.1: 2}
  - name: another device's key, an empty block and a comment earn nothing
    sample: bare
    files:
      csrc/grad.cpp: |
        TORCH_LIBRARY_IMPL(aten, AutogradCPU, m) { m.impl("linear", host_linear); }
        TORCH_LIBRARY_IMPL(aten, AutogradPrivateUse1, m) { /* m.impl("linear", toy_linear); */ }
    points: {10.1: 0}
    verified: true
  - name: a kernel that names its own key
    sample: bare
    files:
      csrc/grad.cpp: |
        TORCH_LIBRARY_FRAGMENT(toy, m) { m.impl("swirl", torch::dispatch(c10::DispatchKey::AutogradPrivateUse1, swirl)); }
    points: {10.1: 2}
  - name: a key that a generator pastes together is unverified
    sample: bare
    files:
      codegen/emit.py: |
        def keys(device):
            return [device, f"Autograd{device}"]
    points: {10.1: 0}
    verified: false
    says: codegen/emit.py:2
  - name: the dispatcher holds what the source does not show
    sample: [bare, dumped]
    set: {registrations: dump.json}
    edit: [[dump.json, '{"*": "default"}', '{"aten::linear": "kernel"}']]
    points: {10.1: 2}
  - name: the dispatcher holds only PyTorch's default, so the block is never registered
    sample: [bare, dumped]
    set: {registrations: dump.json}
    files:
      csrc/grad.cpp: |
        TORCH_LIBRARY_IMPL(aten, AutogradPrivateUse1, m) { m.impl("linear", toy_linear); }
    points: {10.1: 1}
