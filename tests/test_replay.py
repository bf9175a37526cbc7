"""How replay chooses its problems. Each launcher here has a form that once hid a defect, or failed a sound kernel."""

import textwrap

import pytest
from conftest import rule_of, write

import rulecheck

HEAD = "import torch\nimport triton\nimport triton.language as tl\n"
ORIGINAL = """
@triton.jit
def clip_gpu(x_ptr, y_ptr, N, x_stride, y_stride, low, high, BLOCK: tl.constexpr):
    row, cols = tl.program_id(0), tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    x = tl.load(x_ptr + row * x_stride + cols, mask=cols < N)
    tl.store(y_ptr + row * y_stride + cols, tl.minimum(tl.maximum(x * 100, low), high), mask=cols < N)
"""
CONVERSION = """
@triton.jit
def clip(x_ptr, y_ptr, M, N, x_stride, y_stride, least, most, BM: tl.constexpr, BN: tl.constexpr):
    x_desc = tl.make_tensor_descriptor(x_ptr, [M, N], [x_stride, 1], [BM, BN])
    y_desc = tl.make_tensor_descriptor(y_ptr, [M, N], [y_stride, 1], [BM, BN])
    for i in range(tl.program_id(0), tl.cdiv(M, BM), tl.num_programs(0)):
        for j in range(tl.program_id(1), tl.cdiv(N, BN), tl.num_programs(1)):
            x = x_desc.load([i * BM, j * BN])
            y_desc.store([i * BM, j * BN], tl.minimum(tl.maximum(x * 100, least), most))
"""
LAUNCH = "clip[(8, 4)](x, y, M, N, x.stride(0), y.stride(0), -50.0, 60.0, BM=8, BN=32)"
PLAIN = f"M, N = x.shape\ny = torch.empty_like(x)\n{LAUNCH}"
LAUNCHERS = {
    "plain": PLAIN,
    "none": "y = x",
    "both": PLAIN.replace(LAUNCH, f"if spyre:\n    {LAUNCH}\nelse:\n    ")
    + "clip_gpu[(M, triton.cdiv(N, 64))](x, y, N, x.stride(0), y.stride(0), -50.0, 60.0, BLOCK=64)",
    "limits of a type": "info = torch.iinfo(torch.int8)\n"
    + PLAIN.replace("-50.0, 60.0", "float(info.min), float(info.max)"),
    "rows by another tensor's width": f"assert x.shape == like.shape\nx = x.reshape(-1, like.shape[-1])\n{PLAIN}",
    "rows by its own width": f"x = x.view(-1, x.shape[-1])\n{PLAIN}",
    "a list of arguments": "M, N = x.shape\ny = torch.empty_like(x)\ngiven = [x, y]\ngiven.append(M)\n"
    + LAUNCH.replace("x, y, M,", "*given,"),
    "sliced strides": PLAIN.replace(
        "x.stride(0), y.stride(0), -50.0, 60.0", "*x.stride()[:-1], *y.stride()[:-1], -50, 60"
    ),
    "a pair that may be one number": "pair = (low, 60) if isinstance(low, int) else tuple(low)\n"
    + PLAIN.replace("-50.0, 60.0", "*pair"),
    "a whole shape after one of its axes": "assert x.shape[1] > 0\ny = torch.empty_like(x)\n"
    + LAUNCH.replace("M, N,", "*x.shape,"),
    "another tensor with as many elements": f"assert like.numel() == x.numel() * 7 and like.ndim == 3\n{PLAIN}",
    "a joint assertion": f"assert x.shape[1] in (16, 32, 64) and x.shape[0] % like.shape[0] == 0\n{PLAIN}",
    "strides that are asserted equal": f"assert x.stride() == like.stride()\nassert x.shape[1] % 16 == 0\n{PLAIN}",
}
DEFECTS = {
    "another tensor's stride": ("[x_stride, 1]", "[y_stride, 1]"),
    "the other axis's size": ("tl.cdiv(M, BM)", "tl.cdiv(N, BM)"),
    "a division by zero": ("range(tl.program_id(0),", "range(1 + M // (tl.program_id(0) * N),"),
    "a maximum for a minimum": ("tl.minimum(tl", "tl.maximum(tl"),
    "the other axis's count": ("tl.num_programs(1)", "tl.num_programs(0)"),
    "one tile short where one element is left": ("tl.cdiv(N, BN)", "(N + BN - 2) // BN"),
    "the other axis's tiles": ("tl.cdiv(N, BN)", "tl.minimum(tl.cdiv(N, BN), tl.cdiv(M, BM))"),
}


