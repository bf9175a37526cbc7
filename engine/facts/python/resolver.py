"""The one resolver: what a name stands for, through assignments, imports and decorators that are applied by a call."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from rulecheck.dsl import limits
from rulecheck.dsl.values import UndecidedError, Unknown

from .following import Bound, End, Follower, ModuleFile, joined
from .locating import in_repository

if TYPE_CHECKING:
    from .module import Binding, Function, Module

__all__ = [
    "Definition",
    "External",
    "Memo",
    "ModuleFile",
    "Resolution",
    "decorator_nodes",
    "decorators_of",
    "imported_name",
    "local_definitions",
    "may_be_named",
    "name_of",
    "names_of",
    "resolve",
    "resolve_dotted",
    "written_names",
]

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@dataclass(frozen=True)
class Definition:
    """A function, a class or an assigned expression, in a file of the repository."""

    module: Module
    node: Function | ast.ClassDef | ast.expr
    # The decorators that calls applied on the way here, outermost first, each with the module that names it.
    applied: tuple[tuple[Module, ast.expr], ...] = ()


@dataclass(frozen=True)
class External:
    """A builtin, or a name from outside the repository, with the pack's `aliases` applied."""

    name: str


Resolution = Definition | ModuleFile | External | Unknown


@dataclass(frozen=True)
class _Import:
    """A dotted name, as the file that imports it writes it."""

    dotted: str
    site: ast.AST = field(compare=False)


@dataclass(frozen=True)
class _Dynamic:
    """A value that only a run settles, such as a parameter's. Its name is its spelling, which is not in doubt."""

    cause: str = field(compare=False)


# What an expression may be, as far as its own file shows; and what it may be once imports are followed.
_Local = Definition | External | _Import | _Dynamic
_Meaning = Definition | External | ModuleFile | _Dynamic


@dataclass
class Memo:
    """What has been worked out for one module."""

    local: dict[ast.AST, list[_Local]] = field(default_factory=dict)
    imports: dict[str, list[_Meaning]] = field(default_factory=dict)
    applied: dict[ast.AST, list[ast.expr]] | None = None


def resolve(module: Module, node: ast.expr) -> Resolution:
    """What an expression stands for. One that is no reference, such as `2 * N`, is its own definition."""
    try:
        return _only(_meanings(module, _local(module, node, 0), 0), node)
    except UndecidedError as error:
        return error.unknown


def resolve_dotted(module: Module, dotted: str) -> Resolution:
    """What a dotted name stands for when this module imports it. It may be relative."""
    try:
        return _only(_imported(module, _Import(dotted, module.tree), 0), dotted)
    except UndecidedError as error:
        return error.unknown


def names_of(module: Module, node: ast.expr) -> list[str]:
    """Each name that an expression may have. What the repository defines keeps the name that this file gives it."""
    names = []
    for local in _local(module, node, 0):
        if isinstance(local, _Import):
            written = module.canonical(local.dotted)
            names += [each.name if isinstance(each, External) else written for each in _imported(module, local, 0)]
        else:
            names.append(module.canonical(local.name if isinstance(local, External) else ast.unparse(node)))
    return list(dict.fromkeys(names))


def name_of(module: Module, node: ast.expr) -> str:
    first, *others = names_of(module, node)
    if others:
        raise UndecidedError(f"`{ast.unparse(node)}` may be `{first}` or `{others[0]}`")
    return first


def written_names(module: Module, node: ast.expr) -> list[str]:
    """As `names_of`, without reading any other file."""
    found = _local(module, node, 0)
    return [module.canonical(each.dotted if isinstance(each, _Import) else ast.unparse(node)) for each in found]


def may_be_named(module: Module, node: ast.expr, fits: Callable[[str], bool]) -> bool:
    """Whether any name of an expression fits: one that this file gives it, or one that imports lead to."""
    return any(map(fits, written_names(module, node))) or any(map(fits, names_of(module, node)))


def imported_name(module: Module, node: ast.AST) -> str | None:
    match _local(module, node, 0) if isinstance(node, ast.expr) else []:
        case [_Import(dotted)]:
            return dotted
    return None


def local_definitions(module: Module, node: ast.expr) -> list[Function | ast.ClassDef]:
    """The functions and classes of this file that a plain name may stand for."""
    found = _local(module, node, 0) if isinstance(node, ast.Name) else []
    nodes = (each.node for each in found if isinstance(each, Definition))
    return list(dict.fromkeys(each for each in nodes if not isinstance(each, ast.expr)))


