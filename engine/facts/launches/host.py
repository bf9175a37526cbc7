"""Evaluates host code (launch tables, wrappers, tests) from its source, as far as the source settles it.

Nothing is imported or run. What is not known becomes a symbol, and a branch on a symbol is tried both ways.
"""

from __future__ import annotations

import ast
import contextlib
import math
from collections.abc import Callable
from typing import Any

from ...source.files import File
from ...source.targets import Target
from ..python.imports import imported_file
from ..python.module import module_of, parameters_of
from ..tiles import terms
from ..tiles.dialect import Dialect, Scalar
from ..tiles.terms import Term
from .host_expressions import LONGEST_LOOP, GivenUpError, HostExpressions, opaque
from .objects import Bound, Closure, Gridded, Namespace, Opaque, Scope, Site, Table, as_term, is_plain

_MOST_PATHS = 48
_CALL_DEPTH = 16
_PURE_METHODS = ("get", "items", "keys", "values", "pop", "setdefault", "append", "extend", "insert", "index")
_TEXT_METHODS = ("lower", "upper", "strip", "split", "startswith", "endswith", "bit_length")
_BUILTINS: dict[str, Callable[..., Any]] = {
    "len": len,
    "list": list,
    "tuple": tuple,
    "set": list,
    "sorted": sorted,
    "reversed": lambda items: list(reversed(items)),
    "enumerate": lambda *given: list(enumerate(*given)),
    "zip": lambda *given, strict=False: list(zip(*given, strict=False)),
    "range": lambda *given: list(range(*given)[:LONGEST_LOOP]),
    "sum": lambda items: sum(items),
    "any": any,
    "all": all,
    "abs": abs,
    "math.prod": math.prod,
    "math.ceil": math.ceil,
}


class _Return(Exception):
    """Leaves a function."""


class _Jump(Exception):
    """`break` or `continue`."""


class _DeadEndError(Exception):
    """The path raises."""


def host_of(target: Target) -> Host:
    return target.derived(_new_host)


def _new_host(target: Target) -> Host:
    return Host(target.derived(Dialect))


