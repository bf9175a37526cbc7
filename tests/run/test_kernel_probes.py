"""The `execution` section of the spyre pack, in Triton's interpreter. One review serves all of the tests."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

PYTHON = os.environ.get("RULECHECK_TEST_PYTHON")
pytestmark = pytest.mark.skipif(not PYTHON, reason="RULECHECK_TEST_PYTHON names no Python with Triton")

IMPORTS = "import triton\nimport triton.language as tl\n"
ROW_MAX = {
    "spyre.py": f"""{IMPORTS}
@triton.jit
def row_max(x_ptr, out_ptr, M, N, BM: tl.constexpr, BN: tl.constexpr):
    x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [BM, BN])
    out = tl.make_tensor_descriptor(out_ptr, [M], [1], [BM])
    for band in range(tl.program_id(0), tl.cdiv(M, BM), tl.num_programs(0)):
        best = tl.full([BM], float("-inf"), tl.float32)
        for col in range(0, N, BN):
            tile = x.load([band * BM, col])
            tile = tl.where(col + tl.arange(0, BN)[None, :] < N, tile, float("-inf"))
            best = tl.maximum(best, tl.max(tile, axis=1))
        out.store([band * BM], best)
""",
    "original.py": f"""{IMPORTS}
@triton.jit
def row_max_gpu(x_ptr, out_ptr, N, WIDTH: tl.constexpr):
    row, cols = tl.program_id(0), tl.arange(0, WIDTH)
    tl.store(out_ptr + row, tl.max(tl.load(x_ptr + row * N + cols, mask=cols < N, other=float("-inf"))))
""",
    "wrapper.py": """from .spyre import row_max

def launch(x, out):
    row_max[(32,)](x, out, x.shape[0], x.shape[1], BM=4, BN=16)
""",
}
PICK = {
    "spyre.py": f"""{IMPORTS}
@triton.jit
def pick(x_ptr, rows_ptr, out_ptr, R, K, B: tl.constexpr):
    x = tl.make_tensor_descriptor(x_ptr, [R, B], [B, 1], [1, B])
    out = tl.make_tensor_descriptor(out_ptr, [K, B], [B, 1], [1, B])
    for k in range(tl.program_id(0), K, tl.num_programs(0)):
        out.store([k, 0], x.load([tl.load(rows_ptr + k), 0]))
"""
}
GRID_2D = {
    "spyre.py": f"""{IMPORTS}
@triton.jit
def double(x_ptr, M, N, BM: tl.constexpr = 4, BN: tl.constexpr = 8):
    x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [BM, BN])
    for row in range(tl.program_id(0) * BM, M, tl.num_programs(0) * BM):
        for col in range(tl.program_id(1) * BN, N, tl.num_programs(1) * BN):
            x.store([row, col], x.load([row, col]) * 2)
"""
}
GENERATED = {
    "triton_kernel.py": f"""{IMPORTS}
@triton.jit
def row_sum(x, out, scale, WIDTH: tl.constexpr):
    row = tl.program_id(0)
    tl.store(out + row, tl.sum(tl.load(x + row * WIDTH + tl.arange(0, WIDTH))) * scale)
""",
    "wrapper.py": """import numpy as np
import a_device_runtime

SIGNATURE = {"x": "*fp16", "out": "*fp16", "scale": "fp32"}
CONSTEXPR = {"WIDTH": 64}
GRID = (6,)
OUTPUT_KEY = "out"

def make_inputs():
    x = np.random.default_rng(0).standard_normal((6, 64)).astype(np.float16)
    return {"x": x, "out": np.zeros(6, np.float16), "scale": 0.5}

def run(inputs):
    return inputs["x"].astype(np.float32).sum(1) * inputs["scale"]
""",
}
# The launcher adds up what the programs leave, in bfloat16, and counts the tiles itself.
TOTAL = {
    "spyre.py": f"""{IMPORTS}
@triton.jit
def total(x_ptr, parts_ptr, n, tiles, B: tl.constexpr):
    x = tl.make_tensor_descriptor(x_ptr, [n], [1], [B])
    part = tl.zeros([B], tl.float32)
    for tile in range(tl.program_id(0), tiles, tl.num_programs(0)):
        part += x.load([tile * B]).to(tl.bfloat16) * 2
    tl.store(parts_ptr + tl.program_id(0), tl.sum(part))
""",
    "original.py": f"""{IMPORTS}
@triton.jit
def total_gpu(x_ptr, parts_ptr, n, B: tl.constexpr):
    at = tl.program_id(0) * B + tl.arange(0, B)
    tl.store(parts_ptr + tl.program_id(0), tl.sum(tl.load(x_ptr + at, mask=at < n, other=0.0).to(tl.float32)))
""",
    "wrapper.py": """import torch
import triton
from .original import total_gpu
from .spyre import total

