"""Pebble: a PrivateUse1 backend whose device memory is a CPU tensor. It is small on purpose."""

from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

from . import device

NAME = "pebble"
_started = False


def start():
    global _started
    if _started:
        return
    _started = True
    _setup_privateuseone_for_python_backend(rename=NAME, backend_module=device)
    from . import kernels  # noqa: F401  (importing it registers them)
