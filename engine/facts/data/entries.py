"""The entries of a list, whichever format it is kept in."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from rulecheck.dsl.vocabulary import fact_type, function

from ...source.files import File
from ...source.nodes import Span
from ..python.module import module_of
from .structured import Datum, data

_STRUCTURED = (".yaml", ".yml", ".toml", ".json")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*")
_HEADING = re.compile(r"\[(.+)\]|(\S+):")
_WORD = re.compile(r'"[^"]*"|(?:[\w.-]|::)+(?:\([^)]*\))?')


@fact_type
@dataclass(eq=False)
class ListEntry:
    """An item, a row, a record, or a key with its value."""

    cells: Annotated[list[Any], "Its key if it has one, and then its own plain values, in order."]
    fields: Annotated[dict[str, Any], "Those of its values that have a name."]
    inherited: Annotated[dict[str, Any], "The plain fields of the records around it."]
    headings: Annotated[list[str], "The keys, sections or variable that it stands under."]
    node: Annotated[Span, "Its line."]


def _is_plain(value: Any) -> bool:
    return not isinstance(value, dict | list)


def _nested(datum: Datum, inherited: dict[str, Any]) -> Iterator[ListEntry]:
    value, is_keyed = datum.value, isinstance(datum.key, str)
    key = [datum.key] if is_keyed else []
    headings = [each for each in datum.keys[:-1] if isinstance(each, str)]
    if isinstance(value, dict):
        fields = {str(name): each for name, each in value.items() if _is_plain(each)}
        if datum.keys:
            yield ListEntry([*key, *fields.values()], fields, inherited, headings, datum.node)
        for child in datum.children:
            if not _is_plain(child.value):
                yield from _nested(child, inherited | fields)
            elif is_keyed or not datum.keys:  # The fields of a list's item are no entries of their own.
                yield from _nested(child, inherited)
    elif _is_plain(value):
        yield ListEntry([*key, value], {}, inherited, headings, datum.node)
    elif datum.keys and not is_keyed:
        yield ListEntry(list(filter(_is_plain, value)), {}, inherited, headings, datum.node)
    else:
        yield from [ListEntry(key, {}, inherited, headings, datum.node)] if key else ()
        for child in datum.children:
            yield from _nested(child, inherited)


def _literal(node: ast.expr) -> Any:
    """A call is a record of its arguments, and a name stands for its last part."""
    match node:
        case ast.Constant(value):
            return value
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return list(map(_literal, items))
        case ast.Dict(keys, values):
            return {str(_literal(key)): _literal(each) for key, each in zip(keys, values, strict=True) if key}
        case ast.Call(ast.Attribute(ast.Constant(str(text)), "split"), []):
            return text.split()
        case ast.Call(_, args, keywords):
            positional = {str(index): _literal(each) for index, each in enumerate(args)}
            return positional | {each.arg: _literal(each.value) for each in keywords if each.arg}
    return getattr(node, "attr", None) or getattr(node, "id", None)


def _in_python(file: File) -> Iterator[ListEntry]:
    for statement in module_of(file).tree.body:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                if not _is_plain(held := _literal(value)):
                    yield from _nested(Datum(file, held, [name], statement.lineno), {})


def _in_lines(file: File) -> Iterator[ListEntry]:
    import csv

    separator = {".csv": ",", ".tsv": "\t"}.get(file.name[-4:].lower())
    headings: list[str] = []
    columns: list[str] = []
    for number, written in enumerate(file.text.split("\n"), 1):
        line = _COMMENT.sub("", written).rstrip()
        if heading := _HEADING.fullmatch(line):
            headings = [heading[1] or heading[2]]
        elif line:
            row = line[: csv.field_size_limit()]
            cells = next(csv.reader([row], delimiter=separator)) if separator else _WORD.findall(row)
            cells = [cell.strip(' "') for cell in cells]
            yield ListEntry(list(cells), dict(zip(columns, cells, strict=False)), {}, headings, file.at_line(number))
            columns = columns or (cells if separator else [])


def _entries(file: File) -> list[ListEntry]:
    if file.language == "python":
        return list(_in_python(file))
    content = data(file) if file.name.lower().endswith(_STRUCTURED) else None
    return list(_nested(content, {}) if content else _in_lines(file))


@function
def list_entries(file: File) -> list[ListEntry]:
    """The entries, at any depth, of YAML, TOML or JSON; of a Python module's literal lists and tables; or the rows of
    CSV, TSV or plain text, where `#` begins a comment."""
    return file.derived(_entries)
