"""What one header adds to each part of a surface."""

from __future__ import annotations

import re
from typing import Any

from ..cpp.declarations import Branch, Declarations, Function, Type, joined_strings
from ..cpp.text import CppText

# For each part, its entries: a group, a key and details.
Entries = dict[str, list[tuple[str, str, dict[str, Any]]]]
_WARNING = re.compile(rb"\s*#\s*(?:warning|pragma\s+(?:message|GCC\s+warning))\b(.*deprecat.*)", re.I | re.S)
_DECLARES_METHODS = re.compile(rb"\b(?:virtual|override|final)\b")


def read_header(source: bytes, header: str) -> Entries:
    text = CppText(source)
    declared = Declarations(text)
    branches = declared.branches()
    types = [(each.path[-1], "::".join(each.path), type_details(each, header, branches)) for each in declared.types]
    macros = []
    for define in text.defines:
        # A macro such as `LIB_DEPRECATED` is the mark, and does not bear it.
        note = None if "DEPRECAT" in define.name else declared.deprecation(define.body_start, define.end)
        is_virtual = bool(_DECLARES_METHODS.search(text.bare, define.body_start, define.end))
        macros.append((define.name, header, _given(header=header, deprecated=note, virtual=is_virtual)))
    overloads: dict[tuple[str, ...], list[Function]] = {}
    for function in declared.functions:
        if not function.name.startswith("operator"):
            overloads.setdefault((*function.scope, function.name), []).append(function)
    functions = [
        (path[-1], "::".join(path), _given(header=header, deprecated=_shared_deprecation(each)))
        for path, each in overloads.items()
    ]
    folder, _, name = header.rpartition("/")
    return {
        "types": types,
        "macros": macros,
        "functions": functions,
        "headers": [(folder, name, _given(deprecated=_header_warning(text, branches)))],
    }


def type_details(declared: Type, header: str, branches: list[Branch]) -> dict[str, Any]:
    """A virtual method is `[name, parameter types, words]`. Its words are among `const`, `=0`, `if` (it is under a
    conditional) and `?` (a macro follows its parameters)."""
    inner = [branch for branch in branches if declared.start < branch.start < declared.end]
    virtuals = []
    for method in declared.methods:
        may_be_virtual = method.words & {"virtual", "override", "final"} or method.unread_word
        if may_be_virtual and not method.name.startswith("~"):
            words = sorted(method.words & {"const", "=0"})
            words += ["if"] if any(each.start < method.end and method.start < each.end for each in inner) else []
            virtuals.append([method.name, list(method.parameter_types), words + ["?"] * bool(method.unread_word)])
    return _given(
        header=header,
        alias=declared.alias_of,
        template=declared.template_parameters,
        bases=list(declared.bases),
        virtuals=virtuals,
        macros=sorted(set(declared.macros)),
        deprecated=declared.deprecation,
    )


def _given(**details: Any) -> dict[str, Any]:
    return {key: value for key, value in details.items() if value}


def _shared_deprecation(overloads: list[Function]) -> str | None:
    return overloads[0].deprecation if all(each.deprecation for each in overloads) else None


def _header_warning(text: CppText, branches: list[Branch]) -> str | None:
    """A warning that stands under no conditional, or only under one that opens the file."""
    inner = [each for each in branches if each.start > text.directives[0][1]]
    for start, end in text.directives:
        found = _WARNING.match(text.code, start, end)
        if found and not any(each.start <= start < each.end for each in inner):
            message = found[1].decode("utf-8", "replace")
            return joined_strings(message) or " ".join(message.split())
    return None
