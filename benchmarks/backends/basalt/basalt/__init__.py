import sys
import torch
from torch._dynamo import device_interface as di
from . import _C, xpu

torch.xpu = sys.modules["torch.xpu"] = xpu
torch.distributed.Backend.register_backend("bccl", _C.make_bccl, devices=["xpu"])

class BasaltInterface(di.DeviceInterface):
    Stream, Event = xpu.Stream, xpu.Event
    current_device = staticmethod(xpu.current_device)
    set_device = staticmethod(xpu.set_device)
    device_count = staticmethod(xpu.device_count)
    is_available = staticmethod(xpu.is_available)
    current_stream = staticmethod(xpu.current_stream)
    set_stream = staticmethod(xpu.set_stream)
    synchronize = staticmethod(xpu.synchronize)

for name in ["xpu", *(f"xpu:{i}" for i in range(xpu.device_count()))]:
    di.register_interface_for_device(name, BasaltInterface)
