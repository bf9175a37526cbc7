"""An `inputs.yaml` that the release accepted still supplies inputs, to the built-in pack and to a released copy."""

import os

import pytest
from conftest import RELEASED, unpack_released, write

PYTHON = os.environ.get("RULECHECK_TEST_PYTHON")
pytestmark = pytest.mark.skipif(not PYTHON, reason="RULECHECK_TEST_PYTHON names no Python with Triton")

# The rows come from a tensor, so only `inputs.yaml` can say what they are.
PICK = """
    import triton
    import triton.language as tl

    @triton.jit
    def pick(x_ptr, rows_ptr, out_ptr, R, K, B: tl.constexpr):
        x = tl.make_tensor_descriptor(x_ptr, [R, B], [B, 1], [1, B])
        out = tl.make_tensor_descriptor(out_ptr, [K, B], [B, 1], [1, B])
        for k in range(tl.program_id(0), K, tl.num_programs(0)):
            out.store([k, 0], x.load([tl.load(rows_ptr + k), 0]))
"""


@pytest.mark.parametrize("pack", ["spyre", "rules/spyre"])
def test_released_inputs_are_used(cli, tmp_path, pack):
    inputs = (RELEASED / "stored/inputs.yaml").read_bytes()
    files = {
        "kernels/sound/spyre.py": PICK,
        "kernels/sound/inputs.yaml": inputs,
        "kernels/wrong/spyre.py": PICK.replace("tl.num_programs(0)", "32"),
        "kernels/wrong/inputs.yaml": inputs,
    }
    write(unpack_released(tmp_path, "spyre"), files)
    result = cli("-p", pack, "kernels", "--run", "--python", PYTHON, "--select", "any-program-count", "-f", "json")
    rules = [rule for report in result.reports for section in report["sections"] for rule in section["rules"]]
    sound, wrong = (rule for rule in rules if rule["id"] == "any-program-count")
    assert (sound["status"], wrong["status"]) == ("PASS", "FAIL"), rules
    assert "K=24" in wrong["findings"][0]["message"]
