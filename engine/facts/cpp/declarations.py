"""What a C++ file declares in its namespaces and classes, found by brackets alone.

Bodies are skipped and macros need no expanding, so this reads thousands of headers where the parser would reject many.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from .signatures import normalised_type
from .text import CppText, blank

Path = tuple[str, ...]

_PUNCTUATION = re.compile(r"[(){};]")
_BRACE = re.compile(r"[{}]")
_MACRO = r"(?:_*[A-Z][A-Z0-9]*_[A-Z0-9_]*|[A-Z]{4,})\b"
_ARGUMENTS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_DECORATION = rf"\[\[.*?\]\]|\b(?:__attribute__|__declspec|alignas|_Pragma)\s*{_ARGUMENTS}"
_PREAMBLE = re.compile(
    rf"\s+|(?:public|protected|private)\s*:(?!:)|{_DECORATION}|(?P<macro>{_MACRO})(?P<call>\s*{_ARGUMENTS})?(?!\s*::)",
    re.S,
)
_NAMESPACE = re.compile(r'(?:inline\s+)?namespace\b([\w\s:]*)|extern\s*"[^"]*"\s*$')
_NAMESPACE_MACRO = re.compile(r"\b\w+_NAMESPACE_(BEGIN|END)\(([\w, ]+)\)")
_CLASS = re.compile(
    rf"(?:typedef\s+)?(?P<kind>class|struct|union|enum(?:\s+class|\s+struct)?)\s+"
    rf"(?:(?:{_DECORATION}|{_MACRO}(?:\s*{_ARGUMENTS})?)\s*(?=[\w\[])(?!final\b))*"
    r"(?P<name>\w+(?:::\w+)*)\s*(?:<.*?>\s*)?(?:final\s*)?(?::(?!:)(?P<bases>.*))?$",
    re.S,
)
_USING = re.compile(rf"using\s+(\w+)\s*(?:(?:{_DECORATION}|{_MACRO}(?:{_ARGUMENTS})?)\s*)?=(.*)", re.S)
_TYPEDEF = re.compile(r"typedef\s+(?:(.*\(\s*\*)\s*(\w+)\s*(\).*)|(.*?)\b(\w+)\s*)$", re.S)
_CALLED = re.compile(r"(\boperator\s*(?:\(\s*\)|[^(]+?)|~?\b\w+)\s*\(|[<>=]")
_NOT_A_NAME = re.compile(rf"{_MACRO}|decltype|__attribute__|__declspec|alignas|noexcept|static_assert|requires|void")
_AFTER_PARAMETERS = frozenset({"const", "volatile", "override", "final", "noexcept", "throw", "try"})
_TYPE_WORDS = frozenset({"const", "volatile", "int", "long", "short", "char", "double", "unsigned", "signed"})
_DEPRECATED = re.compile(r"\[\[\s*deprecated|\(\(\s*deprecated|\b\w*DEPRECATED\w*")
_STRINGS = re.compile(r'[\s\\(]*((?:"(?:[^"\\]|\\.)*"[\s\\]*)+)', re.S)


class Function(NamedTuple):
    """A method, or a function of a namespace."""

    name: str
    scope: Path
    start: int
    end: int
    parameter_types: tuple[str, ...]
    # Those before its name and after its parameters, with `=0` for a pure one.
    words: frozenset[str]
    # A word after the parameters that may be a macro for `const` or `override`.
    unread_word: str | None
    deprecation: str | None


@dataclass(eq=False)
class Type:
    """A class, an enumeration or an alias. `using a::C` makes an alias too."""

    path: Path
    start: int
    end: int
    # Each with its default, or "".
    template_parameters: dict[str, str] = field(default_factory=dict)
    alias_of: str | None = None
    bases: tuple[str, ...] = ()
    deprecation: str | None = None
    methods: list[Function] = field(default_factory=list)
    # The macros used between its braces, which may declare more.
    macros: list[str] = field(default_factory=list)


class Branch(NamedTuple):
    condition: str
    start: int
    end: int


class Declarations:
    def __init__(self, text: CppText) -> None:
        self.text = text
        self.types: list[Type] = []
        self.functions: list[Function] = []
        # Those of `using namespace`, wherever it stands.
        self.used_namespaces: list[Path] = []
        bare = bytearray(text.bare)
        for start, end in text.directives:
            blank(bare, start, end)
        # One character to a byte, so that offsets hold.
        self._bare = _NAMESPACE_MACRO.sub(_as_namespace, bare.decode("latin-1"))
        self._read()

    def _read(self) -> None:
        scopes: list[Path | Type] = [()]
        start = position = depth = 0
        while mark := _PUNCTUATION.search(self._bare, position):
            position = mark.end()
            if mark[0] in "()":
                depth = max(depth + (1 if mark[0] == "(" else -1), 0)
                continue
            if depth:
                position = self._after_block(mark.start()) if mark[0] == "{" else position
                depth = depth if mark[0] == "{" else 0
                continue
            opened = self._statement(start, mark.start(), scopes[-1], has_block=mark[0] == "{")
            if opened is not None:
                scopes.append(opened)
            elif mark[0] == "{":
                position = self._after_block(mark.start())
            elif mark[0] == "}" and len(scopes) > 1 and isinstance(closed := scopes.pop(), Type):
                closed.end = position
            start = position

    def _after_block(self, opening: int) -> int:
        depth = 0
        for brace in _BRACE.finditer(self._bare, opening):
            depth += 1 if brace[0] == "{" else -1
            if depth == 0:
                return brace.end()
        return len(self._bare)

    def _statement(self, first: int, end: int, holder: Path | Type, has_block: bool) -> Path | Type | None:
        """Records what it declares, and gives the scope that its brace opens, if that is to be read."""
        scope = holder.path if isinstance(holder, Type) else holder
        start = self._after_preamble(first, end, holder)
        parameters: dict[str, str] = {}
        while template := re.match(r"template\s*<", self._bare[start : min(start + 20, end)]):
            parts, start = split_at_commas(self._bare, start + template.end(), end)
            for named, _, default in (part.partition("=") for part in parts):
                parameters |= dict.fromkeys(re.findall(r"\w+", named)[-1:], squeezed(default))
            start = self._after_preamble(start, end, holder)
        head = self._bare[start:end]
        if has_block and (namespace := _NAMESPACE.match(head)):
            return (*scope, *path_of(namespace[1] or ""))
        if has_block and (found := _CLASS.match(head)):
            is_class = not found["kind"].startswith("enum")
            bases = split_at_commas(found["bases"], 0, len(found["bases"]))[0] if is_class and found["bases"] else []
            declared = Type((*scope, *path_of(found["name"])), start + found.start("name"), end, parameters)
            declared.bases = tuple(squeezed(re.sub(r"\b(public|protected|private|virtual)\b", "", b)) for b in bases)
            declared.deprecation = self.deprecation(first, declared.start)
            self.types.append(declared)
            return declared if is_class else None
        if found := _USING.match(head):
            alias = Type((*scope, found[1]), start, end, parameters, squeezed(found[2]))
            alias.deprecation = self.deprecation(first, start + found.start(2))
            self.types.append(alias)
        elif found := re.match(r"using\s+namespace\s(.*)", head, re.S):
            self.used_namespaces.append(path_of(found[1]))
        elif found := re.match(r"using\s+(.*::\s*(\w+))?", head, re.S):
            if found[1] and not isinstance(holder, Type):
                self.types.append(Type((*scope, found[2]), start, end, alias_of=squeezed(found[1])))
        elif not has_block and (found := _TYPEDEF.match(head)):
            meaning = found[4] if found[5] else found[1] + found[3]
            self.types.append(Type((*scope, found[5] or found[2]), start, end, alias_of=squeezed(meaning)))
        elif "(" in head and (function := self._function(first, start, end, scope)):
            (holder.methods if isinstance(holder, Type) else self.functions).append(function)
        return None

    def _after_preamble(self, start: int, end: int, holder: Path | Type) -> int:
        while found := _PREAMBLE.match(self._bare, start, end):
            start = found.end()
            stands_alone = found["call"] or re.match(r"[ \t]*[\n;}]", self._bare[start : start + 80])
            if found["macro"] and stands_alone and isinstance(holder, Type):
                holder.macros.append(found["macro"])
        return start

    def _function(self, first: int, start: int, end: int, scope: Path) -> Function | None:
        depth = 0
        for found in _CALLED.finditer(self._bare, start, end):
            depth += (found[0] == "<") - (found[0] == ">")
            if depth <= 0 and found[0] == "=":
                return None
            if depth <= 0 and found[1] and not _NOT_A_NAME.fullmatch(found[1]):
                break
        else:
            return None
        before = self._bare[start : found.start()]
        if before.rstrip().endswith("::") or before.startswith("friend"):
            return None
        parts, closing = split_at_commas(self._bare, found.end(), end)
        types = tuple(_parameter_type(part) for part in parts if part.strip() not in ("", "void"))
        after = re.sub(rf"(?s){_DECORATION}|{_ARGUMENTS}", " ", self._bare[closing:end])
        qualifiers = re.findall(r"\w+", re.split(r"->|[=:]", after)[0])
        words = {*re.findall(r"\b(?:virtual|static)\b", before), *re.findall(r"\b(?:override|final)\b", after)}
        # Such as `LIB_MAYBE_VIRTUAL`.
        words |= {"virtual"} if re.search(r"VIRTUAL\b", self._bare[first:start]) else set()
        words |= {"const"}.intersection(qualifiers) | ({"=0"} if re.search(r"=\s*0\s*$", after) else set())
        unread = next((word for word in qualifiers if word not in _AFTER_PARAMETERS), None)
        note = self.deprecation(first, found.start())
        return Function(squeezed(found[1]), scope, found.start(), end, types, frozenset(words), unread, note)

    def deprecation(self, start: int, end: int) -> str | None:
        """The text of a mark of deprecation in a stretch."""
        code = self.text.code[start:end].decode("latin-1")
        marks = _DEPRECATED.finditer(self.text.bare[start:end].decode("latin-1")) if "deprecat" in code.lower() else ()
        for mark in marks:
            if "DIAGNOSTIC" not in mark[0] and not code[: mark.start()].rpartition("\n")[2].lstrip().startswith("#"):
                strings = _STRINGS.match(code, mark.end())
                return joined_strings(strings[1]) if strings else "deprecated"
        return None

    def branches(self) -> list[Branch]:
        """The branches of its conditionals, without its include guard."""
        found: list[Branch] = []
        open_branches: list[tuple[str | None, int]] = []
        lines = [" ".join(self.text.code[a:b].decode("latin-1").split())[1:].strip() for a, b in self.text.directives]
        for line, following, (start, end) in zip(lines, [*lines[1:], ""], self.text.directives, strict=False):
            if line.startswith(("el", "endif")) and open_branches:
                condition, opening = open_branches.pop()
                found += [Branch(condition, opening, start)] if condition else []
                open_branches += [(f"{condition} #{line}", end)] if line.startswith("el") else []
            elif line.startswith("if"):
                is_guard = line.startswith("ifndef") and following.split()[:2] == ["define", line.split()[-1]]
                open_branches.append((None if is_guard else f"#{line}", end))
        return found


def _as_namespace(macro: re.Match[str]) -> str:
    """`LIB_NAMESPACE_BEGIN(a, b)` opens `a::b`."""
    opening = f"namespace {macro[2].replace(',', ' ')}{{"
    return (opening if macro[1] == "BEGIN" else "}").ljust(len(macro[0]))


def split_at_commas(text: str, start: int, end: int) -> tuple[list[str], int]:
    """The parts from `start` to the bracket that closes them, and the offset after it."""
    parts: list[str] = []
    opened: list[str] = []
    is_angled = text[start - 1 : start] == "<"
    for mark in re.compile(r"->|<<|[(){}\[\]<>,]").finditer(text, start, end):
        if mark[0] in "({[<":
            opened.append(mark[0])
        elif mark[0] in ")}]":
            # A `<` that is still open was a comparison.
            while opened[-1:] == ["<"]:
                opened.pop()
            if not opened:
                return [*parts, text[start : mark.start()]], mark.end()
            opened.pop()
        elif mark[0] == ">" and opened[-1:] == ["<"]:
            opened.pop()
        elif mark[0] == ">" and not opened and is_angled:
            return [*parts, text[start : mark.start()]], mark.end()
        elif mark[0] == "," and not opened:
            parts.append(text[start : mark.start()])
            start = mark.end()
    return [*parts, text[start:end]], end


@cache
def _parameter_type(written: str) -> str:
    unnamed = re.sub(r"\(\s*([*&])\s*\w+\s*\)", r"(\1)", written.partition("=")[0])
    spelled = normalised_type(re.sub(r"\b\w+\s*\[\s*\w*\s*\]\s*$", "*", unnamed))
    if (named := re.fullmatch(r"(.*[ *&>.])(\w+)", spelled)) and named[2] not in _TYPE_WORDS:
        return normalised_type(named[1])
    return spelled


def path_of(written: str) -> Path:
    """`a::B<c::D>::e` has the names a, B and e."""
    while (shorter := re.sub(r"<[^<>]*>", "", written)) != written:
        written = shorter
    return tuple(name for name in re.findall(r"\w+", written) if name not in ("typename", "inline", "struct", "class"))


def squeezed(written: str) -> str:
    return re.sub(r" ?([^\w ]) ?", r"\1", " ".join(written.split()))


def joined_strings(code: str) -> str:
    text = "".join(re.findall(r'"((?:[^"\\]|\\.)*)"', code, re.S))
    return " ".join(re.sub(r"\\[n\n]", " ", text).replace('\\"', '"').split())


def may_declare_type(source: bytes, name: str) -> bool:
    """A quick look at the raw text, which spares the files that only use the name."""
    for found in re.finditer(
        rb"%s\b\s*(?:final\b\s*)?(?:[{<=;)/#\[]|:(?!:)|[A-Z_]{4})" % re.escape(name).encode(), source
    ):
        before = re.sub(rb'//.*|"[^"\n]*"', b"", source[max(found.start() - 600, 0) : found.start()])
        head = before[max(map(before.rfind, (b";", b"{", b"}"))) + 1 :]
        if not head[-1:].isalnum() and re.search(rb"\b(?:class|struct|union|enum|typedef)\b|\busing\s[\w:\s]*$", head):
            return True
    return False
