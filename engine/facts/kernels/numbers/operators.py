"""The one table of operators: how Python spells each, what it gives on plain values, and what it gives on terms.

A pack maps its own functions onto these names.
"""

from __future__ import annotations

import ast
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rulecheck.dsl import limits
from rulecheck.dsl.values import Unknown

from .parts import PARTS
from .terms import Term, compute, is_truth, negation, truth

COMPARISONS = ("lt", "le", "gt", "ge", "eq", "ne")
LOGICAL = ("and", "or", "xor", "not", "invert")
_LARGEST_EXPONENT = 256
_LONGEST_SEQUENCE = 100_000


class Operator(NamedTuple):
    arity: int
    concrete: Callable[..., Any]
    # Gives None where the result is no whole number, or has no form as a term.
    symbolic: Callable[..., Term | None] | None = None
    syntax: tuple[type[ast.AST], ...] = ()


def _add(left: Term, right: Term) -> Term:
    total = left + right
    for atom in total.atoms:
        # n // b + (n % b != 0) rounds up.
        if atom.kind == "floor" and atom.operands[1].is_nonnegative:
            rest = compute("mod", *atom.operands)
            for leftover in (truth(rest), compute("nonnegative", rest - 1)):
                if total == Term.of(atom) + leftover:
                    return compute("ceil", *atom.operands)
    return total


def _subtract(left: Term, right: Term) -> Term:
    if right.kind == "mod" and right.operands[0] == left:
        return compute("floor", *right.operands) * right.operands[1]
    for atom in right.atoms:
        if atom.kind == "floor" and atom.operands[0] == left and right == Term.of(atom) * atom.operands[1]:
            return compute("mod", *atom.operands)
    return left - right


def _scale_of(bits: Term) -> Term | None:
    return Term.of(1 << bits.value) if bits.value is not None and 0 <= bits.value < 64 else None


def _shift_left(value: Term, bits: Term) -> Term | None:
    scale = _scale_of(bits)
    return None if scale is None else value * scale


def _shift_right(value: Term, bits: Term) -> Term | None:
    scale = _scale_of(bits)
    return None if scale is None else compute("floor", value, scale)


def _power(base: Term, exponent: Term) -> Term | None:
    return math.prod([base] * exponent.value, start=Term.of(1)) if exponent.value in (0, 1, 2, 3) else None


def _and(left: Term, right: Term) -> Term:
    if is_truth(left) and is_truth(right):
        return left * right
    for value, mask in ((left, right.value), (right, left.value)):
        if mask is not None and mask >= 0 and (mask + 1).bit_count() == 1:
            return compute("mod", value, Term.of(mask + 1))
        if mask is not None and mask < 0 and mask.bit_count() == 1:
            return compute("floor", value, Term.of(-mask)) * -mask
    return compute("and", left, right)


def _or(left: Term, right: Term) -> Term:
    return left + right - left * right if is_truth(left) and is_truth(right) else compute("or", left, right)


def _part(kind: str, arity: int, *syntax: type[ast.AST]) -> Operator:
    return Operator(arity, PARTS[kind].value, lambda *operands: compute(kind, *operands), syntax)


