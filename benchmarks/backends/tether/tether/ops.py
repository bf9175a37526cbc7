import torch
from .client import session
from .tensor import HANDLERS, RemoteTensor, forward

aten = torch.ops.aten

MATH = [aten.add, aten.sub, aten.mul, aten.div, aten.mm, aten.bmm, aten.addmm, aten.sum]
ACTIVATIONS = [aten.relu, aten.gelu, aten.silu, aten.sigmoid, aten._softmax, aten._log_softmax]
INDEXING = [aten.index, aten.index_put, aten.index_put_, aten.index_select, aten.gather, aten.scatter, aten.masked_fill]
VIEWS = [aten.view, aten._unsafe_view, aten.t, aten.transpose, aten.permute, aten.expand, aten.unsqueeze, aten.squeeze,
         aten.cat, aten.stack, aten.split, aten.repeat, aten.clone, aten.detach, aten.copy_]
HANDLERS.update({op: forward for op in MATH + ACTIVATIONS + INDEXING + VIEWS})


def implements(op):
    def register(fn):
        HANDLERS[op] = fn
        return fn
    return register


@implements(aten._local_scalar_dense)
def _item(func, t):
    return session().ask("fetch", t.handle).item()


@implements(aten._to_copy)
def _to_copy(func, t, device=None, **kwargs):
    if device is not None and device.type == "cpu":
        return session().ask("fetch", t.handle)
    return forward(func, t, **kwargs)


@torch.library.impl("aten::empty.memory_format", "privateuseone")
def _empty(size, dtype=None, **kwargs):
    t = RemoteTensor(torch.empty(size, dtype=dtype, device="meta"))
    session().submit("aten.empty.memory_format", (size,), {"dtype": dtype}, [t.handle])
    return t
