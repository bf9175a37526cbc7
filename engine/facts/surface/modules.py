"""The names that one Python module binds when it is imported, read without importing it."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from .table import ITSELF

Record = dict[str, dict[str, Any]]

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DEPRECATED = re.compile(r"(?i)deprecat")
_GLOBAL = re.compile(r"^[ \t]+global[ \t]+(\w+(?:[ \t]*,[ \t]*\w+)*)[ \t]*(?:#.*)?$", re.M)
# What binds names that the source does not spell, at any depth of the module's code.
_OPEN_ENDED = re.compile(
    r"^[^#\n]*?(?:\b(?:globals|vars)\(\)(?:\[[^\n]*\]\s*=[^=]|\.(?:update|setdefault)\b)|=\s*globals\(\)\s*$"
    r"|\bsys\.modules\[__name__\]|\bexec\([^\n]*globals\(\))",
    re.M,
)


def read_module(text: str, module: str, is_package: bool, is_stub: bool) -> Record:
    """A name may have `from`, what it is imported as, and `deprecated`. The module may have `stars`, `all`,
    `registers` (entries that it makes in `sys.modules`), `deprecated` and `dynamic` (why it may hold other names).
    A class has `home`, its module and its path there, and `bases`. Its members are under `Class.member`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {ITSELF: {"dynamic": "could not be parsed"}}
    reader = _Reader(module, module if is_package else module.rpartition(".")[0])
    if is_stub:
        reader.itself |= {"dynamic": "is compiled, and its stub may leave names out", "compiled": True}
    elif any(isinstance(each, ast.FunctionDef) and each.name == "__getattr__" for each in _statements(tree.body)):
        reader.itself["dynamic"] = "has a `__getattr__`"
    elif any(each in text for each in ("globals()", "vars()", "[__name__]")) and _OPEN_ENDED.search(text):
        reader.itself["dynamic"] = "writes to its own namespace"
    reader.read(tree.body)
    for declared in _GLOBAL.findall(text) if "global " in text else ():
        for name in re.findall(r"\w+", declared):
            reader.names.setdefault(name, {})
    if reader.exported is not None:
        reader.itself["all"] = sorted(reader.exported)
    if warning := _warning(tree.body):
        reader.itself["deprecated"] = warning
    return {ITSELF: reader.itself, **reader.names}


def _blocks(statement: ast.stmt) -> Iterator[list[ast.stmt]]:
    """The blocks of a statement that run in its own scope."""
    if not isinstance(statement, (*_FUNCTIONS, ast.ClassDef)):
        for part in (statement, *getattr(statement, "handlers", ()), *getattr(statement, "cases", ())):
            yield from (getattr(part, field, []) for field in ("body", "orelse", "finalbody"))


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        yield statement
        for block in _blocks(statement):
            yield from _statements(block)


