"""Where block sizes and grids come from, as a report shows it."""

from collections.abc import Callable
from pathlib import Path
from textwrap import dedent

import pytest

import rulecheck

KERNEL = """
import triton
import triton.language as tl

@triton.jit
def double(x_ptr, N, BLOCK: tl.constexpr = 16):
    x = tl.make_tensor_descriptor(x_ptr, [N], [1], [BLOCK])
    for at in range(tl.program_id(0) * BLOCK, N, tl.num_programs(0) * BLOCK):
        x.store([at], x.load([at]) * 2)
"""
ORIGINAL = """
import triton
import triton.language as tl

@triton.jit
def double_gpu(x_ptr, N, BLOCK: tl.constexpr, EVEN: tl.constexpr = False):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(x_ptr + at, tl.load(x_ptr + at, mask=at < N) * 2, mask=at < N)
"""
IMPORTS = """
import dataclasses, functools, inspect, os, pytest, triton
from kernels.double.original import double_gpu
from kernels.double.spyre import double
"""
WRAPPER = "kernels/double/wrapper.py"
LOWER = "kernels/double/lower.py"
TEST = "tests/triton/test_double.py"
SPYRE = "kernels/double/spyre.py"
GRID, TILES = "grid-fits-32-cores", "tile-fits-scratchpad"

Review = Callable[..., rulecheck.Report]


@pytest.fixture(scope="module")
def pack() -> rulecheck.Pack:
    return rulecheck.load_pack("spyre")


@pytest.fixture
def review(pack: rulecheck.Pack, tmp_path: Path) -> Review:
    def run(files: dict[str, str], **assume: object) -> rulecheck.Report:
        (tmp_path / ".git").mkdir(exist_ok=True)
        for name, text in ({SPYRE: KERNEL, "kernels/double/original.py": ORIGINAL} | files).items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(IMPORTS * (name in (WRAPPER, LOWER, TEST)) + dedent(text))
        (report,) = rulecheck.check(pack, tmp_path / "kernels/double", assume=assume)
        return report

    return run


def rule(report: rulecheck.Report, name: str) -> rulecheck.RuleResult:
    return next(each for section in report.sections for each in section.rules if each.id == name)


def note(report: rulecheck.Report) -> str:
    return rule(report, TILES).note or ""


def launcher(grid: str = "32", block: str = "64") -> dict[str, str]:
    return {WRAPPER: f"def launch(x):\n    n = x.numel()\n    double[({grid},)](x, n, BLOCK={block})\n"}


def test_each_source_overrides_the_one_below_it(review: Review) -> None:
    commented = launcher() | {SPYRE: KERNEL + "# rulecheck: assume BLOCK=128\n"}
    assert "BLOCK=16 from the signature's default" in note(review({}))
    assert "BLOCK=64 from wrapper.py:7" in note(review(launcher()))
    assert "BLOCK=128 from the comment at spyre.py:10" in note(review(commented))
    assert "BLOCK=256 from" in note(review(commented, BLOCK=256))


def test_a_slice_of_a_shape_is_spelt_as_in_the_source(review: Review) -> None:
    report = review(launcher(grid="min(x.shape[n + 1 :].numel(), 32)"))
    assert "x.shape[x.numel() + 1:]" in (rule(report, GRID).note or "")


def test_a_grid_and_a_type_can_be_assumed(review: Review) -> None:
    assert rule(review({}, grid="(8, 8)"), GRID).status == "FAIL"
    assert rule(review({}, BLOCK=2**20, x_ptr="fp16"), TILES).status == "PASS"
    assert rule(review({}, BLOCK=2**20, x_ptr="fp32"), TILES).status == "FAIL"


STYLES = {
    "module constant": (WRAPPER, "N = CORES\ndef launch(x, cores=N):\n    double[(cores,)](x, 9, **dict(BLOCK=64))"),
    "grid function": (WRAPPER, "def launch(x):\n    double[lambda meta: (min(meta['N'], CORES),)](x, x.numel())"),
    "partial": (WRAPPER, "def launch(x):\n    functools.partial(double[(CORES,)], BLOCK=64)(x, 9)"),
    "option": (WRAPPER, "def launch(x, on='gpu'):\n    if on == 'spyre':\n        double[(CORES,)](x, 9)"),
    "record": (
        WRAPPER,
        """
        @dataclasses.dataclass
        class Config:
            cores: int = 1
        def launch(x, config=Config(CORES)):
            double[(config.cores,)](x, 9)
        """,
    ),
    "table from a helper": (
        LOWER,
        """
        _BASE = dict(KERNEL=double, CONSTEXPRS={"BLOCK": 64}, GRID=[1])
        def _variant(**changes):
            return {**_BASE, **changes}
        VARIANTS = {"one": _variant(), "all": _variant(GRID=[CORES])}
        """,
    ),
    "test parameters": (
        TEST,
        """
        @pytest.mark.parametrize("cores,block", [(1, 64), pytest.param(CORES, 64, id="all")])
        class TestDouble:
            def test_it(self, cores, block):
                double[(cores,)](x, 9, block)
        """,
    ),
    "test fixture": (
        TEST,
        """
        @pytest.fixture(params=[1, CORES])
        def cores(request):
            return request.param
        def test_it(cores):
            double[(cores,)](x, 9)
        """,
    ),
}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("cores", "status"), [("32", "PASS"), ("33", "FAIL")])
def test_the_grid_is_found(review: Review, style: str, cores: str, status: str) -> None:
    name, text = STYLES[style]
    assert rule(review({name: text.replace("CORES", cores)}), GRID).status == status


