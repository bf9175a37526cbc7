"""The device, its module, and `torch.accelerator`."""

from __future__ import annotations

import torch

from . import loading
from .loading import Device
from .observing import Observations, UnavailableError, compared, difference, fact, module_of, moved, small_model, stubs
from .streams import busy_work, new_stream


def names(device: Device) -> Observations:
    for spelling in (device.name, f"{device.name}:0"):
        values = torch.randn(3)
        yield from compared(f"a tensor on `{spelling}`", device, values.to(torch.device(spelling)), values)


def autoload(device: Device) -> Observations:
    if device.loaded_by == loading.FOLDER:
        raise UnavailableError("the backend is not installed, so PyTorch cannot find its entry point")
    yield fact("what the device takes", device.loaded_by, loading.AUTOLOAD)


def is_available(device: Device) -> Observations:
    yield fact("`is_available()`", module_of(device).is_available())
    yield from stubs(device, "is_available")


def count(device: Device) -> Observations:
    yield fact("whether `device_count()` is positive", module_of(device).device_count() > 0)
    yield from stubs(device, "device_count")


def _require_two(device: Device) -> None:
    if device.count < 2:
        raise UnavailableError("it needs two devices, and there is one")


def indices(device: Device) -> Observations:
    _require_two(device)
    values = torch.randn(3)
    second = values.to(f"{device.name}:1")
    yield fact("the index of a tensor put on device 1", second.device.index, 1)
    yield difference("a copy between devices", second.to(f"{device.name}:0"), values)


def selection(device: Device) -> Observations:
    _require_two(device)
    module = module_of(device)
    try:
        module.set_device(1)
        yield fact("the current device", module.current_device(), 1)
        yield fact("the index of a new tensor", torch.empty(1, device=device.name).device.index, 1)
    finally:
        module.set_device(0)


def synchronize(device: Device) -> Observations:
    module = module_of(device)
    values = torch.randn(64)
    ours = values.to(device.name)
    module.synchronize()
    yield difference("a copy", ours, values)
    yield from stubs(device, "synchronize")


def tensor_methods(device: Device) -> Observations:
    values = torch.randn(3)
    ours = getattr(values, device.name)()
    yield from compared(f"`Tensor.{device.name}()`", device, ours, values)
    yield fact(f"`is_{device.name}`", [getattr(each, f"is_{device.name}") for each in (ours, values)], [True, False])


def module_to(device: Device) -> Observations:
    model = small_model()
    yield from compared("a parameter", device, list(moved(model, device.name).parameters()), list(model.parameters()))


def _require_accelerator(device: Device) -> None:
    if not hasattr(torch, "accelerator"):
        raise UnavailableError("this PyTorch has no `torch.accelerator`")
    current = torch.accelerator.current_accelerator()
    if current is None or current.type != device.name:
        raise RuntimeError(f"`torch.accelerator` stands for {current}")


def accelerator_index(device: Device) -> Observations:
    _require_accelerator(device)
    index = torch.empty(1, device=device.name).device.index
    current = getattr(torch.accelerator, "current_device_index", None) or torch.accelerator.current_device_idx
    yield fact("the current index", current(), index)


def accelerator_count(device: Device) -> Observations:
    _require_accelerator(device)
    yield fact("the count", torch.accelerator.device_count(), device.count)


def accelerator_available(device: Device) -> Observations:
    _require_accelerator(device)
    yield fact("`is_available()`", torch.accelerator.is_available())


def accelerator_synchronize(device: Device) -> Observations:
    _require_accelerator(device)
    torch.accelerator.synchronize()
    if not hasattr(device.module, "Stream"):
        raise UnavailableError("with no streams, waiting cannot be told from doing nothing")
    stream, work = new_stream(device), busy_work(device)
    with device.module.stream(stream):
        work()
    torch.accelerator.synchronize()
    yield fact("whether queued work is done", stream.query())


def accelerator_streams(device: Device) -> Observations:
    _require_accelerator(device)
    before, stream = torch.accelerator.current_stream(), torch.Stream(device.name)
    yield fact("whether a new stream differs from the current one", stream.stream_id != before.stream_id)
    try:
        torch.accelerator.set_stream(stream)
        yield fact("the current stream", torch.accelerator.current_stream().stream_id, stream.stream_id)
    finally:
        torch.accelerator.set_stream(before)
