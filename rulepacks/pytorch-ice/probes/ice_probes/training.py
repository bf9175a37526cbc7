"""Autograd and mixed precision. The basic probes use only `add` and `mul`, so that they test autograd itself."""

from __future__ import annotations

from typing import Any

import torch
from torch.nn import functional
from torch.utils.checkpoint import checkpoint as recomputed

from .loading import Device
from .observing import Observations, difference, fact, module_of, on_both, small_model


def _leaf(place: str) -> Any:
    return torch.randn(6).to(place).requires_grad_()


def _polynomial(x: Any) -> Any:
    return x * x * x + x


def _gradient(place: str, function: Any = _polynomial, passes: int = 1) -> Any:
    x = _leaf(place)
    for _ in range(passes):
        function(x).backward(torch.randn(6).to(place))
    return x.grad


def backward(device: Device) -> Observations:
    return on_both("the gradient", device, _gradient)


def accumulation(device: Device) -> Observations:
    return on_both("the summed gradient", device, lambda place: _gradient(place, passes=3))


def checkpoint(device: Device) -> Observations:
    def function(x: Any) -> Any:
        return recomputed(_polynomial, x, use_reentrant=False)

    return on_both("the gradient", device, lambda place: _gradient(place, function))


def custom_function(device: Device) -> Observations:
    methods = {"forward": staticmethod(lambda _, x: x * x), "backward": staticmethod(lambda _, grad: grad + grad)}
    function: Any = type("Square", (torch.autograd.Function,), methods)
    return on_both("the gradient", device, lambda place: _gradient(place, function.apply))


def _derivative(place: str, order: int) -> Any:
    x = _leaf(place)
    result = _polynomial(x)
    for _ in range(order):
        (result,) = torch.autograd.grad(result, x, torch.randn(6).to(place), create_graph=order > 1)
    return result


def grad(device: Device) -> Observations:
    return on_both("the gradient", device, lambda place: _derivative(place, 1))


def second_order(device: Device) -> Observations:
    return on_both("the second derivative", device, lambda place: _derivative(place, 2))


def model_gradients(device: Device) -> Observations:
    def gradients(place: str) -> Any:
        model = small_model().to(place)
        functional.cross_entropy(model(torch.randn(4, 8).to(place)), torch.arange(4).to(place)).backward()
        return [each.grad for each in model.parameters()]

    return on_both("a model's gradient", device, gradients)


def _losses(place: str, mixed: bool = False, scaler: Any = None) -> Any:
    torch.default_generator.manual_seed(0)
    model, inputs = small_model().to(place), torch.randn(32, 8)
    inputs, wanted = inputs.to(place), inputs[:, :4].clone().to(place)
    optimizer, losses = torch.optim.SGD(model.parameters(), lr=0.2), []
    for _ in range(30):
        optimizer.zero_grad()
        with torch.autocast(place) if mixed else torch.enable_grad():
            loss = functional.mse_loss(model(inputs).float(), wanted)
        if scaler:
            scaler.scale(loss).backward()
            scaler.step(optimizer)
            scaler.update()
        else:
            loss.backward()
            optimizer.step()
        losses.append(loss.item())
    return torch.tensor(losses)


def curve(device: Device) -> Observations:
    yield difference("30 training losses", _losses(device.name), _losses("cpu"))


def autocast(device: Device) -> Observations:
    left, right = torch.randn(8, 8) / 3, torch.randn(8, 8) / 3
    with torch.autocast(device.name):
        product = torch.mm(left.to(device.name), right.to(device.name))
    yield fact("whether `mm` runs in 16 bits", product.dtype in (torch.float16, torch.bfloat16))
    yield difference("the product", product, left @ right, product.dtype)


def keeps_float32(device: Device) -> Observations:
    with torch.autocast(device.name):
        low = torch.mm(*(torch.randn(8, 8).to(device.name) for _ in range(2)))
        results = {
            "softmax": low.softmax(1),
            "layer_norm": functional.layer_norm(low, [8]),
            "mse_loss": functional.mse_loss(low, low),
        }
    yield fact("whether `mm` runs in 16 bits", low.dtype != torch.float32)
    for name, result in results.items():
        yield fact(f"the dtype of `{name}`", result.dtype, torch.float32)


def supported_dtypes(device: Device) -> Observations:
    module = module_of(device)
    if device.name != torch._C._get_privateuse1_backend_name() and not hasattr(module, "get_amp_supported_dtype"):
        yield from autocast(device)  # PyTorch has its own list for the devices that it knows.
    else:
        yield fact(
            "whether it lists a 16-bit type",
            bool({torch.float16, torch.bfloat16} & set(module.get_amp_supported_dtype())),
        )


def mixed_gradients(device: Device) -> Observations:
    weight, inputs = torch.randn(8, 8, requires_grad=True), torch.randn(8, 8) / 3
    ours = weight.detach().to(device.name).requires_grad_()
    with torch.autocast(device.name):
        product = torch.mm(inputs.to(device.name), ours)
    product.float().sum().backward()
    torch.mm(inputs, weight).sum().backward()
    yield fact("whether the forward pass runs in 16 bits", product.dtype != torch.float32)
    yield fact("the gradient's dtype", ours.grad.dtype, torch.float32)
    yield difference("the gradient", ours.grad, weight.grad, product.dtype)


def mixed_training(device: Device) -> Observations:
    yield from autocast(device)
    yield difference("30 training losses", _losses(device.name, mixed=True), _losses("cpu"), torch.bfloat16)


def grad_scaler(device: Device) -> Observations:
    scaler = torch.amp.GradScaler(device.name, init_scale=256.0)
    yield fact("whether the scaler is enabled", scaler.is_enabled())
    yield difference("30 training losses", _losses(device.name, True, scaler), _losses("cpu"), torch.bfloat16)
