"""What the preprocessor keeps of a codebase that is built against one surface of a library."""

from __future__ import annotations

import re
from typing import Any

from rulecheck.dsl import limits
from rulecheck.dsl.errors import EvaluationError
from rulecheck.dsl.standard import matches
from rulecheck.dsl.values import UndecidedError, Unknown, takes_incomplete
from rulecheck.dsl.vocabulary import fact_method, fact_type, function

from ...source.codebase import Codebase
from ...source.files import File
from ...source.nodes import Span
from ..cpp.conditions import Open, Value, branches_around, conjunction, evaluated, negated
from ..cpp.macros import Macro, definers, macro_of, split_bracket, substituted
from ..cpp.text import Define, text_of
from .surface import Surface

_NAME = re.compile(
    r"""\bdefined\b\s*(?:\(\s*(?P<tested>\w+)\s*\)|(?P<bare>\w+))
    |\b__has_include\s*\(\s*["<](?P<header>[^">]*)[">]\s*\)
    |\b(?P<word>[A-Za-z_]\w*)(?P<call>\s*\()?""",
    re.X,
)
_HEADERS = (".h", ".hpp", ".hh", ".hxx", ".cuh", ".inc", ".inl")
# A macro's definition; None if it has none; or what that depends on.
Meaning = Macro | Open | None
Settings = list[tuple[str, Any]]


def _spelled(doubt: Open) -> str:
    return f"({' + '.join(sorted(doubt.macros))})"


