"""Checkpoints and export."""

from __future__ import annotations

import io
from typing import Any
from unittest import mock

import torch

from .loading import Device
from .observing import Observations, compared, difference, fact, library, moved, small_model


def _saved(state: Any) -> io.BytesIO:
    file = io.BytesIO()
    torch.save(state, file)
    file.seek(0)
    return file


def _loaded(device: Device, saved_on: str, **options: Any) -> tuple[list[Any], list[Any]]:
    model = small_model()
    state = torch.load(_saved(moved(model, saved_on).state_dict()), **{"weights_only": False, **options})
    return list(state.values()), list(model.state_dict().values())


def save(device: Device) -> Observations:
    return compared("a saved weight", device, *_loaded(device, device.name))


def map_location(device: Device) -> Observations:
    return compared("a loaded weight", device, *_loaded(device, "cpu", map_location=device.name))


def weights_only(device: Device) -> Observations:
    return compared("a loaded weight", device, *_loaded(device, device.name, weights_only=True))


def to_cpu(device: Device) -> Observations:
    for ours, reference in zip(*_loaded(device, device.name, map_location="cpu"), strict=True):
        yield fact("the device of a loaded weight", ours.device.type, "cpu")
        yield difference("a loaded weight", ours, reference)


def from_cuda(device: Device) -> Observations:
    values = torch.randn(8)
    # A CUDA checkpoint differs from the CPU's only in this tag, so no GPU is needed to make one.
    with mock.patch("torch.serialization.location_tag", return_value="cuda:0"):
        file = _saved(values)
    return compared("a loaded weight", device, torch.load(file, map_location=device.name), values)


def safetensors(device: Device) -> Observations:
    library("safetensors")
    files, values = library("safetensors.torch"), torch.randn(8)
    files.save_file({"weight": values.to(device.name)}, "probe.safetensors")
    yield difference("a saved weight", files.load_file("probe.safetensors")["weight"], values)


def onnx(device: Device) -> Observations:
    library("onnx")
    library("onnxscript")
    model, inputs = small_model().eval(), torch.randn(4, 8)
    torch.onnx.export(moved(model, device.name), (inputs.to(device.name),), "probe.onnx")
    exported = library("onnx.reference").ReferenceEvaluator(library("onnx").load("probe.onnx"))
    (got,) = exported.run(None, {exported.input_names[0]: inputs.numpy()})
    yield difference("the exported model's output", torch.tensor(got), model(inputs))
