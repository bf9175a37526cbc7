import sys
import torch
from ._native import current_device, device_count, synchronize
from .rng import *

def is_available():
    return bool(device_count())

def get_amp_supported_dtype():
    return [torch.bfloat16]

torch.utils.rename_privateuse1_backend("orr")
torch._register_device_module("orr", sys.modules[__name__])
