import torch
import torch.distributed as dist
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend
from . import NAME

def start():
    from . import api, fused, ring, table
    from .kernels import basics, layers, math
    _setup_privateuseone_for_python_backend(rename=NAME, backend_module=api.Lumen())
    table.commit()
    dist.Backend.register_backend("lring", ring.Ring, devices=[NAME])
