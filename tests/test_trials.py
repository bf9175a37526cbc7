"""What replay hands to a probe. A stand-in for the interpreter's probes echoes it, so none of this needs Triton."""

import base64
import json
import sys

import numpy as np
import pytest
from conftest import write

KERNEL = """
    import triton
    import triton.language as tl

    @triton.jit
    def double(x_ptr, y_ptr, n, tiles, T: tl.constexpr):
        x = tl.make_tensor_descriptor(x_ptr, [n], [1], [T])
        y = tl.make_tensor_descriptor(y_ptr, [n], [1], [T])
        for tile in range(tl.program_id(0), tiles, tl.num_programs(0)):
            y.store([tile * T], x.load([tile * T]) * 2)
"""
WRAPPER = """
    import torch
    import triton
    from .kernel import double

    def launch(x, tiles, block=8):
        n = x.numel()
        y = torch.empty(n, dtype=torch.float16)
        double[(32,)](x, y, n, {count}, T={block})
        return y[1:]
"""
PACK = {
    "pack.yaml": """
        {format: 1, name: echo, version: 1, use: [triton], sections: [{id: rules}], probes: {main: {script: echo.py}},
         tables: {launches: {sites: [wrapper.py]}}, targets: {layouts: [{name: folder, files: kernel.py}]}}
    """,
    "echo.py": "import json\n\ndef echo(facts):\n    json.dump(facts[1], open(facts[0] + '/../seen.json', 'w'))\n",
    "rules/echo.yaml": """
        id: echo
        let:
          trial: most(first(kernels).replay().trials, by="size")
          seen: '{"record": trial.record(), "axes": trial.shared_axes, "doubled": trial.scaled(["T"], 2)}'
        where: probe("main", "echo", [absolute_path(target), seen]).status != "ok"
        evidence: no echo
    """,
}


@pytest.fixture
def handed(cli, tmp_path):
    def review(count="triton.cdiv(n, block)", block="block"):
        write(tmp_path / "double", {"kernel.py": KERNEL, "wrapper.py": WRAPPER.format(count=count, block=block)})
        result = cli("--pack", write(tmp_path / "pack", PACK), "double", "--run", "--python", sys.executable)
        assert result.status == 0, result
        return json.loads((tmp_path / "seen.json").read_text())

    return review


def test_a_record_holds_the_launch_and_what_the_launcher_returns(handed):
    seen = handed()
    launch, [output] = seen["record"]["kernel"], seen["record"]["outputs"]
    arguments = launch["arguments"]
    assert (launch["grid"], launch["constants"], seen["axes"]) == ([32], ["T"], [0])
    assert arguments["tiles"] == -(-arguments["n"] // arguments["T"]) > 1
    assert launch["buffers"][arguments["y_ptr"]["buffer"]]["dtype"] == "float16"
    offsets = np.frombuffer(base64.b64decode(output["got"]["offsets"]["bytes"]), np.int32)
    assert (output["tensor"], offsets.tolist()) == ("y_ptr", list(range(1, arguments["n"])))


def test_a_count_of_tiles_follows_its_block(handed):
    seen = handed()
    n, block = map(seen["record"]["kernel"]["arguments"].get, ("n", "T"))
    assert seen["doubled"]["arguments"] == {"T": 2 * block, "tiles": -(-n // (2 * block))}


@pytest.mark.parametrize(("count", "block"), [("tiles", "block"), ("triton.cdiv(n, 8)", "8")])
def test_a_block_stays_if_its_count_cannot_follow(handed, count, block):
    assert handed(count, block)["doubled"] is None
