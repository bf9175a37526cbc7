from .driver import DRIVER

_FORWARD = {"device_count": "slots", "current_device": "which", "set_device": "choose"}
for _public, _method in _FORWARD.items():
    globals()[_public] = getattr(DRIVER, _method)

def is_available():
    try:
        return DRIVER.slots() > 0
    except (KeyError, OSError):
        return False

def synchronize(device=None): DRIVER.flush()
def _stat(key): return DRIVER.connect().memory(DRIVER.which())[key]
def memory_allocated(device=None): return _stat("live")
def max_memory_allocated(device=None): return _stat("high_water")
def manual_seed(seed): DRIVER.connect().reseed(int(seed))
