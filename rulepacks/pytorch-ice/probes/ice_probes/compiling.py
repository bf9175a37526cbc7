"""`torch.compile`, with its default backend."""

from __future__ import annotations

from typing import Any

import torch
import torch._dynamo
import torch._inductor
from torch._subclasses.fake_tensor import FakeTensorMode

from .loading import Device
from .observing import Observations, UnavailableError, compared, fact, moved, small_model


def _compiled(device: Device, model: Any, inputs: Any, **options: Any) -> Observations:
    torch._dynamo.reset()
    # With `fullgraph`, a failure to compile cannot pass as an eager run.
    ours = torch.compile(moved(model, device.name), fullgraph=True, **options)
    with torch.no_grad():
        for scale in (1, 2, 3):  # Graph capture replays from the third call.
            yield from compared("the output", device, ours((inputs * scale).to(device.name)), model(inputs * scale))


def forward(device: Device) -> Observations:
    return _compiled(device, small_model(), torch.randn(4, 8))


def reduce_overhead(device: Device) -> Observations:
    return _compiled(device, small_model(), torch.randn(4, 8), mode="reduce-overhead")


def whole_graph(device: Device) -> Observations:
    layer = torch.nn.TransformerEncoderLayer(16, 2, 32, dropout=0.0, batch_first=True)
    return _compiled(device, layer, torch.randn(2, 8, 16), backend="aot_eager")


def gradients(device: Device) -> Observations:
    torch._dynamo.reset()
    model, inputs = small_model(), torch.randn(4, 8)
    ours = moved(model, device.name)
    got, reference = torch.compile(ours, fullgraph=True)(inputs.to(device.name)), model(inputs)
    yield from compared("the output", device, got, reference)
    got.sum().backward()
    reference.sum().backward()
    yield from compared("a gradient", device, ours[0].weight.grad, model[0].weight.grad)


def fake_tensors(device: Device) -> Observations:
    real = torch.randn(4, 8).to(device.name)
    with FakeTensorMode() as mode:
        result = mode.from_tensor(real) @ torch.empty(8, 3, device=real.device)
    yield fact("a fake product", [result.device.type, *result.shape], [device.name, 4, 3])
    yield fact("the shape on `meta`", real.to("meta").shape, real.shape)


def ahead_of_time(device: Device) -> Observations:
    if not hasattr(torch._inductor, "aoti_load_package"):
        raise UnavailableError("this PyTorch cannot load an AOTInductor package")
    model, inputs = small_model().eval(), torch.randn(4, 8)
    ours = inputs.to(device.name)
    try:
        package = torch._inductor.aoti_compile_and_package(torch.export.export(moved(model, device.name), (ours,)))
    except Exception as error:
        if any(sign in str(error) for sign in ("CUDA_HOME", "No working C++ compiler")):
            raise UnavailableError("it needs a C++ compiler and the device's toolkit") from error
        raise
    yield from compared("the output", device, torch._inductor.aoti_load_package(package)(ours), model(inputs))
