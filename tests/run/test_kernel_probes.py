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
TUNED = '@triton.autotune([triton.Config({"WIDTH": 64}), triton.Config({"WIDTH": 128})], key=["N"])\n@triton.jit'
HELPER = IMPORTS + "\n@triton.jit\ndef larger(a, b):\n    return tl.maximum(a, {})\n"


def edited(files, *edits, **more):
    files = files | {name.replace("_", "."): text for name, text in more.items()}
    for name, old, new in (edit if len(edit) == 3 else ("spyre.py", *edit) for edit in edits):
        assert old in files[name]
        files[name] = files[name].replace(old, new)
    return files


def with_helper(statement, operand):
    edits = ("import triton\n", f"import triton\n{statement}\n"), ("tl.maximum", "larger")
    return edited(ROW_MAX, *edits, helpers_py=HELPER.format(operand))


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
    "crash": edited(ROW_MAX, ("import triton\n", "import os\nimport triton\nos.abort()\n")),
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
        ("padding", "PASS", "FAIL", "FAIL"),
        ("literal", "FAIL", "PASS", "PASS"),
        ("absolute_wrong", "PASS", "PASS", "FAIL"),
        ("two_axes", "PASS", "PASS", "N/A"),
        ("axes_mixed_up", "FAIL", "PASS", "N/A"),
        ("supplied", "PASS", "N/A", "N/A"),
    ],
)
def test_statuses(reviewed, kernel, programs, blocks, original):
    rules = [reviewed[kernel][name] for name in ("any-program-count", "any-block-size", "matches-original")]
    assert [rule["status"] for rule in rules] == [programs, blocks, original], rules


def test_a_difference_comes_with_a_witness(reviewed):
    (finding,) = reviewed["padding"]["matches-original"]["findings"]
    for words in ("is 0, against -", "largest error is", "N=", "negative data", "seed 2"):
        assert words in finding["message"]


@pytest.mark.parametrize(
    ("kernel", "reason"),
    [
        ("crash", "SIGABRT"),
        ("builtin", "wk_slice_coord"),
        ("indices", "`tensors.rows_ptr.range` in inputs.yaml"),
        ("misspelt", "unknown key `rnage`. Did you mean `range`?"),
        ("unversioned", "`format: 1`"),
        ("broken", "not valid YAML"),
    ],
)
def test_what_cannot_run_is_unknown(reviewed, kernel, reason):
    rule = reviewed[kernel]["any-program-count"]
    assert rule["status"] == "UNKNOWN"
    assert reason in rule["reason"]
