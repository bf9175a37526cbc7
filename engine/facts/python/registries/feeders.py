"""Which statements, in which files, may fill a table or lead to a call. Only those are run."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from ....source.codebase import Codebase
from ....source.files import File
from ..locating import dotted_path
from ..module import Function, Module, children, module_of
from ..resolver import Definition, resolve
from .library import WRITING_METHODS

# How many functions lie between a reader and its table, or between a table and the code that names its entries.
_HOPS = 4


def words_of(*nodes: ast.AST) -> set[str]:
    found, pending = set(), list(nodes)
    for node in pending:
        if isinstance(node, ast.Name):
            found.add(node.id)
        else:
            found.update([node.attr] if isinstance(node, ast.Attribute) else ())
            pending += children(node)
    return found


def _names_bound(statement: ast.AST) -> list[str]:
    if isinstance(statement, Function | ast.ClassDef):
        return [statement.name]
    targets = getattr(statement, "targets", None) or [getattr(statement, "target", None)]
    return [each.id for each in targets if isinstance(each, ast.Name)]


def _top_statement(module: Module, node: ast.AST) -> ast.AST:
    return [node, *module.ancestors(node)][-2]


def _writes(node: ast.AST) -> bool:
    return any(
        (isinstance(each, ast.Subscript) and isinstance(each.ctx, ast.Store))
        or (isinstance(each, ast.Attribute) and each.attr in WRITING_METHODS)
        for each in ast.walk(node)
    )


def variables_read(module: Module, start: ast.AST) -> list[tuple[Module, str]]:
    """The globals and classes that code reads, itself or through functions. A method is matched by its name alone, and
    an attribute leads to the methods of the same file that fill it."""
    found: dict[tuple[Module, str], None] = {}
    seen, level = {start}, [(module, start)]
    for _ in range(_HOPS + 1):
        reached = [each for owner, node in level for each in _referred_to(owner, node)]
        level = []
        for owner, node in reached:
            if node not in seen:
                seen.add(node)
                top = _top_statement(owner, node)
                if not isinstance(top, Function):
                    found |= dict.fromkeys((owner, name) for name in _names_bound(top))
                if not isinstance(node, ast.ClassDef):
                    level.append((owner, node))
    return list(found)


def _referred_to(module: Module, code: ast.AST) -> Iterator[tuple[Module, ast.AST]]:
    attributes = set()
    for node in ast.walk(code):
        if isinstance(node, ast.Attribute):
            attributes.add(node.attr)
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
            meaning = resolve(module, node)
            if (
                isinstance(meaning, Definition)
                and meaning.node is not node
                and not isinstance(meaning.node, ast.Constant)
            ):
                yield meaning.module, meaning.node
    for method, filled in module.file.derived(_methods):
        if method.name in attributes or filled & attributes:
            yield module, method


def _methods(file: File) -> list[tuple[Function, set[str]]]:
    """Each method, with the attributes whose items it sets."""
    module = module_of(file)
    methods = [
        each for each in module.scopes if isinstance(each, Function) and isinstance(module.parents[each], ast.ClassDef)
    ]
    return [(method, set(_attributes_filled(method))) for method in methods]


def _attributes_filled(method: Function) -> Iterator[str]:
    for node in ast.walk(method):
        match node:
            case ast.Subscript(ast.Attribute(_, name), _, ast.Store()) | ast.Attribute(
                ast.Attribute(_, name), "update"
            ):
                yield name
            case ast.Assign([ast.Attribute(_, name)], ast.Name() | ast.Attribute() | ast.Dict()):
                yield name


class Feeders:
    """For each module, the words that make a statement worth running."""

    def __init__(self, code: Codebase) -> None:
        self.code = code
        self.words: dict[Module, set[str]] = {}

    def add_variable(self, module: Module, name: str) -> None:
        self._share(module, name, 0, only_writers=True)

    def add_word(self, module: Module, word: str, hops: int = 0, only_writers: bool = False) -> None:
        known = self.words.setdefault(module, set())
        if word in known:
            return
        known.add(word)
        for statement, words, _ in module.file.derived(statement_words) if hops < _HOPS else ():
            if word in words and (not only_writers or _writes(statement)):
                for name in _names_bound(statement):
                    self._share(module, name, hops + 1)

    def _share(self, module: Module, name: str, hops: int, only_writers: bool = False) -> None:
        """A name matters in its own module, and in those that import it."""
        if name in self.words.get(module, ()):
            return
        self.add_word(module, name, hops, only_writers)
        homes = "|".join(map(re.escape, dotted_path(module.file).split(".")[-2:]))
        imports = re.compile(
            rf"import\s+(?:\([^)]*?|[^\n(]*?)\b{name}\b(?:\s+as\s+(\w+))?|\b(?:{homes})(?:\.{name}\b|\s+import\s+\*|\s+as\s)"
        )
        for file in self.code.holding((name,), "python"):
            if file is not module.file and (found := imports.search(file.text)) and file.is_valid():
                self.add_word(module_of(file), found[1] or name, hops, only_writers)


def statement_words(file: File) -> list[tuple[ast.stmt, set[str], set[str]]]:
    """Each top-level statement, its words, and apart from them those of a function's decorators: a function does not
    pass on what they do."""
    return [
        (each, words_of(*each.body), words_of(*each.decorator_list))
        if isinstance(each, Function)
        else (each, words_of(each), set())
        for each in module_of(file).tree.body
    ]
