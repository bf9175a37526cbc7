"""The accuracy benchmark: its mutator, its stored mutants, its counting, and a sample of its reviews."""

import ast
import json
import shutil
from collections import Counter

import accuracy
import corpus
import pytest
from mutate import Mutant, mutants

SOURCE = """\
@triton.jit
def row_max(x_ptr, y_ptr, M, N, stride, BM: tl.constexpr, BN: tl.constexpr):
    x_desc = tl.make_tensor_descriptor(x_ptr, [M, N], [stride, 1], [BM, BN])
    y_desc = tl.make_tensor_descriptor(y_ptr, shape=[M], strides=[1], block_shape=[BM])
    tiles = tl.cdiv(M, BM)
    for tile in range(tl.program_id(0), tiles, tl.num_programs(0)):
        row = tile * BM
        best = tl.full([BM], float("-inf"), tl.float32)
        for col in range(0, N, BN):
            größe = col + tl.arange(0, BN)
            x = (x_desc.load([row, col]) - 0.5) * 2.0
            x = tl.where(größe[None, :] < N, x, float("-inf"))
            best = tl.maximum(best, tl.max(x, 1))
        y_desc.store([row], best)
"""


@pytest.fixture(scope="module")
def every_mutant():
    return mutants(SOURCE, count=10_000)


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("addressing", "[M, N], [stride", "[N, M], [stride"),
        ("addressing", "shape=[M]", "shape=[M - 1]"),
        ("addressing", "(y_ptr, shape", "(x_ptr, shape"),
        ("addressing", "tile * BM", "tile"),
        ("coverage", "tl.cdiv(M, BM)", "M // BM"),
        ("coverage", "range(0, N,", "range(1, N,"),
        ("coverage", "y_desc.store([row], best)", "pass"),
        ("mask", "col + tl", "col - tl"),
        ("mask", "< N", "<= N"),
        ("mask", 'x, float("-inf")', "x, 0.0"),
        ("state", "tl.maximum", "tl.minimum"),
        ("state", '[BM], float("-inf")', "[BM], 0.0"),
        ("value", "- 0.5", "+ 0.5"),
        ("value", "* 2.0", "* 3.0"),
    ],
)
def test_an_edit_is_made_and_has_its_kind(every_mutant, kind, old, new):
    assert SOURCE.count(old) == 1
    assert [each.kind for each in every_mutant if each.apply(SOURCE) == SOURCE.replace(old, new)] == [kind]


def test_an_accumulator_is_hoisted_out_of_its_loop(every_mutant):
    [hoisted] = [each.apply(SOURCE) for each in every_mutant if each.name.endswith("state-hoist")]
    assert '\n    best = tl.full([BM], float("-inf"), tl.float32)\n    for tile in' in hoisted
    assert hoisted.count("tl.full") == 1


def test_an_edit_keeps_its_precedence():
    source = "def k(a, b, c):\n    return c * tl.cdiv(a, b)\n"
    assert "    return c * (a // b)\n" in [each.new for each in mutants(source, count=100)]


def test_a_name_gives_way_only_to_a_bound_one_of_its_sort(every_mutant):
    stored = {each.new.strip() for each in every_mutant if each.line == 14 and each.name.endswith("other-name")}
    assert stored == {"x_desc.store([row], best)", "y_desc.store([tile], best)", "y_desc.store([tiles], best)"}


def test_mutants_parse_and_all_differ(every_mutant):
    trees = {ast.dump(ast.parse(text)) for text in (SOURCE, *(each.apply(SOURCE) for each in every_mutant))}
    assert len(trees) == len(every_mutant) + 1


def test_the_seed_decides_the_draw_and_the_kinds_take_turns():
    drawn = mutants(SOURCE, seed=1, count=10)
    assert drawn == mutants(SOURCE, seed=1, count=10) != mutants(SOURCE, seed=2, count=10)
    kinds = ("addressing", "coverage", "mask", "state", "value")
    assert Counter(each.kind for each in drawn) == dict.fromkeys(kinds, 2)


def test_a_mutant_of_another_source_is_refused():
    with pytest.raises(ValueError, match="line 1 is not"):
        Mutant("m", "value", 1, "a = 1\n", "a = 2\n").apply("b = 1\n")


@pytest.mark.parametrize("folder", corpus.conversions(), ids=lambda folder: folder.name)
@pytest.mark.slow
def test_the_stored_mutants_are_the_seeds_own_draw(folder):
    seed = json.loads((folder / corpus.STORE).read_text("utf-8"))["seed"]
    stored = [each.mutant for each in corpus.read_mutants(folder)]
    assert stored == mutants((folder / "spyre.py").read_text("utf-8"), seed)


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("wrapper.py", lambda text: text + "BLOCK = 1\n", "has changed since"),
        (corpus.STORE, lambda text: text.replace('"format": 1', '"format": 2'), "has format 2"),
    ],
)
def test_labels_that_may_not_hold_are_refused(tmp_path, name, change, words):
    folder = shutil.copytree(corpus.CONVERSIONS / "argmax_rows", tmp_path / "argmax_rows")
    (folder / name).write_text(change((folder / name).read_text("utf-8")), "utf-8")
    with pytest.raises(corpus.CorpusError, match=words):
        corpus.read_mutants(folder)


def results(origin, unedited, **counts):
    """Of a conversion and its wrong mutants."""
    sound = accuracy.Case(corpus.CONVERSIONS / origin, "unedited", "unedited", "sound", {})
    wrong = sound._replace(edit="m", label="wrong")
    return [(sound, unedited), *((wrong, result) for result in Counter(counts).elements())]


@pytest.mark.parametrize("unedited", ["false alarm", "undecided"])
def test_mutants_of_a_conversion_that_does_not_pass_are_missed(unedited):
    counted = accuracy.discounted(results("a", unedited, caught=5) + results("b", "passed", caught=3))
    assert (accuracy.tally(counted, "wrong"), accuracy.tally(counted, "sound")) == ((3, 8), (1, 2))


@pytest.mark.parametrize(
    ("found", "is_enough"),
    [
        (results("a", "passed", caught=97, missed=3), True),
        (results("a", "passed", caught=96, missed=3), False),
        (results("a", "passed", caught=96, undecided=4), False),
        (results("a", "passed", caught=100) + results("b", "false alarm"), False),
        (results("a", "undecided"), False),
    ],
)
def test_the_bar(found, is_enough):
    assert accuracy.is_good_enough(found) == is_enough


def test_a_selection_brings_its_unedited_kernel():
    names = [case.name for case in accuracy.select(accuracy.all_cases(), "layer_norm/eps-outside")]
    assert names == ["kernels/layer_norm/unedited", "kernels/layer_norm/eps-outside-the-root"]


def sample():
    """One conversion with its first wrong mutant of each kind, and one model-labelled kernel with a defect."""
    cases = list(accuracy.mutant_cases(corpus.CONVERSIONS / "cross_entropy"))
    by_kind = {case.kind: case for case in reversed(cases) if case.label in ("sound", "wrong")}
    return [
        *by_kind.values(),
        *accuracy.select(list(accuracy.edit_cases(accuracy.KERNELS / "layer_norm")), "eps-outside"),
    ]


@pytest.mark.parametrize("case", sample(), ids=lambda case: case.name)
@pytest.mark.slow
def test_a_sample_gets_the_right_answers(tmp_path, case):
    assert accuracy.review(tmp_path, case) == ("passed" if case.label == "sound" else "caught")
