"""A Python file as its own parser sees it: scopes, bindings, and what names refer to."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ...source import parsing
from ...source.files import File
from ...source.targets import Target
from . import resolver

Function = ast.FunctionDef | ast.AsyncFunctionDef
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef, ast.Module)
_LOOPS = (ast.For, ast.AsyncFor, ast.While)
_LEAVES = frozenset({ast.Name, ast.Constant})
_MARKERS = frozenset(
    marker
    for kind in (ast.expr_context, ast.operator, ast.boolop, ast.unaryop, ast.cmpop)
    for marker in kind.__subclasses__()
)


class Binding(NamedTuple):
    """One place that gives a name a value."""

    name: str
    site: ast.AST
    # The expression that is assigned, where the name gets exactly that value.
    value: ast.expr | None = None
    # An expression that the value is drawn from: what is looped over, unpacked or added.
    source: ast.expr | None = None
    imported: str | None = None


def module_of(file: File) -> Module:
    return file.derived(Module)


def syntax_error(file: File) -> tuple[int, str] | None:
    result = file.derived(_parse)
    return None if isinstance(result, ast.Module) else result


def transient_tree(file: File) -> ast.Module:
    """A syntax tree that the file does not keep, for a pass over more files than memory should hold."""
    result = _parse(file)
    if not isinstance(result, ast.Module):
        file.give_up(result[1], result[0])
    return result


def _parse(file: File) -> ast.Module | tuple[int, str]:
    try:
        parsing.require_parsable_python(file.source)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(file.text)
    except SyntaxError as error:
        return error.lineno or 1, f"syntax error on line {error.lineno or 1}: {error.msg}"
    except parsing.UnparsableError as error:
        return 1, str(error)
    except MemoryError:  # Also the parser's word for a stack that is too deep.
        return 1, "it is too large or nested too deeply for the memory that Python's parser has"
    except (RecursionError, ValueError):
        return 1, "it is nested too deeply for Python's parser"


def start_of(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def end_of(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "end_lineno", 1 << 30), getattr(node, "end_col_offset", 0)


def parameters_of(function: Function | ast.Lambda) -> list[tuple[ast.arg, ast.expr | None]]:
    """Each named parameter, with its default."""
    spec = function.args
    positional = [*spec.posonlyargs, *spec.args]
    defaults = [*[None] * (len(positional) - len(spec.defaults)), *spec.defaults, *spec.kw_defaults]
    return list(zip([*positional, *spec.kwonlyargs], defaults, strict=True))


def children(node: ast.AST) -> list[ast.AST]:
    """As `ast.iter_child_nodes`, without contexts and operators, and several times as fast."""
    found = []
    if type(node) not in _LEAVES:
        for value in node.__dict__.values():
            if type(value) is list:
                found += [item for item in value if isinstance(item, ast.AST) and type(item) not in _MARKERS]
            elif isinstance(value, ast.AST) and type(value) not in _MARKERS:
                found.append(value)
    return found


def walk(node: ast.AST) -> list[ast.AST]:
    """As `ast.walk`, by way of `children`."""
    found = [node]
    for each in found:
        found += children(each)
    return found


def within_scope(scope: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a scope's body, without the insides of scopes nested in it."""
    body = getattr(scope, "body", [])
    pending = list(reversed(body)) if isinstance(body, list) else [body]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, _SCOPES):
            pending += reversed(children(node))