@pytest.fixture
def check(spyre, tmp_path):
    def review(launcher=PLAIN, *edits, original=ORIGINAL, conversion=CONVERSION, **files):
        for old, new in edits:
            assert old in conversion
            conversion = conversion.replace(old, new)
        body = textwrap.indent(f"{launcher}\nreturn y", "    ")
        imports = "from .original import clip_gpu\nfrom .spyre import clip\n"
        wrapper = f"{HEAD}{imports}def run(x, like, spyre=True, shift=(0, 0), low=-50, mode='clip'):\n{body}\n"
        write(tmp_path, {"spyre.py": HEAD + conversion, "original.py": HEAD + original, "wrapper.py": wrapper} | files)
        return rulecheck.check(spyre, tmp_path)[0]

    return review


def troubled(report):
    rules = next(section for section in report.sections if section.id == "correctness").rules
    return {rule.id: rule.status for rule in rules if rule.status not in ("PASS", "N/A")}


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_a_sound_kernel_passes_under_any_launcher(check, launcher):
    assert troubled(check(LAUNCHERS[launcher])) == {}


@pytest.mark.parametrize(
    ("launcher", "defect"),
    [
        *(("plain", defect) for defect in DEFECTS),
        *(pytest.param(each, defect, marks=pytest.mark.slow) for each in ("none", "both") for defect in DEFECTS),
        ("limits of a type", "a maximum for a minimum"),
        ("rows by another tensor's width", "another tensor's stride"),
        ("rows by its own width", "another tensor's stride"),
        ("a list of arguments", "the other axis's tiles"),
        ("a pair that may be one number", "a maximum for a minimum"),
        ("a whole shape after one of its axes", "another tensor's stride"),
        ("sliced strides", "a maximum for a minimum"),
    ],
)
def test_a_defect_fails_under_any_launcher(check, launcher, defect):
    assert troubled(check(LAUNCHERS[launcher], DEFECTS[defect]))["same-result"] == "FAIL"


def test_renamed_sizes_are_bound_by_the_axes_that_they_describe(check):
    renamed = CONVERSION.replace("M, N, x_stride", "wide, tall, x_stride").replace("[M, N]", "[tall, wide]")
    renamed = renamed.replace("cdiv(M,", "cdiv(tall,").replace("cdiv(N,", "cdiv(wide,")
    assert troubled(check("y = x", conversion=renamed)) == {}


def test_a_guess_may_not_agree_by_shrinking_the_problem(check):
    assert (
        troubled(check("y = x", ("x_desc.load([i * BM, j * BN])", "x_desc.load([i * BM, 0])")))["same-result"] == "FAIL"
    )


def test_a_pair_of_defaults_is_varied(check):
    launcher = PLAIN.replace("-50.0, 60.0", "shift[0], shift[1]")
    original = ORIGINAL.replace("low", "least").replace("high", "most")
    assert troubled(check(launcher, ("least), most", "most), most"), original=original))["same-result"] == "FAIL"


def test_a_worded_option_is_varied(check):
    launcher = LAUNCHERS["both"].replace("60.0, BM", "(60.0 if mode != 'wide' else 70.0), BM")
    assert troubled(check(launcher))["same-result"] == "FAIL"


def test_a_scale_that_the_launcher_computes_is_worked_out(check):
    launcher = "import math\n" + LAUNCHERS["both"].replace("60.0, BM", "math.sqrt(N), BM")
    assert troubled(check(launcher, original=ORIGINAL.replace("low), high", "low), tl.sqrt(N * 1.0)"))) == {}


def test_a_block_that_is_part_of_the_meaning_is_borrowed(check):
    original = ORIGINAL.replace("x * 100", "tl.cumsum(x, 0)")
    assert troubled(check(PLAIN, ("x * 100", "tl.cumsum(x, 1)"), original=original)) == {}


def test_the_least_grid_of_a_flat_original_may_be_long(check):
    original = """
        @triton.jit
        def clip_gpu(x_ptr, y_ptr, M, N, x_stride, y_stride, low, high, BLOCK: tl.constexpr):
            at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
            x = tl.load(x_ptr + at // N * x_stride + at % N, mask=at < M * N)
            y = tl.minimum(tl.maximum(x * 100, low), high)
            tl.store(y_ptr + at // N * y_stride + at % N, y, mask=at < M * N)
    """
    assert troubled(check("y = x", original=textwrap.dedent(original))) == {}


