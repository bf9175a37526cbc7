"""The search through host code finds the same launches whether or not a path takes over what another did."""

from textwrap import dedent

import pytest

import rulecheck
from rulecheck.facts.kernels import program
from rulecheck.facts.kernels.host.evaluator import Evaluator

KERNEL = """
import triton
import triton.language as tl

@triton.jit
def f(x_ptr, BLOCK: tl.constexpr):
    tl.store(x_ptr + tl.arange(0, BLOCK), 0)

def step(x, name, block):
    if x.shape[0] > block:
        block *= 2
    f[lambda meta: (1,)](x, block)
"""
HOSTS = {
    "numbers": """
        def run(x, a, b):
            block = 16 if a else 32
            step(x, "first", block)
            if b:
                block *= 8
            f[(1,)](x, block)
    """,
    "a list that is changed later": """
        def run(x, a, b):
            blocks = [16]
            if a:
                blocks.append(32)
            if b:
                blocks.append(64)
            f[(1,)](x, sum(blocks))
    """,
    "a function that is called later": """
        def run(x, a):
            later = lambda: f[(1,)](x, block)
            block = 16 if a else 32
    """,
    "a function that is only defined": """
        def define(x, sizes):
            def later():
                f[(1,)](x, sizes[0])
            step(x, "first", 8)

        def run(x, a):
            sizes = [16]
            define(x, sizes)
            sizes[0] = 32 if a else 64
            f[(1,)](x, sizes[0])
    """,
    "a test's sizes, of which one picks a branch": """
        import pytest
        @pytest.mark.parametrize("rows", [3, 300])
        @pytest.mark.parametrize("columns", [16, 64])
        def test_sizes(x, rows, columns):
            f[(1,)](x, columns if rows < 10 else columns * 2)
    """,
    "a global": """
        BLOCK = 16
        def run(x, a):
            global BLOCK
            BLOCK = 32
            if a:
                BLOCK *= 2
            f[(1,)](x, BLOCK)
    """,
    "a module's list that each path adds to": """
        import sys
        BLOCKS = [16]
        if __name__ == "__main__":
            block = sum(BLOCKS)
            BLOCKS.append(16)
            f[(1,)](sys.x, block if sys.a else block * 8)
    """,
}


@pytest.fixture
def search(monkeypatch, tmp_path):
    """The launches that a review finds, and the number of expressions that it evaluates for them."""
    pack, launches_of, evaluate = rulecheck.load_pack("spyre"), program.launches_of, Evaluator.evaluate

    def run(host, shortcuts):
        found, evaluated = [], []

        def noting_launches(*given):
            launches = launches_of(*given)
            found.extend((each.origin, str(each.values["BLOCK"]), each.assertions, each.samples) for each in launches)
            return launches

        def counting(self, node, scope):
            evaluated.append(node)
            return evaluate(self, node, scope)

        monkeypatch.setenv("RULECHECK_NO_SHORTCUTS", "" if shortcuts else "1")
        monkeypatch.setattr(program, "launches_of", noting_launches)
        monkeypatch.setattr(Evaluator, "evaluate", counting)
        (tmp_path / "kernel.py").write_text(KERNEL + dedent(host))
        rulecheck.check(pack, tmp_path / "kernel.py")
        return found, len(evaluated)

    return run


@pytest.mark.parametrize("name", HOSTS)
def test_the_same_launches_are_found(search, name):
    launches, _ = search(HOSTS[name], shortcuts=True)
    assert len(launches) > 3
    assert launches == search(HOSTS[name], shortcuts=False)[0]


@pytest.mark.slow
def test_a_path_does_not_repeat_the_calls_before_its_branch(search):
    host = "def run(x):\n" + "".join(f"    step(x, 'step', {block})\n" for block in range(1, 31))
    (launches, work), (in_full, full_work) = search(host, shortcuts=True), search(host, shortcuts=False)
    assert launches == in_full
    assert work < full_work / 2


def test_sizes_that_no_branch_looks_at_share_one_search(search):
    host = """
        import pytest
        @pytest.mark.parametrize("block", range(1, 21))
        def test_blocks(x, block):
            f[(1,)](x, block * 2 + block * 4 + block * 8)
    """
    (launches, work), (in_full, full_work) = search(host, shortcuts=True), search(host, shortcuts=False)
    assert launches == in_full
    assert work < full_work / 2
