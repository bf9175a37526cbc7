"""What the Spyre review says beside its verdict: whether the kernel lowers today."""

import json

import pytest
from conftest import write

KERNEL = """
    import triton
    import triton.language as tl

    @triton.jit
    def double(x_ptr, N, B: tl.constexpr):
        x = tl.make_tensor_descriptor(x_ptr, [N], [1], [B])
        for at in range(tl.program_id(0) * B, N, tl.num_programs(0) * B):
            x.store([at], x.load([at]) * 2)
"""
ANNOTATED = ("(x_ptr, [N], [1], [B])", "(x_ptr + N, [N], [1], [B])  # [gap] offset base — the second half")


@pytest.fixture
def reviewed(cli, tmp_path):
    def review(edit, *options):
        write(tmp_path, {"double.py": KERNEL.replace(*edit) if edit else KERNEL})
        return cli("--pack", "spyre", *options, "double.py").out

    return review


@pytest.mark.parametrize(
    ("edit", "options", "lowers", "note"),
    [
        (None, [], True, "lowers today"),
        (ANNOTATED, [], False, "does not lower today: offset base"),
        (("* 2", "* tl.arange(0, B)"), [], False, "does not lower today: tl.arange"),
        (("* 2", ".cumsum(0)"), [], False, "does not lower today: an operation that no pass lowers"),
        (("* 2", ".to(tl.float8e5)"), [], False, "does not lower today: the front end refuses it"),
        (
            ("x.store([at],", "tl.store(x_ptr + tl.zeros([B], tl.int32),"),
            [],
            False,
            "does not lower today: raw pointers",
        ),
        (("* 2", "* tl.load(x_ptr)"), [], True, "lowers today"),
        (("    for at", "    mystery(x)\n        for at"), [], False, "does not lower today: the front end refuses it"),
        (("* 2", "* 2); triton.mystery(x"), [], None, "not known whether it lowers today"),
        (None, ["--ignore", "not-lowered"], None, "not known whether it lowers today"),
        (None, ["--profile", "descriptor"], None, None),
    ],
)
def test_json_says_whether_it_lowers(reviewed, edit, options, lowers, note):
    metadata = json.loads(reviewed(edit, "-f", "json", *options))["reports"][0]["metadata"]
    assert (metadata["lowers_today"], metadata["verdict_note"]) == (lowers, note)


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_the_note_stands_beside_the_verdict(reviewed, format):
    before, note, _ = reviewed(ANNOTATED, "-f", format).partition("does not lower today: offset base")
    assert note
    assert "COMPLIANT" in before[-60:]
    assert "NON-COMPLIANT" not in before


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_a_table_of_many_has_each_note(cli, tmp_path, format):
    write(tmp_path, {"plain.py": KERNEL, "waiting.py": KERNEL.replace(*ANNOTATED)})
    lines = cli("--pack", "spyre", "-f", format, "plain.py", "waiting.py").out.splitlines()
    plain, waiting = (
        next(each for each in lines if name in each and "COMPLIANT" in each) for name in ("plain", "waiting")
    )
    assert "lowers today" in plain
    assert "does not lower today" in waiting