def decorator_nodes(module: Module, function: Function) -> list[ast.expr]:
    """A function's decorators, outermost first, with those that calls in its own file apply, as in `g = jit(g)`."""
    if module.resolved.applied is None:
        module.resolved.applied = _applied_by_calls(module)
    return [*module.resolved.applied.get(function, ()), *function.decorator_list]


def decorators_of(module: Module, function: Function) -> list[str]:
    """The names of its `decorator_nodes`. An ambiguous one gives each name that it may have."""
    return [name for each in decorator_nodes(module, function) for name in _decorator_names(module, each)]


def _only(meanings: list[_Meaning], subject: ast.expr | str) -> Resolution:
    first, *others = meanings
    if others:
        spelling = subject if isinstance(subject, str) else ast.unparse(subject)
        return Unknown(f"`{spelling}` may be {_described(first)} or {_described(others[0])}")
    return Unknown(first.cause) if isinstance(first, _Dynamic) else first


def _described(meaning: _Meaning) -> str:
    match meaning:
        case External(name):
            return f"`{name}`"
        case ModuleFile(file):
            return f"the module {file.path}"
        case Definition(module, node):
            return f"what {module.file.path}:{node.lineno} defines"
    return "a value that only a run settles"


def _meanings(module: Module, found: Iterable[_Local], hops: int) -> list[_Meaning]:
    followed = (_imported(module, each, hops) if isinstance(each, _Import) else [each] for each in found)
    return list(dict.fromkeys(meaning for meanings in followed for meaning in meanings))


def _imported(module: Module, name: _Import, hops: int) -> list[_Meaning]:
    memo = module.resolved.imports
    if name.dotted not in memo:
        if hops >= limits.IMPORT_HOPS:
            raise UndecidedError(f"`{name.dotted}` is imported through more than {limits.IMPORT_HOPS} modules")
        ends = Follower(module, in_repository).follow(module, name.dotted, name.site)
        memo[name.dotted] = list(dict.fromkeys(each for end in ends for each in _at_end(end, hops + 1)))
    return memo[name.dotted]


def _at_end(end: End, hops: int) -> list[_Meaning]:
    if isinstance(end, ModuleFile):
        return [end]
    if isinstance(end, Bound):
        found = _of_binding(end.module, end.binding, hops)
        for name in end.rest:
            found = _attributes(found, name, hops)
        return _meanings(end.module, found, hops)
    if end.is_own:
        return [_Dynamic(f"no Python source in the repository defines `{end.dotted}`")]
    return [External(end.module.canonical(end.dotted))]


def _local(module: Module, node: ast.expr, hops: int) -> list[_Local]:
    memo = module.resolved.local
    if node not in memo:
        if hops >= limits.ALIAS_HOPS:
            raise UndecidedError(f"a name on line {node.lineno} is passed on more than {limits.ALIAS_HOPS} times")
        memo[node] = [_Dynamic(f"the value on line {node.lineno} depends on itself")]
        try:
            found = list(dict.fromkeys(_alternatives(module, node, hops + 1)))
        finally:
            del memo[node]
        if sum(isinstance(each, _Import) for each in found) > limits.NAME_MEANINGS:
            raise UndecidedError(f"`{ast.unparse(node)}` may stand for more than {limits.NAME_MEANINGS} things")
        memo[node] = found
    return memo[node]


def _alternatives(module: Module, node: ast.expr, hops: int) -> list[_Local]:
    match node:
        case ast.Name(name):
            bindings = module.alternatives(module.reaching(node))
            return [each for binding in bindings for each in _of_binding(module, binding, hops)] or _free(module, name)
        case ast.Attribute(owner, name):
            return _attributes(_local(module, owner, hops), name, hops)
        case ast.NamedExpr(_, value):
            return _local(module, value, hops)
        case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name)), *_]):
            return _attributes(_local(module, owner, hops), name, hops)
        case ast.Call(ast.Name() | ast.Attribute(_, "import_module") as callee, [ast.Constant(str(name))]):
            if name.strip(".") and _Import("importlib.import_module", node) in _local(module, callee, hops):
                return [_Import(name, node)]
        case ast.Call():
            return _decorated(module, node, hops) or [Definition(module, node)]
    return [Definition(module, node)]


def _of_binding(module: Module, binding: Binding, hops: int) -> list[_Local]:
    if binding.imported:
        return [_Import(binding.imported, binding.site)]
    if isinstance(binding.site, (*_FUNCTIONS, ast.ClassDef)):
        return [Definition(module, binding.site)]
    if binding.value:
        return _local(module, binding.value, hops)
    return [_Dynamic(f"only a run settles the value of `{binding.name}`")]