def test_a_function_with_no_formula_serves_only_on_both_sides(check):
    bessel = ("x * 100", "tl.extra.libdevice.j0(x)")
    assert troubled(check(PLAIN, bessel, original=ORIGINAL.replace(*bessel))) == {}
    result = rule_of(check(PLAIN, bessel), "same-result")
    assert (result.status, "j0`, and the pack's table has no formula" in result.reason) == ("UNKNOWN", True)


@pytest.mark.parametrize(
    "edit",
    [("x = x_desc", "while M > 0:\n                N += 1\n            x = x_desc"), ("tl.cdiv(N, BN)", "1 << 30")],
)
def test_endless_work_ends_within_the_budget(check, monkeypatch, edit):
    monkeypatch.setattr(rulecheck.dsl.limits, "REPLAY_WORK", 50_000_000)
    result = rule_of(check(PLAIN, edit), "same-result")
    assert (result.status, "lanes of work" in result.reason) == ("UNKNOWN", True)


def test_a_mistake_in_the_inputs_is_named(check):
    result = rule_of(check(**{"inputs.yaml": "format: 1\nvalues: {lest: 1}"}), "same-result")
    assert (result.status, "`lest` is no parameter. Did you mean `least`?" in result.reason) == ("UNKNOWN", True)


def test_a_name_that_a_loop_reads_before_it_binds_it_is_undefined(check):
    report = check(PLAIN, ("x = x_desc.load([i * BM, j * BN])", "x = x + x_desc.load([i * BM, j * BN])"))
    assert rule_of(report, "defined-names").status == "FAIL"


def test_a_huge_output_with_a_hole_needs_no_list_of_its_elements(spyre, tmp_path):
    kernel = """
        @triton.jit
        def corner(out_ptr):
            out = tl.make_tensor_descriptor(out_ptr, [8192, 8192], [8192, 1], [8, 8])
            out.store([0, 0], tl.zeros([8, 8], tl.float32))
    """
    files = {
        "triton_kernel.py": HEAD + textwrap.dedent(kernel),
        "wrapper.py": "SIGNATURE = {'out_ptr': '*fp32'}\nGRID = [1]\n",
    }
    [finding] = rule_of(rulecheck.check(spyre, write(tmp_path, files))[0], "outputs-covered").findings
    assert f"is never written ({8192 * 8192 - 64} elements in all)" in finding.message


def test_a_partial_result_for_each_program_may_follow_their_number(spyre, tmp_path):
    source = """
        @triton.jit
        def partial_sums(x_ptr, parts_ptr, M, N: tl.constexpr):
            total = tl.zeros([N], tl.float32)
            for row in range(tl.program_id(0), M, tl.num_programs(0)):
                total += tl.load(x_ptr + row * N + tl.arange(0, N))
            tl.store(parts_ptr + tl.program_id(0) * N + tl.arange(0, N), total)
    """
    report = rulecheck.check(spyre, write(tmp_path, {"k.py": HEAD + textwrap.dedent(source)}) / "k.py")[0]
    assert rule_of(report, "split-independent").status == "PASS"


def test_padding_that_is_moved_between_lanes_only_warns_where_replay_agrees(check):
    wide = "tl.make_tensor_descriptor(x_ptr, [M, 2 * N], [x_stride, 1], [BM, 2 * BN]).load([i * BM, j * 2 * BN])"
    summed = f"tl.sum(tl.interleave(x + 1, x + 1) * {wide}, 1, keep_dims=True) * 0 + x * 100"
    assert troubled(check(PLAIN, ("x * 100", summed)))["padding"] == "WARN"


def test_an_output_that_never_holds_a_number_is_no_pass(check):
    nothing = ("tl.minimum(tl.maximum(x * 100, low), high)", "tl.sqrt(-1 - x * x)")
    result = rule_of(check(original=ORIGINAL.replace(*nothing)), "same-result")
    assert (result.status, "writes no number in `y_ptr`" in result.reason) == ("UNKNOWN", True)


def test_a_count_of_tiles_by_the_other_block_is_seen(check):
    assert troubled(check(PLAIN, ("tl.cdiv(M, BM)", "tl.cdiv(M, BN)")))["same-result"] == "FAIL"


@pytest.mark.parametrize("result", ["y.view_as(like)", "y.view(low)"])
def test_a_reshaped_result_is_compared_whole(check, result):
    late_rows = ("x * 100", "x * tl.where(i > 0, -100, 100)")
    assert troubled(check(f"{PLAIN}\ny = {result}", late_rows))["same-result"] == "FAIL"
