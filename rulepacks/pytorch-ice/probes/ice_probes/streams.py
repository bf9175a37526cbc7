"""Streams and events. Ones that do nothing raise no error, so each probe looks for an effect."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

import torch

from .loading import Device
from .observing import Observations, UnavailableError, difference, fact, module_of

_BUSY_SECONDS = 0.2


def new_stream(device: Device) -> Any:
    module = module_of(device)
    stream = module.Stream()
    if stream == module.current_stream():
        raise RuntimeError("a new stream is the same as the current one")
    return stream


def busy_work(device: Device) -> Callable[[], None]:
    """Something that keeps the device at work long enough to be seen."""
    square = torch.randn(2048, 2048).to(device.name)
    for _ in range(2):  # The first round warms up.
        started = time.perf_counter()
        torch.mm(square, square)
        device.module.synchronize()
    rounds = min(int(_BUSY_SECONDS / (time.perf_counter() - started)) + 1, 400)

    def work() -> None:
        for _ in range(rounds):
            torch.mm(square, square)

    return work


def _busy_stream(device: Device) -> Any:
    stream, work = new_stream(device), busy_work(device)
    with device.module.stream(stream):
        work()
    return stream


def _require_pending(marker: Any) -> None:
    if marker.query():
        raise UnavailableError("work was never seen pending, so waiting cannot be told from doing nothing")


def creation(device: Device) -> Observations:
    stream, values = new_stream(device), torch.randn(8)
    with device.module.stream(stream):
        yield fact("whether the stream is current in its block", device.module.current_stream() == stream)
        yield difference("a copy on the stream", values.to(device.name), values)


def switching(device: Device) -> Observations:
    stream, before = new_stream(device), device.module.current_stream()
    try:
        device.module.set_stream(stream)
        yield fact("whether the stream that was set is current", device.module.current_stream() == stream)
    finally:
        device.module.set_stream(before)


def synchronize(device: Device) -> Observations:
    stream = _busy_stream(device)
    _require_pending(stream)
    stream.synchronize()
    yield fact("whether queued work is done", stream.query())


def wait_stream(device: Device) -> Observations:
    waiting, busy = new_stream(device), _busy_stream(device)
    waiting.wait_stream(busy)
    _require_pending(busy)
    waiting.synchronize()
    yield fact("whether the awaited stream is done", busy.query())


def record(device: Device) -> Observations:
    event, stream = module_of(device).Event(), _busy_stream(device)
    event.record(stream)
    _require_pending(event)
    stream.synchronize()
    yield fact("whether the event is reached", event.query())


def wait_event(device: Device) -> Observations:
    for through_stream in (False, True):
        event, waiting, busy = module_of(device).Event(), new_stream(device), _busy_stream(device)
        event.record(busy)
        _require_pending(event)
        if through_stream:
            event.wait(waiting)
        (waiting if through_stream else event).synchronize()
        yield fact("whether the awaited event is reached", event.query())


def timing(device: Device) -> Observations:
    start, middle, end = (module_of(device).Event(enable_timing=True) for _ in range(3))
    work = busy_work(device)
    start.record()
    middle.record()
    work()
    end.record()
    end.synchronize()
    yield fact("whether work takes longer than none", middle.elapsed_time(end) > start.elapsed_time(middle) >= 0)


def overlap(device: Device) -> Observations:
    copying, values = new_stream(device), torch.randn(1 << 16).pin_memory()
    with device.module.stream(copying):
        values.to(device.name)  # A first allocation may wait for the whole device.
    busy = _busy_stream(device)
    with device.module.stream(copying):
        ours = values.to(device.name, non_blocking=True)
    copying.synchronize()
    yield fact("whether the copy ends while another stream computes", not busy.query())
    yield difference("the copy", ours, values)
