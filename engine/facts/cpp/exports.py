"""What a compiled extension hands to Python, through pybind11, nanobind or the C API."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Annotated

from rulecheck.dsl.values import gathered
from rulecheck.dsl.vocabulary import fact, fact_type, function

from ...source.codebase import Codebase
from ...source.files import File
from .calls import CppCode, is_live
from .definitions import CppFunction, cpp_functions
from .outline import Declared
from .text import text_of

# What stands before the quoted name. The first takes a function next: a call of `def`, or an entry of a table.
_WITH_FUNCTION = re.compile(rb"(?:\bdef\w*\s*(\()|(\{)\s*(?:\(char\s*\*\)\s*)?)\s*\Z")
_OF_A_VALUE = re.compile(rb"(?:\bclass_\s*<[^;]*>\s*\w*|\bPyModule_Add\w+)\s*\(\s*\w+\s*,\s*\Z")
_ATTRIBUTE = re.compile(rb"\battr\s*\(\s*\Z")
_ASSIGNED = re.compile(rb"\s*\)\s*=[^=]")
_TAKES_FUNCTION = re.compile(rb'\s*,\s*[^\s"\d]')
_BOUND_CLASS = re.compile(rb'\bclass_\s*<[^;]*?>\s*\w*\s*\(\s*\w+\s*,\s*"(\w+)"')
_LOOK_BACK = 300


@fact_type
class CppExport(CppCode):
    """A name that a compiled extension gives to Python."""

    name: Annotated[str, "The name in Python."]
    # The lambda, or the expression that names the function.
    given: tuple[int, int] | None = None

    @fact
    def owner(self) -> str | None:
        """The Python name of the class whose `class_<...>` starts the statement; otherwise none."""
        text, depth = text_of(self.file), 0
        for mark in reversed(list(re.compile(rb"[;{}]").finditer(text.bare, 0, self.start))):
            depth += (mark[0] == b"}") - (mark[0] == b"{")
            if depth < 0 or (depth == 0 and mark[0] == b";"):
                bound = _BOUND_CLASS.search(text.code, mark.end(), self.start)
                return bound[1].decode() if bound else None
        return None

    @fact
    def body(self) -> str:
        """As for a function. What is not a function, or is defined elsewhere, or may be several, is `real`."""
        kinds = {each.classified[0] for each in self._functions()}
        return kinds.pop() if len(kinds) == 1 else "real"

    def _functions(self) -> list[CppFunction]:
        if self.given is None:
            return []
        start, end = self.given
        written = text_of(self.file).bare[start:end]
        if written.lstrip().startswith(b"["):
            start += written.index(b"[")
            syntax = self.file.tree.root_node.descendant_for_byte_range(start, start + 1)
            while syntax is not None and syntax.type != "lambda_expression":
                syntax = syntax.parent
            if syntax is None or syntax.has_error:
                return []
            return [CppFunction.of(self.codebase, self.file, Declared("", None, syntax, (start, start)))]
        last_name = re.search(rb"([\w:]*\w)[\s)]*\Z", written)
        if last_name is None:
            return []
        *qualifiers, name = last_name[1].decode().split("::")
        named = cpp_functions(self.codebase, name)
        members = [each for each in named if each.owner in qualifiers[-1:]]
        free = [each for each in named if not each.owner]
        return members or [each for each in free if each.file == self.file] or free


@function
def cpp_exports(code: Codebase, name: str) -> list[CppExport]:
    """The functions, methods, classes and values that C++ gives to Python under a name."""
    quoted = f'"{name}"'

    def find(file: File) -> Iterator[CppExport]:
        if quoted.encode() not in file.source:
            return
        text = text_of(file)
        for literal in re.finditer(re.escape(quoted.encode()), text.code):
            start, end = literal.span()
            before = (text.bare, max(start - _LOOK_BACK, 0), start)
            call = _WITH_FUNCTION.search(*before) if _TAKES_FUNCTION.match(text.code, end) else None
            is_value = _OF_A_VALUE.search(*before) or (_ATTRIBUTE.search(*before) and _ASSIGNED.match(text.bare, end))
            if (call or is_value) and is_live(code, file, start):
                export: CppExport = CppExport.at(code, file, start, end)
                export.name = name
                if call:
                    export.given = next(iter(text.bracketed(max(call.start(1), call.start(2)))[0][1:]), None)
                yield export

    return code.remembered(("cpp_exports", name), lambda: gathered(code.search([quoted], "cpp", find)))
