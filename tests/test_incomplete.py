"""A list that may lack items settles only what its known items can."""

import pytest

from rulecheck.dsl.errors import Place
from rulecheck.dsl.evaluator import Evaluator
from rulecheck.dsl.parser import parse
from rulecheck.dsl.values import Incomplete, Unknown, doubt_of

CAUSE = Unknown("cut short")
SCOPE = {"some": Incomplete([3, 1, 3], CAUSE), "nothing": Incomplete([], CAUSE)}


def value(text):
    return Evaluator({}, None).run(parse("expression", text, Place("")), SCOPE)


@pytest.mark.parametrize(
    "text",
    [
        *("any(some)", "any(n > 2 for n in some)", "not all(n > 2 for n in some)", "1 in some", "some != []"),
        *("len(some) > 0", "2 < len(some)", "len(some) >= 3", "len(some) != 0", "not (len(some) < 3)", "max(some) > 2"),
        *("first(some) == 3", "not known(some)", "not not some", "most([{'n': n} for n in some], by='n').n > 2"),
        *("f'{some}' == '3, 1, 3'",),
    ],
)
def test_known_items_settle(text):
    assert value(text) is True


@pytest.mark.parametrize(
    "text",
    [
        *("any(nothing)", "all(some)", "any(n > 3 for n in some)", "all(n > 0 for n in some)", "2 in some"),
        *("not nothing", "nothing or false", "1 if nothing else 2", "nothing == []", "some == [3, 1, 3]", "some[0]"),
        *("len(some) > 3", "len(some) == 3", "len(some) - 5 > 0", "abs(len(some)) > 0", "max(some) > 3", "min(some)"),
        *("' '.join(some).matches('7')", "'a'.startswith(nothing)", "some < [4]"),
        *("sum(some)", "product(some)", "first(nothing)", "last(some)", "first(n for n in some if n > 3)"),
        *("most([{'n': n, 'm': 9} for n in some], by='n').m > 2", "any(true for n in [1] if nothing)"),
    ],
)
def test_a_missing_item_could_change(text):
    result = value(text)
    assert (type(result), result.reason) == (Unknown, "cut short")


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("[n * 2 for n in some]", [6, 2, 6]),
        ("[0] + some", [0, 3, 1, 3]),
        ("unique(some)", [3, 1]),
        ("sorted(some)", [1, 3, 3]),
        ("present(some)", [3, 1, 3]),
        ("some[:1]", [3]),
        ("[n for n in [1, 2, 3] if n in some]", [1, 3]),
    ],
)
def test_lists_stay_incomplete(text, items):
    assert (value(text), doubt_of(value(text))) == (items, CAUSE)


def test_an_unknown_item_may_be_absent():
    assert doubt_of(value("present([1, unknown('why')])")).reason == "why"


def test_evidence_shows_the_known_items(evaluate):
    assert evaluate("listed([n for n in [1, 2, 3] if n < 3 or unknown('why')])") == "`1` and `2`"
