"""Works out the tests around a use for one version of a library: true, false, open, or in doubt."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any, NamedTuple, Protocol

from packaging.version import Version

from rulecheck.dsl import limits

from ..module import Function, parameters_of
from .records import Attempt, Bound, Either, Guard, Guards, Outcome, Reference, Scope, Test


class Undecided(Enum):
    # Nothing to do with the library's version, so it may go either way.
    OPEN = "open"
    # It depends on the version, in a way that could not be followed.
    DOUBT = "doubt"


OPEN, DOUBT = Undecided.OPEN, Undecided.DOUBT
Truth = bool | Undecided


class Library(Protocol):
    packages: tuple[str, ...]
    version: str | None

    def has(self, reference: Reference) -> Truth: ...

    def own_binding(self, reference: Reference) -> tuple[Scope, list[str]] | None: ...

    def resolved(self, reference: Reference) -> Reference: ...


class _VersionText(str):
    """Text that compares as a version, as a library's own `__version__` may."""


class _Helper(NamedTuple):
    definition: Function
    scope: Scope


class _Frame(NamedTuple):
    scope: Scope
    # The guards that are known to hold here.
    context: Guards
    # The arguments and locals of a helper that is being followed.
    values: dict[str, Any]


_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt,
    ast.GtE: operator.ge, ast.Is: operator.is_, ast.IsNot: operator.is_not,
    ast.In: lambda item, items: item in items, ast.NotIn: lambda item, items: item not in items,
}  # fmt: skip
_BUILTINS: dict[str, Callable[..., Any]] = {
    **{each.__name__: each for each in (int, float, str, bool, tuple, list, len, any, all, min, max)},
    "map": lambda convert, items: [convert(item) for item in items],
}
_VERSION_PARSERS = re.compile(r"(?:^|\.)(?:version\.parse|parse_version|\w*Version)$")
_TEXT_METHODS = frozenset({"split", "rsplit", "partition", "rpartition", "startswith", "endswith", "strip", "lstrip",
                           "rstrip", "lower", "join", "isdigit", "removeprefix", "removesuffix"})  # fmt: skip
_VERSION_PARTS = frozenset({"major", "minor", "micro", "release", "base_version", "public", "is_prerelease"})
_NOT_RETURNED = object()


def all_hold(truths: Iterable[Truth]) -> Truth:
    seen = set()
    for each in truths:
        if each is False:
            return False
        seen.add(each)
    return DOUBT if DOUBT in seen else OPEN if OPEN in seen else True


def negated(truth: Truth) -> Truth:
    return truth if isinstance(truth, Undecided) else not truth


def any_holds(truths: Iterable[Truth]) -> Truth:
    return negated(all_hold(map(negated, truths)))


def _undecided(values: Iterable[Any]) -> Undecided | None:
    """What becomes of a computation on these values, if one of them is not known."""
    values = list(values)
    if not any(isinstance(each, Undecided | Reference) for each in values):
        return None
    return DOUBT if any(each is DOUBT or isinstance(each, _VersionText | Version) for each in values) else OPEN


def _truth(value: Any) -> Truth:
    return value if isinstance(value, Undecided) else OPEN if isinstance(value, Reference) else bool(value)


def _is_switch(value: ast.AST | None) -> bool:
    """A bare `True`, `False` or `None` is a setting or a state, which other code may change."""
    return isinstance(value, ast.Constant) and isinstance(value.value, bool | None)


def _as_version(value: Any) -> Version:
    return Version(".".join(map(str, value)) if isinstance(value, tuple) else str(value))


