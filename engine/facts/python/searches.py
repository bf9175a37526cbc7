"""Searches for Python calls, definitions and assignments across a codebase."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Any

from rulecheck.dsl.values import doubted, gathered
from rulecheck.dsl.vocabulary import function

from ...source.codebase import Codebase
from ...source.files import File
from ...source.targets import as_words
from .module import Module, module_of, start_of
from .nodes import PythonNode, node_for
from .objects import PythonObject, python_object
from .resolver import may_be_named, written_names


def _may_end_with(module: Module, node: ast.expr, endings: tuple[str, ...]) -> bool:
    return may_be_named(module, node, lambda name: f".{name}".endswith(endings))


@function
def python_calls(code: Codebase, names: Any) -> list[PythonNode]:
    """The calls whose `callee` is one of the dotted names, or ends with it after a dot."""
    return code.remembered(("python_calls", as_words(names)), lambda: gathered(each_python_call(code, names)))


@function
def each_python_call(code: Codebase, names: Any) -> Iterator[PythonNode]:
    """As `python_calls`, but a file is parsed only when its turn comes. Use it with `first` or `any`."""
    wanted = as_words(names)
    endings = tuple(f".{name}" for name in wanted)

    def find(file: File) -> Iterator[PythonNode]:
        module = module_of(file)
        last_parts = {name.rpartition(".")[2] for name in wanted}
        aliases, calls = set(), []
        for node in module.parents:
            if isinstance(node, ast.Call):
                calls.append(node)
            elif isinstance(node, ast.alias) and node.name in last_parts:
                aliases.add(node.asname or node.name)
            elif isinstance(node, ast.Assign) and getattr(node.value, "attr", None) in last_parts:
                aliases |= {target.id for target in node.targets if isinstance(target, ast.Name)}
        for call in sorted(calls, key=start_of):
            spelt = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
            if (spelt in last_parts or spelt in aliases) and _may_end_with(module, call.func, endings):
                yield node_for(module, call)

    words = [name.rpartition(".")[2] for name in wanted]
    return code.search(words, "python", find)


@function
def python_definitions(code: Codebase, name: str) -> list[PythonObject]:
    """The functions, methods and classes with a name."""

    def find(file: File) -> Iterator[PythonObject]:
        module = module_of(file)
        named = [node for node in module.scopes if getattr(node, "name", None) == name]
        return (found for node in named if (found := python_object(node_for(module, node))))

    return code.remembered(
        ("python_definitions", name), lambda: gathered(code.search([f"def {name}", f"class {name}"], "python", find))
    )


@function
def python_subclasses(code: Codebase, bases: Any) -> list[PythonObject]:
    """The classes that derive from one of the names, directly or not. A name may be the end of a dotted one."""

    def direct(base: str) -> list[PythonObject]:
        word = re.escape(base.rpartition(".")[2]).encode()
        as_base = re.compile(rb"class\s+\w+\s*\([^:]{0,400}?\b%s\b|\b%s\s+as\s|=[ \w.]*\b%s\s*\n" % (word, word, word))

        def find(file: File) -> Iterator[PythonObject]:
            if not as_base.search(file.source):
                return
            module = module_of(file)
            for node in module.scopes:
                if isinstance(node, ast.ClassDef) and any(
                    _may_end_with(module, each, (f".{base}",)) for each in node.bases
                ):
                    yield PythonObject("class", node.name, module, node)

        return code.remembered(
            ("python_subclasses", base), lambda: gathered(code.search([base.rpartition(".")[2]], "python", find))
        )

    found = list(dict.fromkeys(each for base in as_words(bases) for each in direct(base)))
    for each in found:
        found += [child for child in direct(each.name) if child not in found and each in child.parents]
    return doubted(found, *map(direct, [*as_words(bases), *(each.name for each in found)]))


@function
def python_assignments(code: Codebase, name: str) -> Iterator[PythonNode]:
    """The values given to a dotted name from outside its owner: by `=`, by `setattr` or through `sys.modules`."""
    owner, _, attribute = name.rpartition(".")
    last_parts = (re.escape(owner.rpartition(".")[2]), re.escape(attribute))
    spelt = re.compile(
        r"""{}(\.{}\b['"\]]*\s*=[^=]|(\.__setattr__\(|,)\s*['"]{}['"])""".format(*last_parts, last_parts[1])
    )

    def find(file: File) -> Iterator[PythonNode]:
        if not spelt.search(file.text):
            return
        module = module_of(file)
        for node in module.parents:
            match node:
                case (
                    ast.Assign([ast.Attribute(subject, key), *_], value)
                    | ast.Call(ast.Name("setattr"), [subject, ast.Constant(str(key)), value])
                    | ast.Call(ast.Attribute(subject, "__setattr__"), [ast.Constant(str(key)), value])
                ) if key == attribute and may_be_named(module, subject, lambda each: each == owner):
                    yield node_for(module, value)
                case ast.Assign([ast.Subscript(table, ast.Constant(str(key))), *_], value) if key == name:
                    if "sys.modules" in written_names(module, table):
                        yield node_for(module, value)

    return code.search([attribute], "python", find)
