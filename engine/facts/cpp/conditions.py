"""The conditionals around a place in C++, and what their conditions come to when only some macros are known."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from typing import NamedTuple

from ...source.files import File
from .text import text_of

_DIRECTIVE = re.compile(r"\s*#\s*(\w+)\s*(.*)", re.S)
_COMMENT = re.compile(r"//.*|/\*.*?(?:\*/|$)", re.S)
_TOKEN = re.compile(r"\d+\.[\d.]+|\w+|&&|\|\||<<|>>|[<>=!]=|\S")
_INTEGER = re.compile(r"(0[xX][\da-fA-F]+|\d{1,30})[uUlL]*")
_LOOSEST_FIRST = ("||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {sign: rank for rank, signs in enumerate(_LOOSEST_FIRST) for sign in signs.split()}
_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "|": operator.or_,
    "^": operator.xor,
    "&": operator.and_,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
    ">>": operator.rshift,
    "<<": lambda number, bits: number << min(bits, 64),
}
_UNARY: dict[str, Callable[[int], int]] = {"!": operator.not_, "-": operator.neg, "+": operator.pos, "~": operator.inv}


class Branch(NamedTuple):
    """It is compiled if its condition holds, and none of those of the branches before it does."""

    condition: str
    earlier: tuple[str, ...]
    # Where its conditional opens, and where its own text starts and ends.
    opening: int
    start: int
    end: int
    # The macro of `#ifndef X` with `#define X` directly after: an include guard, or a default.
    guarded: str | None = None


def branches_around(file: File, offset: int) -> list[Branch]:
    return [each for each in file.derived(_branches) if each.start <= offset < each.end]


def _branches(file: File) -> list[Branch]:
    text = text_of(file)
    written = (file.source[start:end].decode("utf-8", "replace") for start, end in text.directives)
    lines = [_DIRECTIVE.search(_COMMENT.sub(" ", re.sub(r"\\\r?\n", " ", each))) for each in written]
    found: list[Branch] = []
    unclosed: list[Branch] = []
    for line, following, (start, end) in zip(lines, [*lines[1:], None], text.directives, strict=False):
        word, rest = (line[1], line[2].strip()) if line else ("", "")
        condition = f"!defined({rest})" if word.endswith("ndef") else f"defined({rest})" if "def" in word else rest
        if word in ("if", "ifdef", "ifndef"):
            defined = re.match(r"\w+", following[2]) if following and following[1] == "define" else None
            guarded = defined[0] if defined and condition.replace(" ", "") == f"!defined({defined[0]})" else None
            unclosed.append(Branch(condition, (), start, end, len(file.source), guarded))
        elif word in ("elif", "elifdef", "elifndef", "else", "endif") and unclosed:
            closed = unclosed.pop()
            found.append(closed._replace(end=start))
            if word != "endif":
                earlier = (*closed.earlier, closed.condition)
                unclosed.append(Branch("1" if word == "else" else condition, earlier, closed.opening, end, closed.end))
    return found + unclosed


class Open(NamedTuple):
    """A value that is not known, with the macros that it depends on."""

    macros: frozenset[str]


class Version(NamedTuple):
    """A version that a build packs into one number, in a way that only the numbers it is compared with show."""

    major: int
    minor: int
    patch: int = 0


Value = int | Version | Open


def _open(*values: Value) -> Open:
    return Open(frozenset(name for each in values if isinstance(each, Open) for name in each.macros))


def negated(value: Value) -> Value:
    return value if isinstance(value, Open) else int(not value)


def conjunction(values: list[Value]) -> Value:
    return 0 if 0 in values else _open(*values) if any(isinstance(each, Open) for each in values) else 1


def _compared(sign: str, left: Value, right: Value) -> Value:
    """`20100`, `2001000` and `201` each mean 2.1. `2100` may mean 2.1 or 2.10, which settles some comparisons."""
    version, packed = (left, right) if isinstance(left, Version) else (right, left)
    assert isinstance(version, Version)
    digits = str(packed)[1:] if isinstance(packed, int) and packed > 0 else ""
    # The digits that the minor version may take, by how many follow the major one.
    widths = {1: [1], 2: [2, 1], 3: [1, 2, 3], 4: [2], 5: [2, 3], 6: [3]}.get(len(digits), [])
    # With two digits, a leading zero shows that both are the minor version's.
    widths = [width for width in widths if width > 1 or digits[0] != "0" or len(digits) == 1]
    meanings = [Version(int(str(packed)[0]), int(digits[:width]), int(digits[width:] or 0)) for width in widths]
    meanings = [packed] if isinstance(packed, Version) else [each for each in meanings if each.minor < 100]
    outcomes = {_COMPARISONS[sign](*((version, each) if version is left else (each, version))) for each in meanings}
    return int(outcomes.pop()) if len(outcomes) == 1 else _open(left, right)


def _combined(sign: str, left: Value, right: Value) -> Value:
    if sign == "&&":
        return conjunction([left, right])
    if sign == "||":
        return negated(conjunction([negated(left), negated(right)]))
    if isinstance(left, int) and isinstance(right, int):
        return int((_COMPARISONS.get(sign) or _ARITHMETIC[sign])(left, right))
    if sign in _COMPARISONS and Version in (type(left), type(right)):
        return _compared(sign, left, right)
    return _open(left, right)


def evaluated(expanded: str) -> Value:
    """A condition whose known macros are written out. The names that remain are open, and `2.1` is a version."""
    tokens = ["", *reversed(_TOKEN.findall(expanded))]

    def take(expected: str) -> None:
        if tokens.pop() != expected:
            raise ValueError(expected)

    def operand() -> Value:
        token = tokens.pop()
        if token == "(":
            inner = choice()
            take(")")
            return inner
        if token in _UNARY:
            inner = operand()
            return int(_UNARY[token](inner)) if isinstance(inner, int) else _open(inner)
        if number := _INTEGER.fullmatch(token):
            return int(number[1], 16 if "x" in token.lower() else 8 if token[0] == "0" else 10)
        if token.isidentifier():
            return {"true": 1, "false": 0}.get(token, Open(frozenset([token])))
        major, minor, *patch = map(int, token.split("."))
        return Version(major, minor, *patch[:1])

    def binary(loosest: int) -> Value:
        left = operand()
        while _PRECEDENCE.get(tokens[-1], -1) >= loosest:
            sign = tokens.pop()
            left = _combined(sign, left, binary(_PRECEDENCE[sign] + 1))
        return left

    def choice() -> Value:
        test = binary(0)
        if tokens[-1] != "?":
            return test
        take("?")
        chosen = choice()
        take(":")
        other = choice()
        return _open(test, chosen, other) if isinstance(test, Open) else chosen if test else other

    try:
        value = choice()
        take("")
    except (ValueError, IndexError, ZeroDivisionError, RecursionError):
        return Open(frozenset(re.findall(r"\b[A-Za-z_]\w*", expanded)))
    return value