class Host(HostExpressions):
    def __init__(self, dialect: Dialect) -> None:
        super().__init__(dialect)
        self.modules: dict[File, Scope] = {}
        self.sites: list[Site] = []
        self.assertions: list[Term] = []
        self.script: list[bool] = []
        self.decisions: dict[str, bool] = {}
        self.depth = 0

    def module_scope(self, file: File) -> Scope:
        if file not in self.modules:
            module = module_of(file)
            scope = self.modules[file] = Scope(module, names={"__name__": "__main__"})
            outer = self.script, self.decisions, self.steps
            self.script, self.decisions, self.steps = [], {}, 0
            for statement in module.tree.body:
                try:
                    self._statement(statement, scope)
                except (_DeadEndError, _Return, _Jump):
                    continue
                except (GivenUpError, RecursionError):
                    file.give_up("evaluating it passed the limit of steps", statement.lineno)
            self.script, self.decisions, self.steps = outer
        return self.modules[file]

    def explore(self, function: Closure, arguments: dict[str, Any], samples: dict[str, Any]) -> list[Site]:
        """The launches on every path through a function."""
        found: list[Site] = []
        scripts: list[list[bool]] = [[]]
        kept = self.sites
        for _ in range(_MOST_PATHS):
            if not scripts:
                break
            self.script = scripts.pop(0)
            self.decisions, self.assertions, self.sites, self.samples = {}, [], [], dict(samples)
            self.steps = self.depth = 0
            with contextlib.suppress(_DeadEndError, GivenUpError, RecursionError):
                self.invoke(function, [], dict(arguments))
            found += self.sites
            taken = list(self.decisions.values())
            scripts += [[*taken[:index], False] for index in range(len(self.script), len(taken))]
        self.sites, self.samples, self.script, self.assertions = kept, {}, [], []
        return found

    def decide(self, value: Any) -> bool:
        value = self.concrete(value)
        if not isinstance(value, Opaque | Term):
            return bool(value)
        test = value.term if isinstance(value, Opaque) else value
        key = test.key
        if key not in self.decisions:
            position = len(self.decisions)
            self.decisions[key] = self.script[position] if position < len(self.script) else True
            self.assertions.append(test if self.decisions[key] else terms.negation(test))
        return self.decisions[key]

    def lookup(self, name: str, scope: Scope | None) -> Any:
        while scope and name not in scope.names:
            scope = scope.parent
        if scope is None:
            return Opaque(name, imported=True)
        value = scope.names[name]
        if isinstance(value, Opaque) and value.imported and not value.measured:
            value = scope.names[name] = self._resolved(value, scope)
        return value

    def _resolved(self, name: Opaque, scope: Scope) -> Any:
        if name.label in self.dialect.types and "." in name.label:
            return self.dialect.types[name.label]
        found = (
            None
            if name.label.partition(".")[0] in self.dialect.libraries
            else imported_file(scope.module.file, name.label)
        )
        if found is None or not self._has_code(found[0]):
            return name
        value: Any = Namespace(self.module_scope(found[0]))
        for part in found[1]:
            value = self.attribute(value, part)
        return value

    @staticmethod
    def _has_code(file: File) -> bool:
        """An empty package marker says nothing about the names below it."""
        return file.name != "__init__.py" or bool(file.source.strip())

    def assign(self, target: ast.expr, value: Any, scope: Scope) -> None:
        if isinstance(target, ast.Name):
            scope.names[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            fits = isinstance(value, list | tuple) and len(value) == len(target.elts)
            label, measured = getattr(value, "label", ast.unparse(target)), getattr(value, "measured", False)
            for index, element in enumerate(target.elts):
                self.assign(element, value[index] if fits else Opaque(f"{label}[{index}]", measured), scope)
        elif isinstance(target, ast.Subscript):
            owner, key = self.evaluate(target.value, scope), self.evaluate(target.slice, scope)
            if isinstance(owner, Table):
                self.put(owner, key, value, scope, target)
            elif isinstance(owner, list) and isinstance(key, int) and -len(owner) <= key < len(owner):
                owner[key] = value

    def _block(self, statements: list[ast.stmt], scope: Scope) -> None:
        for statement in statements:
            self._statement(statement, scope)

    def _statement(self, statement: ast.stmt, scope: Scope) -> None:
        self.step()
        match statement:
            case ast.Assign(targets, value):
                result = self.evaluate(value, scope)
                for target in targets:
                    self.assign(target, result, scope)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.evaluate(value, scope), scope)
            case ast.AugAssign(target, operation, value):
                operands = [self.evaluate(target, scope), self.evaluate(value, scope)]
                self.assign(target, self.operate(operation, operands, statement), scope)
            case ast.Expr(value):
                self.evaluate(value, scope)
            case ast.Import(names):
                for alias in names:
                    top = alias.name.partition(".")[0]
                    scope.names[alias.asname or top] = Opaque(alias.name if alias.asname else top, imported=True)
            case ast.ImportFrom(module, names, level):
                prefix = "." * level + (f"{module}." if module else "")
                scope.names |= {each.asname or each.name: Opaque(prefix + each.name, imported=True) for each in names}
            case ast.FunctionDef(name):
                scope.names[name] = Closure(scope.module, statement, scope, self.dialect.marks(scope.module, statement))
            case ast.If(test, [ast.Raise()], []):
                self._assume(self.operate(ast.Not(), [self._test(test, scope)], test))
            case ast.If(test, body, otherwise):
                self._block(body if self.decide(self.evaluate(test, scope)) else otherwise, scope)
            case ast.Assert(test):
                self._assume(self._test(test, scope))
            case ast.For() | ast.While():
                self._loop(statement, scope)
            case ast.With(_, body) | ast.Try(body):
                self._block(body, scope)
            case ast.Delete([ast.Subscript(owner, key)]) if isinstance(table := self.evaluate(owner, scope), Table):
                self._method(Bound(table, "pop"), [self.evaluate(key, scope), None], {}, statement)
            case ast.Return(value):
                raise _Return(self.evaluate(value, scope) if value else None)
            case ast.Break() | ast.Continue():
                raise _Jump(statement)
            case ast.Raise():
                raise _DeadEndError

    def _test(self, test: ast.expr, scope: Scope) -> Any:
        """A condition as one term, without branching on its parts."""
        if not isinstance(test, ast.BoolOp):
            return terms.truth(term) if (term := as_term(self.evaluate(test, scope))) is not None else terms.ONE
        result, *others = (self._test(each, scope) for each in test.values)
        for other in others:
            result = result * other if isinstance(test.op, ast.And) else result + other - result * other
        return result

    def _assume(self, test: Any) -> None:
        if isinstance(test, Term):
            self.assertions.append(test)

    def _loop(self, statement: ast.For | ast.While, scope: Scope) -> None:
        if isinstance(statement, ast.While):
            before = dict(scope.names)
            measured = getattr(as_term(self.evaluate(statement.test, scope)), "uses", lambda _: False)("measure")
        for item in self.items(self.evaluate(statement.iter, scope)) if isinstance(statement, ast.For) else [None]:
            try:
                if isinstance(statement, ast.For):
                    self.assign(statement.target, item, scope)
                self._block(statement.body, scope)
            except _Jump as jump:
                if isinstance(jump.args[0], ast.Break):
                    break
        if isinstance(statement, ast.While):
            scope.names |= {
                name: Opaque(name, measured) for name, old in before.items() if scope.names[name] is not old
            }

    def call(self, node: ast.Call, scope: Scope) -> Any:
        callee = self.evaluate(node.func, scope)
        positional = self.spread(node.args, scope)
        named = Table()
        for keyword in node.keywords:
            value = self.evaluate(keyword.value, scope)
            if keyword.arg:
                self.put(named, keyword.arg, value, scope, keyword)
            elif isinstance(value, Table):
                named.update(value)
                named.sites.update(value.sites)
        if isinstance(callee, Gridded):
            self._launch(callee, positional, named, node, scope)
            return None
        if isinstance(callee, Closure) and not callee.is_program and self.depth < _CALL_DEPTH:
            return self.invoke(callee, positional, named)
        if isinstance(callee, Bound):
            return self._method(callee, positional, named, node)
        return self._library_call(callee, positional, named, node) if isinstance(callee, Opaque) else opaque(node)

    def _launch(self, gridded: Gridded, positional: list[Any], named: Table, node: ast.Call, scope: Scope) -> None:
        grid = gridded.grid
        if isinstance(grid, Closure):
            order = [parameter.arg for parameter, _ in parameters_of(gridded.program.tree)]
            grid = self.invoke(grid, [Table(dict(zip(order, positional, strict=False)) | named)], {})
        site = Site(scope.module, node, gridded.program, grid, positional, named, tuple(self.assertions), self.samples)
        self.sites.append(site)

    def invoke(self, function: Closure, positional: list[Any], named: dict[str, Any]) -> Any:
        spec, scope = function.tree.args, Scope(function.module, function.scope)
        order = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
        known = positional[: positional.index(Ellipsis)] if any(each is Ellipsis for each in positional) else positional
        scope.names = dict(zip(order, known, strict=False))
        rest = Table(named)
        for parameter, default in parameters_of(function.tree):
            if parameter.arg in rest:
                scope.names[parameter.arg] = rest.pop(parameter.arg)
            elif parameter.arg not in scope.names:
                scope.names[parameter.arg] = (
                    self.evaluate(default, function.scope) if default else Opaque(parameter.arg)
                )
        for extra, value in ((spec.vararg, tuple(positional[len(order) :])), (spec.kwarg, rest)):
            scope.names |= {extra.arg: value} if extra else {}
        self.depth += 1
        try:
            if isinstance(function.tree, ast.Lambda):
                return self.evaluate(function.tree.body, scope)
            self._block(function.tree.body, scope)
        except _Return as returned:
            return returned.args[0]
        except _Jump:
            pass
        finally:
            self.depth -= 1
        return None

    def _method(self, method: Bound, positional: list[Any], named: dict[str, Any], node: ast.AST) -> Any:
        owner, name = method.owner, method.name
        if isinstance(owner, Table) and name == "update":
            for source in (*positional, named):
                owner.update(source if isinstance(source, dict) else {})
                owner.sites.update(getattr(source, "sites", {}))
            return None
        if name == "copy" and isinstance(owner, Table | list):
            return type(owner)(owner)
        if isinstance(owner, Term):
            return Opaque(opaque(node).label, owner.uses("measure"))
        if name not in (_PURE_METHODS if isinstance(owner, dict | list) else _TEXT_METHODS):
            return opaque(node)
        try:
            result = getattr(owner, name)(*(self.concrete(each) for each in positional[:1]), *positional[1:])
        except (AttributeError, LookupError, TypeError, ValueError):
            return opaque(node)
        if isinstance(owner, list):
            del owner[LONGEST_LOOP:]
        return list(result) if name in ("items", "keys", "values") else result

    def _library_call(self, callee: Opaque, positional: list[Any], named: Table, node: ast.Call) -> Any:
        name, first = callee.label, positional[0] if positional else None
        if callee.imported:
            if name in ("dict", "copy.copy", "copy.deepcopy") and (first is None or isinstance(first, dict)):
                copied = _deep_copy(first) if name == "copy.deepcopy" else Table(first or {})
                self._method(Bound(copied, "update"), [], named, node)
                return copied
            if name in ("getattr", "hasattr") and len(positional) > 1 and isinstance(first, Closure | Namespace):
                found = self.attribute(first, str(positional[1]))
                return found if name == "getattr" else not isinstance(found, Opaque)
            entry = self.dialect.entry(name)
            if entry and (entry.kind == "identity" or (entry.kind == "number" and not isinstance(first, str | float))):
                return first
            if entry and entry.spec.get("function") in terms.FUNCTIONS:
                result, *others = (
                    first
                    if len(positional) == 1 and isinstance(first, list | tuple) and first
                    else positional or [None]
                )
                for other in others:
                    result = self.symbolic(entry.spec["function"], [result, other], node)
                return (
                    result
                    if others or entry.spec["function"] in ("min", "max")
                    else self.symbolic(entry.spec["function"], [result], node)
                )
            given = [self.concrete(each) for each in positional] if name == "range" else positional
            if name in _BUILTINS and not any(isinstance(each, Opaque | Term) for each in given):
                try:
                    return _BUILTINS[name](*given)
                except (TypeError, ValueError, ArithmeticError):
                    return opaque(node)
        return self._unknown_result(callee, [*positional, *named.values()], node)

    def _unknown_result(self, callee: Opaque, given: list[Any], node: ast.Call) -> Opaque:
        """Keeps what can still be told: a tensor's element type, and whether a number follows a tensor's size."""
        method = callee.label.rpartition(".")[2]
        dtype = next((each for each in given if isinstance(each, Scalar)), None) or self.dialect.types.get(f".{method}")
        first = given[0] if given and isinstance(given[0], Opaque) else None
        names_a_type = any(keyword.arg == "dtype" for keyword in node.keywords) or (
            method in ("to", "type", "astype") and any("dtype" in getattr(each, "label", "") for each in given)
        )
        if dtype is None and not names_a_type and method.endswith(tuple(self.dialect.keeps_type)):
            dtype = callee.dtype or (first.dtype if first else None)
        numeric = callee.label.startswith("math.") or callee.label in ("int", "round", "float")
        measured = (
            callee.measured
            or callee.label == "len"
            or (numeric and any((t := as_term(each)) and t.uses("measure") for each in given))
        )
        if method == "size" and len(given) == 1:
            return Opaque(f"{callee.label.removesuffix('size')}shape[{given[0]}]", measured=True)
        words = [getattr(each, "label", each if is_plain(each) or isinstance(each, Term) else "…") for each in given]
        label = f"{callee.label}({', '.join(map(str, words))})"
        return Opaque(label[:200], bool(measured), None if measured else dtype)


def _deep_copy(value: Any) -> Any:
    if not isinstance(value, Table):
        return [_deep_copy(item) for item in value] if isinstance(value, list) else value
    copied = Table(value)
    copied.update({key: _deep_copy(item) for key, item in value.items()})
    return copied
