"""Writes the pytorch-ice table of which registered kernels satisfy each operator name of the checklist.

Usage: python scripts/generate_operator_table.py PATH/native_functions.yaml --torch-version 2.13.0

Every PyTorch wheel holds the input, under torchgen/packaged/ATen/native/. The names come from the `ops` of the rows.
"""

from __future__ import annotations

import argparse
import sys
import textwrap
from itertools import product
from pathlib import Path
from typing import Any

import yaml

PACK = Path(__file__).resolve().parent.parent / "rulepacks" / "pytorch-ice"
Functions = dict[str, dict[str, Any]]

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
    "einsum": "bmm permute",
    "batch_norm": "native_batch_norm | _native_batch_norm_legit | _batch_norm_with_update | _batch_norm_impl_index",
    "layer_norm": "native_layer_norm",
    "native_layer_norm": "native_batch_norm addcmul",
    "group_norm": "native_group_norm",
    "native_group_norm": "native_batch_norm addcmul",
    "instance_norm": "batch_norm",
    "softmax": "_softmax",
    "log_softmax": "_log_softmax",
    "scaled_dot_product_attention": "_scaled_dot_product_fused_attention_overrideable"
    " | _scaled_dot_product_flash_attention | _scaled_dot_product_efficient_attention | matmul softmax",
    "conv1d": "convolution",
    "conv2d": "convolution",
    "conv3d": "convolution",
    "conv_transpose2d": "convolution",
    "convolution": "_convolution | convolution_overrideable",
    "max_pool2d": "max_pool2d_with_indices",
    "adaptive_avg_pool2d": "_adaptive_avg_pool2d",
    "index_put": "_index_put_impl_",
    "reshape": "view | _reshape_alias",
    "view": "view_copy",
    "permute": "as_strided | permute_copy",
    "transpose": "as_strided | transpose_copy",
    "unsqueeze": "as_strided | unsqueeze_copy",
    "squeeze": "as_strided | squeeze_copy",
    "expand": "as_strided | expand_copy",
    "split": "as_strided | slice | split_copy",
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
# Checklist names that the dispatcher spells differently.
SPELLINGS = {"cross_entropy": "cross_entropy_loss", "empty.memory_format": "empty"}
# Overloads that share a name with the operator and do another job.
UNRELATED = {"max.other", "max.out", "min.other", "min.out", "view.dtype", "empty.names", "empty.out"}


def read_functions(path: Path) -> Functions:
    entries = yaml.safe_load(path.read_text("utf-8"))
    return {entry["func"].partition("(")[0]: entry for entry in entries}


def checklist_names() -> list[str]:
    rows = yaml.safe_load((PACK / "08-operators" / "kernels.yaml").read_text("utf-8"))["rows"]
    return list(dict.fromkeys(name for row in rows for name in row["ops"]))


def kernels_of(operator: str, functions: Functions) -> list[str]:
    """Its overloads, their in-place forms and the `.out` forms that they delegate to."""
    stems = {operator, operator + "_"}
    found = [name for name in functions if name.partition(".")[0] in stems and name not in UNRELATED]
    if not found:
        sys.exit(f"`{operator}` is not in native_functions.yaml")
    delegates = [functions[name].get("structured_delegate") for name in found]
    # Some generators name an operator without its overload.
    return list(dict.fromkeys([operator, *found, *filter(None, delegates)]))


def routes_of(operator: str, callers: tuple[str, ...] = ()) -> list[tuple[str, ...]]:
    """The smallest sets of operators whose kernels make it work, with its own first."""
    routes: list[tuple[str, ...]] = [(operator,)]
    for alternative in CALLS.get(operator, "").split("|"):
        called = alternative.split()
        if called and not set(called) & set(callers):
            choices = product(*(routes_of(each, (*callers, operator)) for each in called))
            routes += [tuple(dict.fromkeys(name for part in choice for name in part)) for choice in choices]
    return [route for route in dict.fromkeys(routes) if not any(set(other) < set(route) for other in routes)]


def render(functions: Functions, torch_version: str) -> str:
    routes = {name: routes_of(SPELLINGS.get(name, name)) for name in checklist_names()}
    operators = sorted({operator for each in routes.values() for route in each for operator in route})
    for name, entry in functions.items():
        is_implicit = not {"dispatch", "structured_delegate"} & entry.keys()
        if name in operators and is_implicit and name not in CALLS and not name.startswith("_"):
            sys.exit(f"`{name}` is a composite: add what it calls to CALLS")

    def wrapped(text: str) -> str:
        return textwrap.fill(text, 120, initial_indent=" " * 4, subsequent_indent=" " * 6, break_long_words=False)

    lines = [
        f"# Generated by scripts/generate_operator_table.py from PyTorch {torch_version}. Do not edit.",
        "tables:",
        "  # A checklist name works if the backend has every operator of one of its routes.",
        "  operator_routes:",
        *(wrapped(f"{name}: [{', '.join('[' + ', '.join(r) + ']' for r in each)}]") for name, each in routes.items()),
        "  # The operator that a registered kernel supplies.",
        "  operator_of_kernel:",
        *(f"    {kernel}: {operator}" for operator in operators for kernel in kernels_of(operator, functions)),
    ]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("native_functions", type=Path)
    parser.add_argument("--torch-version", required=True, help="the release that the file is from")
    parser.add_argument("--output", type=Path, default=PACK / "shared" / "operator-table.yaml")
    arguments = parser.parse_args()
    table = render(read_functions(arguments.native_functions), arguments.torch_version)
    arguments.output.write_text(table, "utf-8")


if __name__ == "__main__":
    main()
