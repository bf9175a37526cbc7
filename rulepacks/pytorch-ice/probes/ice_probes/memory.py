"""The allocator, its statistics, pinned memory and data loading."""

from __future__ import annotations

import gc
import re
from typing import Any

import torch
from torch.utils.data import DataLoader, TensorDataset

from .loading import Device
from .observing import Observations, difference, fact, module_of

_BLOCK = 64 << 20


def _block(device: Device, size: int = _BLOCK) -> Any:
    return torch.empty(size, dtype=torch.uint8, device=device.name)


def allocated(device: Device) -> Observations:
    measure = module_of(device).memory_allocated
    gc.collect()
    before, block = measure(), _block(device)
    yield fact("whether it grows with a tensor", measure() - before >= _BLOCK)
    del block
    yield fact("whether it falls again", measure() - before < _BLOCK)


def peak(device: Device) -> Observations:
    module = module_of(device)
    size = module.max_memory_allocated() + _BLOCK
    _block(device, size)
    yield fact("whether the peak outlasts its tensor", module.max_memory_allocated() >= size)


def reserved(device: Device) -> Observations:
    module = module_of(device)
    before = module.memory_reserved()
    block = _block(device, min(before, 16 * _BLOCK) + _BLOCK)
    yield fact("whether it grows with a tensor", module.memory_reserved() > before)
    del block


def empty_cache(device: Device) -> Observations:
    module = module_of(device)
    module.empty_cache()
    _block(device, 4 * _BLOCK)
    cached = module.memory_reserved()
    module.empty_cache()
    yield fact("whether reserved memory falls", module.memory_reserved() < cached)


def summary(device: Device) -> Observations:
    report = getattr(module_of(device), "memory_summary", None) or device.module.memory_stats
    before, block = str(report()), _block(device)
    yield fact("whether the report changes with a tensor", str(report()) != before)
    del block


def exhaustion(device: Device) -> Observations:
    message = "none"
    try:
        _block(device, 1 << 50)
    except (RuntimeError, MemoryError) as error:
        message = f"{type(error).__name__}: {error}"
    readable = "about memory" if re.search(r"(?i)memory|\bOOM\b|alloc", message) else message[:120]
    yield fact("the error for a petabyte", readable, "about memory")
    values = torch.randn(4)
    yield difference("a copy made afterwards", values.to(device.name), values)


def pinned(device: Device) -> Observations:
    values = torch.randn(8)
    locked = values.pin_memory()
    yield fact("`is_pinned()` before and after", [values.is_pinned(), locked.is_pinned()], [False, True])
    yield difference("a copy of pinned memory", locked.to(device.name), values)


def _batches(device: Device, **options: Any) -> Observations:
    values = torch.randn(16, 4)
    batches = [batch for (batch,) in DataLoader(TensorDataset(values), batch_size=4, **options)]
    if options.get("pin_memory"):
        yield fact("whether batches are pinned", all(batch.is_pinned() for batch in batches))
    yield difference("the batches", torch.cat([batch.to(device.name).cpu() for batch in batches]), values)


def pinned_loader(device: Device) -> Observations:
    return _batches(device, pin_memory=True)


def loader_workers(device: Device) -> Observations:
    return _batches(device, num_workers=2, timeout=30)
