"""Element types and numerical accuracy."""

from __future__ import annotations

import torch

from .loading import Device
from .observing import Observations, UnavailableError, compared, difference, fact


def dtype(device: Device, name: str) -> Observations:
    kind = getattr(torch, name, None)
    if kind is None:
        raise UnavailableError(f"this PyTorch has no {name}")
    if kind.is_complex:
        left, right = torch.randn(2, 32, dtype=kind)
    elif kind.is_floating_point:
        left, right = torch.randn(2, 32, dtype=torch.float64).to(kind)
    else:
        # Large enough to show a type that is stored in a narrower one.
        top = 2 if kind == torch.bool else int(torch.iinfo(kind).max ** 0.5)
        left, right = torch.randint(top, (2, 32)).to(kind)
    ours, others = left.clone().to(device.name), right.clone().to(device.name)
    yield from compared("a copy", device, ours, left)
    if name.startswith("float8"):  # PyTorch has no arithmetic on these.
        yield from compared("a cast", device, ours.float(), left.float())
    else:
        yield from compared("a sum and a product", device, (ours + others, ours * others), (left + right, left * right))


def accuracy(device: Device, name: str) -> Observations:
    kind = getattr(torch, name)
    left, right = (torch.randn(32, 32).div(4).to(kind) for _ in range(2))
    for operator, inputs in (("add", 2), ("mul", 2), ("exp", 1), ("tanh", 1), ("mm", 2)):
        function, values = getattr(torch, operator), (left, right)[:inputs]
        got = function(*(each.to(device.name) for each in values))
        yield difference(f"`{operator}`", got, function(*(each.double() for each in values)), kind)


def large_reduction(device: Device) -> Observations:
    values = torch.rand(1 << 22)
    yield difference("a sum of four million", values.to(device.name).sum(), values.double().sum(), torch.float32)
    # The sum of these is beyond float16, and their mean is not.
    halves = values.half()
    yield difference("their mean in float16", halves.to(device.name).mean(), halves.double().mean(), torch.float16)


def repeatable_matmul(device: Device) -> Observations:
    values = torch.randn(256, 256)
    ours = values.to(device.name)
    first, *rest = (torch.mm(ours, ours).cpu() for _ in range(5))
    yield difference("the product", first, values @ values)
    yield fact("whether five runs are identical", all(torch.equal(first, each) for each in rest))
