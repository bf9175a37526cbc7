"""Writes the pytorch-ice tables of which registered kernels serve the checklist's operators, and the core ATen ones.

Usage: python scripts/generate_operator_table.py PYTORCH

PYTORCH is a wheel, or the folder that one is installed in. The checklist's names come from the `ops` of the rows.
tests/run/test_operator_table.py compares the tables with the real dispatcher.
"""

from __future__ import annotations

import argparse
import re
import sys
import textwrap
import zipfile
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from typing import Any

import yaml

PACK = Path(__file__).resolve().parent.parent / "rulepacks" / "pytorch-ice"
Functions = dict[str, dict[str, Any]]
Route = tuple[str, ...]

# native_functions.yaml says that an operator is a composite, but not what it calls. Each entry lists alternatives,
# split by `|`, and an alternative needs all of its operators. Only the calls that do the work are named.
CALLS = {
    "_copy_from": "copy_",
    "copy_": "_copy_from",
    "empty_like": "empty | empty_strided",
    "clone": "empty_like copy_",
    "contiguous": "clone",
    "zeros": "empty zero_",
    "zeros_like": "empty_like zero_",
    "ones": "empty fill_",
    "full": "empty fill_",
    "rand": "empty uniform_",
    "randn": "empty normal_",
    "dropout": "native_dropout | bernoulli_ mul div",
    "matmul": "mm bmm",
    "linear": "addmm | matmul add",
    "einsum": "bmm",
    "batch_norm": "native_batch_norm | _native_batch_norm_legit | _batch_norm_with_update | _batch_norm_impl_index",
    "layer_norm": "native_layer_norm",
    "native_layer_norm": "native_batch_norm addcmul",
    "group_norm": "native_group_norm",
    # The second is what earlier releases call.
    "native_group_norm": "var_mean sub rsqrt mul add | native_batch_norm addcmul",
    "instance_norm": "batch_norm",
    "softmax": "_softmax",
    "log_softmax": "_log_softmax",
    "scaled_dot_product_attention": "_scaled_dot_product_fused_attention_overrideable"
    " | _scaled_dot_product_flash_attention | _scaled_dot_product_efficient_attention"
    " | matmul softmax | bmm softmax",
    "conv1d": "convolution",
    "conv2d": "convolution",
    "conv3d": "convolution",
    "conv_transpose2d": "convolution",
    "convolution": "_convolution | convolution_overrideable",
    "max_pool2d": "max_pool2d_with_indices",
    "adaptive_avg_pool2d": "_adaptive_avg_pool2d",
    "index_put": "index_put_",
    "index_put_": "_index_put_impl_",
    "masked_fill": "masked_fill_",
    "reshape": "view | _reshape_alias",
    "view": "view_copy",
    "permute": "as_strided | permute_copy",
    "transpose": "as_strided | transpose_copy",
    "unsqueeze": "as_strided | unsqueeze_copy",
    "squeeze": "as_strided | squeeze_copy",
    "expand": "as_strided | expand_copy",
    "split": "slice | split_copy",
    "slice": "as_strided | slice_copy",
    "chunk": "split",
    "stack": "cat",
    "repeat": "empty unfold copy_",
    "embedding": "index_select",
    "embedding_bag": "_embedding_bag | _embedding_bag_forward_only",
    "cross_entropy_loss": "log_softmax nll_loss",
    "nll_loss": "nll_loss_forward",
    "binary_cross_entropy_with_logits": "log_sigmoid_forward mul sub mean",
    "argsort": "sort",
}
# What a composite called before a release, where a backend for a later one must not be credited with it.
EARLIER_CALLS = {"binary_cross_entropy_with_logits": ("2.3", "neg clamp_min exp log add mul sub mean")}
# The same for single overloads among the core operators. An empty text means that no kernel is called.
CORE_CALLS = {
    **{f"{name}.Scalar": f"{name}.Tensor" for name in ("add", "sub", "mul", "div", "fmod", "remainder")},
    **{f"bitwise_{name}.Scalar": f"bitwise_{name}.Tensor" for name in ("and", "or", "xor")},
    **dict.fromkeys(("sym_size.int", "sym_stride.int", "sym_numel", "sym_storage_offset", "sym_is_contiguous"), ""),
    "alias": "",
    "div.Scalar_mode": "div.Tensor_mode",
    "mean": "mean.dim",
    "sort": "sort.stable",
    "var.dim": "var.correction",
    "isinf": "abs eq.Scalar",
    "copy": "copy_",
    "_to_copy": "empty_like copy_",
    "fill.Scalar": "empty_like fill_",
    "full_like": "empty_like fill_",
    "scalar_tensor": "empty fill_",
    "randperm": "randperm.generator_out",
    "constant_pad_nd": "empty fill_ slice copy_",
    "diagonal": "as_strided | diagonal_copy",
    "select.int": "as_strided | select_copy.int",
    "split_with_sizes": "as_strided | split_with_sizes_copy",
    "slice_scatter": "clone slice",
    "select_scatter": "clone as_strided",
    "masked_scatter": "masked_scatter_",
    "convolution_backward": "convolution_backward_overrideable",
    "_native_batch_norm_legit_no_training": "_native_batch_norm_legit",
    "avg_pool1d": "avg_pool2d",
    "adaptive_avg_pool1d": "adaptive_avg_pool2d",
    "upsample_bilinear2d.vec": "upsample_bilinear2d",
    "upsample_nearest2d.vec": "upsample_nearest2d",
}
# Composites that only allocate a result and call an `.out` form, as a `structured_delegate` does.
DELEGATES = {
    **{name: f"{name}.out" for name in ("abs", "linspace", "logical_and", "logical_not", "logical_or", "logical_xor")},
    "arange.start_step": "arange.start_out",
}
# Checklist names that the dispatcher spells differently.
SPELLINGS = {"cross_entropy": "cross_entropy_loss", "empty.memory_format": "empty"}
# Overloads that share a name with the operator and do another job.
UNRELATED = {"max.other", "min.other", "view.dtype", "empty.names"}


