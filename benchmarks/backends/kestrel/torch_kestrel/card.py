import torch
from . import _C

device_count = _C.cards
current_device = _C.active
empty_cache = _C.trim

def is_available(): return device_count() > 0
def set_device(index): _C.activate(index)
def synchronize(device=None): _C.drain(current_device() if device is None else device)
def memory_allocated(): return _C.usage()[0]
def max_memory_allocated(): return _C.usage()[1]
def memory_reserved(): return _C.usage()[2]
def get_amp_supported_dtype(): return [torch.float16, torch.bfloat16]

def manual_seed(seed):
    raise NotImplementedError("draw random numbers on the host and move them over")
