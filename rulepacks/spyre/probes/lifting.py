"""Lifts a name out of a file. Only the statements that it needs are run, since real files ask for a GPU at import."""

from __future__ import annotations

import ast
import builtins
import copy
import importlib.util
import pkgutil
import types
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import triton
import triton.language as tl

from .errors import CannotRunError, in_words

_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_LOOPS = ("range", "static_range")


class Repository:
    """Its modules come before installed ones. None enters `sys.modules`, where another folder's has the same name."""

    def __init__(self, file: str, aliases: dict[str, str]) -> None:
        folder = Path(file).parent
        # Absolute imports may start at the folder or at any parent within its repository.
        top = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
        self.roots = [folder, *folder.parents[: len(folder.relative_to(top).parts) if top else 2]]
        self.roots.append(self.roots[-1] / "src")
        self.aliases = {name: meaning for name, meaning in aliases.items() if not name.startswith("triton.")}
        # Why each name that a lifted function reads could not be bound.
        self.unbound: dict[str, str] = {}
        self._modules: dict[Path, Lifted] = {}

    def lift(self, file: str, name: str) -> Any:
        try:
            return getattr(self.module(Path(file).with_suffix("")), name)
        except Exception as error:
            raise CannotRunError(f"lifting `{name}` out of {Path(file).name} raised {in_words(error)}") from None

    def module(self, stem: Path) -> Lifted:
        if stem not in self._modules:
            self._modules[stem] = Lifted(self, stem)
        return self._modules[stem]

    def imported(self, folder: Path, name: str, members: Sequence[str], level: int) -> Any:
        """As `__import__`."""
        parts = name.split(".") if name else []
        if level:
            return self.module((folder, *folder.parents)[level - 1].joinpath(*parts))
        if len(members) == 1 and (meaning := self.aliases.get(f"{name}.{members[0]}")):
            with suppress(ImportError, AttributeError):
                return types.SimpleNamespace(**{members[0]: pkgutil.resolve_name(meaning)})
        for root in self.roots if parts[0] != "triton" else ():
            stem = root.joinpath(*parts)
            is_named = _file_of(stem) or any(_file_of(stem / each) for each in members)
            if is_named or (stem.is_dir() and not importlib.util.find_spec(parts[0])):
                return self.module(stem if members else root / parts[0])
        return __import__(name, fromlist=members)


def _file_of(stem: Path) -> Path | None:
    return next((each for each in (stem / "__init__.py", Path(f"{stem}.py")) if each.is_file()), None)


class Lifted:
    """A module that binds each name when it is first asked for."""

    def __init__(self, repository: Repository, stem: Path) -> None:
        file = _file_of(stem)
        if file is None and not stem.is_dir():
            raise ModuleNotFoundError(f"No module named '{stem.name}'")

        def importing(name: str, _globals: Any = None, _locals: Any = None, members: Any = (), level: int = 0) -> Any:
            return repository.imported(file.parent if file else stem, name, members or (), level)

        self.__repository, self.__stem, self.__asked = repository, stem, set[str]()
        self.__tree = ast.parse(file.read_bytes() if file else "", str(file))
        self.__names: dict[str, Any] = {
            "__name__": f"lifted.{stem.name}",
            "__file__": str(file),
            "__builtins__": vars(builtins) | {"__import__": importing},
            # The interpreter looks for the language among a function's globals.
            "_triton_language": tl,
        }

    def __getattr__(self, name: str) -> Any:
        self.__bind(name)
        if name in self.__names:
            return self.__names[name]
        if _file_of(self.__stem / name) or (self.__stem / name).is_dir():
            return self.__repository.module(self.__stem / name)
        raise AttributeError(f"module '{self.__stem.name}' has no attribute '{name}'")

    def __bind(self, name: str) -> None:
        if name in self.__asked or name.startswith("__"):
            return
        self.__asked.add(name)
        try:
            for statement in _binding(self.__tree.body, name):
                self.__run(statement)
        except BaseException:
            self.__asked.remove(name)
            self.__names.pop(name, None)
            raise
        for star in _starred(self.__tree, name) if name not in self.__names and not hasattr(builtins, name) else ():
            with suppress(ImportError):
                self.__run(star)
        if name in self.__names:
            self.__names[name] = _looked_up_late(self.__names[name])

    def __run(self, statement: ast.stmt) -> None:
        functions = [each for each in ast.walk(statement) if isinstance(each, ast.FunctionDef)]
        for function in functions:
            # The problem already has what `autotune` and `heuristics` would give.
            function.decorator_list = list(filter(self.__is_jit, function.decorator_list)) or function.decorator_list
        later = {node for each in functions for part in each.body for node in ast.walk(part)}
        for name in _read(node for node in ast.walk(statement) if node not in later):
            self.__bind(name)
        exec(compile(ast.Module([statement], []), self.__names["__file__"], "exec", dont_inherit=True), self.__names)
        # A name that cannot be bound matters only if the function comes to it.
        for name in _read(iter(later)):
            try:
                self.__bind(name)
            except Exception as error:
                self.__repository.unbound[name] = in_words(error)

    def __is_jit(self, decorator: ast.expr) -> bool:
        callee = decorator.func if isinstance(decorator, ast.Call) else decorator
        with suppress(Exception):
            for name in _read(ast.walk(callee)):
                self.__bind(name)
            return eval(ast.unparse(callee), self.__names) is triton.jit
        return False


def _read(nodes: Iterator[ast.AST]) -> list[str]:
    return sorted({each.id for each in nodes if isinstance(each, ast.Name)})


def _binding(body: list[ast.stmt], name: str) -> Iterator[ast.stmt]:
    """Copies of the statements that bind or change a name, cut down to that."""
    for statement in body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                if (alias.asname or alias.name.partition(".")[0]) == name:
                    yield _with(statement, names=[alias])
        elif isinstance(statement, ast.If | ast.Try):
            parts = [statement, *getattr(statement, "handlers", ())]
            if any(next(_binding([*each.body, *getattr(each, "orelse", ())], name), None) for each in parts):
                handlers = [_with(each, body=_block(each, each.body, name)) for each in parts[1:]]
                body, orelse = (_block(statement, each, name) for each in (statement.body, statement.orelse))
                yield _with(statement, body=body, orelse=orelse, handlers=handlers)
        elif name in _changed(statement):
            yield copy.deepcopy(statement)


def _block(owner: ast.AST, body: list[ast.stmt], name: str) -> list[ast.stmt]:
    return list(_binding(body, name)) or [ast.copy_location(ast.Pass(), owner)]


def _with(node: Any, **fields: Any) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _changed(statement: ast.stmt) -> set[str]:
    """As in `name = ...`, `name[key] = ...` and `name.update(...)`."""
    if isinstance(statement, _DEFINITIONS):
        return {statement.name}
    changed = set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Store()) | ast.Subscript(ast.Name(name), _, ast.Store()):
                changed.add(name)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "update" | "append" | "extend"))):
                changed.add(name)
    return changed


def _starred(tree: ast.Module, name: str) -> Iterator[ast.stmt]:
    for statement in tree.body:
        if isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*":
            yield _with(statement, names=[_with(statement.names[0], name=name)])


def _looked_up_late(value: Any) -> Any:
    """The interpreter replaces the members of `triton.language`, which a name imported bare would not notice."""
    member = getattr(value, "__name__", "") if callable(value) else ""
    if member and getattr(tl, member, None) is value and (tl.core.is_builtin(value) or member in _LOOPS):
        return lambda *arguments, **keywords: getattr(tl, member)(*arguments, **keywords)
    return value
