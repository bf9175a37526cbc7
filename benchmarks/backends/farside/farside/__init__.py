import importlib
import torch

def attach():
    from . import _shim, capture, compiler
    from .driver import DRIVER
    _shim.install(DRIVER)
    name = "far"
    torch.utils.rename_privateuse1_backend(name)
    torch._register_device_module(name, importlib.import_module("farside.frontend"))
    torch.utils.generate_methods_for_privateuse1_backend()
    capture.install()
    compiler.install(name)
