"""Tells an operator that has kernels from one that is sent to the CPU."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

_COMPOSITES = ("CompositeExplicitAutogradNonFunctional", "CompositeExplicitAutograd", "CompositeImplicitAutograd")
_Mode: Any = TorchDispatchMode


class _Tracer(_Mode):  # type: ignore[misc]
    """Follows composite operators down to those that the backend must supply."""

    def __init__(self, device: str, key: str) -> None:
        super().__init__()
        self.device, self.key = device, key
        self.without_kernel: list[str] = []

    def __torch_dispatch__(self, operator: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        places = [getattr(each, "device", each) for each in tree_leaves((args, kwargs))]
        on_device = any(isinstance(place, torch.device) and place.type == self.device for place in places)
        if on_device and not _has_kernel(operator, self.key):
            composite = next((key for key in _COMPOSITES if _has_kernel(operator, key)), None)
            if composite:
                with self:
                    return operator._op_dk(getattr(torch._C.DispatchKey, composite), *args, **kwargs)
            self.without_kernel.append(operator.name())
        return operator(*args, **kwargs)


def _has_kernel(operator: Any, key: str) -> bool:
    return bool(torch._C._dispatch_has_kernel_for_dispatch_key(operator.name(), key))


def fallback_in(device: str, call: Callable[[], Any]) -> str | None:
    """The operator that `call` leaves to a fallback, if any."""
    key = torch._C._dispatch_key_for_device(device)
    if key in ("CPU", "CUDA"):
        return None
    if torch._C._dispatch_has_backend_fallback(torch._C._dispatch_key_parse(key)):
        tracer = _Tracer(device, key)
        # The call has already worked once. An error now comes from the tracing.
        with contextlib.suppress(Exception), tracer:
            call()
        if tracer.without_kernel:
            return tracer.without_kernel[0]
    # PyTorch's `cpu_fallback` can also be registered as one operator's kernel. It moves its inputs with `_to_cpu`.
    with contextlib.suppress(Exception):
        with torch.autograd.profiler.profile() as profile:
            call()
        for event in profile.function_events:
            if event.name == "aten::_to_cpu" and event.cpu_parent:
                return str(event.cpu_parent.name)
    return None