OPERATORS = {
    "add": Operator(2, operator.add, _add, (ast.Add,)),
    "sub": Operator(2, operator.sub, _subtract, (ast.Sub,)),
    "mul": Operator(2, operator.mul, operator.mul, (ast.Mult,)),
    "div": Operator(2, operator.truediv, None, (ast.Div,)),
    "floordiv": _part("floor", 2, ast.FloorDiv),
    "ceildiv": _part("ceil", 2),
    "mod": _part("mod", 2, ast.Mod),
    "pow": Operator(2, operator.pow, _power, (ast.Pow,)),
    "matmul": Operator(2, operator.matmul, None, (ast.MatMult,)),
    "neg": Operator(1, operator.neg, lambda a: a * -1, (ast.USub,)),
    "pos": Operator(1, operator.pos, lambda a: a, (ast.UAdd,)),
    "abs": Operator(1, abs),
    "min": _part("min", 2),
    "max": _part("max", 2),
    "power_of_two": _part("power_of_two", 1),
    "shl": Operator(2, operator.lshift, _shift_left, (ast.LShift,)),
    "shr": Operator(2, operator.rshift, _shift_right, (ast.RShift,)),
    "and": Operator(2, operator.and_, _and, (ast.BitAnd,)),
    "or": Operator(2, operator.or_, _or, (ast.BitOr,)),
    "xor": _part("xor", 2, ast.BitXor),
    "invert": Operator(1, lambda a: -a - 1, lambda a: a * -1 - 1, (ast.Invert,)),
    "not": Operator(1, operator.not_, negation, (ast.Not,)),
    "lt": Operator(2, operator.lt, lambda a, b: compute("nonnegative", b - a - 1), (ast.Lt,)),
    "le": Operator(2, operator.le, lambda a, b: compute("nonnegative", b - a), (ast.LtE,)),
    "gt": Operator(2, operator.gt, lambda a, b: compute("nonnegative", a - b - 1), (ast.Gt,)),
    "ge": Operator(2, operator.ge, lambda a, b: compute("nonnegative", a - b), (ast.GtE,)),
    "eq": Operator(2, operator.eq, lambda a, b: compute("equal", a, b), (ast.Eq, ast.Is)),
    "ne": Operator(2, operator.ne, lambda a, b: 1 - compute("equal", a, b), (ast.NotEq, ast.IsNot)),
    "round": Operator(1, round),
    "exp2": Operator(1, math.exp2),
    **{
        name: Operator(1, getattr(math, name))
        for name in ("exp", "log", "log2", "sqrt", "sin", "cos", "tan", "tanh", "erf", "floor", "ceil", "trunc")
    },
}
# The operator that each kind of Python's syntax stands for. `and`, `or` and `in` are control flow, and have none.
NAMES = {syntax: name for name, row in OPERATORS.items() for syntax in row.syntax}


def on_values(name: str, operands: Sequence[Any]) -> Any:
    """What Python gives. Unknown where it would raise, or where the result could be huge."""
    lengths = [len(each) for each in operands if isinstance(each, str | bytes | list | tuple)]
    numbers = [abs(each) for each in operands if isinstance(each, int)]
    exponent = operands[-1] if name in ("pow", "shl") else 0
    if (
        (isinstance(exponent, int) and abs(exponent) > _LARGEST_EXPONENT)
        or any(number.bit_length() > limits.INTEGER_BITS for number in numbers)
        or (name in ("add", "mul") and sum(lengths) * max(numbers, default=1) > _LONGEST_SEQUENCE)
        or (lengths and name == "mod")
    ):
        return Unknown(f"the result of `{name}` is too large to work out")
    try:
        result = OPERATORS[name].concrete(*operands)
    except (ArithmeticError, TypeError, ValueError) as error:
        return Unknown(f"`{name}` fails: {error}")
    return Unknown(f"`{name}` gives a complex number") if isinstance(result, complex) else result


def on_lanes(name: str, operands: Sequence[Any]) -> Any:
    """What a lane of a tile gives: where Python would raise, hardware gives an infinity or NaN."""
    result = on_values("not" if name == "invert" and isinstance(operands[0], bool) else name, operands)
    if not isinstance(result, Unknown):
        return result
    match name, operands:
        case "div", [int() | float() as dividend, 0] if dividend:
            return math.copysign(math.inf, dividend)
        case "log" | "log2", [0]:
            return -math.inf
        case "exp" | "exp2", [int() | float()]:
            return math.inf
        case "floor" | "ceil" | "trunc" | "round", [float() as unrounded]:
            return unrounded
    return math.nan


def on_terms(name: str, operands: Sequence[Term]) -> Term | Unknown | None:
    """None where the result is no term. Unknown where it is one, but too large to keep."""
    row = OPERATORS.get(name)
    if row is None or row.symbolic is None or row.arity != len(operands):
        return None
    result = row.symbolic(*operands)
    return None if result is None else manageable(result)


def manageable(term: Term) -> Term | Unknown:
    is_huge = any(factor.bit_length() > limits.INTEGER_BITS for factor in term.monomials.values())
    if is_huge or len(term.key) > limits.TERM_LENGTH:
        return Unknown(f"a formula passed the limit of {limits.TERM_LENGTH:,} characters")
    return term
