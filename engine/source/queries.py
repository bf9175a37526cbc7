"""Compiles and runs tree-sitter queries, with predicates of our own.

The binding's predicates pass everything when misspelt, hold for absent captures and cannot be timed out. So each
predicate is renamed before compiling, which sends it to `_holds`.
"""

from __future__ import annotations

import re
import time
from functools import cache
from typing import TYPE_CHECKING, Any

from rulecheck.dsl import limits
from rulecheck.dsl.errors import EvaluationError, Place, RulecheckError, suggestion
from rulecheck.dsl.model import Pack, PackWarning, Query
from rulecheck.dsl.standard import compile_pattern, search_all
from rulecheck.dsl.values import doubted

from .damage import SIGNS, damage_in
from .languages import LANGUAGES, grammar
from .nodes import Node

if TYPE_CHECKING:
    from .files import File

Match = dict[str, Any]

PREDICATES = ("eq?", "not-eq?", "match?", "not-match?", "any-of?", "not-any-of?")
_OURS = "own-"
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|;[^\n]*|\(\s*[#.][\w-]+[?!]?|[()\[\]]|@[\w.-]+')
_ROOT_TYPE = re.compile(r"(?:\(\s*)+(\w+)")
_NAME = re.compile(r'(?=(\b\w+(?:(?:::|\.|->)\w+)*|"[^"\n]*"))')


def _signs_of(query: str, start: int) -> list[tuple[str, list[str]]]:
    """What the outermost node of the pattern at `start` demands. Comments are found whatever the parser rejects."""
    kind = root[1] if (root := _ROOT_TYPE.match(query, start)) else ""
    if kind == "comment":
        return [("any-of?", [])]
    return [("eq?", [SIGNS[kind]])] if kind in SIGNS else []


class CompiledQuery:
    def __init__(self, text: str, language: str, place: Place) -> None:
        import tree_sitter

        self.place = place
        self.text = text
        # For each pattern, the tests that any text passes if it holds a match: (predicate, words).
        self._demands: list[list[tuple[str, list[str]]]] = []
        try:
            self.query = tree_sitter.Query(grammar(language), self._rewritten())
        except (tree_sitter.QueryError, UnicodeError) as error:
            raise self._explained(str(error), language) from None
        self.names = [self.query.capture_name(index) for index in range(self.query.capture_count)]
        if not self.names:
            raise self._error("it captures nothing. Name the site, as in `(call) @call`.", 0)
        for name in self.names:
            if not name.isidentifier():
                raise self._error(f"the capture `@{name}` is not usable as a name: use letters, digits and `_`.", 0)
        self.repeated = {name for index, name in enumerate(self.names) if self._repeats(index)}

    def _repeats(self, capture: int) -> bool:
        quantifiers = []
        for pattern in range(self.query.pattern_count):
            try:
                quantifiers.append(self.query.capture_quantifier(pattern, capture))
            except SystemError:  # The binding's way of saying that this pattern lacks the capture.
                continue
        return "*" in quantifiers or "+" in quantifiers

    def _error(self, message: str, row: int) -> RulecheckError:
        return RulecheckError(f"bad query: {message}", self.place._replace(line=self.place.line + row))

    def _rewritten(self) -> str:
        depth = 0
        predicate: list[str] = []

        def rewrite(token: re.Match[str]) -> str:
            nonlocal depth
            word, row = token[0], self.text.count("\n", 0, token.start())
            if depth == 0 and word[0] in '(["':
                self._demands.append(_signs_of(self.text, token.start()))
            if word[0] == "(" and len(word) > 1:
                name = word[1:].strip()[1:]
                if name not in PREDICATES:
                    raise self._error(f"unknown predicate `#{name}`.{suggestion(name, PREDICATES)}", row)
                if depth == 0:
                    message = (
                        f"`#{name}` is outside its pattern. Wrap both in parentheses: `((node) @x (#{name} @x ...))`."
                    )
                    raise self._error(message, row)
                predicate.append(name)
                word = f"(#{_OURS}{name}"
            elif predicate and word == ")":
                self._check_predicate(predicate, row)
                self._demand(predicate)
                predicate.clear()
            elif predicate and word[0] in '"@':
                if "match" in predicate[0]:
                    # tree-sitter would drop the backslash of `\w`.
                    word = re.sub(r"\\(.)", lambda m: m[0] if m[1] in '\\"' else "\\" + m[0], word)
                predicate.append(word)
            depth += (word[0] in "([") - (word in ")]")
            if depth > limits.EXPRESSION_DEPTH:
                raise self._error(f"it is nested deeper than the limit of {limits.EXPRESSION_DEPTH}", row)
            return word

        text = _TOKEN.sub(rewrite, self.text)
        if depth:
            raise self._error("its parentheses do not balance. In YAML, ` #` starts a comment: write `query: |`.", 0)
        return text

    def _check_predicate(self, predicate: list[str], row: int) -> None:
        name, *arguments = predicate
        if len(arguments) < 2 or arguments[0][0] != "@" or (len(arguments) > 2 and "any-of" not in name):
            raise self._error(f"`#{name}` takes a capture and then quoted text.", row)
        if "match" in name:
            try:
                compile_pattern(re.sub(r"\\(.)", r"\1", arguments[1][1:-1]))
            except EvaluationError as error:
                raise self._error(str(error), row) from None

    def _demand(self, predicate: list[str]) -> None:
        name, _, *arguments = predicate
        if not name.startswith("not-") and all(each[0] == '"' for each in arguments):
            words = [re.sub(r"\\(.)", r"\1", each[1:-1]) for each in arguments]
            self._demands[-1].append((name, words))

    def may_match_in(self, text: str) -> bool:
        """Whether text that the parser rejected could hold a match."""

        def is_met(name: str, words: list[str]) -> bool:
            if name != "match?":
                return any(word in text for word in words)
            # An anchored pattern is meant for one node's text, which may be any name here.
            return bool(search_all(words[0], "\n".join([text, *_NAME.findall(text)]), once=True))

        return any(all(is_met(*demand) for demand in demands) for demands in self._demands)

    def _explained(self, message: str, language: str) -> RulecheckError:
        row = re.search(r"row (\d+)", message)
        word = message.rpartition(": ")[2]
        known = grammar(language)
        if "node type" in message:
            kinds = [known.node_kind_for_id(i) for i in range(known.node_kind_count) if known.node_kind_is_named(i)]
            message = f"{language} has no node type `{word}`.{suggestion(word, kinds)}"
        elif "field" in message:
            fields = [known.field_name_for_id(i) for i in range(1, known.field_count + 1)]
            message = f"{language} has no field `{word}`.{suggestion(word, fields)}"
        elif "capture" in message:
            message = f"unknown capture `@{word}` in a predicate."
        elif "Impossible" in message:
            message = "no syntax tree has this shape. `rulecheck facts FILE:LINE` shows the real one."
        return self._error(message, int(row[1]) if row else 0)

    def run(self, file: File) -> list[Match]:
        import tree_sitter

        deadline = time.monotonic() + limits.QUERY_SECONDS
        late = False
        failures: list[EvaluationError] = []

        def cancel(_offset: int) -> bool:
            nonlocal late
            late = time.monotonic() > deadline or bool(failures)
            return late

        def predicate(name: str, arguments: list[Any], _pattern: int, captures: dict[str, Any]) -> bool:
            try:
                return not failures and _holds(name.removeprefix(_OURS), arguments, captures, file.source)
            except EvaluationError as error:
                failures.append(error)
                return False

        cursor: Any = tree_sitter.QueryCursor(self.query)
        found = cursor.matches(file.tree.root_node, predicate, cancel)
        if failures:
            raise failures[0]
        if late or cursor.did_exceed_match_limit:
            raise EvaluationError(f"the query passed the limit of {limits.QUERY_SECONDS:g} s on {file.path}")
        matches = (self._bound(file, captures) for _, captures in found if captures)
        return doubted(matches, damage_in(file, (0, len(file.source)), self.may_match_in))

    def _bound(self, file: File, captures: dict[str, list[Any]]) -> Match:
        nodes = {name: [Node.of(file, syntax) for syntax in captures.get(name, ())] for name in self.names}
        return {name: found if name in self.repeated else next(iter(found), None) for name, found in nodes.items()}


def _holds(name: str, arguments: list[tuple[str, str]], captures: dict[str, Any], source: bytes) -> bool:
    def texts(word: str, kind: str) -> list[str]:
        if kind != "capture":
            return [word]
        return [source[node.start_byte : node.end_byte].decode("utf-8", "replace") for node in captures.get(word, ())]

    subjects = texts(*arguments[0])
    others = [text for argument in arguments[1:] for text in texts(*argument)]
    if "match" in name:
        hits = [any(search_all(pattern, text, once=True) for pattern in others) for text in subjects]
    else:
        hits = [text in others for text in subjects]
    return not any(hits) if name.startswith("not-") else bool(hits) and all(hits)


@cache
def compiled(text: str, language: str) -> CompiledQuery:
    try:
        return CompiledQuery(text, language, Place(""))
    except RulecheckError as error:
        raise EvaluationError(error.message) from None


class QueryChecks:
    """What the load-time checks need to know about queries."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.warnings: list[PackWarning] = []

    def captures(self, query: Query) -> dict[str, Any]:
        language = LANGUAGES[query.language]
        if query.key == "query":
            found = CompiledQuery(query.text, query.language, query.place)
            are_lists = {name: name in found.repeated for name in found.names}
        elif language.pattern_provider:
            are_lists, warnings = language.patterns.check(query, self.pack)
            self.warnings += [each for each in warnings if each not in self.warnings]
        else:
            raise RulecheckError(f"a `pattern` is Python. For {language.name}, write a `query`.", query.place)
        node_type = language.support.node_class.__name__
        return {name: [node_type] if is_list else node_type for name, is_list in are_lists.items()}

    def check_inline(self, text: str, owner: str | None, place: Place) -> None:
        fitting = [name for name, language in LANGUAGES.items() if language.support.node_class.__name__ == owner]
        errors = []
        for language in fitting or LANGUAGES:
            try:
                CompiledQuery(text, language, place)
                return
            except RulecheckError as error:
                errors.append(error)
        raise errors[0]
