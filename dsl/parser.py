"""Parses expressions and templates into trees of plain lists, which can be cached as JSON."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from . import limits
from .errors import Place, RulecheckError
from .model import Syntax

_CONSTANTS = {"true": True, "false": False, "none": None, "True": True, "False": False, "None": None}
_COMPARATORS = {"is": "==", "is not": "!="}
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\", '"': '"', "'": "'"}
_IN_BRACES = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[{}]""")


@cache
def _lark() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text("utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", start=["whole", "binders"], propagate_positions=True)


def parse(kind: str, text: str, place: Place, depth: int = 0) -> Syntax:
    """`kind` is "expression", "binders" (what `each` holds) or "template"."""
    if kind == "template":
        return _template(text, place, depth)
    try:
        tree = _lark().parse(text, start="whole" if kind == "expression" else kind)
    except UnexpectedInput as error:
        at = place._replace(line=place.line + max(error.line, 1) - 1)
        raise RulecheckError(f"cannot read `{' '.join(text.split())[:200]}`: {_cause(error, kind)}", at) from None
    return _Builder(text, place).build(tree, depth)


def _cause(error: UnexpectedInput, kind: str) -> str:
    if isinstance(error, UnexpectedCharacters):
        advice = {"&": ". Write `and`", "|": ". Write `or`", "!": ". Write `not`", "@": ". Name a capture with no `@`"}
        return f"unexpected `{error.char}`" + advice.get(error.char, "")
    if kind == "binders" and isinstance(error, UnexpectedToken) and error.expected <= {"IN", "COMMA"}:
        return "`each` reads like `item in list`"
    if isinstance(error, UnexpectedToken) and error.token.type != "$END":
        return f"unexpected `{error.token}`" + (". Compare with `==`" if error.token == "=" else "")
    return "it ends too early"


def _template(text: str, place: Place, depth: int) -> Syntax:
    parts: list[Syntax] = []
    position = 0
    while brace := re.compile(r"\{\{|\}\}|[{}]").search(text, position):
        parts.append(["constant", text[position : brace.start()] + brace[0][1:]])
        position = brace.end()
        if brace[0] == "}":
            raise RulecheckError("a `}` in this text closes nothing; write `}}` for the character", place)
        if brace[0] == "{":
            end = _closing_brace(text, position, place)
            parts.append(parse("expression", text[position:end], place, depth + 1))
            position = end + 1
    return ["template", [part for part in [*parts, ["constant", text[position:]]] if part != ["constant", ""]]]


def _closing_brace(text: str, start: int, place: Place) -> int:
    level = 1
    for token in _IN_BRACES.finditer(text, start):
        level += {"{": 1, "}": -1}.get(token[0], 0)
        if level == 0:
            return token.start()
    raise RulecheckError("a `{` in this text is never closed; write `{{` for the character", place)


def _unquote(literal: str) -> str:
    if literal[0] == "r":
        return literal[2:-1]
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), literal[1:-1])


class _Builder:
    def __init__(self, text: str, place: Place) -> None:
        self.text = text
        self.place = place

    def build(self, tree: Tree[Token], depth: int) -> Syntax:
        if depth > limits.EXPRESSION_DEPTH:
            message = f"the expression is nested deeper than the limit of {limits.EXPRESSION_DEPTH}"
            raise RulecheckError(message, self.place)
        parts: list[Any] = [
            self.build(child, depth + 1) if isinstance(child, Tree) else child and str(child) for child in tree.children
        ]
        match str(tree.data), parts:
            case "whole" | "group", [inner]:
                return list(inner)
            case "name", [name]:
                return ["constant", _CONSTANTS[name]] if name in _CONSTANTS else ["name", name]
            case "number", [digits]:
                digits = digits.replace("_", "")
                return ["constant", int(digits) if digits.isdigit() else float(digits)]
            case "string", [literal]:
                return ["constant", _unquote(literal)]
            case "template", [literal]:
                return _template(_unquote(literal[1:]), self.place, depth + 10)
            case ("disjunction" | "conjunct") as kind, _:
                texts = [self.spelling(child) for child in tree.children]
                return ["or" if kind == "disjunction" else "and", parts, texts]
            case "comparator" | "additive" | "multiplicative", _:
                word = " ".join(" ".join(parts).split())
                return [_COMPARATORS.get(word, word)]
            case "comparison", [first, *rest]:
                return ["compare", first, [word for (word,) in rest[::2]], rest[1::2]]
            case "binary", [left, [word], right]:
                return ["binary", word, left, right]
            case "raised", [left, right]:
                return ["binary", "**", left, right]
            case "list_" | "record", _:
                return [str(tree.data).rstrip("_"), [part for part in parts if part is not None]]
            case ("comprehension" | "generator") as kind, [element, *clauses]:
                return [kind, element, clauses]
            case "binders", [targets, source, *clauses]:
                return ["binders", [["loop", targets, source], *clauses]]
            case "targets" | "pair" | "arguments", _:
                return parts
            case "call", [callee, arguments]:
                return self.call(callee, arguments or [])
            case kind, _:
                return [kind.rstrip("_"), *parts]

    def spelling(self, tree: Any) -> str:
        return " ".join(self.text[tree.meta.start_pos : tree.meta.end_pos].split())

    def call(self, callee: Syntax, arguments: list[Syntax]) -> Syntax:
        positional = [argument for argument in arguments if argument[0] != "keyword"]
        named = {argument[1]: argument[2] for argument in arguments if argument[0] == "keyword"}
        if callee[0] == "name":
            return ["call", callee[1], positional, named]
        if callee[0] == "attribute":
            return ["method", callee[1], callee[2], positional, named]
        raise RulecheckError("only a function or a method can be called", self.place)
