rationale: Kernels on the backend's Autograd key decide how gradients are recorded for its tensors.
rows:
  - {id: 10.1, order: 113, priority: 1, path: both, title: Kernels or a fallback on the Autograd key,
    fix: "Register kernels or a fallback in `TORCH_LIBRARY_IMPL(..., Autograd<Key>, m)`."}
let:
  found: >-
    first(b for b in autograd_blocks if b.block.words) or first(python_on(["Autograd" + dispatch_key])).at
    or first(heading.node for heading in operator_headings if heading.key == "autograd" and heading.value)
    or first(line for file in operator_files for line in file.search(f"^ +Autograd{dispatch_key}:"))
points: >-
  earns(2, found, f"Registered on `Autograd{dispatch_key}` at {found.place}") if found
  else absent(f"registrations on `Autograd{dispatch_key}` and an `autograd` list for the code generator; PyTorch's default applies")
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
