rationale: A backend claims a device name, and hangs its module and tensor methods on that name.
rows:
  - {id: 1.1.1, order: 1, priority: 1, path: pu1, title: "PrivateUse1 is renamed",
    step: rename,
    fix: "Call `torch.utils.rename_privateuse1_backend` on import."}
  - {id: 1.1.2, order: 2, priority: 1, path: pu1, title: "The device module is registered",
    step: module,
    fix: "Call `torch._register_device_module` on import."}
  - {id: 1.1.6, order: 6, priority: 2, path: pu1, title: "Tensor and module methods are generated",
    step: methods, since: "2.1",
    fix: "Call `torch.utils.generate_methods_for_privateuse1_backend` after the rename."}
let:
  rename: first(call for call in renames if call.callee.startswith("torch.")) or module_setup or cpp_rename
  module: module_call or module_setup or cpp_module_call
  rename_outcome: >-
    earns(2, rename, f"Registered as '{backend}' at {rename.place}") if rename
    else runtime_lacks("a call of `rename_privateuse1_backend` or `c10::register_privateuse1_backend`")
  module_registration_outcome: >-
    earns(2, module, f"Registered as `torch.{backend}` at {module.place}") if module
    else earns(2, module_assignment, f"Installed directly as `torch.{backend}` at {module_assignment.place}") if module_assignment
    else runtime_lacks("a call of `torch._register_device_module`")
  methods_outcome: >-
    earns(2, method_generation, f"Generated at {method_generation.place}") if method_generation
    else absent("a call of `generate_methods_for_privateuse1_backend`")
points: rename_outcome if row.step == "rename" else module_registration_outcome if row.step == "module" else methods_outcome
tests:
  - name: all three calls, with a name from another file
    files:
      torch_toy/names.py: NAME = "toy"
      torch_toy/__init__.py: |
        import torch
        from torch.utils import rename_privateuse1_backend as claim
        from .names import NAME

        claim(NAME)
        torch._register_device_module(NAME, object())
        torch.utils.generate_methods_for_privateuse1_backend(for_storage=True)
    points: {"*": 2}
  - name: the helper for Python backends takes all three steps
    files:
      toy.py: |
        import torch
        torch.utils.backend_registration._setup_privateuseone_for_python_backend(rename="toy")
    points: {"*": 2}
  - name: a module that is set on torch directly
    sample: bare
    files:
      torch_toy/install.py: |
        import sys
        import torch
        setattr(torch, "toy", sys.modules[__name__])
    points: {1.1.6: 0, "*": 2}
  - name: a local function of the same name, a comment and a test earn nothing
    set: {path: pu1}
    files:
      torch_toy/__init__.py: |
        # torch.utils.generate_methods_for_privateuse1_backend()
        def rename_privateuse1_backend(name):
            pass
        rename_privateuse1_backend("toy")
      tests/fake.py: |
        import torch
        torch.utils.rename_privateuse1_backend("fake")
        torch._register_device_module("fake", object())
    points: {"*": 0}
  - name: a module that C++ registers
    sample: bare
    files:
      csrc/bind.cpp: 'void bind(Module m) { torch.attr("_register_device_module")("toy", m); }'
    points: {1.1.6: 0, "*": 2}