class _Reader:
    def __init__(self, module: str, package: str) -> None:
        self.module, self.package = module, package
        self.names: Record = {}
        self.itself: dict[str, Any] = {}
        self.exported: set[str] | None = None

    def read(self, body: list[ast.stmt], is_certain: bool = True) -> None:
        for statement in body:
            if isinstance(statement, ast.If) and self._never_runs(statement.test):
                self.read(statement.orelse, is_certain)
                continue
            self._bind(statement, is_certain)
            for block in _blocks(statement):
                self.read(block, is_certain=False)

    def _never_runs(self, test: ast.expr) -> bool:
        spelling = ast.unparse(test)
        # A dynamic module declares to type checkers the names that it makes.
        is_for_checkers = spelling.rpartition(".")[2].lstrip("_") == "TYPE_CHECKING" and " " not in spelling
        return spelling == "__name__ == '__main__'" or (is_for_checkers and "dynamic" not in self.itself)

    def _bind(self, statement: ast.stmt, is_certain: bool) -> None:
        match statement:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                note = _decorated_as_deprecated(statement.decorator_list) or _warning(statement.body)
                self.names[statement.name] = {"deprecated": note} if note else {}
                if isinstance(statement, ast.ClassDef):
                    self._read_class(statement, statement.name)
            case ast.Import():
                for alias in statement.names:
                    top = alias.name.partition(".")[0]
                    self.names[alias.asname or top] = {"from": alias.name if alias.asname else top}
            case ast.ImportFrom():
                self._import_from(statement)
            case ast.Assign():
                self._assign(statement.targets, statement.value)
            case ast.AnnAssign() if statement.value or "dynamic" in self.itself:
                self._assign([statement.target], statement.value)
            case ast.AugAssign() | ast.For():
                self._assign([statement.target], getattr(statement, "value", None))
            case ast.With():
                self._assign([each.optional_vars for each in statement.items if each.optional_vars], None)
            case ast.Delete() if is_certain:
                for target in statement.targets:
                    self.names.pop(getattr(target, "id", ITSELF), None)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("__all__"), "append" | "extend"), [added])):
                self._export(added)
            case ast.Expr(ast.Call(ast.Attribute(ast.Attribute(_, "modules"), "setdefault"), [key, _])):
                self._register(key)

    def _read_class(self, definition: ast.ClassDef, path: str) -> None:
        bases = [each.value if isinstance(each, ast.Subscript) else each for each in definition.bases]
        self.names[path] |= {"home": [self.module, path], "bases": list(map(ast.unparse, bases))}
        for statement in _statements(definition.body):
            match statement:
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                    note = _decorated_as_deprecated(statement.decorator_list)
                    self.names[f"{path}.{statement.name}"] = {"deprecated": note} if note else {}
                    if isinstance(statement, ast.ClassDef):
                        self._read_class(statement, f"{path}.{statement.name}")
                case ast.Assign(targets):
                    parts = (part for target in targets for part in getattr(target, "elts", [target]))
                    self.names |= {f"{path}.{part.id}": {} for part in parts if isinstance(part, ast.Name)}
                case ast.AnnAssign(ast.Name(name)):
                    self.names[f"{path}.{name}"] = {}

    def _import_from(self, statement: ast.ImportFrom) -> None:
        base = [self.package.rsplit(".", statement.level - 1)[0]] if statement.level else []
        origin = ".".join(filter(None, [*base, statement.module]))
        for alias in statement.names:
            if alias.name == "*":
                self.itself.setdefault("stars", []).append(origin)
            else:
                self.names[alias.asname or alias.name] = {"from": f"{origin}.{alias.name}"}

    def _assign(self, targets: Iterable[ast.expr], value: ast.expr | None) -> None:
        for target in targets:
            match target:
                case ast.Name(name):
                    self.names[name] = {}
                    if name == "__all__":
                        self._export(value)
                case ast.Attribute(ast.Name(owner), member) if "home" in self.names.get(owner, {}):
                    self.names[f"{owner}.{member}"] = {}
                case ast.Tuple(parts) | ast.List(parts):
                    self._assign(parts, None)
                case ast.Starred(inner):
                    self._assign([inner], None)
                case ast.Subscript(ast.Attribute(_, "modules"), key):
                    self._register(key)

    def _register(self, key: ast.expr) -> None:
        """`*` stands for a part of the module's name that is computed."""
        self.itself.setdefault("registers", []).append(_text(key, "*", self.module))

    def _export(self, value: ast.expr | None) -> None:
        """`*` stands for a part of `__all__` that is computed."""
        parts = value.elts if isinstance(value, ast.List | ast.Tuple) else [value]
        self.exported = (self.exported or set()) | {_text(part, "*") for part in parts}


def _text(node: ast.expr | None, hole: str, module: str | None = None) -> str:
    match node:
        case ast.Name("__name__") | ast.FormattedValue(ast.Name("__name__")) if module:
            return module
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr(parts):
            return "".join(_text(part, hole, module) for part in parts)
        case ast.BinOp(left, ast.Add(), right):
            return _text(left, hole, module) + _text(right, hole, module)
    return hole


def _message(call: ast.Call) -> str:
    return " ".join(_text(call.args[0], "…").split()) if call.args else ""


def _last_name(node: ast.expr) -> str:
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def _decorated_as_deprecated(decorators: list[ast.expr]) -> str | None:
    for each in decorators:
        if _last_name(each.func if isinstance(each, ast.Call) else each).lstrip("_") == "deprecated":
            return (_message(each) if isinstance(each, ast.Call) else "").strip("…") or "deprecated"
    return None


def _warning(body: list[ast.stmt]) -> str | None:
    """A warning of deprecation that a body gives whatever its arguments are."""
    for statement in body:
        match statement:
            case ast.Expr(ast.Call(callee) as call) if _last_name(callee) == "warn":
                if _DEPRECATED.search(ast.unparse(call)):
                    return _message(call).strip("…") or "deprecated"
            case ast.With(_, inner) if found := _warning(inner):
                return found
    return None
