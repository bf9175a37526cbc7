"""Terms mean what Python's integers do."""

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from rulecheck.dsl.values import UndecidedError, Unknown
from rulecheck.facts.kernels.numbers import terms
from rulecheck.facts.kernels.numbers.operators import OPERATORS, on_terms, on_values
from rulecheck.facts.kernels.numbers.terms import Term, symbol

NAMES = "abc"
SYMBOLIC = {name: row.arity for name, row in OPERATORS.items() if row.symbolic}
A, B, C = map(symbol, NAMES)


def grown(children):
    return st.one_of(
        *(st.tuples(st.just(name), *[children] * arity) for name, arity in SYMBOLIC.items()),
        st.tuples(st.just("select"), children, children, children),
    )


expressions = st.recursive(st.sampled_from(NAMES) | st.integers(-9, 9), grown, max_leaves=8)
leaves = st.fixed_dictionaries(dict.fromkeys(NAMES, st.integers(0, 40)))


def both_ways(expression, numbers):
    if isinstance(expression, int):
        return Term.of(expression), expression
    if isinstance(expression, str):
        return symbol(expression), numbers[expression]
    name, *operands = expression
    symbolic, concrete = zip(*(both_ways(each, numbers) for each in operands), strict=True)
    if name == "select":
        return terms.compute("select", terms.truth(symbolic[0]), *symbolic[1:]), concrete[1 if concrete[0] else 2]
    term, number = on_terms(name, symbolic), on_values(name, concrete)
    if not (isinstance(term, Term) and isinstance(number, int)):
        reject()
    return term, int(number)


def keyed(numbers):
    return {symbol(name).atom.key: number for name, number in numbers.items()}


@settings(max_examples=300, deadline=None, derandomize=True)
@given(expressions, leaves)
def test_a_term_its_sign_and_its_bound_agree_with_python(expression, numbers):
    term, number = both_ways(expression, numbers)
    assert term.evaluate(keyed(numbers)) == number
    assert term.substitute(lambda atom: Term.of(numbers[atom.label]) if atom.kind == "symbol" else None) == number
    assert number >= 0 or not term.is_nonnegative
    assert number in (0, 1) or not terms.is_truth(term)
    bound = term.bound(lambda atom: numbers[atom.label])
    assert bound is None or number <= bound


@settings(max_examples=500, deadline=None, derandomize=True)
@given(expressions, leaves)
def test_a_terms_spelling_is_python_for_its_value(expression, numbers):
    term, number = both_ways(expression, numbers)
    functions = {"cdiv": lambda a, b: -(-a // b), "next_power_of_2": lambda a: 1 << max(a - 1, 0).bit_length()}
    assert eval(str(term), functions | numbers) == number


@pytest.mark.parametrize(
    ("term", "spelling"),
    [
        (terms.compute("floor", A, B * 2), "a // (2 * b)"),
        (terms.compute("mod", A, terms.compute("floor", B, C)), "a % (b // c)"),
        (terms.compute("floor", A, B) * C, "(a // b) * c"),
        (terms.compute("ceil", A + 1, B) * 2, "2 * cdiv(a + 1, b)"),
        (terms.compute("nonnegative", A - B), "a - b >= 0"),
        # Launch code names what it cannot work out by its source.
        (symbol("x.shape[0]/2") * 3, "3 * (x.shape[0]/2)"),
        (symbol("(x + y).size(0)"), "(x + y).size(0)"),
        (symbol("(x + y).size(0)") * 3, "3 * (x + y).size(0)"),
    ],
)
def test_a_formula_has_the_parentheses_that_it_needs(term, spelling):
    assert str(term) == spelling


@pytest.mark.parametrize(
    "expression",
    [
        ("and", "a", 1),
        ("or", "a", 1),
        ("and", "a", -3),
        ("and", "a", ("neg", "b")),
        ("and", "a", ("lt", "b", "a")),
        ("invert", ("lt", "a", "b")),
        ("not", ("add", ("lt", "a", "b"), ("lt", "a", 30))),
        ("floordiv", ("sub", "a", 1), -3),
        ("floordiv", ("sub", ("add", "a", ("sub", "b", 30)), 1), ("sub", "b", 30)),
    ],
)
def test_forms_that_look_like_simpler_ones(expression):
    for a in range(12):
        for b in range(1, 12):
            term, number = both_ways(expression, {"a": a, "b": b})
            assert term.evaluate(keyed({"a": a, "b": b})) == number


def test_usual_spellings_of_rounding_up_are_one_term():
    rest = on_terms("ne", [on_terms("mod", [A, B]), Term.of(0)])
    spellings = [
        on_terms("floordiv", [A + B - 1, B]),
        on_terms("floordiv", [A - 1, B]) + 1,
        on_terms("floordiv", [A * -1, B]) * -1,
        on_terms("add", [on_terms("floordiv", [A, B]), rest]),
    ]
    assert set(spellings) == {on_terms("ceildiv", [A, B])}


def test_a_leaf_with_no_number_is_undecided():
    with pytest.raises(UndecidedError, match="`c`"):
        (A + C).evaluate(keyed({"a": 1}))


def test_a_term_that_grows_too_large_is_unknown():
    term = A + B + C
    while isinstance(term, Term):
        term = on_terms("mul", [term, term + 1])
    assert isinstance(term, Unknown)
    assert "limit" in term.reason
