"""Finds a pattern in a Python file, by what names refer to and by which parameter gets each argument."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from rulecheck.dsl import limits
from rulecheck.dsl.errors import EvaluationError
from rulecheck.dsl.model import Pack, PackWarning, Query
from rulecheck.dsl.values import UndecidedError, Unknown

from ...source.files import File
from ...source.languages import PatternMatch
from . import flow, resolver
from .binder import Signature, positional_arguments, row_signature
from .module import Function, module_of, start_of
from .nodes import PythonNode, node_for
from .pattern_syntax import WHOLE, Pattern, dotted, gap, variable

# What does not change the meaning, and what a pattern may leave out.
_IGNORED = ("ctx", "kind", "type_comment")
_OPTIONAL = ("msg", "cause")

Capture = PythonNode | list[PythonNode]
# An argument as it is written: an expression, or a keyword with its value.
Argument = ast.expr | ast.keyword


class Found(NamedTuple):
    """A match so far. One with a doubt may be none, and may lack captures."""

    captures: dict[str, Capture]
    doubt: str | None = None

    def doubting(self, reason: str) -> Found:
        return self._replace(doubt=self.doubt or reason)


class Reading(NamedTuple):
    """One way to understand a call's arguments."""

    call: ast.Call
    signature: Signature | None
    # What a method is called on, where the pattern writes it as a function's first argument.
    receiver: tuple[ast.expr, ...] = ()


def check(query: Query, pack: Pack) -> tuple[dict[str, bool], list[PackWarning]]:
    pattern = Pattern(query, pack)
    return pattern.names, list(pattern.warnings())


def find(query: Query, file: File) -> list[PatternMatch]:
    known = file.derived(_matches_by_pattern)
    if query.text not in known:
        known[query.text] = _matches(Pattern(query, file.target.pack), file)
    return known[query.text]


def _matches_by_pattern(_: File) -> dict[str, list[PatternMatch]]:
    return {}


def _matches(pattern: Pattern, file: File) -> list[PatternMatch]:
    matcher = Matcher(pattern, file)
    return [match for node in sorted(matcher.candidates(), key=start_of) for match in matcher.at(node)]


def _value(argument: Argument) -> ast.expr:
    return argument.value if isinstance(argument, ast.keyword) else argument


def _is_unpacked(argument: Argument) -> bool:
    return isinstance(argument, ast.Starred) or (isinstance(argument, ast.keyword) and argument.arg is None)


def _literal(pattern: ast.AST) -> tuple[Any] | None:
    match pattern:
        case ast.Constant(value) if value is None or isinstance(value, str | int | float):
            return (value,)
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as value)):
            return (-value,)
    return None


