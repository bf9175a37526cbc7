import lumensdk as sdk
import torch
from . import KEY

_pending = {}
_library = torch.library.Library("aten", "IMPL")

def serves(*names):
    def note(fn):
        _pending.update(dict.fromkeys(names, fn))
        return fn
    return note

def commit():
    for name, fn in _pending.items():
        _library.impl(name, fn, KEY)

def raw(t):
    return t.untyped_storage().lumen_array if isinstance(t, torch.Tensor) else t

def wrap(array):
    if isinstance(array, tuple):
        return tuple(map(wrap, array))
    t = torch._C._acc.create_empty_tensor(array.shape, getattr(torch, array.dtype))
    t.untyped_storage().lumen_array = array
    return t

def launch(program, *args, **kwargs):
    return wrap(sdk.tile().run(program, *map(raw, args), **kwargs))
