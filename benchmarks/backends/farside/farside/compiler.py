from torch._dynamo.device_interface import DeviceInterface, register_interface_for_device
from . import frontend

class RackInterface(DeviceInterface):
    @staticmethod
    def is_available(): return frontend.is_available()
    @staticmethod
    def device_count(): return frontend.device_count()
    @staticmethod
    def current_device(): return frontend.current_device()
    @staticmethod
    def set_device(device): frontend.set_device(device)
    @staticmethod
    def synchronize(device=None): frontend.synchronize(device)

def install(name):
    register_interface_for_device(name, RackInterface)