class Matcher:
    """Each method yields every way in which a part of the pattern fits a part of the code."""

    def __init__(self, pattern: Pattern, file: File) -> None:
        self.pattern, self.module = pattern, module_of(file)
        self.operations: dict[str, Any] = pattern.tables.get("operations", {})
        self.dialect: dict[str, Any] = pattern.tables.get("dialect", {})
        self._handed_on: dict[str, set[ast.AST]] = {}
        self._steps = 0

    def candidates(self) -> Iterator[ast.AST]:
        tree = self.pattern.tree
        kinds: tuple[type, ...] = (type(tree), ast.AnnAssign) if isinstance(tree, ast.Assign) else (type(tree),)
        is_name = dotted(tree) is not None
        for node in self.module.parents:
            if is_name and isinstance(node, ast.Name | ast.Attribute | ast.Call):
                if isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
                    yield node
            elif isinstance(node, kinds):
                yield node

    def at(self, node: ast.AST) -> list[PatternMatch]:
        self._steps = 0
        try:
            ways = list(self._fit(self.pattern.tree, node, Found({})))
        except UndecidedError as error:
            ways = [Found({}, error.unknown.reason)]
        except RecursionError:
            ways = [Found({}, "the code is nested too deeply to match")]
        found: list[PatternMatch] = []
        for way in ways:
            doubt = Unknown(way.doubt) if way.doubt else None
            names = {**dict.fromkeys(self.pattern.names, doubt), **way.captures, WHOLE: self._node(node)}
            if Found(way.captures) not in ways or not doubt:
                found += [] if (names, doubt) in found else [PatternMatch(names, doubt)]
        return found

    def _node(self, tree: ast.AST) -> PythonNode:
        return node_for(self.module, tree)

    def _fit(self, pattern: Any, code: Any, found: Found) -> Iterator[Found]:
        self._steps += 1
        if self._steps > limits.ANALYSIS_STEPS:
            raise EvaluationError(f"the pattern passed the limit of {limits.ANALYSIS_STEPS:,} steps at one place")
        if isinstance(pattern, list) and isinstance(code, list):
            yield from self._items(pattern, code, found)
        elif isinstance(pattern, ast.AST) and isinstance(code, ast.AST):
            yield from self._nodes(pattern, code, found)
        elif pattern == code:
            yield found

    def _nodes(self, pattern: ast.AST, code: ast.AST, found: Found) -> Iterator[Found]:
        match pattern, code:
            case ast.Name(word), _ if name := variable(word):
                yield from self._capture(name, self._node(code), found)
            case ast.Constant(value), _ if value is ...:
                yield found
            case _ if literal := _literal(pattern):
                yield from [found] if self._equals(literal[0], code) else []
            case _, ast.expr() if name := dotted(pattern):
                yield from self._named(name, code, found)
            case ast.Attribute(owner, word), ast.Attribute() if name := variable(word):
                end = self.module.span(code)[1]
                attribute = PythonNode(self.module.file, end - len(code.attr.encode()), end)
                for way in self._fit(owner, code.value, found):
                    yield from self._capture(name, attribute, way)
            case ast.Call(), ast.Call():
                yield from self._call(pattern, code, found)
            case ast.Assign([target], value), ast.AnnAssign():
                yield from self._each([(target, code.target), (value, code.value)], found)
            case _ if type(pattern) is type(code):
                fields = (each for each in ast.iter_fields(pattern) if each[0] not in _IGNORED)
                wanted = [(part, getattr(code, key)) for key, part in fields if part or key not in _OPTIONAL]
                yield from self._each(wanted, found)

    def _each(self, pairs: Sequence[tuple[Any, Any]], found: Found) -> Iterator[Found]:
        if not pairs:
            yield found
            return
        for way in self._fit(*pairs[0], found):
            yield from self._each(pairs[1:], way)

    def _items(self, patterns: list[Any], items: list[Any], found: Found) -> Iterator[Found]:
        if not patterns:
            yield from [] if items else [found]
        elif name := gap(patterns[0]):
            for count in range(len(items) + 1) if patterns[1:] else [len(items)]:
                for way in self._capture(name, [self._node(each) for each in items[:count]], found):
                    yield from self._items(patterns[1:], items[count:], way)
        elif items and isinstance(items[0], ast.Starred) and not isinstance(patterns[0], ast.Starred):
            yield found.doubting(f"the items of `{ast.unparse(items[0])}` are not known")
        elif items:
            for way in self._fit(patterns[0], items[0], found):
                yield from self._items(patterns[1:], items[1:], way)

    def _capture(self, name: str, capture: Capture, found: Found) -> Iterator[Found]:
        if name == "_":
            yield found
        elif name not in found.captures:
            yield found._replace(captures={**found.captures, name: capture})
        elif self._meaning(found.captures[name]) == self._meaning(capture):
            yield found

    def _meaning(self, code: object) -> object:
        """Equal for code that differs only in layout, and in how it imports a name."""
        match code:
            case PythonNode():
                return self._meaning(code.tree) if code.tree else code.text
            case list():
                return [self._meaning(each) for each in code]
            case ast.Name() | ast.Attribute() if self.module.dotted(code):
                return resolver.names_of(self.module, code)
            case ast.Name(name):
                return name
            case ast.AST():
                return type(code), [self._meaning(part) for key, part in ast.iter_fields(code) if key not in _IGNORED]
        return repr(code)

    def _equals(self, value: object, code: ast.AST) -> bool | None:
        """None if the code is no constant."""
        try:
            held = flow.constant(self.module, code)
        except flow.NotConstantError:
            return None
        return bool(held == value) and isinstance(held, bool) == isinstance(value, bool)

    def _names(self, code: ast.expr) -> list[str]:
        if not isinstance(code, ast.Name | ast.Attribute | ast.NamedExpr) and not self.module.dotted(code):
            return []
        definition = self.module.definition(code)
        return [definition.name] if definition else resolver.names_of(self.module, code)

    def _named(self, written: str, code: ast.expr, found: Found) -> Iterator[Found]:
        wanted = self.pattern.full_name(written)
        is_bound_here = not isinstance(getattr(code, "ctx", ast.Load()), ast.Load)
        if dotted(code) == wanted and (is_bound_here or not self._is_imported(code)):
            yield found
            return
        try:
            names = self._names(code)
        except UndecidedError as error:
            yield found.doubting(error.unknown.reason)
            return
        if names == [wanted]:
            yield found
        elif wanted in names:
            yield found.doubting(f"`{ast.unparse(code)}` may be `{names[0]}` or `{names[1]}`")

    def _is_imported(self, code: ast.expr) -> bool:
        return resolver.written_names(self.module, code) != [dotted(code)] or self.module.dotted(code) is not None

    def _may_hold(self, callee: ast.expr, wanted: str) -> bool:
        """Whether the function reaches the callee as a value: through a parameter, a table or a wrapper."""
        if wanted not in self._handed_on:
            self._handed_on[wanted] = {each for each in self._values if wanted in self._possible_names(each)}
        sources = self._handed_on[wanted]
        return bool(sources) and not sources.isdisjoint(flow.origins(self.module, callee))

    def _possible_names(self, code: ast.expr) -> list[str]:
        try:
            return self._names(code)
        except UndecidedError:  # Where it is called, that is reported.
            return []

    @cached_property
    def _values(self) -> list[ast.expr]:
        """The names that are read, other than to be called or for an attribute."""
        return [
            node
            for node, parent in self.module.parents.items()
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)
            if not isinstance(parent, ast.Attribute) and node is not getattr(parent, "func", None)
        ]

    def _call(self, pattern: ast.Call, call: ast.Call, found: Found) -> Iterator[Found]:
        written, callee = dotted(pattern.func), call.func
        wanted = self.pattern.full_name(written) if written else None
        if wanted is None and isinstance(pattern.func, ast.Attribute) and self._is_of_dialect(callee):
            return  # `$X.sum()` asks for a method, and the language's module is no `$X`.
        ways = list(self._fit(pattern.func, callee, found))
        for way in ways:
            yield from self._agreed(pattern, self._readings(call, wanted), way)
        if ways or wanted is None:
            return
        if isinstance(callee, ast.Attribute):
            if self._method_rows(callee) == [wanted] and self._is_in_program(call):
                reading = Reading(call, row_signature(self.operations, wanted), (callee.value,))
                yield from self._arguments(pattern, reading, found)
        elif not self.module.dotted(callee) and self._may_hold(callee, wanted):
            yield found.doubting(f"`{ast.unparse(callee)}` may be `{wanted}`, which is passed on as a value")

    def _is_of_dialect(self, callee: ast.expr) -> bool:
        owners = resolver.names_of(self.module, callee.value) if isinstance(callee, ast.Attribute) else []
        return self.dialect.get("namespace") in owners

    def _is_in_program(self, node: ast.AST) -> bool:
        functions = (each for each in self.module.ancestors(node) if isinstance(each, Function))
        marks = (mark for each in functions for mark in resolver.decorators_of(self.module, each))
        return any(mark in self.dialect.get("decorators", ()) for mark in marks)

    def _method_rows(self, callee: ast.Attribute) -> list[str]:
        """The table's rows that a method may be. A tile's methods are the namespace's functions."""
        of_tile = f"tile.{callee.attr}"
        of_tile = of_tile if of_tile in self.operations else f"{self.dialect.get('namespace')}.{callee.attr}"
        rows = [each for each in (of_tile, f"descriptor.{callee.attr}") if each in self.operations]
        if not rows or self.module.dotted(callee):
            return []
        return [self.operations[each].get("same_as", each) for each in rows]

    def _readings(self, call: ast.Call, wanted: str | None) -> list[Reading]:
        if signature := row_signature(self.operations, wanted or "") or self._node(call).signature(call):
            return [Reading(call, signature)]
        rows = self._method_rows(call.func) if isinstance(call.func, ast.Attribute) else []
        whole = filter(None, (row_signature(self.operations, each) for each in rows))
        methods = (Signature(each.positional[1:], each.keyword_only, each.rest) for each in whole)
        keywords = {each.arg for each in call.keywords if each.arg}
        return [Reading(call, each) for each in methods if keywords <= {*each.names}] or [Reading(call, None)]

    def _agreed(self, pattern: ast.Call, readings: list[Reading], found: Found) -> Iterator[Found]:
        """A method may be a tile's or a descriptor's. A keyword of the pattern that only one has settles which."""
        keywords = {each.arg for each in pattern.keywords}
        readings = [each for each in readings if each.signature and keywords <= {*each.signature.names}] or readings
        results = [list(self._arguments(pattern, each, found)) for each in readings]
        doubt = f"`{ast.unparse(readings[0].call.func)}` may be a method of several types"
        for way in (way for ways in results for way in ways):
            yield way if all(way in ways for ways in results) else way.doubting(doubt)

    def _arguments(self, pattern: ast.Call, reading: Reading, found: Found) -> Iterator[Found]:
        call, signature = reading.call, reading.signature or Signature()
        placed = [*reading.receiver, *positional_arguments(call)]
        by_name: dict[str | None, Argument] = dict(zip(signature.positional, placed, strict=False))
        by_name |= {each.arg: each for each in call.keywords if each.arg}
        leading = positional_arguments(pattern)
        wanted: list[tuple[ast.expr, Argument | None, str | int]] = []
        for position, part in enumerate(leading):
            name = signature.positional[position] if position < len(signature.positional) else ""
            wanted.append((part, placed[position] if position < len(placed) else by_name.get(name), position))
        wanted += [(each.value, by_name.get(each.arg), each.arg or "") for each in pattern.keywords]
        taken = [given for _, given, _ in wanted]
        written: list[Argument] = [*reading.receiver, *call.args, *call.keywords]
        spare = [each for each in written if each not in taken]
        ways = [found]
        for part, given, key in wanted:
            if given is not None:
                ways = [each for way in ways for each in self._argument(part, _value(given), way)]
            elif doubt := self._may_be_given(part, key, spare, reading):
                ways = [way.doubting(doubt) for way in ways]
            else:
                return
        later = pattern.args[len(leading) :]
        rest = next((each for each in map(gap, later) if each and each != "_"), "_")
        for way in ways:
            for each, left in self._among([part for part in later if not gap(part)], spare, 0, way):
                yield from self._capture(rest, [self._node(argument) for argument in left], each)

    def _argument(self, part: ast.expr, given: ast.expr, found: Found) -> Iterator[Found]:
        if (literal := _literal(part)) and self._equals(literal[0], given) is None:
            is_display = isinstance(given, ast.List | ast.Tuple | ast.Dict | ast.Set | ast.Lambda)
            yield from [] if is_display else [found.doubting(f"`{ast.unparse(given)[:60]}` is not a constant")]
        else:
            yield from self._fit(part, given, found)

    def _may_be_given(self, part: ast.expr, key: str | int, spare: list[Argument], reading: Reading) -> str | None:
        """Why an argument that was not found, by keyword or by position, may be there all the same."""
        callee, signature = ast.unparse(reading.call.func), reading.signature
        subject = f"`{key}`" if isinstance(key, str) else f"argument {key + 1}"
        can_be_placed = isinstance(key, int) or signature is None or key in signature.positional
        if any(_is_unpacked(each) and (can_be_placed or isinstance(each, ast.keyword)) for each in spare):
            return f"{subject} may be among the unpacked arguments of `{callee}`"
        passed_otherwise = (each for each in spare if isinstance(each, ast.keyword) == isinstance(key, int))
        fitting = (way for each in passed_otherwise for way in self._fit(part, _value(each), Found({})))
        if signature is None and any(way.doubt is None for way in fitting):
            advice = "list its `params` in the pack's `operations` table"
            return f"the parameters of `{callee}` are not known; to find {subject}, {advice}"
        return None

    def _among(
        self, parts: list[ast.expr], spare: list[Argument], start: int, found: Found
    ) -> Iterator[tuple[Found, list[Argument]]]:
        """What follows `...` may be any later arguments, in order. Each way comes with the arguments that it leaves."""
        if not parts:
            yield found, spare
            return
        for position, given in enumerate(spare[start:], start):
            if _is_unpacked(given) and not isinstance(parts[0], ast.Starred):
                yield found.doubting(f"the items of `{ast.unparse(given)}` are not known"), spare
                continue
            for way in self._fit(parts[0], _value(given), found):
                yield from self._among(parts[1:], spare[:position] + spare[position + 1 :], position, way)
