import pathlib
import torch

torch.ops.load_library(pathlib.Path(__file__).parent.parent / "build/libvulkatorch.so")


class _Vk:
    @staticmethod
    def is_available():
        return True

    @staticmethod
    def synchronize():
        pass  # every dispatch blocks


torch.utils.rename_privateuse1_backend("vk")
torch._register_device_module("vk", _Vk)
# torch.utils.generate_methods_for_privateuse1_backend()
