import torch
from torch.utils import generate_methods_for_privateuse1_backend, rename_privateuse1_backend
from .device import TetherModule

rename_privateuse1_backend("tether")
torch._register_device_module("tether", TetherModule())
generate_methods_for_privateuse1_backend()

from . import ops  # noqa: E402
from .tensor import RemoteTensor  # noqa: E402
