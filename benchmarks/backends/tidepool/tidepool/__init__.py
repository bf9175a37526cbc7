import pathlib, types
import torch

torch.ops.load_library(pathlib.Path(__file__).with_name("libtidepool.so"))
torch.utils.rename_privateuse1_backend("wgpu")

def _nope(*args, **kwargs):
    raise RuntimeError("tidepool can't do that yet")

torch._register_device_module("wgpu", types.SimpleNamespace(
    is_available=lambda: True,
    device_count=lambda: 1,
    memory_allocated=_nope,
    get_rng_state=_nope,
    set_rng_state=_nope,
))
# torch.utils.generate_methods_for_privateuse1_backend()  # broke pickling for me

def info():
    print("tidepool on torch", torch.__version__)
