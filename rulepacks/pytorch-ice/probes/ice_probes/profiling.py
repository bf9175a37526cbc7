"""The profiler. It records operators on the host for any device, so only the device's own activity counts."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import torch

from .loading import Device
from .observing import Observations, fact


def _profile(device: Device, **options: Any) -> Any:
    values = torch.randn(512, 512).to(device.name)
    with torch.profiler.profile(activities=torch.profiler.supported_activities(), **options) as profile:
        for _ in range(5):
            (values * values + values).cpu()
    return profile


def _timed(profile: Any) -> list[Any]:
    return [event for event in profile.events() if event.device_time_total > 0]


def activity(device: Device) -> Observations:
    yield fact("whether any event has time on the device", bool(_timed(_profile(device))))


def kernel_times(device: Device) -> Observations:
    names = {event.name for event in _timed(_profile(device))}
    yield fact("whether `mul` and `add` each have time on the device", {"aten::mul", "aten::add"} <= names)


def correlation(device: Device) -> Observations:
    tied = any(event.kernels for event in _profile(device).events() if event.name == "aten::mul")
    yield fact("whether `mul` is tied to a kernel", tied)


def trace(device: Device) -> Observations:
    profile = _profile(device)
    profile.export_chrome_trace("trace.json")
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    yield fact("whether the trace holds `mul`", any(event.get("name") == "aten::mul" for event in events))
    yield fact("whether any event has time on the device", bool(_timed(profile)))


def memory(device: Device) -> Observations:
    events = _profile(device, profile_memory=True).events()
    yield fact("whether any event has device memory", any(event.device_memory_usage > 0 for event in events))
