"""benchmarks/label.py, on edits whose effect is plain."""

import json
import os
import shutil
import subprocess

import pytest
from conftest import ROOT

PYTHON = os.environ.get("RULECHECK_TEST_PYTHON")
pytestmark = pytest.mark.skipif(not PYTHON, reason="RULECHECK_TEST_PYTHON names no Python with PyTorch")

BENCHMARKS = ROOT / "benchmarks"
FOLDER = BENCHMARKS / "conversions/argmax_rows"
EDITS = [
    ("local_max > max_values", "max_values < local_max", "equivalent", ""),
    ("local_max > max_values", "local_max >= max_values", "wrong", "other numbers"),
    ("index_desc.store([start_m], max_indices)", "pass", "wrong", "other numbers"),
    # Off the 16-byte alignment, and far outside the tensor.
    ("[stride_m, 1]", "[stride_m + 1, 1]", "wrong", "other numbers"),
    ("[stride_m, 1]", "[stride_m * 1000000, 1]", "wrong", "other numbers"),
    ("out_value, shape=[M]", "out_value, shape=[M + 1]", "wrong", "a write outside"),
    # Right for the 32 programs that it is launched with.
    ("tl.num_programs(0)", "32", "wrong", "with 3 on the grid"),
    ("range(0, N, BLOCK_N)", "range(0, N, N - N)", "raises", "must not be zero"),
    ("[BLOCK_M], dtype=tl.int32", "[BLOCK_M], dtype=tl.int16", "refused", "int16"),
]
LABEL_EACH = """
import json, pathlib, sys, label
print(json.dumps(label.Labeller().label(pathlib.Path(sys.argv[1]), json.load(sys.stdin))))
"""


def run(*arguments, **options):
    return subprocess.run([PYTHON, *arguments], cwd=BENCHMARKS, capture_output=True, text=True, **options)


def test_each_label_is_given():
    source = (FOLDER / "spyre.py").read_text("utf-8")
    assert all(source.count(old) == 1 for old, *_ in EDITS)
    done = run("-c", LABEL_EACH, FOLDER, input=json.dumps([source.replace(old, new) for old, new, *_ in EDITS]))
    assert done.returncode == 0, done.stderr
    for (label, why), (_, new, expected, words) in zip(json.loads(done.stdout), EDITS, strict=True):
        assert label == expected and words in why, (new, label, why)


def test_one_command_repeats_the_stored_labels_and_refuses_an_unsound_conversion(tmp_path):
    sound, unsound = (
        shutil.copytree(FOLDER, tmp_path / name, ignore=shutil.ignore_patterns("mutants.json")) for name in "ab"
    )
    (unsound / "spyre.py").write_text((FOLDER / "spyre.py").read_text("utf-8").replace("tl.min(", "tl.max("), "utf-8")
    done = run("label.py", unsound, sound)
    assert (done.returncode, "b is not sound" in done.stderr) == (2, True), done.stderr
    assert not (unsound / "mutants.json").exists()
    assert (sound / "mutants.json").read_text("utf-8") == (FOLDER / "mutants.json").read_text("utf-8")
