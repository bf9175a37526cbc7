import torch
import torch_kestrel._C
import torch_kestrel.kestrel

torch.utils.rename_privateuse1_backend("kestrel")
torch._register_device_module("kestrel", torch_kestrel.kestrel)
torch.utils.generate_methods_for_privateuse1_backend(for_storage=True)


def _autoload():
    # Importing this module has done the work.
    pass
