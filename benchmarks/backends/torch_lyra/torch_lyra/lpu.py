from . import _LPUC


def device_count():
    return _LPUC.count()


def is_available():
    return device_count() > 0


def synchronize():
    _LPUC.sync()


def empty_cache():
    _LPUC.trim()


def memory_allocated(device=None):
    return _LPUC.stats()["used"]


def max_memory_allocated(device=None):
    return _LPUC.stats()["peak"]


def memory_reserved(device=None):
    return _LPUC.stats()["held"]


def get_rng_state(device=None):
    raise NotImplementedError("no device RNG yet")
