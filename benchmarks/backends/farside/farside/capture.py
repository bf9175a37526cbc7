import torch
from .driver import DRIVER
from .lower import RULES

_keep = []

def record(op, *args, **kwargs):
    rule = RULES.get(op.overloadpacket)
    if rule is None:
        raise NotImplementedError(f"the rack compiler has no rule for {op}")
    return rule(DRIVER.graph, *args, **kwargs)

def ship(src, dst, non_blocking=False):
    if dst.device.type == "cpu":
        DRIVER.flush()
        DRIVER.session.fetch_into(src.data_ptr(), dst.numpy())
    elif src.device.type == "cpu":
        DRIVER.graph.feed(dst.data_ptr(), src.numpy())
    else:
        DRIVER.graph.node("Identity", src, into=dst)
    return dst

def read(t):
    DRIVER.flush()
    return DRIVER.session.fetch_scalar(t.data_ptr(), str(t.dtype))

def install():
    everything, aten = torch.library.Library("_", "IMPL"), torch.library.Library("aten", "IMPL", "PrivateUse1")
    everything.fallback(record, "PrivateUse1")
    aten.impl("_copy_from", ship)
    aten.impl("_copy_from_and_resize", lambda s, d: ship(s, d.resize_(s.shape)))
    aten.impl("_local_scalar_dense", read)
    _keep.extend([everything, aten])