class Module:
    def __init__(self, file: File) -> None:
        file.require_valid()
        tree = file.derived(_parse)
        assert isinstance(tree, ast.Module)
        self.file = file
        self.tree = tree
        self._bindings: dict[ast.AST, dict[str, list[Binding]]] = {}
        self.resolved = resolver.Memo()

    @staticmethod
    def of(file: File) -> Module:
        return module_of(file)

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        parents: dict[ast.AST, ast.AST] = {}
        nodes: list[ast.AST] = [self.tree]
        for node in nodes:
            for child in children(node):
                parents[child] = node
                nodes.append(child)
        return parents

    @cached_property
    def scopes(self) -> list[ast.AST]:
        """The module, and its classes and functions in order."""
        return [self.tree, *sorted((node for node in self.parents if isinstance(node, _SCOPES)), key=start_of)]

    @cached_property
    def by_span(self) -> dict[tuple[int, int], ast.AST]:
        """Of nodes with one span, the innermost."""
        return {self.span(node): node for node in self.parents if self._has_own_span(node)}

    def _has_own_span(self, node: ast.AST) -> bool:
        """Python 3.11 gives each part of an f-string the span of the whole."""
        parent = self.parents[node]
        is_format = isinstance(parent, ast.FormattedValue) and node is parent.format_spec
        return hasattr(node, "lineno") and not isinstance(parent, ast.JoinedStr) and not is_format

    def span(self, node: ast.AST) -> tuple[int, int]:
        if isinstance(node, ast.Module):
            return 0, len(self.file.source)
        return self.file.offset(*start_of(node)), self.file.offset(*end_of(node))

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def scopes_of(self, node: ast.AST) -> Iterator[ast.AST]:
        """The scopes in which a name at `node` is looked up, innermost first."""
        inner, first = node, True
        for outer in self.ancestors(node):
            if isinstance(outer, _SCOPES):
                in_body = inner is outer.body if isinstance(outer, ast.Lambda) else isinstance(inner, ast.stmt)
                if in_body and (first or not isinstance(outer, ast.ClassDef)):
                    yield outer
                first = first and not in_body
            inner = outer

    def bindings(self, scope: ast.AST) -> dict[str, list[Binding]]:
        if scope not in self._bindings:
            table: dict[str, list[Binding]] = {}
            for binding in _bindings_in(scope):
                table.setdefault(binding.name, []).append(binding)
            self._bindings[scope] = table
        return self._bindings[scope]

    def reaching(self, name: ast.Name) -> list[Binding]:
        """The bindings whose value the name may hold where it is read, latest first."""
        for depth, scope in enumerate(self.scopes_of(name)):
            if candidates := self.bindings(scope).get(name.id):
                found = self._reaching_in(candidates, name) if depth == 0 else self.final(scope, name.id)
                if found or not isinstance(scope, ast.ClassDef):
                    return found
        return []

    def final(self, scope: ast.AST, name: str) -> list[Binding]:
        """The bindings that a name may have once a scope has run, as a nested function or an importer sees it."""
        candidates = self.bindings(scope).get(name, [])
        if len(candidates) < 2:
            return list(candidates)
        last_plain = max((i for i, each in enumerate(candidates) if self.parents.get(each.site) is scope), default=0)
        return candidates[last_plain:][::-1]

    def _reaching_in(self, candidates: list[Binding], name: ast.Name) -> list[Binding]:
        around = [name, *self.ancestors(name)]
        found = []
        horizon = len(around)
        for binding in reversed(candidates):
            site = binding.site
            header = site.iter if isinstance(site, ast.For | ast.AsyncFor) else site
            if isinstance(site, ast.comprehension):
                if self.parents[site] in around and site.iter not in around:
                    return [binding]
            elif isinstance(site, ast.arg) or end_of(header) <= start_of(name):
                found.append(binding)
                holder = site if header is not site and site in around else self.parents.get(site)
                if holder in around and (holder is site or self._in_same_block(site, around[around.index(holder) - 1])):
                    horizon = around.index(holder)
                    break
        # A later binding in a loop reaches back, unless the name is bound afresh in each iteration.
        loops = [node for node in around[:horizon] if isinstance(node, _LOOPS)]
        later = [each for each in candidates if each not in found and not isinstance(each.site, ast.comprehension)]
        return found + [each for each in later if any(loop in self.ancestors(each.site) for loop in loops)]

    def _in_same_block(self, statement: ast.AST, other: ast.AST) -> bool:
        blocks = (value for _, value in ast.iter_fields(self.parents[statement]) if isinstance(value, list))
        return any(statement in block and other in block for block in blocks)

    def alternatives(self, bindings: list[Binding]) -> list[Binding]:
        """The bindings that count, with those in an `except` last. The `None` or the placeholder that a name is given
        where an optional import is missing does not count."""
        if len(bindings) < 2:
            return bindings
        imports = [self.parents[each.site] for each in bindings if each.imported]

        def is_handler(binding: Binding) -> bool:
            return any(isinstance(each, ast.ExceptHandler) for each in self.ancestors(binding.site))

        def is_stand_in(binding: Binding) -> bool:
            holder = self.parents.get(binding.site)
            catches = ast.unparse(holder.type) if isinstance(holder, ast.ExceptHandler) and holder.type else ""
            match binding.value:
                case ast.Constant(None):
                    return bool(imports) or "ImportError" in catches or "ModuleNotFoundError" in catches
                case ast.Call(_, [], []) if isinstance(holder, ast.If):
                    return holder in imports
                case ast.Call():
                    return isinstance(holder, ast.ExceptHandler) and self.parents[holder] in imports
            return False

        return sorted([each for each in bindings if not is_stand_in(each)] or bindings, key=is_handler)

    def dotted(self, node: ast.AST) -> str | None:
        """The imported name that an expression refers to, as this file writes it, if there is exactly one."""
        return resolver.imported_name(self, node)

    def name_of(self, node: ast.expr) -> str:
        """The resolved name, with the pack's `aliases` applied; or else the spelling. Undecided if it is ambiguous."""
        return resolver.name_of(self, node)

    def canonical(self, name: str) -> str:
        return canonical(name, self.file.target.pack.tables.get("aliases", {}))

    def is_library(self, dotted: str) -> bool:
        """Whether the pack's tables speak for the name, so that its source is not read even if it is at hand."""
        return f"{dotted}.".startswith(self.file.target.derived(_library_prefixes))

    def definition(self, node: ast.expr) -> Function | ast.ClassDef | None:
        """The function or class of this file that an expression names, if there is exactly one."""
        found = resolver.local_definitions(self, node)
        return found[0] if len(found) == 1 else None


