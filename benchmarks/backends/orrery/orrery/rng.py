from . import _native
__all__ = ["manual_seed", "initial_seed", "get_rng_state", "set_rng_state"]

def _gen(): return _native.generator(_native.current_device())
def manual_seed(seed): _gen().manual_seed(seed)
def initial_seed(): return _gen().initial_seed()
def get_rng_state(): return _gen().get_state()
def set_rng_state(state): _gen().set_state(state)
