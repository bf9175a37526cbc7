"""The kinds of observation, and the small things that probes share."""

from __future__ import annotations

import copy
import dis
import importlib
import importlib.util
import inspect
from collections.abc import Callable, Iterator
from typing import Any

import torch

from .loading import Device

Observation = dict[str, Any]
Observations = Iterator[Observation]

_HUGE = 1e30  # JSON has no infinity.
_INERT = {"RESUME", "NOP", "LOAD_CONST", "LOAD_SMALL_INT", "RETURN_VALUE", "RETURN_CONST"}


class UnavailableError(Exception):
    """This machine cannot try the probe. It says nothing about the backend."""


def fact(what: str, got: Any, wanted: Any = True) -> Observation:
    return {"what": what, "got": str(got), "wanted": str(wanted)}


def difference(what: str, got: Any, reference: Any, precision: Any = None) -> Observation:
    """The largest difference from the CPU's values: absolute up to 1, and relative above."""
    if got.shape != reference.shape:
        return fact(f"the shape of {what}", list(got.shape), list(reference.shape))
    wide = torch.complex128 if reference.is_complex() else torch.float64
    ours, theirs = got.detach().cpu().to(wide), reference.detach().to(wide)
    gaps = ((ours - theirs).abs() / theirs.abs().clamp(min=1)).nan_to_num(_HUGE, _HUGE)
    largest = float(f"{gaps.max().item():.2g}")
    return {"what": what, "difference": largest, "precision": str(precision or reference.dtype).removeprefix("torch.")}


def compared(what: str, device: Device, got: Any, reference: Any) -> Observations:
    """A result, or several, must be on the device with the reference's type and values."""
    pairs = zip(got, reference, strict=True) if isinstance(reference, tuple | list) else [(got, reference)]
    for ours, theirs in pairs:
        yield fact(f"the device of {what}", ours.device.type, device.name)
        yield fact(f"the dtype of {what}", ours.dtype, theirs.dtype)
        yield difference(what, ours, theirs)


def on_both(what: str, device: Device, compute: Callable[[str], Any]) -> Observations:
    """Computes on the CPU and on the device, from the same random inputs."""
    results = []
    for place in ("cpu", device.name):
        torch.default_generator.manual_seed(0)
        results.append(compute(place))
    yield from compared(what, device, results[1], results[0])


def module_of(device: Device) -> Any:
    if device.module is None:
        raise UnavailableError(f"there is no `torch.{device.name}` to try")
    return device.module


def stubs(device: Device, *names: str) -> Observations:
    """The functions of the device module that only return a constant."""
    for name in names:
        function = getattr(module_of(device), name)
        if inspect.isfunction(function) and {each.opname for each in dis.get_instructions(function)} <= _INERT:
            yield {"stub": name}


def library(name: str) -> Any:
    if importlib.util.find_spec(name) is None:
        raise UnavailableError(f"{name} is not installed")
    try:
        return importlib.import_module(name)
    except Exception as error:
        raise UnavailableError(f"{name} cannot be imported ({type(error).__name__})") from error


def small_model() -> Any:
    return torch.nn.Sequential(torch.nn.Linear(8, 16), torch.nn.ReLU(), torch.nn.Linear(16, 4))


def moved(model: Any, place: str) -> Any:
    return copy.deepcopy(model).to(place)
