"""Prints which kernels PyTorch's dispatcher asks a device for, when the device has nothing but a catch-all."""

import contextlib
import json
import sys
from pathlib import Path

import torch
from torch.utils import _pytree as pytree
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

sys.path.append(str(Path(__file__).resolve().parents[2] / "rulepacks/pytorch-ice/probes"))
from ice_probes import operators

DEVICE = "hollow"
asked = []


def hollow(tensor):
    return torch._C._acc.create_empty_tensor(tuple(tensor.shape), tensor.dtype)


def on_cpu(value):
    if isinstance(value, torch.Tensor) and value.device.type == DEVICE:
        return torch.zeros(value.shape, dtype=value.dtype)
    return torch.device("cpu") if isinstance(value, torch.device) else value


def record(operator, *args, **kwargs):
    """Results have the right shapes, and no values."""
    asked.append(operator.name().removeprefix("aten::"))
    if asked[-1] == "as_strided":
        return hollow(torch.empty(args[1], dtype=args[0].dtype))
    if asked[-1] == "_copy_from":
        return args[1]
    given = dict(zip((each.name for each in operator._schema.arguments), args, strict=False)) | kwargs
    written = [given[each.name] for each in operator._schema.arguments if each.alias_info and each.alias_info.is_write]
    if written:
        return written[0] if len(written) == 1 else tuple(written)
    return pytree.tree_map_only(
        torch.Tensor, hollow, operator(*pytree.tree_map(on_cpu, args), **pytree.tree_map(on_cpu, kwargs))
    )


def kernels_asked(function, inputs):
    inputs = pytree.tree_map_only(torch.Tensor, hollow, inputs)
    asked.clear()
    # A call that needs real values stops early, having asked for fewer kernels.
    with contextlib.suppress(Exception):
        function(*(DEVICE if isinstance(each, str) and each == "device" else each for each in inputs))
    return sorted(set(asked))


def overload(name):
    stem, _, suffix = name.partition(".")
    return getattr(getattr(torch.ops.aten, stem), suffix or "default")


def core_cases():
    x, whole, row, image = torch.ones(4, 4), torch.ones(4, 4, dtype=torch.int64), torch.ones(4), torch.ones(1, 4, 4, 4)
    inputs = {
        "abs logical_not mean sort isinf clone _to_copy alias diagonal": [x],
        "logical_and logical_or logical_xor copy slice_scatter": [x, x],
        "add.Scalar sub.Scalar mul.Scalar div.Scalar fmod.Scalar remainder.Scalar fill.Scalar full_like": [x, 2],
        "bitwise_and.Scalar bitwise_or.Scalar bitwise_xor.Scalar": [whole, 2],
        "select.int": [x, 0, 1],
        "select_scatter": [x, row, 0, 1],
        "split_with_sizes constant_pad_nd": [x, [2, 2]],
        "masked_scatter": [x, x > 0, x],
        "var.dim": [x, [0]],
        "avg_pool1d adaptive_avg_pool1d": [x, [2]],
        "upsample_nearest2d.vec": [image, [8, 8], None],
        "upsample_bilinear2d.vec": [image, [8, 8], False, None],
        "_native_batch_norm_legit_no_training": [image, row, row, row, row, 0.1, 0.1],
        "convolution_backward": [image, image, torch.ones(4, 4, 1, 1), None, [1], [0], [1], False, [0], 1, [True] * 3],
    }
    cases = {name: (overload(name), values) for names, values in inputs.items() for name in names.split()}
    for name, values in {"randperm": [4], "scalar_tensor": [4], "arange.start_step": [0, 4, 1]}.items():
        cases[name] = (lambda *given, name=name: overload(name)(*given, device=DEVICE), values)
    return cases


def is_composite(name):
    keys = ("CompositeImplicitAutograd", "CompositeExplicitAutograd", "CompositeExplicitAutogradNonFunctional")
    return any(torch._C._dispatch_has_kernel_for_dispatch_key(f"aten::{name}", key) for key in keys)


checklist = operators._cases() | {name: (each, [torch.ones(4)]) for name, each in operators._SAMPLERS.items()}
checklist["matmul"] = (lambda flat, batch: (flat @ flat, batch @ batch), [torch.ones(4, 4), torch.ones(2, 4, 4)])
core = [name[6:] for name in torch._C._dispatch_get_all_op_names() if name.startswith("aten::")]
core = [name for name in core if torch.Tag.core in overload(name).tags]
_setup_privateuseone_for_python_backend(rename=DEVICE)
everything = torch.library.Library("_", "IMPL")
everything.fallback(record, "PrivateUse1")
# These are composites that throw, so a catch-all never sees them.
aten = torch.library.Library("aten", "IMPL")
for name in ("convolution_overrideable", "convolution_backward_overrideable"):
    aten.impl(name, lambda *_, name=name: asked.append(name), "PrivateUse1")
answers = {
    "version": torch.__version__,
    "installed_in": str(Path(torch.__file__).parents[1]),
    "checklist": {name: kernels_asked(*case) for name, case in checklist.items()},
    "core": {name: kernels_asked(*case) for name, case in core_cases().items()},
    "is_composite": {name: is_composite(name) for name in core},
}
print(json.dumps(answers))
