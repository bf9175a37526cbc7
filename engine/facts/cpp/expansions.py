"""The calls that a macro's block really makes: through macros, included lists, helpers and loops over tables."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from rulecheck.dsl import limits
from rulecheck.dsl.values import chained, gathered, then_raise
from rulecheck.dsl.vocabulary import fact, fact_type, function

from ...source.codebase import Codebase
from ...source.files import File
from ...source.nodes import Span
from ...source.targets import as_words
from .calls import CppCall, CppCode, included_file
from .macros import STRING, Expander, Place, split_bracket, substituted
from .routines import code_between, parameter_names, routines
from .text import text_of

_HEAD = r"\b(?P<name>[A-Za-z_]\w*)\s*(?P<opens>(?:<[^;(){}]{0,200}>\s*)?\()?"
_PIECE = re.compile(
    rf'{STRING}|^[ \t]*#(?:[ \t]*include[ \t]*["<](?P<include>[^">\n]+))?(?:[^\n\\]|\\.)*|{_HEAD}', re.M | re.S
)
_RANGE = re.compile(r"(.*?[^:]):(?!:)(.*)", re.S)
_LAMBDA = re.compile(r"\s*=\s*\[[^\[\]]*\]\s*\(([^()]*)\)[^{};]*(?=\{)")
_HANDED = re.compile(r"[&*]\s*(\w+)|std::(?:ref|move)\((\w+)\)")
_STATEMENT_END = re.compile(r"[ \t]*(?:[;}\r\n]|\Z)")
_WORDS = re.compile(r"[A-Za-z_]\w*")


@fact_type
@dataclass(eq=False)
class ExpandedCall:
    """A call as the compiler would see it, once for each row of a table that it is looped over."""

    name: Annotated[str, "The name, without qualifiers; `#include` for a file that is not there."]
    args: Annotated[list[str], "The arguments, with macros expanded. One that reads a table's row is that row."]
    block_args: Annotated[list[str], "The arguments of the macro that opens the block."]
    node: Annotated[Span, "The call, or the use of the macro that makes it."]

    @fact
    def literal(self) -> str | None:
        """The first string in its first argument, joined to those that adjoin it."""
        found = re.search(rf"{STRING}(?:\s*{STRING})*", self.args[0]) if self.args else None
        return "".join(each[1:-1] for each in re.findall(STRING, found[0])) if found else None


@dataclass(frozen=True)
class _Context:
    """Where text stands, and what its names mean there."""

    places: tuple[Place, ...]
    # The name of the object that the block is given, which helpers are handed.
    subject: str
    given: Mapping[str, str]
    # The use that text from a macro or a helper is placed at.
    use: Span | None = None
    is_expanded: bool = False


class _Walk:
    def __init__(self, code: Codebase, wanted: tuple[str, ...], block_args: list[str]) -> None:
        self.code, self.wanted, self.block_args = code, wanted, block_args

    def span(self, file: File, start: int, end: int, outer: _Context) -> Iterator[ExpandedCall]:
        if len(outer.places) > limits.CPP_FORWARDS or (file, start) in outer.places:
            return iter(())
        # Latin-1 has one character for each byte, so offsets carry over.
        text = text_of(file).code[start:end].decode("latin-1")
        return self.text(text, _Context(((file, start), *outer.places), outer.subject, outer.given, outer.use))

    def text(self, text: str, context: _Context) -> Iterator[ExpandedCall]:
        (file, base), position = context.places[0], 0
        tables: dict[str, list[str]] = {}
        lambdas: dict[str, tuple[list[str], str]] = {}
        while piece := _PIECE.search(text, position):
            position, name = piece.end(), piece["name"]
            if not name and not piece["include"]:
                continue
            arguments, end = split_bracket(text, piece.end() - 1) if piece["opens"] else ([], piece.end())
            arguments = [context.subject if _handed(each) == context.subject else each for each in arguments]
            here = context.places if context.is_expanded else ((file, base + piece.start()), *context.places[1:])
            node = context.use or CppCode.at(self.code, file, base + piece.start(), base + end)
            expander = Expander(self.code, here)
            if not name:
                yield from self._included(piece["include"], node, _Context(here, context.subject, context.given))
            elif written := _LAMBDA.match(text, piece.end()):
                position = split_bracket(text, written.end())[1]
                lambdas[name] = parameter_names(written[1]), text[written.end() : position]
            elif name in lambdas:
                parameters, body = lambdas[name]
                for row in self._each_row(arguments, tables, file, expander):
                    given = {**context.given, **dict(zip(parameters, row, strict=False))}
                    yield from self.text(body, _Context(here, context.subject, given, node))
                position = end
            elif name == "for" and (loop := _RANGE.fullmatch(", ".join(arguments))):
                rows = self._rows(substituted(loop[2], context.given).strip(), file, expander)
                names = _WORDS.findall(loop[1].rpartition("[")[2])
                tables |= dict.fromkeys(names if "[" in loop[1] else names[-1:], rows)
                position = end
            elif name in self.wanted and piece["opens"]:
                arguments = [expander.expand(substituted(each, context.given)) for each in arguments]
                for row in self._each_row(arguments, tables, file, expander):
                    yield ExpandedCall(name, row, self.block_args, node)
                position = end
            elif not context.is_expanded and expander.macro(name):
                expanded = expander.expand(substituted(text[piece.start() : end], context.given))
                yield from self.text(expanded, _Context(here, context.subject, {}, node, is_expanded=True))
                position = end
            elif context.subject in arguments and (helpers := routines(self.code, name, file)):
                arguments = [substituted(each, context.given) for each in arguments]
                for row in self._each_row(arguments, tables, file, expander):
                    for helper in helpers:
                        given = dict(zip(helper.parameters, row, strict=False))
                        use = node if any('"' in each for each in row) else context.use
                        subject = next((each for each in given if given[each] == context.subject), context.subject)
                        given.pop(subject, None)
                        yield from self.span(helper.file, *helper.body_span, _Context(here, subject, given, use))
                position = end
            elif context.subject in arguments or _may_hide_calls(text, piece, context.subject):
                yield ExpandedCall(name, [each for each in arguments if each != context.subject], self.block_args, node)
                position = end

    def _included(self, name: str, node: Span, context: _Context) -> Iterator[ExpandedCall]:
        files = included_file(self.code, context.places[0][0], name)
        if not list(files):
            yield ExpandedCall("#include", [f'"{name}"'], self.block_args, node)
        for file in list(files):
            if all(file is not each for each, _ in context.places):
                yield from self.span(file, 0, len(file.source), context)

    def _each_row(
        self, arguments: list[str], tables: dict[str, list[str]], file: File, expander: Expander
    ) -> list[list[str]]:
        """The arguments for each row of the table that they read: in a loop, by index, or as a named constant."""
        for argument in arguments:
            if '"' in argument or not (words := _WORDS.findall(argument)):
                continue
            rows = next((tables[word] for word in words if word in tables), None)
            if rows is None and ("[" in argument or (argument is arguments[0] and len(words) == 1)):
                rows = self._rows(argument.partition("[")[0], file, expander, in_codebase=False)
            if rows:
                readers = {*tables, words[0]}
                return [[row if readers & set(_WORDS.findall(each)) else each for each in arguments] for row in rows]
        return [arguments]

    def _rows(self, table: str, near: File, expander: Expander, in_codebase: bool = True) -> list[str]:
        """The items of a braced list, or of the one that a name is initialised with."""
        if "{" not in table and (words := _WORDS.findall(table)):
            start = re.compile(rb'\b%s\s*(?:\[\w*\]\s*)?(?:=\s*)?(?=[{"])' % words[-1].encode())
            others = self.code.holding((words[-1],), "cpp") if in_codebase else ()
            for file in (near, *others):
                if start.search(file.source) and (found := start.search(text_of(file).code)):
                    table = code_between(file, found.end(), text_of(file).bare.find(b";", found.end()))
                    break
        if "{" not in table:
            return [table] if '"' in table else []
        expanded = expander.expand(table)
        rows = split_bracket(expanded, expanded.index("{"))[0]
        if len(rows) == 1 and re.match(r"\{\s*\{", rows[0]):
            rows = split_bracket(rows[0], 0)[0]
        return list(filter(None, rows))


def _handed(argument: str) -> str:
    """`m`, for `&m` or `std::ref(m)`."""
    found = _HANDED.fullmatch(argument)
    return found[1] or found[2] if found else argument


def _may_hide_calls(text: str, piece: re.Match[str], subject: str) -> bool:
    """A macro from elsewhere that stands as a statement, or the subject where it is stored, as in `Adder{m}`."""
    name = piece["name"]
    if name == subject:
        return text.startswith(("}", ","), piece.end()) and text[: piece.start()].rstrip().endswith(("{", ","))
    stands_alone = piece["opens"] or (len(name) > 3 and _STATEMENT_END.match(text, piece.end("name")))
    return bool(name.isupper() and stands_alone and _starts_statement(text, piece))


def _starts_statement(text: str, piece: re.Match[str]) -> bool:
    return text[max(piece.start() - 200, 0) : piece.start()].rstrip(" \t")[-1:] in ("", "\n", ";", "{", "}", ")")


def _outermost_uses(call: CppCall) -> list[CppCall]:
    found = [call]
    for each in found:
        found += [use for use in each.uses if use not in found]
    return [each for each in found if each.define is None]


def _in_block(call: CppCall, wanted: tuple[str, ...]) -> Iterator[ExpandedCall]:
    code = call.codebase
    if call.define is None or call.file.language != "cpp":
        if call.block and call.args:
            context = _Context((), call.args[-1], {})
            yield from _Walk(code, wanted, call.args).span(call.file, call.block.start, call.block.end, context)
        return
    for use in _outermost_uses(call):
        places = ((use.file, use.start),)
        text = Expander(code, places, keep=call.name).expand(code_between(use.file, use.start, use.end))
        for head in re.finditer(rf"\b{call.name}\s*\(", text):
            arguments, end = split_bracket(text, head.end() - 1)
            if arguments and text[end:].lstrip().startswith("{"):
                body = text[end : split_bracket(text, text.index("{", end))[1]]
                yield from _Walk(code, wanted, arguments).text(body, _Context(places, arguments[-1], {}, use, True))
            elif arguments and not text[end:].strip() and (block := use.block):
                context = _Context((), arguments[-1], {})
                yield from _Walk(code, wanted, arguments).span(block.file, block.start, block.end, context)
    yield from then_raise((), call.uses)


@function
def cpp_expanded_calls(opener: CppCall, names: Any) -> list[ExpandedCall]:
    """The calls with one of the names in the block that a macro opens, at each use if it stands in a `#define`. A
    helper is entered if it is handed the macro's last argument. Macros and helpers that the codebase does not define,
    and missing includes, are listed too, since they may hide such calls."""
    wanted = as_words(names)
    return opener.codebase.remembered(
        ("expanded", opener, wanted), lambda: gathered(chained([_in_block(opener, wanted)]))
    )


@function
def cpp_expanded_file(code: Codebase, file: File, names: Any) -> list[ExpandedCall]:
    """The calls with one of the names anywhere in a file, as `cpp_expanded_calls` gives them."""
    wanted = as_words(names)
    found = _Walk(code, wanted, []).span(file, 0, len(file.source), _Context((), "", {}))
    return gathered(call for call in found if call.name in wanted)
