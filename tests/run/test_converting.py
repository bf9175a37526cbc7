"""What `convert` writes gives the original's results in Triton's interpreter, as benchmarks/converting.py finds."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from conftest import EXAMPLES, ROOT, write

PYTHON = os.environ.get("RULECHECK_TEST_PYTHON")
pytestmark = pytest.mark.skipif(not PYTHON, reason="RULECHECK_TEST_PYTHON names no Python with PyTorch")

BENCHMARKS = ROOT / "benchmarks"
# These have a reference.py, and a wrapper that launches the original.
CONVERSIONS = ["causal_conv1d", "embedding_backward", "fused_add_rms_norm", "kl_div", "swiglu_bwd", "upsample_nearest"]
# The others get a launcher's name and arguments, of which `rows` makes a view with a padded stride.
CALLS = {
    "softmax": ("softmax", "rows(m, n * 16) - 5"),
    "batched_matmul": ("bmm_nt", "rows(2, m, 40).half(), rows(2, n, 40).half(), 0.5"),
    "column_sums": ("column_sums", "rows(m, n), rows(m, n)"),
    "flash_attention": ("attention", "*(torch.randn(2, k, 64) for k in (m, n, n)), rows(m, n), m > 32"),
    "layer_norm": ("layer_norm", "rows(m, n), torch.randn(n), torch.randn(n)"),
    "silu_and_mul": ("silu_and_mul", "rows(m, 2 * n)"),
}
CHECK = """
import torch

def rows(*shape):
    return torch.randn(*shape[:-1], shape[-1] + 8)[..., :-8]

def inputs():
    torch.manual_seed(0)
    return [({!r}, ({},), {{}}) for m, n in [(35, 24), (3, 72)]]
"""
WRAPPERS = {
    "column_sums": """
        import triton

        from original import _column_sums

        def column_sums(dy, xhat):
            M, N = dy.shape
            dw, db = dy.new_empty(N), dy.new_empty(N)
            _column_sums[(triton.cdiv(N, 32),)](dy, xhat, dw, db, M, N, dy.stride(0), BLOCK_M=16, BLOCK_N=32)
            return dw, db
    """,
    "silu_and_mul": """
        import triton

        from . import original

        def silu_and_mul(x):
            n_rows, d = x.shape[0], x.shape[1] // 2
            out = x.new_empty((n_rows, d))
            grid = (n_rows, triton.cdiv(d, 32))
            original._silu_and_mul_kernel[grid](out, out.stride(0), x, x.stride(0), d, BLOCK_SIZE=32)
            return out
    """,
}


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    """The folder of the example, that of the conversions, and the tool's line on each."""
    home = tmp_path_factory.mktemp("converting")
    for name, call in CALLS.items():
        source = EXAMPLES / "gpu/softmax" if name == "softmax" else BENCHMARKS / "kernels" / name
        wrapper = WRAPPERS.get(name) or (source / "wrapper.py").read_bytes()
        original = (source / "original.py").read_bytes()
        write(home / name, {"original.py": original, "wrapper.py": wrapper, "check.py": CHECK.format(*call)})
    folders = [home / name for name in CALLS] + [BENCHMARKS / "conversions" / name for name in CONVERSIONS]
    command = [sys.executable, BENCHMARKS / "converting.py", "--python", PYTHON, "--keep", home / "kept", *folders]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return (
        home / "softmax",
        home / "kept",
        {line.split()[0]: line.split()[1:] for line in done.stdout.splitlines() if line},
    )


@pytest.mark.parametrize("name", [*CALLS, *CONVERSIONS])
def test_the_conversion_has_descriptors_and_gives_the_same_results(converted, name):
    _, kept, lines = converted
    assert lines[name][1] == "same:"
    assert "make_tensor_descriptor" in (kept / name / "spyre.py").read_text("utf-8")


def test_the_example_ends_compliant(converted):
    assert converted[2]["softmax"][0] == "COMPLIANT"


def test_a_spoiled_conversion_is_not_called_the_same(converted, tmp_path):
    example, kept, _ = converted
    edits = [
        ("spyre.py", "/ total", "* total", "WRONG", "result 0 differs"),
        ("spyre.py", "x_desc.load", "x_desc.lead", "WRONG", "it raises"),
        ("wrapper.py", "    softmax_kernel_spyre[", "    x += 1\n    softmax_kernel_spyre[", "WRONG", "argument 0"),
        ("wrapper.py", "def softmax_spyre", "def other", "could not be run", "no twin"),
        ("wrapper.py", "_spyre(x):", "_spyre(x):\n    return softmax(x)", "could not be run", "no kernel"),
    ]
    pairs = []
    for index, (name, old, new, *_) in enumerate(edits):
        copy = shutil.copytree(kept / "softmax", tmp_path / str(index))
        (copy / name).write_text((copy / name).read_text("utf-8").replace(old, new), "utf-8")
        pairs += [example, copy]
    environment = os.environ | {"TRITON_INTERPRET": "1"}
    done = subprocess.run([PYTHON, BENCHMARKS / "twins.py", *pairs], capture_output=True, text=True, env=environment)
    last_words = {index: words for index, *words in map(json.loads, done.stdout.splitlines())}
    for (outcome, why), (*_, expected, words) in zip(last_words.values(), edits, strict=True):
        assert outcome == expected and words in why, (outcome, why)


AWKWARD = {
    "original.py": """
        import triton
        import triton.language as tl

        @triton.jit
        def select(x_ptr, keep_ptr, y_ptr, down, across, N: tl.constexpr, B: tl.constexpr):
            row = tl.program_id(0)
            cols = tl.program_id(1) * B + tl.arange(0, B)
            x = tl.load(x_ptr + row * down + cols * across, mask=cols < N)
            keep = tl.load(keep_ptr + row * N + cols, mask=cols < N)
            tl.store(y_ptr + row * N + cols, USE, mask=cols < N)
    """,
    "wrapper.py": """
        import triton

        from original import select

        def run(x, keep):
            M, N = x.shape
            y = x.new_empty(M, N)
            select[(M, triton.cdiv(N, 32))](x, keep, y, x.stride(0), x.stride(1), N, B=32)
            return y
    """,
    "check.py": """
        import torch

        def inputs():
            torch.manual_seed(0)
            return [("run", (torch.randn(37, 5).T, torch.randn(5, 37) > 0), {})]
    """,
}


def test_truth_values_and_odd_strides_give_the_same_result_or_are_refused(tmp_path):
    for name, use in {"tested": "tl.where(keep, x, 0.0)", "multiplied": "x * keep"}.items():
        write(tmp_path / name, {file: text.replace("USE", use) for file, text in AWKWARD.items()})
    command = [sys.executable, BENCHMARKS / "converting.py", "--python", PYTHON, "tested", "multiplied"]
    tested, multiplied, *_ = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path).stdout.splitlines()
    assert "same:" in tested
    assert "it raises" in multiplied and "16 bytes" in multiplied
