"""A conversion that gets no launcher is still compared with its original."""

import pytest
from conftest import write

ORIGINAL = """
import triton
import triton.language as tl

@triton.jit
def negate_kernel(x_ptr, out_ptr, n, BLOCK: tl.constexpr):
    for start in range(tl.program_id(0) * BLOCK, n, tl.num_programs(0) * BLOCK):
        offs = start + tl.arange(0, BLOCK)
        x = tl.load(x_ptr + offs, mask=offs < n)
        tl.store(out_ptr + offs, -x, mask=offs < n)
"""
WRAPPERS = {
    "no launcher": "from .original import negate_kernel\n",
    "a required kernel": "def negate(x, out, kernel_fn):\n    kernel_fn[(32,)](x, out, x.numel(), BLOCK=64)\n",
}


def same_result(result):
    [report] = result.reports
    return next(rule for section in report["sections"] for rule in section["rules"] if rule["id"] == "same-result")


@pytest.mark.slow
@pytest.mark.parametrize("wrapper", WRAPPERS.values(), ids=WRAPPERS)
def test_replay_compares_the_kernels_themselves(cli, tmp_path, wrapper):
    folder = write(tmp_path, {"original.py": ORIGINAL, "wrapper.py": wrapper})
    converted = cli("convert", "--pack", "spyre", "--format", "json", folder)
    assert (converted.status, same_result(converted)["status"]) == (0, "PASS")
    assert (folder / "wrapper.py").read_text() == wrapper
    assert "No launcher for `negate_kernel` could be added" in converted.err
    assert "No launcher for it was found" in (folder / "conversion-notes.md").read_text()

    (folder / "spyre.py").write_text((folder / "spyre.py").read_text().replace("-x", "x"))
    spoiled = cli("--pack", "spyre", "--format", "json", folder)
    assert (spoiled.status, same_result(spoiled)["status"]) == (1, "FAIL")
