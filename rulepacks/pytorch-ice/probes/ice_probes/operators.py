"""One probe for each operator that the checklist names."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch
from torch.nn import functional

from .fallbacks import fallback_in
from .loading import Device
from .observing import Observations, compared, fact

# What to call, and its inputs: tensors are moved to the device, and the word `device` stands for the device.
Case = tuple[Callable[..., Any], list[Any]]


def _named(names: str, *inputs: Any, **options: Any) -> dict[str, Case]:
    def case(name: str) -> Case:
        function = getattr(functional, name, None) or getattr(torch, name)
        return lambda *values: function(*values, **options), list(inputs)

    return {name: case(name) for name in names.split()}


def _methods(names: str, *inputs: Any) -> dict[str, Case]:
    return {name: (getattr(torch.Tensor, name), list(inputs)) for name in names.split()}


def _cases() -> dict[str, Case]:
    new = torch.randn
    x, y, positive, image = new(5, 7), new(5, 7), torch.rand(5, 7) + 0.5, new(2, 4, 9, 9)
    rows, columns, labels = torch.tensor([3, 0, 4]), torch.rand(5, 7).argsort()[:, :3].clone(), torch.arange(5)
    mask = torch.stack([x[0] > 0, x[0] > 99, x[0] > -99, x[1] > 0, x[2] > 0])
    return {
        **_named("abs neg exp sin cos tanh sigmoid relu gelu silu clone zeros_like", x),
        **_named("log sqrt", positive),
        **_named("add sub mul maximum minimum", x, y),
        **_named("div remainder", x, positive),
        **_named("pow", positive, y),
        **_named("sum mean max min argmax argmin prod softmax log_softmax sort argsort", x, dim=1),
        **_named("any all", mask, dim=1),
        **_named("eq ne lt gt le ge", x.round(), y.round()),
        **_named("mm matmul", x, new(7, 3)),
        **_named("bmm", new(2, 5, 7), new(2, 7, 3)),
        **_named("addmm", new(3), x, new(7, 3)),
        **_named("linear", x, new(3, 7), new(3)),
        **_named("einsum", "ij,kj->ik", x, y),
        **_named("batch_norm", image, new(4), torch.rand(4) + 0.5, new(4), new(4)),
        **_named("layer_norm", x, [7], new(7), new(7)),
        **_named("group_norm", image, 2, new(4), new(4)),
        **_named("instance_norm", image),
        **_named("scaled_dot_product_attention", new(2, 2, 8, 16), new(2, 2, 8, 16), new(2, 2, 8, 16), is_causal=True),
        **_named("conv1d", new(2, 4, 9), new(3, 4, 3)),
        **_named("conv2d", image, new(3, 4, 3, 3), new(3), padding=1),
        **_named("conv3d", new(1, 2, 5, 5, 5), new(3, 2, 3, 3, 3)),
        **_named("conv_transpose2d", image, new(4, 3, 3, 3), stride=2),
        **_named("max_pool2d avg_pool2d adaptive_avg_pool2d", image, 2),
        **_named("embedding", rows, x),
        **_named("embedding_bag", rows, x, torch.tensor([0, 2])),
        **_named("cross_entropy nll_loss", x, labels),
        **_named("mse_loss binary_cross_entropy_with_logits", x, positive - 0.5),
        **_methods("topk", x, 3),
        **_methods("index_select", x, 0, rows),
        **_methods("gather", x, 1, columns),
        **_methods("scatter", x, 1, columns, y),
        **_methods("masked_fill", x, mask, 2.5),
        **_methods("index_put", x, (rows,), new(3, 7)),
        **_methods("reshape view", x, (7, 5)),
        **_methods("permute", image, (0, 3, 1, 2)),
        **_methods("transpose", x, 0, 1),
        **_methods("chunk split", x, 2),
        **_methods("unsqueeze", x, 1),
        **_methods("squeeze", new(5, 1, 7)),
        **_methods("expand repeat", new(1, 7), (3, 7)),
        **_methods("copy_", x, y),
        **_methods("fill_", x, 2.5),
        **_methods("zero_ half bfloat16", x),
        **_methods("int bool", (x * 3).round()),
        **_methods("float", labels),
        **_methods("to", x * 3, torch.int64),
        "index": (lambda values, chosen: values[chosen], [x, rows]),
        "contiguous": (lambda values: values.t().contiguous().view(-1), [x]),
        "cat": (lambda *parts: torch.cat(parts, 1), [x, y]),
        "stack": (lambda *parts: torch.stack(parts, 1), [x, y]),
        "zeros": (lambda place: torch.zeros(5, 7, device=place), ["device"]),
        "ones": (lambda place: torch.ones(5, 7, device=place), ["device"]),
        "full": (lambda place: torch.full((5, 7), 2.5, device=place), ["device"]),
        "arange": (lambda place: torch.arange(2, 20, 3, device=place), ["device"]),
        "linspace": (lambda place: torch.linspace(-1, 2, 7, device=place), ["device"]),
        "empty.memory_format": (lambda place: torch.empty(5, 7, dtype=torch.int32, device=place).copy_(x), ["device"]),
        "empty_like": (lambda values: torch.empty_like(values).copy_(y), [x]),
        "_copy_from": (lambda values: values.copy_(new(7, 5, generator=_seeded()).t()), [x]),
        "_copy_from_and_resize": (lambda values: values.copy_(y.double()), [x]),
        "_local_scalar_dense": (lambda value: torch.tensor(value.item()).to(value.device), [torch.tensor(2.5)]),
    }


def _seeded() -> Any:
    return torch.Generator().manual_seed(1)


# Samplers cannot match the CPU's values, so their mean and deviation are compared.
_SAMPLES = 100_000
_SAMPLERS: dict[str, Callable[[Any], Any]] = {
    "uniform_": lambda ones: ones.uniform_(-1, 3),
    "normal_": lambda ones: ones.normal_(1, 2),
    "bernoulli_": lambda ones: ones.bernoulli_(0.3),
    "dropout": lambda ones: functional.dropout(ones, 0.3),
    "rand": lambda ones: torch.rand(_SAMPLES, device=ones.device),
    "randn": lambda ones: torch.randn(_SAMPLES, device=ones.device),
}
_VIEWS = {"view", "permute", "transpose", "expand"}


def _placed(value: Any, place: str) -> Any:
    if isinstance(value, torch.Tensor):
        return value.clone().to(place)
    if isinstance(value, tuple):
        return tuple(_placed(each, place) for each in value)
    return place if value == "device" else value


def observe(name: str, device: Device) -> Observations:
    function, inputs = (_SAMPLERS[name], [torch.ones(_SAMPLES)]) if name in _SAMPLERS else _cases()[name]
    ours = _placed(tuple(inputs), device.name)
    got, reference = function(*ours), function(*_placed(tuple(inputs), "cpu"))
    if name in _SAMPLERS:
        yield from _sampled(device, got, reference)
        yield fact(
            "whether a second draw repeats the first", torch.equal(got.cpu().clone(), function(*ours).cpu()), False
        )
    else:
        yield from compared("the result", device, got, reference)
    if name in _VIEWS:
        yield fact("the strides", got.stride(), reference.stride())
    if operator := fallback_in(device.name, lambda: function(*ours)):
        yield {"fallback": operator}


def _sampled(device: Device, got: Any, reference: Any) -> Observations:
    yield fact("the device of the result", got.device.type, device.name)
    gap = (torch.stack(torch.std_mean(got.cpu())) - torch.stack(torch.std_mean(reference))).abs().nan_to_num(9).max()
    yield {"what": "the mean or deviation", "difference": round(gap.item(), 4), "precision": "statistics"}