@fact_type
class CppBuild:
    """A codebase's conditionals, under what is known of its macros. Each header is taken to be included everywhere."""

    def __init__(self, code: Codebase, surface: Surface, fixed: Settings, assumed: Settings, scripts: Codebase) -> None:
        self.code, self.surface, self.fixed, self.assumed, self.scripts = code, surface, fixed, assumed, scripts
        self._values: dict[tuple[File, int, str], Value] = {}
        self._depth = 0

    @fact_method
    def compiles(self, place: Span) -> bool | Unknown:
        """Whether the conditionals around a place keep it. Unknown if that depends on its `open_macros`."""
        value = self._reaches(place.file, place.start)
        if isinstance(value, Open):
            names = ", ".join(f"`{name}`" for name in sorted(value.macros)) or "a condition that is not understood"
            return Unknown(f"whether {place.place} is compiled depends on {names}")
        return bool(value)

    @fact_method
    def open_macros(self, place: Span) -> list[str]:
        """The macros whose values would settle whether a place is compiled."""
        value = self._reaches(place.file, place.start)
        return sorted(value.macros) if isinstance(value, Open) else []

    def _reaches(self, file: File, offset: int) -> Value:
        values: list[Value] = []
        for branch in branches_around(file, offset):
            values += [negated(self._value(file, branch.opening, each)) for each in branch.earlier]
            values += [] if branch.guarded else [self._value(file, branch.opening, branch.condition)]
        return conjunction(values)

    def _value(self, file: File, offset: int, condition: str) -> Value:
        key = (file, offset, condition)
        if key not in self._values:
            # Stands while it is worked out, for macros whose definitions depend on each other.
            self._values[key] = Open(frozenset(re.findall(r"\b(?!defined\b)[A-Za-z_]\w*", condition)))
            if self._depth < limits.IMPORT_HOPS:
                self._depth += 1
                try:
                    self._values[key] = evaluated(self._expanded(condition, file, offset, frozenset()))
                finally:
                    self._depth -= 1
        return self._values[key]

    def _expanded(self, text: str, file: File, offset: int, active: frozenset[str]) -> str:
        result, position = "", 0
        while found := _NAME.search(text, position):
            result, position = result + text[position : found.start()], found.end()
            if found["header"] is not None:
                entry = self.surface.header(found["header"])
                is_there = None if entry is None or entry.found.doubt else entry.found.details is not None
                result += " __has_include " if is_there is None else f" {int(is_there)} "
            elif tested := found["tested"] or found["bare"]:
                meaning = self._meaning(tested, file, offset)
                result += _spelled(meaning) if isinstance(meaning, Open) else f" {int(meaning is not None)} "
            else:
                arguments, position = split_bracket(text, position - 1) if found["call"] else ([], position)
                result += f" {self._replacement(found['word'], arguments, file, offset, active)} "
            if len(result) > limits.TERM_LENGTH or len(active) > limits.IMPORT_HOPS:
                raise UndecidedError(f"a condition in {file.relative} expands beyond the limits")
        return result + text[position:]

    def _replacement(self, name: str, arguments: list[str], file: File, offset: int, active: frozenset[str]) -> str:
        meaning = Open(frozenset([name])) if name in active else self._meaning(name, file, offset)
        if isinstance(meaning, Open):
            return _spelled(meaning)
        if meaning is None:
            # One that nothing here mentions may come from a header of a third party's.
            return "0" if self._setting(self.fixed, name) or name in definers(self.code) else name
        body = substituted(meaning.body, dict(zip(meaning.parameters or (), arguments, strict=False)))
        return self._expanded(re.sub(r"\s*##\s*", "", body), file, offset, active | {name})

    def _setting(self, settings: Settings, name: str) -> list[Meaning]:
        """The first that matches, if any."""
        for pattern, value in settings:
            if matches(name, f"^(?:{pattern})$"):
                return [None if value is None else Open(frozenset([name])) if value == "?" else Macro(None, str(value))]
        return []

    def _meaning(self, name: str, file: File, offset: int) -> Meaning:
        if fixed := self._setting(self.fixed, name):
            return fixed[0]
        definitions = [
            (holder, define)
            for holder in dict.fromkeys([file, *definers(self.code).get(name, ())])
            # A source file may define a macro for a list that it then includes.
            if holder is file or holder.name.endswith(_HEADERS) or f'{file.name}"'.encode() in holder.source
            for define in text_of(holder).defines
            if define.name == name and (holder is not file or define.start < offset)
        ]
        defaults = [
            (holder, define)
            for holder, define in definitions
            if any(each.guarded == name for each in branches_around(holder, define.start))
        ]
        firm = [each for each in definitions if each not in defaults]
        if own := self._agreed(name, [each for each in firm if each[0] is file]) or self._agreed(name, firm):
            return own
        if assumed := self._setting(self.assumed, name):
            return assumed[0]
        if self.surface.contents.group("macros", name):
            return Macro(None, name)
        if self._is_set_by_build(name):
            return Open(frozenset([name]))
        return self._agreed(name, defaults)

    def _agreed(self, name: str, definitions: list[tuple[File, Define]]) -> Meaning:
        """What the definitions that may be compiled make of a macro."""
        reached = [
            (self._reaches(holder, define.start), macro_of(text_of(holder), define)) for holder, define in definitions
        ]
        macros = {macro for value, macro in reached if value != 0}
        doubts = [value for value, _ in reached if isinstance(value, Open)]
        if len(macros) == 1 and any(value == 1 for value, _ in reached):
            return macros.pop()
        if doubts:
            return Open(frozenset([name]).union(*(each.macros for each in doubts)))
        return Macro(None, name) if macros else None

    def _is_set_by_build(self, name: str) -> bool:
        mention = re.compile(rb"(?:\b|-D)%s\b" % name.encode())
        files = (file for language in (None, "python") for file in self.scripts.holding((name,), language))
        return any(mention.search(file.source) for file in files)


def _settings(pairs: Any) -> Settings:
    if not all(isinstance(pair, list | tuple) and len(pair) == 2 and isinstance(pair[0], str) for pair in pairs):
        raise EvaluationError("each macro's setting is a pair of a regular expression and a value")
    return [(pair[0], pair[1]) for pair in pairs]


@function
@takes_incomplete
def cpp_build(code: Codebase, surface: Surface, fixed: list[Any], assumed: list[Any], scripts: Codebase) -> CppBuild:
    """The code as it is built against a surface, which answers `__has_include` and says which macros the library has.
    `fixed` and `assumed` are pairs of a regular expression for a macro's name and its value: a number, a version such
    as `"2.1"`, none for undefined or `"?"` for open. The code's own definitions come before `assumed`. Any other macro
    is open if the build's `scripts` name it, and otherwise undefined."""
    return CppBuild(code, surface, _settings(fixed), _settings(assumed), scripts)
