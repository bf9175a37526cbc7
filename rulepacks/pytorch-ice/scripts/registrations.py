"""Prints, as JSON, what PyTorch's dispatcher holds for one device. It needs only PyTorch and your backend.

    python registrations.py torch_mydevice > registrations.json
    rulecheck --pack pytorch-ice SOURCE --set registrations=registrations.json

The output holds the names of operators and dispatch keys: no code, and no paths.
"""

from __future__ import annotations

import argparse
import functools
import importlib
import json
import os
import re
import sys
from typing import Any

KEY_PREFIXES = ("", "Autograd", "Autocast", "Quantized", "Sparse", "SparseCsr", "NestedTensor")
KERNEL = re.compile(r"^(\w+)(?:\[alias\])?: (.*?) :: (.*) \[(.*)\]$", re.MULTILINE)
CATCH_ALL = re.compile(r"^(\w+): (.*) \[backend fallback\]$", re.MULTILINE)
AUTOLOAD = "TORCH_DEVICE_BACKEND_AUTOLOAD"


def import_torch_alone() -> Any:
    """Without any backend, so that what PyTorch itself registers can be told apart."""
    setting = os.environ.get(AUTOLOAD, "1")
    os.environ[AUTOLOAD] = "0"
    torch = importlib.import_module("torch")
    os.environ[AUTOLOAD] = setting
    return torch


def load_backend(torch: Any, modules: list[str]) -> None:
    if not modules and hasattr(torch, "_import_device_backends"):
        torch._import_device_backends()
    for module, _, function in (each.partition(":") for each in modules):
        loaded: Any = importlib.import_module(module)
        if function:
            functools.reduce(getattr, function.split("."), loaded)()


def catch_alls(torch: Any) -> dict[str, str]:
    """By key. They show in the table of an operator that has no kernel."""
    return dict(CATCH_ALL.findall(torch._C._dispatch_dump_table("rulecheck::nothing")))


def kernels_of(torch: Any, operator: str) -> dict[str, str]:
    """By key. In C++, a `boxed` kernel is one function for many operators: a CPU fallback, or a compiler's capture."""
    forms = {}
    for key, place, signature, calls in KERNEL.findall(torch._C._dispatch_dump(operator)):
        is_generic = signature == "(none)" and ".py:" not in place and "/dev/null" not in place
        forms[key] = "fallthrough" if "fallthrough" in calls else "boxed" if is_generic else "kernel"
    # `custom_op` fills these two keys itself, with kernels that throw until it is given the real ones.
    if definition := python_definition(operator):
        for key, function in (("Meta", definition._abstract_fn), ("Autograd", definition._backward_fn)):
            if function is None:
                forms.pop(key, None)
    return forms


def python_definition(operator: str) -> Any:
    return getattr(sys.modules.get("torch._library.custom_ops"), "OPDEFS", {}).get(operator)


def is_from_pytorch(torch: Any, operator: str) -> bool:
    """Importing a backend may import parts of PyTorch that define operators."""
    if definition := python_definition(operator):
        return str(getattr(definition._init_fn, "__module__", "")).startswith("torch.")
    own_files = re.escape(os.path.dirname(torch.__file__)) + r"[\\/](?!library\.py)"
    return re.search(f"^debug: registered at {own_files}", torch._C._dispatch_dump(operator), re.MULTILINE) is not None


def survey(modules: list[str], device: str | None) -> dict[str, Any]:
    torch = import_torch_alone()
    scratch = torch.library.Library("rulecheck", "DEF")
    scratch.define("nothing(Tensor x) -> Tensor")
    own_namespaces = {name.partition("::")[0] for name in torch._C._dispatch_get_all_op_names()}
    own_catch_alls = catch_alls(torch)

    load_backend(torch, modules)
    device = device or torch._C._get_privateuse1_backend_name()
    try:
        key = torch._C._dispatch_key_for_device(device)
    except RuntimeError:
        sys.exit(f"error: PyTorch knows no device `{device}`. Name the module that loads your backend.")
    try:  # Some backends register their kernels on first use.
        torch.empty(1, device=device)
    except Exception as error:
        print(f"warning: no tensor could be made on `{device}`: {str(error).partition('.')[0]}", file=sys.stderr)

    kernels: dict[str, dict[str, str]] = {prefix + key: {} for prefix in KEY_PREFIXES}
    custom = {}
    for each, place in catch_alls(torch).items():
        if each in kernels:
            form = "fallthrough" if place.startswith("fallthrough") else "boxed"
            kernels[each]["*"] = "default" if place == own_catch_alls.get(each) else form
    for operator in sorted(torch._C._dispatch_get_all_op_names()):
        namespace, forms = operator.partition("::")[0], kernels_of(torch, operator)
        is_custom = namespace not in own_namespaces and not is_from_pytorch(torch, operator)
        if is_custom:
            custom[operator] = sorted(forms)
        # PyTorch gives every device the kernels of its collectives, in other namespaces.
        if is_custom or namespace in ("aten", "quantized"):
            for each in forms.keys() & kernels.keys():
                kernels[each][operator] = forms[each]
    if not kernels[key]:
        sys.exit(f"error: nothing is registered for `{device}`. Name the module that loads your backend, or --device.")
    about = {"format": 1, "pytorch": str(torch.__version__), "device": device, "key": key}
    return {**about, "kernels": kernels, "custom_operators": custom}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "modules",
        nargs="*",
        metavar="MODULE[:FUNCTION]",
        help="what to import, and call, to register everything; default: the installed backends that autoload",
    )
    parser.add_argument("--device", help="such as xla or cuda; default: the name given to PrivateUse1")
    arguments = parser.parse_args()
    sys.path.append(os.getcwd())
    # Whatever a backend prints, from Python or from C++, must not end up in the JSON.
    with os.fdopen(os.dup(1), "w") as output:
        os.dup2(2, 1)
        print(json.dumps(survey(arguments.modules, arguments.device), indent=1), file=output)


if __name__ == "__main__":
    main()
