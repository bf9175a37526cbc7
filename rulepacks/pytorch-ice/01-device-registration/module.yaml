rationale: PyTorch and user code ask the device module whether a device is there, and wait on it.
rows:
  - {id: 1.2.3, order: 9, priority: 1, path: both, title: "`torch.<name>.is_available()`",
    names: [is_available],
    fix: "Define `is_available()` in the device module, and ask the driver."}
  - {id: 1.2.4, order: 10, priority: 1, path: both, title: "`torch.<name>.device_count()`",
    names: [device_count],
    fix: "Define `device_count()` in the device module, and ask the driver."}
  - {id: 1.2.7, order: 13, priority: 2, path: both, title: "`torch.<name>.synchronize()`",
    names: [synchronize],
    fix: "Define `synchronize()` in the device module, and wait for queued work."}
points: module_row(row.names)
tests:
  - name: real functions, re-exported by a star import
    sample: with_module
    files:
      torch_toy/toy.py: from .api import *
      torch_toy/api.py: |
        def is_available(*args):
            return driver.is_available(*args)
        def device_count(*args):
            return driver.device_count(*args)
        def synchronize(*args):
            return driver.synchronize(*args)
    points: {"*": 2}
  - name: the names in a comment, another class, a doc and a test earn nothing
    sample: with_module
    files:
      torch_toy/toy.py: |
        # To do: is_available, device_count, synchronize
        class Other:
            def is_available(*args):
                return driver.is_available(*args)
            def device_count(*args):
                return driver.device_count(*args)
            def synchronize(*args):
                return driver.synchronize(*args)
      docs/api.md: is_available, device_count, synchronize
      tests/toy.py: "def is_available(): return driver.run()"
    points: {"*": 0}
  - name: a factory's bound methods, one constant and one that seeks a function the extension lacks
    files:
      torch_toy/__init__.py: |
        import types
        import torch

        class State:
            def ready(self):
                return getattr(self.native, "ready", lambda: True)()
            def count(self):
                return 1
            def drain(self):
                wait = getattr(self.native, "drain", None)
                if wait:
                    wait()

        def build():
            state = State()
            made = types.ModuleType("toy")
            made.is_available = state.ready
            made.device_count = state.count
            made.synchronize = state.drain
            return made

        torch.utils.rename_privateuse1_backend("toy")
        torch._register_device_module("toy", build())
      csrc/bind.cpp: |
        // m.def("ready", &ready);
        PYBIND11_MODULE(_C, m) { m.def("drain", &drain); }
    points: {1.2.3: 1, 1.2.4: 1, 1.2.7: 2}
  - name: a function that only raises, and one that comes from the extension by a star import
    sample: with_module
    files:
      torch_toy/toy.py: |
        from ._C import *
        def synchronize():
            raise NotImplementedError
      csrc/bind.cpp: 'PYBIND11_MODULE(_C, m) { m.def("device_count", &count); }'
    points: {1.2.4: 2, "*": 0}
  - name: a Python backend passes its module to the setup helper
    files:
      toy.py: |
        from torch.utils.backend_registration import _setup_privateuseone_for_python_backend as set_up
        class Api:
            def device_count(self):
                return len(boards())
        set_up("toy", backend_module=Api())
    points: {1.2.4: 2, "*": 0}
  - name: the setup helper's default module is a stub
    files:
      toy.py: |
        import torch
        torch.utils.backend_registration._setup_privateuseone_for_python_backend("toy")
    points: {1.2.7: 0, "*": 1}
  - name: a module that is never registered
    sample: bare
    files:
      torch_toy/toy.py: "def device_count(): return len(boards())"
    points: {1.2.4: 1, "*": 0}
  - name: on a key that PyTorch owns, equivalents have other homes and names
    sample: on_in_tree_key
    files:
      torch_ipu/__init__.py: from .top import *
      torch_ipu/top.py: |
        def device_count():
            return len(boards())
        def sync():
            native.flush()
    points: {1.2.3: 0, "*": 2}
  - name: a function is as real as the extension's function, or the guard's method, that it reaches
    sample: with_module
    files:
      torch_toy/toy.py: |
        import torch
        from . import _C
        def is_available():
            return _C.probe()
        def device_count():
            return _C.count()
        synchronize = torch.accelerator.synchronize
      csrc/bind.cpp: |
        struct ToyGuard : DeviceGuardImplInterface { void synchronizeDevice(DeviceIndex i) const override {} };
        C10_REGISTER_GUARD_IMPL(PrivateUse1, ToyGuard);
        NB_MODULE(_C, m) { m.def("probe", [] { return drvProbe(); }); m.def("count", [] { return 1; }); }
    says: only passes on
    points: {1.2.3: 2, "*": 1}
  - name: a method that the extension binds is no function of the module
    sample: with_module
    files:
      torch_toy/toy.py: from ._C import *
      csrc/bind.cpp: 'PYBIND11_MODULE(_C, m) { py::class_<Queue>(m, "Stream").def("synchronize", &Queue::drain); }'
    points: 0
  - name: a module that forwards unknown names may have any
    sample: with_module
    files:
      torch_toy/toy.py: "def __getattr__(name): return getattr(sdk, name)"
    verified: false
    says: torch_toy/toy.py:1 may supply it
    points: 0
  - name: a module that fetches the names that it lists, and one that is set from outside
    sample: with_module
    files:
      torch_toy/toy.py: |
        LAZY = {"device_count": "boards"}
        def __getattr__(name): return getattr(load(LAZY[name]), name)
      torch_toy/boards.py: |
        import torch
        def device_count(): return driver.count()
        torch.toy.synchronize = lambda: driver.drain()
    points: {1.2.3: 0, "*": 2}
  - name: a module that could not be followed
    sample: bare
    files:
      torch_toy/install.py: |
        import torch
        def install(module):
            torch._register_device_module("toy", module)
    verified: false
    points: 0
  - name: PyTorch's own module serves the key
    sample: on_in_tree_key
    edit: [[csrc/guard.cpp, IPU, XPU]]
    verified: false
    says: PyTorch's own
    points: 0
  - name: PyTorch's module for MTIA calls the hooks
    files:
      csrc/hooks.cpp: |
        struct Hooks : at::MTIAHooksInterface {
          bool hasMTIA() const override { return drvProbe(); }
          DeviceIndex deviceCount() const override { return 1; }
        };
        REGISTER_MTIA_HOOKS(Hooks);
        C10_REGISTER_GUARD_IMPL(MTIA, ToyGuard);
    points: {1.2.3: 2, 1.2.4: 1, 1.2.7: 0}
  - name: a factory's module gains functions afterwards, and is set under a constant
    files:
      torch_toy/__init__.py: |
        import types
        import torch
        NAME = "toy"
        def blank():
            made = types.ModuleType(NAME)
            return made
        api = blank()
        api.synchronize = lambda: driver.drain()
        def export(function):
            setattr(api, function.__name__, function)
        @export
        def device_count(): return driver.count()
        torch.utils.rename_privateuse1_backend(NAME)
        setattr(torch, NAME, api)
    points: {1.2.3: 0, "*": 2}