class Conditions:
    def __init__(self, library: Library) -> None:
        self.library = library
        self._known: dict[Guard, Truth] = {}
        self._depth = self._steps = 0
        names = "|".join(map(re.escape, library.packages))
        self._names_the_version = re.compile(rf"(?i)(?:{names})_?(?:ver(?:sion)?(?![a-z])|v?\d)")

    def hold(self, guards: Iterable[Guard]) -> Truth:
        return all_hold(map(self.holds, guards))

    def holds(self, guard: Guard) -> Truth:
        if guard not in self._known:
            self._known[guard] = OPEN  # For a guard that depends on itself.
            self._known[guard] = self._holds(guard)
        return self._known[guard]

    def _holds(self, guard: Guard) -> Truth:
        match guard:
            case Test(expression, wanted, scope, context):
                self._steps = self._steps if self._depth else 0
                truth = _truth(self.value(expression, _Frame(scope, context, {})))
                return truth if wanted else negated(truth)
            case Outcome(attempt, failed):
                return negated(self.succeeds(attempt)) if failed else self.succeeds(attempt)
            case Either(paths):
                return any_holds(map(self.hold, paths))
        return True

    def succeeds(self, attempt: Attempt) -> Truth:
        """Whether the library has all that a `try` asks of it. Open if it asks nothing, or imports something else."""
        truths: list[Truth] = []
        for use in attempt.uses:
            reference = self.library.resolved(use.reference)
            is_asked = reference.dotted.partition(".")[0] in self.library.packages
            if is_asked and use.action != "write":
                inner = use.guards[use.guards.index(attempt) :]
                truths.append(any_holds([self.library.has(reference), negated(self.hold(inner))]))
            elif use.action == "import":
                truths.append(OPEN)
        found = all_hold(truths or [OPEN])
        return OPEN if found is False and not attempt.caught else found

    def value(self, node: ast.expr, frame: _Frame) -> Any:
        self._steps += 1
        if self._depth > limits.EXPRESSION_DEPTH or self._steps > limits.HOST_ITEMS:
            return OPEN  # A test of a version is short. This is ordinary code, which may go either way.
        self._depth += 1
        try:
            found = self._value(node, frame)
        except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
            found = OPEN if not self._mentions_version(node, frame) else DOUBT
        finally:
            self._depth -= 1
        if type(found) in (str, tuple, list) and len(repr(found)) > limits.TERM_LENGTH:
            return OPEN
        if found is OPEN or isinstance(found, Reference):
            name = getattr(node, "id", None) or getattr(node, "attr", "")
            is_own = not isinstance(found, Reference) or found.dotted.partition(".")[0] not in self.library.packages
            return DOUBT if is_own and self._names_the_version.search(name) else found
        return found

    def _mentions_version(self, node: ast.AST, frame: _Frame) -> bool:
        names = (each for each in ast.walk(node) if isinstance(each, ast.Name | ast.Attribute) and each is not node)
        return _undecided([OPEN, *(self.value(each, frame) for each in names)]) is DOUBT

    def _value(self, node: ast.expr, frame: _Frame) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return frame.values[name] if name in frame.values else self._named(name, frame, node.lineno)
            case ast.Attribute(owner, name):
                return self._attribute(self.value(owner, frame), name)
            case ast.UnaryOp(ast.Not(), operand):
                return negated(_truth(self.value(operand, frame)))
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
                return -number
            case ast.BoolOp(word, operands):
                truths = (_truth(self.value(each, frame)) for each in operands)
                return all_hold(truths) if isinstance(word, ast.And) else any_holds(truths)
            case ast.IfExp(test, body, orelse):
                truth = _truth(self.value(test, frame))
                return truth if isinstance(truth, Undecided) else self.value(body if truth else orelse, frame)
            case ast.Compare(ast.Constant(str(name)), [ast.In() | ast.NotIn() as word], [
                ast.Call(ast.Name("dir" | "vars"), [owner]) | ast.Attribute(owner, "__dict__")
            ]):  # fmt: skip
                found = self._has(self.value(owner, frame), name)
                return found if isinstance(word, ast.In) else negated(found)
            case ast.Compare(left, words, rights):
                values = [self.value(each, frame) for each in (left, *rights)]
                return all_hold(map(self._compare, words, values, values[1:]))
            case ast.Call():
                return self._call(node, frame)
            case ast.Tuple(parts) | ast.List(parts) | ast.Set(parts):
                values = [self.value(each, frame) for each in parts]
                return _undecided(values) or (list(values) if isinstance(node, ast.List) else tuple(values))
            case ast.Subscript(owner, index):
                values = [self.value(owner, frame), self.value(index, frame)]
                return _undecided(values) or values[0][values[1]]
            case ast.Slice(lower, upper, step):
                values = [each and self.value(each, frame) for each in (lower, upper, step)]
                return _undecided(values) or slice(*values)
            case ast.BinOp(left, ast.Add() | ast.Mult() as word, right):
                a, b = values = [self.value(left, frame), self.value(right, frame)]
                return _undecided(values) or (a + b if isinstance(word, ast.Add) else float(a) * float(b))
            case ast.GeneratorExp(item, [loop]) | ast.ListComp(item, [loop]) if isinstance(loop.target, ast.Name):
                items = self.value(loop.iter, frame)
                if undecided := _undecided([items]):
                    return undecided
                frames = [frame._replace(values={**frame.values, loop.target.id: each}) for each in items]
                kept = [all_hold(_truth(self.value(test, each)) for test in loop.ifs) for each in frames]
                values = [self.value(item, each) for each, keep in zip(frames, kept, strict=True) if keep]
                return _undecided([*kept, *values]) or values
        return DOUBT if self._mentions_version(node, frame) else OPEN

    def _compare(self, word: ast.cmpop, left: Any, right: Any) -> Truth:
        if isinstance(left, Reference) and right is None and self.library.has(left) is True:
            return isinstance(word, ast.IsNot | ast.NotEq)
        if undecided := _undecided([left, right]):
            return undecided
        is_order = not isinstance(word, ast.In | ast.NotIn | ast.Is | ast.IsNot)
        if is_order and any(isinstance(each, _VersionText | Version) for each in (left, right)):
            left, right = _as_version(left), _as_version(right)
        return bool(_COMPARISONS[type(word)](left, right))

    def _named(self, name: str, frame: _Frame, line: int | None = None) -> Any:
        holder = frame.scope.holder(name)
        if holder is None:
            return _BUILTINS.get(name, OPEN)
        bindings = holder.names[name]
        if not any(each.guards for each in bindings) and _is_switch(bindings[-1].value):
            return OPEN
        if holder is frame.scope and line:
            earlier = [each for each in bindings if each.line <= line]
            if len(earlier) < len(bindings) and earlier and isinstance(earlier[-1].value, ast.Constant):
                return OPEN  # A loop may come back here with the later value.
            bindings = earlier
        candidates = []
        for bound in reversed(bindings):
            own = (each for each in bound.guards if each not in frame.context)
            is_made = all_hold(self.succeeds(each) if isinstance(each, Attempt) else self.holds(each) for each in own)
            if is_made is False:
                continue
            candidates.append(is_made if is_made is DOUBT else self._bound(bound, holder))
            if is_made is True:
                break
        # An empty list is there to be filled.
        is_single = candidates and all(each == candidates[0] and each != [] for each in candidates)
        return candidates[0] if is_single else _undecided([OPEN, *candidates])

    def _bound(self, bound: Bound, scope: Scope) -> Any:
        if bound.reference:
            return self._imported(bound.reference)
        if isinstance(bound.value, Function):
            return _Helper(bound.value, scope)
        if bound.value is None:
            return OPEN
        return self.value(bound.value, _Frame(scope, bound.guards, {}))

    def _imported(self, reference: Reference) -> Any:
        dotted = reference.dotted
        if dotted.endswith(".TYPE_CHECKING"):
            return False
        if dotted.partition(".")[0] in self.library.packages:
            return self._version() if dotted.endswith(".__version__") else reference
        if own := self.library.own_binding(reference):
            scope, (name, *attributes) = own
            found = self.value(ast.Name(name, lineno=0), _Frame(scope, (), {}))
            for attribute in attributes:
                found = self._attribute(found, attribute)
            return found
        return reference

    def _version(self) -> Any:
        return _VersionText(self.library.version) if self.library.version else DOUBT

    def _attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Reference):
            return self._imported(owner.member(name))
        if isinstance(owner, Version):
            return getattr(owner, name) if name in _VERSION_PARTS else DOUBT
        if isinstance(owner, str) and name in _TEXT_METHODS:
            return getattr(owner, name)
        return _undecided([OPEN, owner])

    def _has(self, owner: Any, name: Any) -> Truth:
        if isinstance(owner, Reference) and isinstance(name, str):
            return self.library.has(owner.member(name))
        return OPEN

    def _call(self, node: ast.Call, frame: _Frame) -> Any:
        callee = self.value(node.func, frame)
        arguments = [self.value(each, frame) for each in node.args]
        keywords = {each.arg or "": self.value(each.value, frame) for each in node.keywords}
        name = callee.dotted if isinstance(callee, Reference) else getattr(node.func, "id", "")
        match name, arguments:
            case "hasattr", [owner, attribute]:
                return self._has(owner, attribute)
            case "getattr", [Reference() as owner, str(attribute), *default]:
                is_absent = default and self._has(owner, attribute) is False
                return default[0] if is_absent else self._attribute(owner, attribute)
            case "importlib.util.find_spec", [str(module)]:
                wanted = Reference(module, module.count(".") + 1)
                return None if self.library.has(wanted) is False else wanted
            case "importlib.metadata.version", [str(package)] if package in self.library.packages:
                return self._version()
            case _, [str(text)] if isinstance(callee, Reference) and _VERSION_PARSERS.search(name):
                return Version(text)
        if isinstance(callee, _Helper):
            return self._follow(callee, arguments, keywords)
        if undecided := _undecided([callee, *arguments, *keywords.values()]):
            return undecided
        # Only the builtins and the methods of text that are listed above come this far.
        return callee(*arguments, **keywords)

    def _follow(self, helper: _Helper, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        parameters = parameters_of(helper.definition)
        outside = _Frame(helper.scope, (), {})
        values = {each.arg: self.value(default, outside) if default else OPEN for each, default in parameters}
        values |= dict(zip(list(values), arguments, strict=False)) | keywords
        if rest := helper.definition.args.vararg:
            values[rest.arg] = tuple(arguments[len(helper.definition.args.args) :])
        frame = _Frame(Scope(helper.scope.file, helper.scope), (), values)
        found = self._run(helper.definition.body, frame)
        return None if found is _NOT_RETURNED else found

    def _run(self, body: list[ast.stmt], frame: _Frame) -> Any:
        for statement in body:
            found = _NOT_RETURNED
            match statement:
                case ast.Return(value):
                    return value and self.value(value, frame)
                case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                    _unpack(target, self.value(value, frame), frame.values)
                case ast.If(test, then, orelse):
                    truth = _truth(self.value(test, frame))
                    found = truth if isinstance(truth, Undecided) else self._run(then if truth else orelse, frame)
                case ast.Import(names):
                    tops = (each.name if each.asname else each.name.partition(".")[0] for each in names)
                    frame.values.update({a.asname or top: Reference(top) for a, top in zip(names, tops, strict=True)})
                case ast.ImportFrom(str(origin), names, 0):
                    for each in names:
                        frame.values[each.asname or each.name] = self._imported(Reference(f"{origin}.{each.name}"))
                case ast.Expr() | ast.Assert() | ast.Pass():
                    pass
                case _:
                    found = OPEN
            if found is OPEN:
                return DOUBT if self._mentions_version(ast.Module(body, []), frame) else OPEN
            if found is not _NOT_RETURNED:
                return found
        return _NOT_RETURNED


def _unpack(target: ast.expr, value: Any, values: dict[str, Any]) -> None:
    if isinstance(target, ast.Name):
        values[target.id] = value
    for index, part in enumerate(getattr(target, "elts", ())):
        _unpack(part, _undecided([value]) or value[index], values)