def read_release(pytorch: Path) -> tuple[Functions, str]:
    """The entries of native_functions.yaml by overload, and the version."""
    root = zipfile.Path(pytorch) if pytorch.is_file() else pytorch
    listing = root / "torchgen/packaged/ATen/native/native_functions.yaml"
    if not listing.exists():
        sys.exit(f"{pytorch} is neither a PyTorch wheel nor a folder that holds torch/ and torchgen/")
    version = re.findall(r"__version__ = .([\d.]*\d)", (root / "torch/version.py").read_text(encoding="utf-8"))[0]
    entries = yaml.safe_load(listing.read_text(encoding="utf-8"))
    return {entry["func"].partition("(")[0]: entry for entry in entries}, version


def checklist_names() -> list[str]:
    rows = yaml.safe_load((PACK / "08-operators" / "kernels.yaml").read_text("utf-8"))["rows"]
    return list(dict.fromkeys(name for row in rows for name in row["ops"]))


def stem(overload: str) -> str:
    return overload.partition(".")[0]


def is_out_form(entry: dict[str, Any]) -> bool:
    """Whether it writes to a keyword argument."""
    return re.search(r"\*,.*!\).* -> ", entry["func"]) is not None


def is_implicit_composite(entry: dict[str, Any]) -> bool:
    return not {"dispatch", "structured_delegate"} & entry.keys()


def is_composite(entry: dict[str, Any]) -> bool:
    return is_implicit_composite(entry) or any(
        re.search("Composite(?!.*Nested)", key) for key in entry.get("dispatch", ())
    )


def serving(overload: str, functions: Functions) -> list[str]:
    """The overload, and the `.out` form that the dispatcher runs in its place, if there is one."""
    delegate = functions.get(overload, {}).get("structured_delegate") or DELEGATES.get(overload)
    return [overload, delegate] if delegate else [overload]


def kernels_of(operator: str, functions: Functions) -> list[str]:
    """Its overloads, and the `.out` forms that they delegate to. An in-place form is an operator of its own."""
    overloads = [name for name in functions if stem(name) == operator and name not in UNRELATED]
    if not overloads:
        sys.exit(f"`{operator}` is not in native_functions.yaml")
    kernels = [each for name in overloads if not is_out_form(functions[name]) for each in serving(name, functions)]
    # Some generators name an operator without its overload.
    return list(dict.fromkeys([operator, *kernels]))


def smallest(routes: Iterable[Route]) -> list[Route]:
    distinct = list(dict.fromkeys(routes))
    return [route for route in distinct if not any(set(other) < set(route) for other in distinct)]


def combined(choices: Iterable[list[Route]]) -> list[Route]:
    """Each way to take one route from every list."""
    return [tuple(dict.fromkeys(name for route in chosen for name in route)) for chosen in product(*choices)]


