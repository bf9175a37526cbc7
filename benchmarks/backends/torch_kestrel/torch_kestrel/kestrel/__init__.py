import torch
from torch_kestrel import _C
from .random import *  # noqa: F403


def device_count():
    return _C._get_device_count()


def is_available():
    return device_count() > 0


def current_device():
    return _C._get_device()


def set_device(index):
    _C._set_device(index)


def synchronize():
    _C._synchronize()


def get_amp_supported_dtype():
    return [torch.float16, torch.bfloat16]
