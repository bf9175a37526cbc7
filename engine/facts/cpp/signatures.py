"""What the head of a C++ function says: the types of its parameters, and the words around them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from ...source.files import File
from .outline import Declared, function_name
from .text import text_of

if TYPE_CHECKING:
    import tree_sitter

_ATTRIBUTE = re.compile(r"\[\[.*?\]\]|\b__attribute__\s*\(\(.*?\)\)|\b(?:[A-Z][A-Z0-9]*_)*UNUSED\b(?!\s*\()", re.S)
_QUALIFIER = re.compile(r"(?:\b(?!const\b)\w+\s*)?::")
_NO_PART_OF_A_TYPE = frozenset({"struct", "class", "enum", "typename", "register"})


class Signature(NamedTuple):
    parameter_types: tuple[str, ...]
    is_const: bool
    is_virtual: bool
    is_pure: bool
    is_override: bool


def signature_of(file: File, declared: Declared) -> Signature:
    bare, syntax = text_of(file).bare, declared.syntax
    name = function_name(syntax)
    parameters = name.parent.child_by_field_name("parameters") if name and name.parent else None
    if parameters is None:
        return Signature((), False, False, False, False)
    body = syntax.child_by_field_name("body")
    before = bare[syntax.start_byte : declared.name_span[0]]
    after = bare[parameters.end_byte : body.start_byte if body else syntax.end_byte]
    types = tuple(_parameter_type(bare, each) for each in parameters.named_children if each.type != "comment")
    is_override = bool(re.search(rb"\b(?:override|final)\b", after))
    return Signature(
        parameter_types=() if types == ("void",) else types,
        is_const=bool(re.search(rb"\bconst\b", after.partition(b"->")[0])),
        is_virtual=is_override or bool(re.search(rb"\bvirtual\b", before)),
        is_pure=bool(re.search(rb"=\s*0\s*;?\s*\Z", after)),
        is_override=is_override,
    )


def _parameter_type(bare: bytes, parameter: tree_sitter.Node) -> str:
    name = parameter.child_by_field_name("declarator")
    while name is not None and name.type != "identifier":
        name = name.child_by_field_name("declarator") or next(iter(name.named_children[-1:]), None)
    start, end = parameter.byte_range
    written = bare[start : name.start_byte] + b" " + bare[name.end_byte : end] if name else bare[start:end]
    return normalised_type(written.partition(b"=")[0].decode("utf-8", "replace"))


def normalised_type(written: str) -> str:
    """One spelling for a type, as far as text can give it: `ns::T const &` is `const T&`. A `const` on the parameter
    itself is no part of a signature."""
    tokens = re.findall(r"\w+|&&|\S", _QUALIFIER.sub(" ", _ATTRIBUTE.sub(" ", written)))
    tokens = [token for token in tokens if token not in _NO_PART_OF_A_TYPE]
    depth, leading_const, is_indirect = 0, False, False
    kept: list[str] = []
    for token in tokens:
        depth += (token in "<(") - (token in ">)")
        is_indirect = is_indirect or (depth == 0 and token in ("*", "&", "&&", "["))
        if token == "const" and depth == 0 and not is_indirect:
            leading_const = True
        else:
            kept.append(token)
    if kept[-1:] == ["const"]:
        kept.pop()
    spelled = " ".join(["const", *kept] if leading_const and is_indirect else kept)
    return re.sub(r" ?([^\w ]) ?", r"\1", spelled)
