import torch
import torch.distributed as dist
from . import _LPUC, lpu, ops

DEVICE = "lpu"
torch.utils.rename_privateuse1_backend(DEVICE)
torch._register_device_module(DEVICE, lpu)
torch.utils.generate_methods_for_privateuse1_backend()
if dist.is_available():
    dist.Backend.register_backend("lccl", lambda store, rank, size, timeout: _LPUC.create_lccl(store, rank, size), devices=[DEVICE])
