"""The operators. A device tensor has no memory, so its data is kept on its storage object."""

import torch

aten = torch.library.Library("aten", "IMPL")


def data(tensor):
    is_ours = isinstance(tensor, torch.Tensor) and tensor.device.type != "cpu"
    return tensor.untyped_storage().pebble_data if is_ours else tensor


def wrap(values):
    tensor = torch._C._acc.create_empty_tensor(tuple(values.shape), values.dtype)
    tensor.untyped_storage().pebble_data = values.contiguous()
    return tensor


def empty(size, dtype=None, **_):
    return wrap(torch.zeros(size, dtype=dtype))


def empty_strided(size, stride, dtype=None, **_):
    return empty(size, dtype)


def copy_from(source, destination, non_blocking=False):
    data(destination).copy_(data(source))
    return destination


def fill(tensor, value):
    data(tensor).fill_(value)
    return tensor


def add(left, right, alpha=1):
    return wrap(torch.add(data(left), data(right), alpha=alpha))


def mul(left, right):
    return wrap(data(left) * data(right))


aten.impl("empty.memory_format", empty, "PrivateUse1")
aten.impl("empty_strided", empty_strided, "PrivateUse1")
aten.impl("_copy_from", copy_from, "PrivateUse1")
aten.impl("_copy_from_and_resize", copy_from, "PrivateUse1")
aten.impl("_local_scalar_dense", lambda tensor: data(tensor).item(), "PrivateUse1")
aten.impl("fill_.Scalar", fill, "PrivateUse1")
aten.impl("add.Tensor", add, "PrivateUse1")
aten.impl("mul.Tensor", mul, "PrivateUse1")
aten.impl("abs", lambda tensor: wrap(data(tensor).abs()), "PrivateUse1")
aten.impl("neg", lambda tensor: wrap(-data(tensor)), "PrivateUse1")
aten.impl("exp", lambda tensor: wrap(data(tensor).exp()), "PrivateUse1")
aten.impl("relu", lambda tensor: wrap(data(tensor).relu()), "PrivateUse1")
