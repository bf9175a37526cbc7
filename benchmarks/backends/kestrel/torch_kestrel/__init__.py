import torch
DEVICE = "kes"

def bring_up():
    from . import card
    torch.utils.rename_privateuse1_backend(DEVICE)
    torch._register_device_module(DEVICE, card)
    torch.utils.generate_methods_for_privateuse1_backend(for_storage=True)
