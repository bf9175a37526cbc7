import functools


@functools.cache
def register():
    import torch
    from torch.utils.backend_registration import _setup_privateuseone_for_python_backend
    from . import device_module, kernels, registry

    _setup_privateuseone_for_python_backend("ember", backend_module=device_module)
    lib = torch.library.Library("aten", "IMPL")
    for name, fn in registry.KERNELS:
        lib.impl(name, fn, "PrivateUse1")
    return lib
