"""Random numbers and determinism."""

from __future__ import annotations

from typing import Any

import torch

from .loading import Device
from .observing import Observations, fact, module_of, on_both


def _draw(device: Device, **options: Any) -> Any:
    return torch.rand(16, device=device.name, **options).cpu().tolist()


def _repeats(first: Any, again: Any, other: Any) -> Observations:
    yield fact("whether the same start gives the same numbers", first == again)
    yield fact("whether another start gives others", first != other)


def manual_seed(device: Device) -> Observations:
    draws = []
    for seed in (1, 1, 2):
        module_of(device).manual_seed(seed)
        draws.append(_draw(device))
    yield from _repeats(*draws)


def generator(device: Device) -> Observations:
    yield from _repeats(*(_draw(device, generator=torch.Generator(device.name).manual_seed(n)) for n in (1, 1, 2)))


def state(device: Device) -> Observations:
    saved = module_of(device).get_rng_state()
    first, other = _draw(device), _draw(device)
    device.module.set_rng_state(saved)
    yield from _repeats(first, _draw(device), other)


def initial_seed(device: Device) -> Observations:
    module_of(device).manual_seed(4321)
    yield fact("the seed", device.module.initial_seed(), 4321)


def deterministic(device: Device) -> Observations:
    def colliding_sums(place: str) -> Any:
        values, slots = torch.rand(50_000).to(place), torch.randint(4, (50_000,)).to(place)
        return torch.zeros(4).to(place).index_add(0, slots, values)

    torch.use_deterministic_algorithms(True)
    try:
        yield from on_both("colliding sums", device, colliding_sums)
        runs = set()
        for _ in range(5):
            torch.default_generator.manual_seed(0)
            runs.add(tuple(colliding_sums(device.name).cpu().tolist()))
        yield fact("the number of different results in five runs", len(runs), 1)
    finally:
        torch.use_deterministic_algorithms(False)
