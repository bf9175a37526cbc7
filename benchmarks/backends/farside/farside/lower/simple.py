import torch
aten = torch.ops.aten

def node(kind):
    return lambda g, *args, **kw: g.node(kind, *args, **kw)

SAME_NAME = ("abs", "neg", "exp", "log", "sqrt", "sin", "cos", "tanh", "sigmoid", "relu", "gelu", "silu",
             "add", "sub", "mul", "div", "remainder", "pow", "maximum", "minimum")
RULES = {getattr(aten, n): node(n.capitalize()) for n in SAME_NAME}
RULES.update({
    aten.mm: node("MatMul"), aten.bmm: node("MatMul"), aten.addmm: node("Gemm"),
    aten._softmax: node("Softmax"), aten._log_softmax: node("LogSoftmax"),
    aten.sum: node("ReduceSum"), aten.mean: node("ReduceMean"),
    aten.view: node("Reshape"), aten.as_strided: node("Strided"), aten.fill_: node("Fill"),
})
