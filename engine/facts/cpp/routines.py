"""Functions found by their brackets alone, and what they reach. No file is parsed, so thousands can be asked for."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from rulecheck.dsl import limits
from rulecheck.dsl.vocabulary import function

from ...source.codebase import Codebase
from ...source.files import File
from ...source.nodes import Span
from ..reach import Reach, ReachedCall, merged
from .macros import STRING, always_throws, split_bracket
from .text import text_of

_HEAD = re.compile(rb"\b(\w++)\s*+\(((?:[^;{}()]++|\([^;{}()]*+\)|\{\})*+)\)[\w\s]*+(?:->[^;{}()]*)?\{")
_BEFORE_BRACKET = re.compile(rb"\b\w++(?=\()")
_KEYWORDS = frozenset({"if", "for", "while", "switch", "catch", "return", "sizeof", "decltype", "constexpr"})
_CALL = re.compile(rf"{STRING}|(\.|->)?\s*((?:\w*::)*)\b([A-Za-z_]\w*)\s*(?:<[^;{{}}|=]{{0,200}}?>(?:::\w+)?\s*)?\(")
_NAME = re.compile(rf"{STRING}|((?:\w*::)*)\b([A-Za-z_]\w*)\b(?!\s*::)")
_CONTROL = re.compile(r"\s*(?:(if(?:\s+constexpr)?|for|while|switch|catch)\s*\(|(else|try|do)\b|(?=\{))")
_STATEMENT_END = re.compile(rf"{STRING}|'(?:[^'\\]|\\.)'|[;({{]")
_ASSIGNED = re.compile(r"([^=(){}\"]*?(?:std::tie\([^()]*\))?)\s*=(?!=)|\s*(\w+)\s*(?:\.|->)|[\w:<>\s]+\s(\w+)\s*[({]")
_LAMBDA = re.compile(r"\[[^\[\]]*\]\s*\((?:[^()]|\([^()]*\))*\)[^{};]*\{")
_WORDS = re.compile(r"[A-Za-z_]\w*")
_WORD_START = re.compile(rb"(?<![\w.])")
_REST_OF_HEAD = re.compile(rb"\s*\([^;]*?\)(?:[\w\s]|//[^\n]*\n|->[^;{}()]*)*+\{")
_SCANS_OF_A_CODEBASE = 60
_SCANS_OF_A_FILE = 12


class Routine(NamedTuple):
    file: File
    name: str
    start: int
    parameter_span: tuple[int, int]
    opening: int

    @property
    def body_span(self) -> tuple[int, int]:
        return self.opening + 1, text_of(self.file).bracketed(self.opening)[1] - 1

    @property
    def parameters(self) -> list[str]:
        return parameter_names(code_between(self.file, *self.parameter_span))


def parameter_names(declared: str) -> list[str]:
    return [(_WORDS.findall(each.partition("=")[0]) or [""])[-1] for each in split_bracket(f"({declared})", 0)[0]]


def code_between(file: File, start: int, end: int) -> str:
    return text_of(file).code[start:end].decode("utf-8", "replace")


def _routines_in(file: File) -> dict[str, list[Routine]]:
    found: dict[str, list[Routine]] = {}
    for head in _HEAD.finditer(text_of(file).bare):
        if (name := head[1].decode()) not in _KEYWORDS:
            found.setdefault(name, []).append(Routine(file, name, head.start(), head.span(2), head.end() - 1))
    return found


def _users(code: Codebase) -> dict[bytes, list[File]]:
    index: dict[bytes, list[File]] = {}
    for file in code.holding(("(",), "cpp"):
        for name in set(_BEFORE_BRACKET.findall(file.source)):
            index.setdefault(name, []).append(file)
    return index


def routines(code: Codebase, name: str, near: File | None, but: tuple[Routine, ...] = ()) -> list[Routine]:
    """The definitions with a name: those in the file `near`, or else those of the codebase."""

    def defined_in(file: File) -> list[Routine]:
        return [each for each in file.derived(_routines_in).get(name, ()) if each not in but]

    if near and near.language == "cpp" and (found := defined_in(near)):
        return found
    return [
        each for file in code.remembered(("definers", name), lambda: _definers(code, name)) for each in defined_in(file)
    ]


def _definers(code: Codebase, name: str) -> list[File]:
    """The files that may define a name. A scan for each name is cheaper than an index, until many are asked for."""
    scans: Counter[File | None] = code.remembered("scans", Counter)
    scans[None] += 1
    if scans[None] < _SCANS_OF_A_CODEBASE:
        files = list(code.holding((name,), "cpp"))
    else:
        files = code.remembered("bracket_users", lambda: _users(code)).get(name.encode(), [])
    scans.update(files)

    def seems_to_define(file: File) -> bool:
        word, start = name.encode(), -1
        while (start := file.source.find(word, start + 1)) >= 0:
            if _WORD_START.match(file.source, start) and _REST_OF_HEAD.match(file.source, start + len(word)):
                return True
        return False

    return [file for file in files if scans[file] > _SCANS_OF_A_FILE or seems_to_define(file)]


def _statement_end(text: str, position: int) -> int:
    while found := _STATEMENT_END.search(text, position):
        if found[0] == ";":
            return found.end()
        position = split_bracket(text, found.start())[1] if found[0] in ("(", "{") else found.end()
    return len(text)


def _statements(text: str, conditional: bool = False, depth: int = 0) -> Iterator[tuple[str, bool]]:
    """Each simple statement, and whether it stands under a condition."""
    position, governed = 0, False
    while position < len(text):
        control = _CONTROL.match(text, position) if depth < limits.EXPRESSION_DEPTH else None
        if control is None:
            end = _statement_end(text, position)
            yield text[position:end].strip(), conditional or governed
            governed = False
        elif control[1] or control[2]:
            end = split_bracket(text, control.end() - 1)[1] if control[1] else control.end()
            governed = governed or (control[1] or control[2]) not in ("for", "while", "try", "do")
        else:
            end = split_bracket(text, control.end())[1]
            yield from _statements(text[control.end() + 1 : end - 1], conditional or governed, depth + 1)
            governed = False
        position = end


def _expression_start(statement: str, position: int) -> int:
    """Where the receiver of the method call at `position` begins."""
    depth = 0
    for index in range(position - 1, -1, -1):
        depth += (statement[index] in ")]}") - (statement[index] in "([{")
        if depth < 0 or (depth == 0 and statement[index] in ",=?"):
            return index + 1
    return 0


class _Tracer:
    def __init__(self, code: Codebase, reach: Reach, depth: int) -> None:
        self.code, self.reach, self.depth = code, reach, depth
        self.table = reach.node.file.target.pack.tables.get("cpp", {})
        self.followed: dict[tuple[Routine, bool], list[ReachedCall]] = {}

    def body(
        self, text: str, file: File, callers: tuple[Routine, ...], always: bool, flows: dict[str, list[ReachedCall]]
    ) -> list[ReachedCall]:
        """Records the calls of a body, and gives those that flow into its result."""
        result: list[ReachedCall] = []
        branch_works = may_have_returned = False
        for statement, conditional in _statements(re.sub(r"(?m)^[ \t]*#.*", "", text)):
            certain = always and not conditional
            if certain and self._throws(statement, file):
                self.reach.throws = self.reach.throws or not may_have_returned
                break
            calls = self._calls(statement, file, callers, certain and " ? " not in statement, flows)
            flowing = merged([*calls, *(flows.get(word, ()) for word in _WORDS.findall(statement))])
            branch_works = conditional and (branch_works or (bool(calls) and not self._throws(statement, file)))
            if re.match(r"return\b", statement):
                result = merged([result, flowing])
                always, may_have_returned = always and not branch_works, True
            elif assigned := _ASSIGNED.match(statement):
                target = assigned[1] or assigned[2] or assigned[3] or ""
                names = _WORDS.findall(target)
                flows |= dict.fromkeys(names if "," in target or "[" in target else names[-1:], flowing)
        return result

    def _throws(self, statement: str, file: File) -> bool:
        return always_throws(self.code, (file, len(file.source)), statement)

    def _calls(
        self,
        statement: str,
        file: File,
        callers: tuple[Routine, ...],
        always: bool,
        flows: dict[str, list[ReachedCall]],
    ) -> list[list[ReachedCall]]:
        """For each call: itself, and what flows into its result within the helper that it names."""
        heads = [each for each in _CALL.finditer(statement) if each[3] and each[3] not in _KEYWORDS]
        sites = [(head, *split_bracket(statement, head.end() - 1)) for head in heads]
        made: list[tuple[int, list[ReachedCall]]] = []
        for head, arguments, end in sorted(sites, key=lambda site: site[2]):
            start = _expression_start(statement, head.start()) if head[1] else head.start()
            first_end = statement.find(arguments[0], head.end()) + len(arguments[0]) if arguments else end
            inputs, first_inputs = (
                merged(
                    [
                        *(flows.get(word, []) for word in _WORDS.findall(statement, start, stop)),
                        *(calls for at, calls in made if start <= at < stop),
                    ]
                )
                for stop in (end, first_end)
            )
            is_certain = always and not _LAMBDA.search(statement, 0, head.start())
            words = _WORDS.findall(statement, head.end(3), end)
            call = ReachedCall(head[3], arguments, words, is_certain, inputs, first_inputs)
            self.reach.calls.append(call)
            helpers = [] if head[1] else self._helpers(head[2], head[3], file, callers)
            inner = [self.routine(each, callers, is_certain and len(helpers) == 1) for each in helpers[:4]]
            made.append((head.start(3), merged([[call], *inner])))
        return [calls for _, calls in made]

    def _helpers(self, qualifier: str, name: str, file: File, callers: tuple[Routine, ...]) -> list[Routine]:
        if len(callers) > self.depth or qualifier.strip(":") in self.table.get("library_namespaces", ()):
            return []
        return routines(self.code, name, file, callers)

    def routine(self, routine: Routine, callers: tuple[Routine, ...], always: bool) -> list[ReachedCall]:
        if (routine, always) not in self.followed:
            text = code_between(routine.file, *routine.body_span)
            self.followed[routine, always] = self.body(text, routine.file, (*callers, routine), always, {})
        return self.followed[routine, always]


@function
def cpp_reach(code: Codebase, expression: str, at: Span, depth: int = 2) -> list[Reach]:
    """What the function that an expression names, or writes as a lambda, does: one for each definition. It and its
    helpers, to a `depth`, are sought in the file of `at` and then in the codebase."""
    if written := _LAMBDA.search(expression):
        reach = Reach(at)
        body = expression[written.end() : split_bracket(expression, written.end() - 1)[1] - 1]
        reach.result = _Tracer(code, reach, depth).body(body, at.file, (), True, {})
        return [reach]

    def traced(routine: Routine) -> Reach:
        reach = Reach(Span(routine.file, routine.start, routine.opening))
        reach.result = _Tracer(code, reach, depth).routine(routine, (), True)
        return reach

    foreign = at.file.target.pack.tables.get("cpp", {}).get("library_namespaces", ())
    names = [each[2] for each in _NAME.finditer(expression) if each[2] and each[1].strip(":") not in foreign]
    found = next(filter(None, (routines(code, name, at.file) for name in names)), [])
    return [code.remembered(("reach", each, depth), partial(traced, each)) for each in found]