def canonical(name: str, aliases: dict[str, str]) -> str:
    """With a pack's `aliases` applied. One may lead to another, and each is applied once."""
    unused = dict(aliases)
    while alias := next((each for each in unused if f"{name}.".startswith(f"{each}.")), None):
        name = unused.pop(alias) + name[len(alias) :]
    return name


def _library_prefixes(target: Target) -> tuple[str, ...]:
    tables = target.pack.tables
    namespace = tables.get("dialect", {}).get("namespace", "").partition(".")[0]
    names = (namespace, *tables.get("launches", {}).get("libraries", ()), *tables.get("aliases", ()))
    return tuple(f"{name}." for name in names if name)


def _bindings_in(scope: ast.AST) -> Iterator[Binding]:
    if isinstance(scope, Function | ast.Lambda):
        spec = scope.args
        for parameter in (*spec.posonlyargs, *spec.args, *spec.kwonlyargs, *filter(None, (spec.vararg, spec.kwarg))):
            yield Binding(parameter.arg, parameter)
    for node in within_scope(scope):
        match node:
            case ast.Import(names):
                for alias in names:
                    top = alias.name.partition(".")[0]
                    yield Binding(alias.asname or top, node, imported=alias.name if alias.asname else top)
            case ast.ImportFrom(module, names, level):
                prefix = "." * level + (f"{module}." if module else "")
                yield from (Binding(alias.asname or alias.name, node, imported=prefix + alias.name) for alias in names)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                yield Binding(name, node)
            case ast.Assign(targets, value):
                for target in targets:
                    yield from _assigned(target, node, value, value)
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
                yield from _assigned(target, node, value, value)
            case ast.AugAssign(target, _, value) | ast.For(target, value) | ast.AsyncFor(target, value):
                yield from _assigned(target, node, None, value)
            case ast.comprehension(target, value):
                yield from _assigned(target, node, None, value)
            case ast.withitem(value, ast.expr() as target):
                yield from _assigned(target, target, None, value)


def _assigned(target: ast.expr, site: ast.AST, value: ast.expr | None, source: ast.expr) -> Iterator[Binding]:
    if isinstance(target, ast.Name):
        yield Binding(target.id, site, value, source)
    elif isinstance(target, ast.Starred):
        yield from _assigned(target.value, site, None, source)
    elif isinstance(target, ast.Tuple | ast.List):
        paired = value.elts if isinstance(value, ast.Tuple | ast.List) and len(value.elts) == len(target.elts) else None
        for index, element in enumerate(target.elts):
            yield from _assigned(element, site, paired[index] if paired else None, paired[index] if paired else source)