def launch(x, block=8):
    parts = torch.empty(32, dtype=torch.float32)
    total[(32,)](x, parts, x.numel(), triton.cdiv(x.numel(), block), B=block)
    return parts.sum(0)

def launch_gpu(x):
    parts = torch.empty(triton.cdiv(x.numel(), 16), dtype=torch.float32)
    total_gpu[(triton.cdiv(x.numel(), 16),)](x, parts, x.numel(), B=16)
    return parts.sum(0) * 2
""",
}
NEEDS_A_GPU = "import triton\nimport a_gpu_library\nTARGET = triton.runtime.driver.active.get_current_target()\n"
TUNED = '@triton.autotune([triton.Config({"WIDTH": 64}), triton.Config({"WIDTH": 128})], key=["N"])\n@triton.jit'
HELPER = IMPORTS + "import a_gpu_library\n\n@triton.jit\ndef larger(a, b):\n    return tl.maximum(a, {})\n"


def edited(files, *edits, **more):
    files = files | {name.replace("_", "."): text for name, text in more.items()}
    for name, old, new in (edit if len(edit) == 3 else ("spyre.py", *edit) for edit in edits):
        assert old in files[name]
        files[name] = files[name].replace(old, new)
    return files


def with_helper(statement, operand):
    edits = ("import triton\n", f"import triton\n{statement}\n"), ("tl.maximum", "larger")
    return edited(ROW_MAX, *edits, helpers_py=HELPER.format(operand))


def with_fp16(expression):
    return edited(ROW_MAX, ("            best = tl.max", f"            tile = {expression}\n            best = tl.max"))


KERNELS = {
    "sound": ROW_MAX,
    "tuned": edited(ROW_MAX, ("original.py", "@triton.jit", TUNED)),
    "aliased": edited(
        ROW_MAX,
        ("import triton.language as tl", "from triton import language as lang\nfrom triton.language import where"),
        ("tl.where", "where"),
        ("tl.", "lang."),
    ),
    "asserted": edited(
        ROW_MAX, ("    for band", "    tl.device_assert(N % BN == 0)\n    for band"), ("< N, tile", ">= 0, tile")
    ),
    "padding": edited(ROW_MAX, ("< N, tile", ">= 0, tile")),
    "literal": edited(ROW_MAX, ("tl.num_programs(0)", "32")),
    "relative": with_helper("from .helpers import larger", "b"),
    "absolute": with_helper("from helpers import larger", "b"),
    "absolute_wrong": with_helper("from helpers import larger", "b + 1"),
    # NumPy is installed too.
    "shadowing": with_helper("from numpy import larger", "b") | {"numpy.py": HELPER.format("b")},
    "starred": with_helper("from .helpers import *", "b"),
    "reexported": edited(ROW_MAX, ("original.py", IMPORTS, "from vllm.triton_utils import tl, triton\n")),
    "needs_a_gpu": edited(ROW_MAX, ("original.py", "import triton\n", NEEDS_A_GPU)),
    "unliftable": edited(
        ROW_MAX,
        ("import triton\n", f"{NEEDS_A_GPU}LOW = a_gpu_library.LOW\nFILL = TARGET.fill\n"),
        ('[BM], float("-inf")', "[BM], LOW"),
        ('tile, float("-inf")', "tile, FILL"),
    ),
    "crash": edited(
        ROW_MAX,
        ("import triton\n", "import os\nimport triton\nLOW = os.abort()\n"),
        ('[BM], float("-inf")', "[BM], LOW"),
    ),
    "stride": edited(ROW_MAX, ("[N, 1]", "[M, 1]")),
    "overrun": edited(ROW_MAX, ("out_ptr, [M]", "out_ptr, [M + 1]")),
    "relies_on_its_block": edited(ROW_MAX, ("range(0, N, BN)", "range(0, tl.cdiv(N, 16) * BN, BN)")),
    "rounded": with_fp16("(tile + 1000).to(tl.float16) - 1000"),
    "overflows": with_fp16("(tile * 60000).to(tl.float16) / 60000"),
    "refused_at_times": edited(ROW_MAX, ("    for band", "    if N > BN:\n        tl.wk_slice_coord(0)\n    for band")),
    "summed": TOTAL,
    "summed_wrong": edited(TOTAL, (") * 2", ") * 3")),
    "counted": edited(
        TOTAL,
        ("tl.store(parts_ptr + tl.program_id(0), ", "tl.atomic_add(parts_ptr, "),
        ("wrapper.py", "empty(32,", "zeros(1,"),
    ),
    "generated": GENERATED,
    "generated_wrong": edited(GENERATED, ("triton_kernel.py", "row * WIDTH", "row * 32")),
    "generated_lacking": edited(GENERATED, ("wrapper.py", ', "scale": 0.5', ""), ("wrapper.py", '"WIDTH": 64', "")),
    "builtin": edited(ROW_MAX, ("tl.program_id(0)", "tl.program_id(0) + tl.wk_slice_coord(0)")),
    "two_axes": GRID_2D,
    "axes_mixed_up": edited(GRID_2D, ("tl.num_programs(1)", "tl.num_programs(0)")),
    "indices": PICK,
    "supplied": edited(PICK, inputs_yaml="format: 1\ntensors: {rows_ptr: {shape: [K], range: [0, R]}}\n"),
    "misspelt": edited(PICK, inputs_yaml="format: 1\ntensors: {rows_ptr: {rnage: [0, R]}}\n"),
    "unversioned": edited(PICK, inputs_yaml="values: {K: 3}\n"),
    "broken": edited(PICK, inputs_yaml="values: [\n"),
}


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    root = tmp_path_factory.mktemp("kernels")
    for kernel, files in KERNELS.items():
        (root / kernel).mkdir()
        for name, text in files.items():
            (root / kernel / name).write_text(text)
    main = [sys.executable, "-c", "from rulecheck.cli.main import main; main()"]
    options = ["--pack", "spyre", "--run", "--python", PYTHON, "--format", "json"]
    run = subprocess.run([*main, *options, root], capture_output=True, text=True)
    assert run.stdout, run.stderr
    assert not list(root.rglob("__pycache__"))
    return {
        Path(report["target"]).name: {rule["id"]: rule for rule in section["rules"]}
        for report in json.loads(run.stdout)["reports"]
        for section in report["sections"]
        if section["id"] == "execution"
    }


@pytest.mark.parametrize(
    ("kernel", "programs", "blocks", "original"),
    [
        *[(name, "PASS", "PASS", "PASS") for name in ("sound", "tuned", "aliased", "asserted", "relative", "absolute")],
        *[(name, "PASS", "PASS", "PASS") for name in ("shadowing", "starred", "reexported", "needs_a_gpu", "counted")],
        ("stride", "PASS", "PASS", "FAIL"),
        ("overrun", "PASS", "FAIL", "FAIL"),
        ("summed", "N/A", "PASS", "PASS"),
        ("summed_wrong", "N/A", "PASS", "FAIL"),
        ("indices", "PASS", "N/A", "N/A"),
        ("padding", "PASS", "FAIL", "FAIL"),
        ("literal", "FAIL", "PASS", "PASS"),
        ("absolute_wrong", "PASS", "PASS", "FAIL"),
        ("two_axes", "PASS", "PASS", "N/A"),
        ("axes_mixed_up", "FAIL", "FAIL", "N/A"),
        ("supplied", "PASS", "N/A", "N/A"),
    ],
)
def test_statuses(reviewed, kernel, programs, blocks, original):
    rules = [reviewed[kernel][name] for name in ("any-program-count", "any-block-size", "matches-original")]
    assert [rule["status"] for rule in rules] == [programs, blocks, original], rules


def test_a_difference_comes_with_a_witness(reviewed):
    (finding,) = reviewed["padding"]["matches-original"]["findings"]
    for words in ("is 0, against -", "largest error is", "N=", "with the original"):
        assert words in finding["message"]


def test_what_only_shrunk_blocks_show_is_no_difference(reviewed):
    assert reviewed["relies_on_its_block"]["matches-original"]["status"] == "PASS"


def test_rounding_is_no_difference_but_an_overflow_is(reviewed):
    assert [reviewed[name]["matches-original"]["status"] for name in ("rounded", "overflows")] == ["PASS", "FAIL"]


def test_a_problem_that_was_not_run_is_no_pass(reviewed):
    assert reviewed["refused_at_times"]["matches-original"]["status"] == "UNKNOWN"


def test_a_generated_kernel_is_held_to_its_oracle(reviewed):
    sound, wrong, lacking = (reviewed[f"generated{each}"]["matches-oracle"] for each in ("", "_wrong", "_lacking"))
    assert [rule["status"] for rule in (sound, wrong, lacking)] == ["PASS", "FAIL", "UNKNOWN"]
    assert "with the oracle" in wrong["findings"][0]["message"]
    assert "`scale`, `WIDTH`" in lacking["reason"]


@pytest.mark.parametrize(
    ("kernel", "reason"),
    [
        ("crash", "SIGABRT"),
        ("builtin", "wk_slice_coord"),
        ("unliftable", "`LOW` raised ModuleNotFoundError"),
        ("unliftable", "`FILL` raised"),
        ("misspelt", "unknown key `rnage`. Did you mean `range`?"),
        ("unversioned", "`format` is missing"),
        ("broken", "not valid YAML"),
    ],
)
def test_what_cannot_run_is_unknown(reviewed, kernel, reason):
    rule = reviewed[kernel]["any-program-count"]
    assert rule["status"] == "UNKNOWN"
    assert reason in rule["reason"]
