"""The table's parameter names, and the pack's lists of what exists, beside the installed Triton."""

import json
import os
import subprocess

import pytest

import rulecheck

PYTHON = os.environ.get("RULECHECK_TEST_PYTHON")
pytestmark = pytest.mark.skipif(not PYTHON, reason="RULECHECK_TEST_PYTHON names no Python with Triton")
ROWS = rulecheck.load_pack("triton").tables["operations"]
# Triton 3.7, which the Spyre compiler is built on, still has these.
DROPPED = {"boundary_check", "padding_option"}
# Triton takes these by position only, as `*args`.
UNNAMED = {"descriptor.gather", "descriptor.scatter"}
SCRIPT = """
import inspect, json
import triton.language as tl
from triton.compiler.code_generator import CodeGenerator
from triton.language.extra import libdevice

def described(function):
    own = [p for p in inspect.signature(getattr(function, "fn", function)).parameters.values() if p.name[0] != "_"]
    names = ["*" * (p.kind == p.VAR_POSITIONAL) + {"self": "desc"}.get(p.name, p.name) for p in own]
    return names, sum(p.default is p.empty and p.kind == p.POSITIONAL_OR_KEYWORD for p in own)

def members(owner):
    found = {name: getattr(owner, name) for name in dir(owner) if name[0] != "_"}
    return {name: each for name, each in found.items() if callable(each) and not isinstance(each, tl.dtype)}

owners = {"triton.language": tl, "triton.language.libdevice": libdevice, "descriptor": tl.tensor_descriptor}
functions = {f"{key}.{name}": described(each) for key, owner in owners.items() for name, each in members(owner).items()}
methods, builtins = list(members(tl.tensor)), list(CodeGenerator.builtin_namespace)
print(json.dumps({"functions": functions, "methods": methods, "builtins": builtins}))
"""


@pytest.fixture(scope="module")
def triton():
    return json.loads(subprocess.run([PYTHON, "-c", SCRIPT], capture_output=True, check=True).stdout)


@pytest.fixture(scope="module")
def listed():
    return rulecheck.load_pack("spyre").rules["existing-functions"].data


def test_rows_have_tritons_parameters(triton):
    ours, theirs = {}, {}
    for name, (params, required) in triton["functions"].items():
        if name in ROWS and "libdevice" not in name and name not in UNNAMED:
            row = ROWS[name]
            ours[name] = [each for each in row["params"] if each in params or each not in DROPPED], row["required"]
            theirs[name] = params, required
    assert len(ours) > 100
    assert ours == theirs


def test_libdevice_rows_take_as_many_operands(triton):
    for name, (params, _) in triton["functions"].items():
        if "libdevice" in name:
            row = ROWS[ROWS[name].get("same_as", name)]
            assert row.get("arity", len(row["params"])) == len(params), name


def test_no_function_of_triton_is_called_missing(triton, listed):
    lacking = {name.removeprefix("triton.language.") for name in triton["functions"] if name not in ROWS}
    assert lacking <= set(listed["functions"])


def test_methods_and_builtins_are_tritons(triton, listed):
    assert sorted(listed["methods"]) == sorted(triton["methods"])
    assert sorted(listed["builtins"]) == sorted(triton["builtins"])