@pytest.mark.parametrize(
    "test",
    [
        "kernel_fn is double",
        "kernel_fn in (double,)",
        "kernel_fn is not double_gpu",
        "'EVEN' not in kernel_fn.arg_names",
        "'EVEN' not in inspect.signature(kernel_fn.fn).parameters",
    ],
)
@pytest.mark.parametrize(("grid", "verdict"), [("32", "COMPLIANT"), ("x.numel()", "NON-COMPLIANT")])
def test_only_the_kernels_own_branch_counts(review: Review, test: str, grid: str, verdict: str) -> None:
    wrapper = f"""
        def launch(x, kernel_fn=double_gpu):
            if {test}:
                kernel_fn[({grid},)](x, x.numel(), BLOCK=64)
            else:
                kernel_fn[(x.numel(),)](x, x.numel(), BLOCK=64, num_warps=4)
    """
    assert review({WRAPPER: wrapper}).verdict == verdict


def test_the_originals_grid_and_options_stay_its_own(review: Review) -> None:
    wrapper = """
        def launch(x, kernel_fn=double_gpu):
            kernel_fn[(x.numel(),)](x, x.numel(), BLOCK=64, num_warps=4)
    """
    test = "from kernels.double.wrapper import launch\ndef test_it(y):\n    launch(y, kernel_fn=double)"
    report = review({WRAPPER: wrapper, TEST: test})
    assert report.verdict == "COMPLIANT"
    assert "BLOCK=64 from wrapper.py" in note(report)


def test_a_launch_that_is_meant_to_raise_does_not_count(review: Review) -> None:
    test = "def test_it():\n    with pytest.raises(ValueError):\n        double[(64,)](x, 9)"
    assert review({TEST: test}).verdict == "COMPLIANT"


@pytest.mark.parametrize(
    ("block", "status"),
    [
        ("1 << (n - 1).bit_length()", "FAIL"),
        ("1 << (min(n, 128) - 1).bit_length()", "PASS"),
        ("min(n, int(os.environ['BLOCK']))", "PASS"),
    ],
)
def test_a_block_that_follows_the_size_needs_a_cap(review: Review, block: str, status: str) -> None:
    assert rule(review(launcher(block=block)), TILES).status == status


@pytest.mark.parametrize(("test", "status"), [("block < n", "FAIL"), ("block < n and block < 512", "PASS")])
def test_a_block_that_is_doubled_needs_a_cap(review: Review, test: str, status: str) -> None:
    wrapper = f"""
        def launch(x):
            n, block = x.numel(), 16
            while {test}:
                block *= 2
            double[(32,)](x, n, block)
    """
    assert rule(review({WRAPPER: wrapper}), TILES).status == status


@pytest.mark.parametrize("name", [WRAPPER, LOWER, TEST])
def test_a_launch_file_that_does_not_parse_is_reported(review: Review, name: str) -> None:
    report = review({name: "def launch(:\n"})
    assert report.verdict == "UNDECIDED"
    assert [Path(problem.path).name for problem in report.problems] == [Path(name).name]


@pytest.mark.parametrize(
    ("block", "status"),
    [
        ("triton.next_power_of_2(args['N'])", "FAIL"),
        ("1 << 22", "FAIL"),
        ("min(triton.next_power_of_2(args['N']), 4096)", "PASS"),
    ],
)
def test_a_heuristic_sets_the_block(review, block, status):
    kernel = KERNEL.replace("@triton.jit", f"@triton.heuristics({{'BLOCK': lambda args: {block}}})\n@triton.jit")
    report = review({SPYRE: kernel, WRAPPER: "def run(x):\n    double[(32,)](x, x.numel())\n"})
    assert rule(report, TILES).status == status


HEURISTIC = "triton.heuristics({'BLOCK': lambda args: triton.next_power_of_2(args['N'])})"


@pytest.mark.parametrize("file", [SPYRE, WRAPPER])
@pytest.mark.parametrize(("launched", "status"), [("tuned", "FAIL"), ("double", "PASS")])
def test_a_heuristic_that_is_applied_by_a_call_sets_the_block_of_its_result_only(review, file, launched, status):
    host = f"tuned = {HEURISTIC}(double)\n\ndef run(x):\n    {launched}[(32,)](x, x.numel())\n"
    assert rule(review({file: KERNEL * (file == SPYRE) + host}), TILES).status == status


@pytest.mark.parametrize(("largest", "status"), [(2**10, "PASS"), (2**22, "FAIL")])
def test_each_configuration_of_an_autotuner_is_a_launch(review, largest, status):
    tuner = (
        f"@triton.autotune(configs=[triton.Config({{'BLOCK': n}}, num_warps=4) for n in (64, {largest})], key=['N'])"
    )
    report = review({SPYRE: KERNEL.replace("@triton.jit", f"{tuner}\n@triton.jit")})
    assert rule(report, TILES).status == status


@pytest.mark.parametrize(
    ("annotation", "status"),
    [
        ("tl.pointer_type(tl.float16)", "FAIL"),
        ("'*fp16'", "FAIL"),
        ("'const tl.int8*'", "FAIL"),
        ("tl.pointer_type(tl.float32)", "PASS"),
    ],
)
def test_an_annotation_gives_a_pointers_element_type(review, annotation, status):
    report = review({SPYRE: KERNEL.replace("(x_ptr, N,", f"(x_ptr: {annotation}, N,")}, BLOCK=4)
    assert rule(report, "last-block-bytes").status == status
