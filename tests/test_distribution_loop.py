"""A kernel's body goes into a distribution loop. Replay compares each result with its original."""

import json
import textwrap

import pytest
from conftest import write

pytestmark = pytest.mark.slow

RULES = "grid-fits-32-cores,same-result,split-independent,loop-scope,running-values,no-races,compiles"
COLS = "cols = tl.program_id(1) * B + tl.arange(0, B)\n"
ROW = "row = tl.program_id(0)\n" + COLS
COPY = "tl.store(y + row * N + cols, tl.load(x + row * N + cols, mask=cols < N), mask=cols < N)\n"
BY_ROW = "(M, triton.cdiv(N, 16))"
ITEM = "tl.store(y + row * N, tl.load(x + row * N))\n"


@pytest.fixture
def fix(cli, tmp_path):
    """The statuses after the cure, and the kernel and its launcher on one line."""

    def run(body, grid=BY_ROW, helper="", setup="pass", launches=1):
        kernel = f"import triton\nimport triton.language as tl\n\n{helper}\n@triton.jit\n"
        kernel += f"def k(x, y, N, B: tl.constexpr):\n{textwrap.indent(body.strip(), '    ')}\n"
        wrapper = "import torch\nimport triton\nfrom . import original, spyre\n"
        for module in ("original", "spyre"):
            for number, own in enumerate([grid] if launches == 1 else grid):
                wrapper += f"\ndef f{number}_{module}(x):\n    M, N = x.shape\n    y = torch.zeros_like(x)\n"
                wrapper += f"    {setup}\n    {module}.k[{own}](x, y, N, B=16)\n    return y\n"
        folder = write(tmp_path / "t", {"original.py": kernel, "spyre.py": kernel, "wrapper.py": wrapper})
        result = cli("--pack", "spyre", str(folder), "--fix", "--select", RULES, "-f", "json")
        assert "Undid" not in result.err and "rewrite of" not in result.out
        rules = (rule for section in json.loads(result.out)["reports"][0]["sections"] for rule in section["rules"])
        launcher = (folder / "wrapper.py").read_text().partition("def f0_spyre")[2]
        text = " ".join(((folder / "spyre.py").read_text() + launcher).split())
        return {rule["id"]: rule["status"] for rule in rules if rule["status"] not in ("PASS", "N/A")}, text

    return run


@pytest.fixture
def fixed(fix):
    def run(*arguments, **keywords):
        problems, text = fix(*arguments, **keywords)
        assert problems == {}
        assert "spyre.k[(32,)]" in text
        return text

    return run


def test_a_grid_that_reads_the_arguments_is_spelt_in_the_kernel(fixed):
    text = fixed(ROW + COPY, "grid", setup="grid = lambda meta: (M, triton.cdiv(N, meta['B']))")
    assert "n_col_blocks = tl.cdiv(N, B) for work in range(tl.program_id(0), M * n_col_blocks," in text
    assert "row = work // n_col_blocks col_block = work % n_col_blocks cols = col_block * B" in text
    assert "lambda" not in text


@pytest.mark.parametrize("count", ["triton.cdiv(N, 16)", "(N + 15) // 16"])
def test_a_literal_block_in_the_grid_is_the_kernels_own(fixed, count):
    text = fixed(ROW + COPY, f"(M, {count})")
    assert "n_col_blocks = tl.cdiv(N, B)" in text and "(x, y, N, M=M, B=16)" in text


def test_what_is_divided_into_blocks_is_not_called_their_count(fixed):
    text = fixed(ROW + COPY, "(M, triton.cdiv(y.shape[-1], 16))")
    assert "n_col_blocks = tl.cdiv(n_cols, B)" in text and "n_cols=y.shape[-1]" in text


@pytest.mark.parametrize("name", ["rn", "first"])
def test_a_count_is_not_named_after_a_word_that_says_nothing(fixed, name):
    text = fixed((ROW + COPY).replace("cols", name))
    assert "n_blocks = tl.cdiv(N, B)" in text and f"{name}_block" not in text


def test_a_grid_goes_though_its_name_is_used_again(fixed):
    text = fixed(ROW + COPY, "grid", setup=f"grid = 7\n    print(grid)\n    grid = {BY_ROW}")
    assert "grid = 7 print(grid) spyre.k[" in text


def test_three_axes_and_the_old_number_of_programs(fixed):
    ids = "half, row = tl.program_id(2), tl.program_id(0)\n"
    cols = "cols = (tl.program_id(1) * tl.num_programs(2) + half) * B + tl.arange(0, B)\n"
    text = fixed(ids + cols + COPY, "(M, triton.cdiv(N, 32), 2)")
    assert "half = work % 2" in text and "(col_block * 2 + half) * B" in text


def test_launches_that_disagree_each_pass_their_count(fixed):
    text = fixed("row = tl.program_id(0)\n" + ITEM, ["(M,)", "(1,)"], launches=2)
    assert "=M, B=16)" in text and "=1, B=16)" in text


