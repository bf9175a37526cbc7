import torch
aten = torch.ops.aten
RULES = {}

def lowers(*ops):
    def add(fn):
        for op in ops:
            RULES[op] = fn
        return fn
    return add

@lowers(aten.convolution, aten.convolution_overrideable)
def conv(g, x, w, bias, stride, padding, dilation, transposed, output_padding, groups):
    return g.node("ConvTranspose" if transposed else "Conv", x, w, bias, strides=stride, pads=padding,
                  dilations=dilation, extra=output_padding, groups=groups)

@lowers(aten.native_batch_norm)
def batch_norm(g, x, *rest): return g.node("BatchNorm", x, *rest)

@lowers(aten.native_layer_norm)
def layer_norm(g, x, *rest): return g.node("LayerNorm", x, *rest)

@lowers(aten.native_group_norm)
def group_norm(g, x, *rest): return g.node("GroupNorm", x, *rest)

@lowers(aten.sort, aten.topk)
def ordering(g, *args, **kw):
    raise NotImplementedError("the rack has no ordering primitive")

# Shape inference takes a slow path for these; listing one here does not make it run.
DATA_DEPENDENT = {aten.index, aten.nonzero, aten.masked_select, aten._embedding_bag}
