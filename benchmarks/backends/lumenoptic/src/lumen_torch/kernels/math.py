from functools import partial
from ..table import launch, serves

ARITHMETIC = "add sub mul div remainder".split()
for name in ARITHMETIC:
    serves(f"{name}.Tensor", f"{name}.Scalar")(partial(launch, name))
serves("pow.Tensor_Tensor", "pow.Tensor_Scalar")(partial(launch, "pow"))
for name in ("maximum", "minimum", "mm", "bmm", "addmm", "relu", "exp"):
    serves(name)(partial(launch, name))

FOLDS = {
    "sum": ["", ".dim_IntList"], "mean": ["", ".dim"], "prod": ["", ".dim_int"],
    "max": ["", ".dim"], "min": ["", ".dim"], "any": ["", ".dim"], "all": ["", ".dim"],
    "argmax": [""], "argmin": [""],
}
for fold, suffixes in FOLDS.items():
    @serves(*[fold + s for s in suffixes])
    def _fold(x, dim=None, keepdim=False, dtype=None, _program=fold):
        return launch("fold_" + _program, x, axes=dim, keep=keepdim)

def via_host(name):
    return lambda a, b: getattr(a.cpu(), name)(b.cpu()).to(a.device)

for name in ("eq", "ne", "lt", "le", "gt", "ge"):
    serves(name + ".Tensor")(via_host(name))
