import functools
import torch
from torch.utils._pytree import tree_map_only
import ember

KERNELS = []


def wrap(array):
    t = torch._C._acc.create_empty_tensor(array.shape, getattr(torch, array.dtype.name))
    t.untyped_storage()._array = array
    return t


def unwrap(t):
    return ember.from_dlpack(t) if t.is_cpu else t.untyped_storage()._array


def kernel(*names, raw=False):
    def add(fn):
        @functools.wraps(fn)
        def boxed(*args, **kwargs):
            args, kwargs = tree_map_only(torch.Tensor, unwrap, (args, kwargs))
            return tree_map_only(ember.Array, wrap, fn(*args, **kwargs))
        KERNELS.extend((n, fn if raw else boxed) for n in names)
        return fn
    return add
