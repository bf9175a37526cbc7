import ember
import torch
from .registry import kernel, unwrap, wrap


@kernel("empty.memory_format")
def empty(size, dtype=None, **_):
    return ember.empty(size, str(dtype or torch.float32)[6:])


@kernel("_copy_from", raw=True)
def copy_from(src, dst, non_blocking=False):
    unwrap(dst).assign(unwrap(src))
    return dst


@kernel("_local_scalar_dense")
def item(x):
    return x.item()


@kernel("add.Tensor", "add.Scalar")
def add(a, b, alpha=1):
    return a + b * alpha


@kernel("sub.Tensor", "sub.Scalar")
def sub(a, b, alpha=1):
    return a - b * alpha


BINARY = {
    "mul.Tensor": ember.multiply,
    "div.Tensor": ember.divide,
    "remainder.Tensor": ember.mod,
    "pow.Tensor_Tensor": ember.power,
    "pow.Tensor_Scalar": ember.power,
    "maximum": ember.maximum,
    "minimum": ember.minimum,
}
for _name, _fn in BINARY.items():
    kernel(_name)(_fn)

for _name in ("eq", "ne", "lt", "gt", "le", "ge"):
    kernel(f"{_name}.Tensor", f"{_name}.Scalar")(getattr(ember, _name))

for _name in ("exp", "log", "sqrt", "relu"):
    kernel(_name)(getattr(ember, _name))


@kernel("sort", "sort.stable")
def sort(x, dim=-1, descending=False, stable=False):
    order = ember.argsort(x, axis=dim, reverse=descending)
    return ember.take_along_axis(x, order, dim), order


@kernel("topk")
def topk(x, k, dim=-1, largest=True, sorted=True):
    values, order = sort(x, dim, largest)
    return values.narrow(dim, 0, k), order.narrow(dim, 0, k)


@kernel("native_group_norm", raw=True)
def group_norm(*args):
    host = [a.cpu() if torch.is_tensor(a) else a for a in args]
    return tuple(r.to("ember") for r in torch.native_group_norm(*host))


@kernel("convolution_overrideable")
def convolution(*args):
    raise NotImplementedError("ember has no convolution")
