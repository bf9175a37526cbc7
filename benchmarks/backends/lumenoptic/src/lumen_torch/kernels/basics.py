import lumensdk as sdk
from ..table import launch, raw, serves, wrap

@serves("empty.memory_format")
def empty(size, dtype=None, **_):
    return wrap(sdk.tile().alloc(size, dtype))

@serves("_copy_from", "_copy_from_and_resize")
def move(src, dst, non_blocking=False):
    if src.is_cpu:
        raw(dst).upload(src.data_ptr(), src.shape)
    elif dst.is_cpu:
        raw(src).download(dst.data_ptr())
    else:
        raw(dst).assign(raw(src))
    return dst

@serves("_local_scalar_dense")
def item(t):
    return raw(t).scalar()

def _sampler(kind):
    def draw(t, *params, generator=None):
        sdk.tile().noise.draw(kind, raw(t), *params)
        return t
    return draw

for op, kind in {"uniform_": "flat", "normal_": "gauss", "bernoulli_.float": "coin", "bernoulli_.Tensor": "coin"}.items():
    serves(op)(_sampler(kind))

@serves("native_dropout")
def dropout(x, p, train):
    return launch("dropout", x, p=p if train else 0.0)

def _refuse(*args, **kwargs):
    raise NotImplementedError("the tile has no sorter or scatter unit")

for op in ("sort", "sort.stable", "topk", "gather", "scatter.src", "index.Tensor", "index_put_"):
    serves(op)(_refuse)
