import torch
from torch.utils._pytree import tree_leaves, tree_map_only
from .client import session
from .worker import Ref

HANDLERS = {}


class RemoteTensor(torch.Tensor):
    @staticmethod
    def __new__(cls, meta):
        self = torch.Tensor._make_wrapper_subclass(cls, meta.shape, strides=meta.stride(), dtype=meta.dtype, device="tether:0")
        self.meta, self.handle = meta, next(session().ids)
        return self

    __torch_function__ = torch._C._disabled_torch_function_impl

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        handler = HANDLERS.get(func.overloadpacket)
        if handler is None:
            raise NotImplementedError(f"tether does not forward {func}")
        return handler(func, *args, **(kwargs or {}))


def forward(func, *args, **kwargs):
    margs, mkwargs = tree_map_only(RemoteTensor, lambda t: t.meta, (args, kwargs))
    result = tree_map_only(torch.Tensor, RemoteTensor, func(*margs, **mkwargs))
    refs = tree_map_only(RemoteTensor, lambda t: Ref(t.handle), (args, kwargs))
    session().submit(str(func), *refs, [t.handle for t in tree_leaves(result)])
    return result
