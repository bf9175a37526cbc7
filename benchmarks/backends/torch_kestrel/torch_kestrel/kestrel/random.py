from torch_kestrel import _C

__all__ = ["manual_seed", "initial_seed", "get_rng_state", "set_rng_state"]


def _generator():
    return _C._get_default_generator(_C._get_device())


def manual_seed(seed):
    _generator().manual_seed(int(seed))


def initial_seed():
    return _generator().initial_seed()


def get_rng_state(device="kestrel"):
    return _generator().get_state()


def set_rng_state(state, device="kestrel"):
    _generator().set_state(state)