def test_a_cast_of_the_loop_variable_is_a_function(fixed):
    text = fixed("row = tl.program_id(0).to(tl.int64)\n" + ITEM, "(M,)")
    assert "for row_idx in range(" in text and "row = tl.cast(row_idx, tl.int64)" in text


def test_an_id_with_other_methods_is_assigned(fixed):
    text = fixed("row = tl.program_id(0)\nat = (row * N).to(tl.int64)\ntl.store(y + at, tl.load(x + at))", "(M,)")
    assert "tl.num_programs(0)): row = work at =" in text


def test_an_id_that_the_body_changes_is_not_the_loop_variable(fixed):
    text = fixed("row = tl.program_id(0)\nrow *= N\ntl.store(y + row, tl.load(x + row))", "(M,)")
    assert "row = row_idx row *= N" in text


@pytest.mark.parametrize(
    ("test", "opposite"),
    [
        ("row >= 2", "row < 2"),
        ("row == 1 or row > 3", "row != 1 and row <= 3"),
        ("tl.load(x) < 0", "not tl.load(x) < 0"),
    ],
)
def test_a_return_becomes_the_opposite_test(fixed, test, opposite):
    text = fixed(f"{ROW}if {test}:\n    return  # Not ours.\n{COPY}")
    assert f"# Not ours. if {opposite}: tl.store(" in text


def test_a_return_that_ends_a_branch_becomes_else(fixed):
    text = fixed(f"{ROW}if row == 0:\n    tl.store(y + cols, 1.0, mask=cols < N)\n    return\n{COPY}")
    assert "mask=cols < N) else: tl.store(" in text


def test_a_nested_return_sets_a_flag(fixed):
    text = fixed(f"{ROW}if N > 2:\n    if row == 1:\n        return\n{COPY}")
    assert "if row == 1: is_active = False if is_active: tl.store(" in text


def test_a_name_keeps_its_type_under_the_new_test(fixed):
    text = fixed(f"{ROW}at = row * N\nif row == 1:\n    return\nat = at + cols\ntl.store(y + at, 1.0, mask=cols < N)")
    assert "cur_at = at + cols tl.store(y + cur_at" in text


def test_parameters_do_not_carry_over(fixed):
    moves = "x += row * N\nif row > 0:\n    y += row * N\nN -= 2 - 1\n"
    text = fixed(ROW + moves + "tl.store(y + cols, tl.load(x + cols, mask=cols < N), mask=cols < N)")
    assert "cur_y = y" in text and "cur_x = x + row * N if row > 0: cur_y += row * N N_cur = N - (2 - 1)" in text


def test_an_accumulator_stays_in_the_loop_and_a_constant_leaves_it(fixed):
    body = (
        "row = tl.program_id(0)\ntotal = 0.0\nlast = N - 1\nfor n in range(N):\n    total += tl.load(x + row * N + n)\n"
    )
    text = fixed(body + "tl.store(y + row * N + last, total)", "(M,)")
    assert "last = N - 1 for row in range(tl.program_id(0), M, tl.num_programs(0)): total = 0.0" in text


HELPER = "@triton.jit\ndef columns(B: tl.constexpr):\n    return tl.program_id(1) * B + tl.arange(0, B)\n"


def test_a_helper_is_told_the_id(fixed):
    text = fixed("row = tl.program_id(0)\ncols = columns(B)\n" + COPY, helper=HELPER)
    assert "return pid_1 * B + tl.arange(0, B)" in text and "columns(B, pid_1=pid_1)" in text


def test_a_helper_that_another_kernel_calls_is_left_alone(fix):
    other = "@triton.jit\ndef other(y, B: tl.constexpr):\n    tl.store(y + columns(B), 0.0)\n"
    problems, text = fix("row = tl.program_id(0)\ncols = columns(B)\n" + COPY, helper=HELPER + other)
    assert problems["grid-fits-32-cores"] == "FAIL" and "in range(" not in text


def test_a_persistent_kernel_only_gets_the_grid(fixed):
    text = fixed(f"for row in range(tl.program_id(0), N, tl.num_programs(0)):\n    {ITEM}", "(N,)")
    assert text.count("for ") == 1


def test_a_fixed_grid_does_not_pass_for_the_amount_of_work(fix):
    problems, text = fix("row = tl.program_id(0)\n" + ITEM, "(32,)")
    assert problems["grid-fits-32-cores"] == "FAIL" and "in range(" not in text


def test_a_count_is_not_named_after_the_number_of_its_axis(fixed):
    ids = "group = tl.program_id(0) // N\nrow = group * N + tl.program_id(0) % N\n"
    assert "n_items = " in fixed(ids + COLS + COPY, "(groups * N, triton.cdiv(N, 16))", setup="groups = M // N")
