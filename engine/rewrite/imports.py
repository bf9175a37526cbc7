"""Spells a dotted name as a Python file imports it, and adds the import where the file lacks it."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from contextlib import suppress

from rulecheck.dsl.values import UndecidedError

from ..facts.python.module import Module, module_of
from ..source.files import File
from .changes import FOLLOWS, Change, NoCureError, lines_after


def spelling(dotted: str, module: Module | None, at: int, usual: Mapping[str, str]) -> tuple[str, Change | None]:
    """The name as it reads at an offset, and any import that it needs. `usual` gives modules their usual names."""
    if "." not in dotted:
        return dotted, None
    bound = _bound_at(module, at) if module else {}
    known = [(full, name) for name, meanings in bound.items() for full in meanings if _leads(full, dotted)]
    full, name = max(known, key=lambda each: len(each[0]), default=("", ""))
    wanted = max((each for each in usual if _leads(each, dotted)), key=len, default="")
    if full and len(full) >= len(wanted):
        return name + dotted.removeprefix(full), None
    full = wanted or dotted.rpartition(".")[0]
    name = usual.get(full, full)
    if name.partition(".")[0] in bound:
        raise NoCureError
    line = f"import {full}\n" if name == full else f"import {full} as {name}\n"
    return name + dotted.removeprefix(full), _importing(line, module, at)


def _leads(prefix: str, dotted: str) -> bool:
    return f"{dotted}.".startswith(f"{prefix}.")


def _bound_at(module: Module, at: int) -> dict[str, set[str]]:
    """Each name that is in scope, with the dotted names that it surely stands for."""
    bound: dict[str, set[str]] = {}
    is_in_function = _is_in_function(module, at)
    for scope in module.scopes:
        is_open = isinstance(scope, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
        if scope is module.tree or (is_open and at in range(*module.span(scope))):
            for name, bindings in module.bindings(scope).items():
                imported = {binding.imported for binding in module.alternatives(bindings)}
                # Inside a function, the module's later imports have been made too.
                is_made = any(module.span(each.site)[0] <= at for each in bindings if each.imported)
                only = imported.pop() if len(imported) == 1 else None
                is_usable = is_made or (scope is module.tree and is_in_function)
                bound[name] = set(_meanings(module, name, only)) if only and is_usable else set()
    return bound


def _is_in_function(module: Module, at: int) -> bool:
    return any(isinstance(each, ast.FunctionDef) and at in range(*module.span(each)) for each in module.scopes)


def _meanings(module: Module, name: str, imported: str) -> Iterator[str]:
    yield from (imported, module.canonical(imported))
    # A use shows where the name leads through the repository's other modules.
    use = module.file.derived(_first_uses).get(name)
    with suppress(UndecidedError):
        if use and (dotted := module.dotted(use)):
            yield dotted


def _first_uses(file: File) -> dict[str, ast.Name]:
    return {each.id: each for each in reversed(module_of(file).parents) if isinstance(each, ast.Name)}


def _importing(line: str, module: Module | None, at: int) -> Change:
    if module is None or not module.tree.body:
        return Change(0, 0, line + "\n", FOLLOWS)
    source, body = module.file.source, module.tree.body
    imports = [each for each in body if isinstance(each, ast.Import | ast.ImportFrom) and module.span(each)[1] <= at]
    if plain := [each for each in imports if isinstance(each, ast.Import)] or imports:
        return lines_after(source, module.span(plain[-1])[1], line)
    if ast.get_docstring(module.tree) is not None:
        return lines_after(source, module.span(body[0])[1], "\n" + line)
    first = min(each.lineno for each in (body[0], *getattr(body[0], "decorator_list", ())))
    is_definition = isinstance(body[0], ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
    return Change(module.file.offset(first), module.file.offset(first), line + "\n" * (1 + is_definition), FOLLOWS)
