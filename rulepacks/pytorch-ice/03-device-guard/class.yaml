rationale: Every operator call switches device through the guard.
rows:
  - id: "3.1"
    order: 29
    priority: 1
    path: both
    title: "A guard class derives from `DeviceGuardImplInterface`"
    fix: "Derive a class from `c10::impl::DeviceGuardImplInterface` and register it."
let:
  written: first(guard_classes) or python_guard_class.node
points: >-
  if_it_compiles(written, f"Defined at {written.place}, and registered") if guard_classes and has_guard
  else earns(2, written, f"Defined at {written.place}, and registered") if written and has_guard
  else never_registered(written, "Defined") if written
  else earns(1, stock_guard, f"PyTorch's stand-in guard is installed at {stock_guard.place}") if stock_guard
  else lacks_class(unseen_guard, "a subclass of `DeviceGuardImplInterface`")
tests:
  - name: a complete runtime
    sample: [bare, runtime]
    points: 2
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    points: 0
  - name: PyTorch's stand-in
    sample: bare
    files:
      torch_toy/setup_device.py: |
        import torch
        from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

        class Hooks(torch._C._acc.PrivateUse1Hooks):
            def is_available(self):
                return driver.count() > 0

        _setup_privateuseone_for_python_backend("toy", hook=Hooks())
    points: 1
  - name: never registered
    sample: bare
    files:
      csrc/guard.cpp: |
        class TOY_API Guard : c10::impl::DeviceGuardImplInterface {};
    points: 1
