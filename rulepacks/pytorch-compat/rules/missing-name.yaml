id: missing-name
title: Every name of PyTorch's that the backend uses exists
severity: fail
checks:
  - id: cpp
    each: name in missing_cpp_names for place in name.places
    one_for: name.name
    evidence: "{name_is_gone(name.entry)}"

  - id: python
    each: name in missing_python_names for place in name.places
    one_for: name.name
    evidence: "{name_is_gone(name.entry)}"
    fix: Use what replaced it, behind `try` or a test of the version if older releases must still work.
tests:
  - name: Python modules and names that are gone, under any alias
    set: {pytorch_version: "2.13"}
    files:
      toy/compat.py: "import torch.cuda._utils as helpers"
      toy/saving.py: |
        import importlib
        from unittest import mock
        import torch as t
        from torch._namedtensor_internals import check_serializing_named_tensor  # expect: fail
        from .compat import helpers
        check_serializing_named_tensor(t.ones(1))
        helpers._dummy_type("Stream")  # expect: fail
        utils = t.serialization
        getattr(utils, "_privateuse1_deserialize")  # expect: fail
        getattr(utils, "_optional", None)
        importlib.import_module("torch._six")  # expect: fail
        mock.patch("torch.serialization._privateuse1_tag")  # expect: fail
        def shadowed(utils): return utils._anything
    says: The last release that had it is 2.12
  - name: a star import, a member of a class, a setting, an overload and a patch
    set: {pytorch_version: "2.13"}
    files:
      toy/uses.py: |
        import torch
        from torch.serialization import *
        torch.Tensor.refine_names  # expect: fail
        torch.Tensor.add, torch.Tensor.__name__, torch.ops.aten.add.overloads()
        torch._dynamo.config.skip_fsdp_hooks = True  # expect: fail
        torch.ops.aten.softmax.Dimname  # expect: fail
        torch.cuda._utils._dummy_type = print  # expect: fail
        torch._export.capture_pre_autograd_graph  # expect: fail
        load("weights.pt")
      toy/stars.py: |
        from torch.fx.node import *
        from torch.cuda._utils import *
        from torch._inductor.utils import *
        has_triton()  # expect: fail
  - name: Python guards
    set: {pytorch_version: "2.13"}
    files:
      toy/guarded.py: |
        from __future__ import annotations
        import contextlib, typing, torch
        from torch.cuda import _utils
        if typing.TYPE_CHECKING:
            from torch.cuda._utils import _dummy_type
        with contextlib.suppress(AttributeError):
            _utils._dummy_type
        try:
            from torch._utils import _dummy_type
        except ImportError:
            from torch.cuda._utils import _dummy_type
        try:
            import torch._namedtensor_internals
            HAS_NAMES = True
        except ImportError:
            HAS_NAMES = False
        def load_names():
            import torch._namedtensor_internals
        try:
            load_names()
        except ModuleNotFoundError:
            pass
        def early(kind: _utils._dummy_type):
            if HAS_NAMES:
                torch.Tensor.refine_names
            if not hasattr(_utils, "_dummy_type"):
                return None
            return _utils._dummy_type
  - name: Python guards that do not help
    set: {pytorch_version: "2.13"}
    files:
      toy/guarded.py: |
        import torch
        try:
            import torch._namedtensor_internals
        except ImportError:
            from torch.cuda._utils import _dummy_type  # expect: fail
        try:
            torch.serialization._privateuse1_tag  # expect: fail
        except ImportError:
            pass
        try:
            def later(): torch.serialization._privateuse1_deserialize  # expect: fail
        except Exception:
            pass
        if torch.__version__ >= "2.2" and torch.cuda.is_available():
            torch._C._OutOfMemoryError  # expect: fail
  - name: tests of the version, in any module, and what only they lead to
    set: {pytorch_version: "2.13"}
    files:
      toy/versions.py: |
        import torch
        from packaging import version
        MAJOR, MINOR = map(int, torch.__version__.split(".")[:2])
        IS_OLD_TORCH_2 = False
        if MINOR < 2:
            IS_OLD_TORCH_2 = True
        def at_least(wanted):
            return version.parse(torch.__version__).release >= version.parse(wanted).release
      toy/__init__.py: |
        import torch
        from . import versions
        from .versions import MINOR
        def patch_old(): torch.cuda._utils._dummy_type
        if MINOR < 3 or versions.IS_OLD_TORCH_2:
            from . import legacy
        if not versions.at_least("2.3"):
            patch_old()
        if torch.__version__ < (2, 3) or torch.__version__.startswith("2.2."):
            torch.cuda._utils._dummy_type
      toy/legacy.py: from . import older
      toy/older.py: from torch.cuda._utils import _dummy_type
      toy/torch_2_1/streams.py: from torch.cuda._utils import _dummy_type
  - name: a test of the version that only a run settles
    set: {pytorch_version: "2.13"}
    files:
      toy/streams.py: |
        from toy._C import built_torch_version
        if built_torch_version() < 20300:
            from torch.cuda._utils import _dummy_type
    status: UNKNOWN
  - name: Python names that the backend supplies, or that PyTorch makes
    set: {pytorch_version: "2.13"}
    files:
      toy/__init__.py: |
        import sys, torch
        from torch.utils.cpp_extension import BuildExtension
        from torch.distributed._tensor.experimental import register_sharding
        torch.backends.__setattr__("toy", sys)
        sys.modules["torch.gadget"] = sys.modules[__name__]
        torch.nn.swizzle = print
        if not hasattr(torch.cuda._utils, "_dummy_type"):
            torch.cuda._utils._dummy_type = print
      toy/uses.py: |
        import torch.gadget, torch.utils.twirl
        torch.nn.swizzle(torch.toy.device_count(), torch.cuda._utils._dummy_type)
      patches/twirl.patch: "--- /dev/null\n+++ b/torch/utils/twirl.py\n"
