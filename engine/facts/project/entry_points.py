"""The entry points that a Python project declares."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from rulecheck.dsl.values import UndecidedError, doubted
from rulecheck.dsl.vocabulary import fact_type, function

from ...source.files import File
from ..data.structured import data
from ..python import flow
from ..python.module import Module, module_of
from ..python.nodes import node_for

_REFERENCE = re.compile(r"(?:[^=]*=)?\s*([\w.{}]+)\s*(?::\s*([\w.]+))?\s*(?:\[.*\])?\s*")
_HEADING = re.compile(r"\s*\[(.+)\]\s*")
Declared = Iterator[tuple[str, Any]]


@fact_type
@dataclass(eq=False)
class EntryPoint:
    """An entry point, such as `name = package.module:function`."""

    module: Annotated[str | None, "The dotted name of the module; none if it is computed."]
    attribute: Annotated[str | None, "What follows the colon."]
    node: Annotated[Any, "Where it is declared."]

    def __str__(self) -> str:
        return ":".join(filter(None, (self.module or "…", self.attribute)))


@function
def entry_points(files: list[File], group: str) -> list[EntryPoint]:
    """A group's entry points in `setup.py`, `pyproject.toml`, `setup.cfg` and `entry_points.txt` files."""
    found, causes = [], []
    for file in files:
        reader = _in_script if file.name.endswith(".py") else _in_toml if file.name.endswith(".toml") else _in_ini
        try:
            declared = list(reader(file, group)) if group in file.text else []
        except UndecidedError as error:
            causes.append(error.unknown)
            continue
        for text, node in declared:
            if reference := _REFERENCE.fullmatch(text):
                found.append(EntryPoint(None if "{" in reference[1] else reference[1], reference[2], node))
    return doubted(found, *causes)


def _in_toml(file: File, group: str) -> Declared:
    document = data(file)
    for keys in (("project", "entry-points"), ("tool", "poetry", "plugins")):
        table = document.get(*keys, group) if document else None
        yield from ((str(each.value), each.node) for each in (table.children if table else ()))


def _in_ini(file: File, group: str) -> Declared:
    return ((text, file.at_line(line)) for text, line in _ini_lines(file.text, group))


def _ini_lines(text: str, group: str) -> Iterator[tuple[str, int]]:
    """The group is a section of its own, or a key of `options.entry_points` with indented lines below it."""
    section = key = ""
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip()[:1] in ("", "#", ";"):
            continue
        if heading := _HEADING.fullmatch(line):
            section, key = heading[1], ""
            continue
        entry = line
        if section == "options.entry_points" and not line[0].isspace():
            key, _, entry = map(str.strip, line.partition("="))
        if group in (section, key) and entry:
            yield entry, number


def _in_script(file: File, group: str) -> Declared:
    module = module_of(file)
    for node in module.parents:
        match node:
            case ast.Dict(keys, values):
                for key, value in zip(keys, values, strict=True):
                    if key and _text_of(module, key) == group:
                        yield from _items(module, value)
            case ast.Assign([ast.Subscript(_, key)], value) if _text_of(module, key) == group:
                yield from _items(module, value)
            case ast.keyword("entry_points", ast.Constant(str(text))):
                yield from ((entry, node_for(module, node)) for entry, _ in _ini_lines(text, group))


def _items(module: Module, value: ast.expr) -> Declared:
    node = node_for(module, value)
    is_list = isinstance(value, ast.List | ast.Tuple)
    return ((_text_of(module, each.tree), each) for each in node.elements or ([] if is_list else [node]))


def _text_of(module: Module, node: ast.AST | None) -> str:
    """With `{}` for each part that is computed."""
    if isinstance(node, ast.JoinedStr):
        return "".join(_text_of(module, part) for part in node.values)
    try:
        return str(flow.constant(module, node)) if node else "{}"
    except flow.NotConstantError:
        return "{}"