def routes_of(operator: str, callers: tuple[str, ...] = ()) -> list[Route]:
    """The smallest sets of operators whose kernels make it work, with its own first."""
    routes: list[Route] = [(operator,)]
    for called in map(str.split, CALLS.get(operator, "").split("|")):
        if called and not set(called) & set(callers):
            routes += combined(routes_of(each, (*callers, operator)) for each in called)
    return smallest(routes)


def core_entry(overload: str, functions: Functions, operators: list[str]) -> dict[str, Any]:
    """A route may name single overloads, where `operators` has no name for what is needed."""

    def routes_to(called: str) -> list[Route]:
        return routes_of(called) if called in operators else [(each,) for each in serving(called, functions)]

    bare = [] if stem(overload) in functions else [stem(overload)]
    entry: dict[str, Any] = {"kernels": [*serving(overload, functions), *bare]}
    if len(serving(overload, functions)) > 1:
        return entry
    calls = CORE_CALLS.get(overload, CALLS.get(stem(overload)))
    if calls is not None:
        alternatives = (combined(map(routes_to, each.split())) for each in calls.split("|"))
        entry["routes"] = [list(route) for route in smallest(route for each in alternatives for route in each)]
    elif is_composite(functions[overload]):
        entry["routes"] = None
    return entry


def lines_of(table: dict[str, Any]) -> list[str]:
    """One row a line, in YAML's flow style."""
    rows = (
        f"{name}: {yaml.safe_dump([row], default_flow_style=True, width=10**6)[1:-2]}" for name, row in table.items()
    )
    return [wrapped(row, " " * 6) for row in rows]


def wrapped(text: str, later_indent: str) -> str:
    return textwrap.fill(text, 120, initial_indent=" " * 4, subsequent_indent=later_indent, break_long_words=False)


def render(functions: Functions, torch_version: str) -> dict[str, str]:
    """The text of each table, by the name of its file."""
    routes = {name: routes_of(SPELLINGS.get(name, name)) for name in checklist_names()}
    earlier = {name: {"before": before, "routes": [calls.split()]} for name, (before, calls) in EARLIER_CALLS.items()}
    called = {operator for _, calls in EARLIER_CALLS.values() for operator in calls.split()}
    operators = sorted(called | {operator for each in routes.values() for route in each for operator in route})
    for name in operators:
        overloads = [entry for overload, entry in functions.items() if stem(overload) == name]
        if all(map(is_implicit_composite, overloads)) and name not in CALLS and not name.startswith("_"):
            sys.exit(f"`{name}` is a composite: add what it calls to CALLS")
    core = sorted(name for name, entry in functions.items() if "core" in re.findall(r"\w+", str(entry.get("tags"))))
    heading = f"# Generated by scripts/generate_operator_table.py from PyTorch {torch_version}. Do not edit.\ntables:"
    checklist = [
        heading,
        "  # A checklist name works if the backend has every operator of one of its routes.",
        "  operator_routes:",
        *lines_of({name: list(map(list, each)) for name, each in routes.items()}),
        "  # Further routes, in the releases before one.",
        "  earlier_routes:",
        *lines_of(earlier),
        "  # The operator that a registered kernel supplies.",
        "  operator_of_kernel:",
        *(f"    {kernel}: {operator}" for operator in operators for kernel in kernels_of(operator, functions)),
    ]
    core_set = [
        heading,
        f'  core_release: "{torch_version}"',
        "  # Each of `kernels` serves the operator. Failing those, PyTorch builds it on one of its `routes`.",
        "  # `routes: null` is a composite whose calls are not recorded.",
        "  core_operators:",
        *lines_of({name: core_entry(name, functions, operators) for name in core}),
    ]
    return {"operator-table.yaml": "\n".join(checklist) + "\n", "core-operator-table.yaml": "\n".join(core_set) + "\n"}


def write_tables(pytorch: Path, folder: Path = PACK / "shared") -> None:
    """`pytorch` is a wheel, or the folder that one is installed in."""
    for name, text in render(*read_release(pytorch)).items():
        (folder / name).write_text(text, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pytorch", type=Path)
    parser.add_argument("--output", type=Path, default=PACK / "shared", help="the folder for the tables")
    arguments = parser.parse_args()
    write_tables(arguments.pytorch, arguments.output)


if __name__ == "__main__":
    main()