def _free(module: Module, name: str) -> list[_Local]:
    """A name that the file does not bind."""
    if starred := Follower(module, in_repository).from_stars(module, (name,)):
        return [_Import(dotted, module.tree) for dotted, _ in starred]
    return [External(name) if hasattr(builtins, name) else _Dynamic(f"`{name}` is not defined")]


def _attributes(owners: list[_Local], name: str, hops: int) -> list[_Local]:
    found: list[_Local] = []
    for owner in owners:
        match owner:
            case _Import(dotted, site):
                found.append(_Import(joined(dotted, name), site))
            case External(builtin):
                found.append(External(f"{builtin}.{name}"))
            case Definition(module, ast.ClassDef() as holder) if bindings := module.final(holder, name):
                found += [each for binding in bindings for each in _of_binding(module, binding, hops)]
            case _:
                found.append(_Dynamic(f"only a run settles the attribute `{name}`"))
    return found


def _subject_of(call: ast.Call) -> ast.expr | None:
    """What a call would decorate, if it applies a decorator."""
    return (
        call.args[0] if len(call.args) == 1 and isinstance(call.args[0], ast.Name | ast.Attribute | ast.Call) else None
    )


def _decorated(module: Module, call: ast.Call, hops: int) -> list[_Local]:
    """The functions that a call decorates. It does so as `g = d(g)`, as `d(...)(g)`, or with a decorator of the
    pack's dialect; any other call that takes a function may return anything."""
    subject = _subject_of(call)
    marks = module.file.target.pack.tables.get("dialect", {}).get("decorators", ())
    if subject is None:
        return []
    has_the_form = isinstance(call.func, ast.Call) or _rebinds_function(module, call, subject)
    if not (has_the_form or (marks and _may_be_mark(module, call.func, marks, hops))):
        return []
    found = _meanings(module, _local(module, subject, hops), hops)
    functions = [each for each in found if isinstance(each, Definition) and isinstance(each.node, _FUNCTIONS)]
    if len(functions) < len(found):
        return []
    return [replace(each, applied=((module, call.func), *each.applied)) for each in functions]


def _may_be_mark(module: Module, callee: ast.expr, marks: Iterable[str], hops: int) -> bool:
    if isinstance(callee, ast.Attribute) and not any(mark.endswith(f".{callee.attr}") for mark in marks):
        return False  # Without this, every `x = x.f(y)` would be traced back to the first `x`.
    found = [each for each in _local(module, callee, hops) if isinstance(each, _Import)]
    return any(isinstance(each, External) and each.name in marks for each in _meanings(module, found, hops))


def _rebinds_function(module: Module, call: ast.Call, subject: ast.expr) -> bool:
    match module.parents.get(call), subject:
        case ast.Assign([ast.Name(target)]), ast.Name(name) if target == name:
            scope = next(module.scopes_of(call))
            return any(isinstance(each.site, _FUNCTIONS) for each in module.bindings(scope).get(name, ()))
    return False


def _applied_by_calls(module: Module) -> dict[ast.AST, list[ast.expr]]:
    applied: dict[ast.AST, list[ast.expr]] = {}
    for call in _calls_on_functions(module):
        for each in _local(module, call, 0):
            if isinstance(each, Definition) and each.module is module and each.applied:
                decorators = [node for owner, node in each.applied if owner is module]
                earlier = [node for node in applied.get(each.node, ()) if node not in decorators]
                applied[each.node] = decorators + earlier
    return applied


def _calls_on_functions(module: Module) -> Iterator[ast.Call]:
    """The calls whose only argument is spelt like a function of the file, or like the result of such a call."""
    names = {node.name for node in module.scopes if isinstance(node, _FUNCTIONS)}
    nodes = (node for node in module.parents if isinstance(node, ast.Call | ast.Assign))
    for node in sorted(nodes, key=lambda node: (node.end_lineno, node.end_col_offset)):
        subject: ast.expr | None = node.value if isinstance(node, ast.Assign) else node
        while isinstance(subject, ast.Call):
            subject = _subject_of(subject)
        if (getattr(subject, "id", None) or getattr(subject, "attr", None)) not in names:
            continue
        if isinstance(node, ast.Call):
            yield node
        else:
            names |= {target.id for target in node.targets if isinstance(target, ast.Name)}


def _decorator_names(module: Module, decorator: ast.expr) -> list[str]:
    """A decorator that is made by a call has the name of what is called, also when it was stored in a variable."""
    if isinstance(decorator, ast.Call):
        return names_of(module, decorator.func)
    match resolve(module, decorator):
        case Definition(owner, ast.Call(callee)):
            return [*names_of(module, decorator), *names_of(owner, callee)]
    return names_of(module, decorator)
