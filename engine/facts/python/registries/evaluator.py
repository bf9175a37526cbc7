"""Runs set-up code on symbols. Both arms of a condition that is not known are taken, and nothing is imported."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from rulecheck.dsl import limits
from rulecheck.dsl.values import UndecidedError

from ..following import Bound, Follower, ModuleFile, joined
from ..locating import in_repository
from ..module import Function, Module, module_of, parameters_of
from . import library
from .values import (
    GAP,
    OPAQUE,
    Closure,
    Constant,
    Imported,
    Items,
    Made,
    Namespace,
    Object,
    Origin,
    Outside,
    Partial,
    Scope,
    Table,
    Value,
    is_settled,
    items_of,
    origin_of,
    spelling,
)


@dataclass
class _Frame:
    scope: Scope
    result: Value | None = None
    # How many of the conditions around the current statement are not known.
    doubts: int = 0


class Evaluator:
    def __init__(self, watched: tuple[str, ...]) -> None:
        self.watched = watched
        self.calls: list[Made] = []
        # Calls that were only made to see what a loop over an empty table would do.
        self.supposed: set[Made] = set()
        self.entered: set[ast.AST] = set()
        self._globals: dict[Module, Scope] = {}
        self._done: set[ast.AST] = set()
        self._active: list[ast.AST] = []
        self._steps = 0

    def globals_of(self, module: Module) -> Scope:
        return self._globals.setdefault(module, Scope(module))

    def run_once(self, module: Module, statement: ast.stmt) -> None:
        if statement not in self._done:
            self._done.add(statement)
            self._statement(statement, _Frame(self.globals_of(module)))

    def lookup(self, scope: Scope, name: str) -> Value:
        """A global is worked out when it is first read."""
        while name not in scope.names and scope.parent:
            scope = scope.parent
        module = scope.module
        if name not in scope.names:
            for binding in reversed(module.alternatives(module.final(module.tree, name))):
                top = [binding.site, *module.ancestors(binding.site)][-2]
                if binding.imported:
                    scope.names[name] = Imported(module, binding.imported, binding.site)
                elif isinstance(top, ast.stmt):
                    self.run_once(module, top)
        if name not in scope.names and name not in module.bindings(module.tree):
            starred = Follower(module, in_repository).from_stars(module, (name,))
            scope.names[name] = Imported(module, starred[0][0], module.tree) if starred else Outside(name)
        value = scope.names.get(name, OPAQUE)
        if isinstance(value, Imported):
            scope.names[name] = OPAQUE
            value = scope.names[name] = self._imported(value)
        return value

    def _imported(self, name: Imported) -> Value:
        for end in Follower(name.module, in_repository).follow(name.module, name.dotted, name.site)[:1]:
            if isinstance(end, ModuleFile):
                return Namespace(end.file)
            if not isinstance(end, Bound):
                return Outside(end.dotted)
            value = self.lookup(self.globals_of(end.module), end.binding.name)
            for attribute in end.rest:
                value = self._attribute(value, attribute, None)
            return value
        return OPAQUE

    def _block(self, statements: list[ast.stmt], frame: _Frame) -> ast.stmt | None:
        """Gives the statement that ends it early, if one certainly does."""
        return next(filter(None, (self._statement(each, frame) for each in statements)), None)

    def _statement(self, node: ast.stmt, frame: _Frame) -> ast.stmt | None:
        scope = frame.scope
        match node:
            case ast.Expr(value):
                self.value(value, scope)
            case ast.Assign(targets, value):
                result = self.value(value, scope)
                for target in targets:
                    self._assign(target, result, scope, frame.doubts > 0)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, self.value(value, scope), scope, frame.doubts > 0)
            case ast.AugAssign(target, operator, value):
                self._assign(target, self.value(ast.BinOp(target, operator, value), scope), scope)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                scope.names[node.name] = self._defined(node, scope)
            case ast.Import() | ast.ImportFrom() if scope.parent:
                for bindings in scope.module.bindings(next(scope.module.scopes_of(node))).values():
                    for each in bindings:
                        if each.site is node and each.imported:
                            scope.names[each.name] = Imported(scope.module, each.imported, node)
            case ast.Global(names):
                scope.declared_global.update(names)
            case ast.If():
                return self._branch(node, frame)
            case ast.For():
                return self._loop(node, frame)
            case ast.With(items, body):
                for item in items:
                    if item.optional_vars:
                        self._assign(item.optional_vars, self.value(item.context_expr, scope), scope)
                return self._block(body, frame)
            case ast.Try(body, _, otherwise, final):
                return self._block([*body, *otherwise, *final], frame)
            case ast.Return(value):
                result = self.value(value, scope) if value else Constant(None)
                if frame.result in (None, OPAQUE, Constant(None)):
                    frame.result = result
                return node
            case ast.Raise() | ast.Continue() | ast.Break():
                return node
        return None

    def _branch(self, node: ast.If, frame: _Frame) -> ast.stmt | None:
        truth = self._truth(node.test, frame.scope)
        if truth is not None:
            return self._block(node.body if truth else node.orelse, frame)
        frame.doubts += 1
        ends = [self._block(node.body, frame), self._block(node.orelse, frame)]
        frame.doubts -= 1
        return ends[0] if all(ends) else None

    def _loop(self, node: ast.For, frame: _Frame) -> ast.stmt | None:
        items, before = items_of(self.value(node.iter, frame.scope)), len(self.calls)
        is_watched = not items and any(getattr(each, "attr", None) in self.watched for each in ast.walk(node))
        for item in [OPAQUE] if is_watched else items:
            self._assign(node.target, item, frame.scope)
            if isinstance(end := self._block(node.body, frame), ast.Return):
                return end
        if is_watched:
            self.supposed.update(self.calls[before:])
        return None

    def _truth(self, test: ast.expr, scope: Scope) -> bool | None:
        """Only tests of what the caller gave are settled: a global or an attribute may be switched at run time."""
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                truth = self._truth(operand, scope)
                return None if truth is None else not truth
            case ast.BoolOp(operator, operands):
                truths, decisive = [self._truth(each, scope) for each in operands], isinstance(operator, ast.Or)
                return decisive if decisive in truths else None if None in truths else not decisive
            case ast.Compare(left, [operator], [right]) if self._is_given(left, scope):
                one, other = self.value(left, scope), self.value(right, scope)
                if isinstance(operator, ast.In | ast.NotIn):
                    if isinstance(other, Items | Table) and all(map(is_settled, [one, *items_of(other)])):
                        return (one in items_of(other)) == isinstance(operator, ast.In)
                elif isinstance(operator, ast.Eq | ast.Is | ast.NotEq | ast.IsNot):
                    is_function = isinstance(one, Closure) and other == Constant(None)
                    if is_function or all(isinstance(each, Constant) and is_settled(each) for each in (one, other)):
                        return (one == other) == isinstance(operator, ast.Eq | ast.Is)
                return None
        value = self.value(test, scope)
        is_fixed = isinstance(value, Constant) and is_settled(value) and self._is_given(test, scope)
        return bool(value.value) if is_fixed and isinstance(value, Constant) else None

    def _is_given(self, node: ast.expr, scope: Scope) -> bool:
        if isinstance(node, ast.Name):
            bindings = scope.module.reaching(node)
            return bool(bindings) and all(
                isinstance(each.site, ast.arg | ast.For | ast.comprehension) for each in bindings
            )
        if isinstance(node, ast.Call):
            return ast.unparse(node.func).endswith(("isinstance", "startswith", "endswith"))
        return isinstance(node, ast.Constant)

    def _assign(self, target: ast.expr, value: Value, scope: Scope, in_doubt: bool = False) -> None:
        match target:
            case ast.Name(name):
                holder = self.globals_of(scope.module) if name in scope.declared_global else scope
                if not (in_doubt and name in holder.names and value in (OPAQUE, Constant(None))):
                    holder.names[name] = value
            case ast.Tuple(targets) | ast.List(targets):
                for each, item in zip(targets, [*items_of(value), *[OPAQUE] * len(targets)], strict=False):
                    self._assign(each, item, scope)
            case ast.Subscript(owner, key) if isinstance(table := self.value(owner, scope), Table):
                table.entries[self.value(key, scope)] = value
            case ast.Attribute(owner, name) if isinstance(holder_object := self.value(owner, scope), Object):
                holder_object.attributes[name] = value

    def _defined(self, node: Function | ast.ClassDef, scope: Scope) -> Value:
        value: Value = self._class(node, scope) if isinstance(node, ast.ClassDef) else Closure(node, scope)
        for decorator in reversed(node.decorator_list):
            result = self.call(self.value(decorator, scope), [value], {}, (scope.module, decorator))
            value = result if isinstance(result, Closure | Partial | Object) else value
        return value

    def _class(self, node: ast.ClassDef, scope: Scope) -> Object:
        """Its bases and its metaclass are told of it, as Python tells them."""
        inner, origin = Scope(scope.module, scope), (scope.module, node)
        self._block(node.body, _Frame(inner))
        bases = [each for base in node.bases if isinstance(each := self.value(base, scope), Object)]
        fields = Items([Constant(ast.unparse(each.target)) for each in node.body if isinstance(each, ast.AnnAssign)])
        name = Constant(node.name, origin)
        made = Object({**inner.names, "__match_args__": fields, "__name__": name}, bases, is_class=True)
        keywords = {each.arg: self.value(each.value, scope) for each in node.keywords if each.arg}
        metaclasses = [keywords.pop("metaclass", None), *(base.metaclass for base in bases)]
        made.metaclass = next((each for each in metaclasses if isinstance(each, Object)), None)
        for base in bases:
            base.subclasses.append(made)
        if hook := next(filter(None, (base.find("__init_subclass__") for base in bases)), None):
            self.call(hook, [made], keywords, origin)
        for method in ("__new__", "__init__"):
            if made.metaclass and (hook := made.metaclass.find(method)):
                self.call(hook, [made, name, Items(list(bases)), self._members(made)], keywords, origin)
        return made

    def _members(self, owner: Value) -> Value:
        """What `vars` gives."""
        if isinstance(owner, Namespace):
            module = module_of(owner.file)
            scope, names = self.globals_of(module), module.bindings(module.tree)
            return OPAQUE if "*" in names else Table({Constant(name): self.lookup(scope, name) for name in names})
        if isinstance(owner, Object):
            return Table({Constant(name): each for name, each in owner.attributes.items()})
        return OPAQUE

    def value(self, node: ast.expr, scope: Scope) -> Value:
        self._steps += 1
        if self._steps > limits.HOST_STEPS:
            raise UndecidedError(
                f"following values in {scope.module.file.relative} takes over {limits.HOST_STEPS} steps"
            )
        origin = (scope.module, node)
        match node:
            case ast.Constant(constant):
                return Constant(constant, origin)
            case ast.Name(name):
                return self.lookup(scope, name)
            case ast.Attribute(owner, name):
                return self._attribute(self.value(owner, scope), name, origin)
            case ast.Call(callee, args, keywords):
                named = {each.arg: self.value(each.value, scope) for each in keywords if each.arg}
                for spread in (self.value(each.value, scope) for each in keywords if not each.arg):
                    named |= {
                        spelling(key): each for key, each in library.entries_of(spread).items() if is_settled(key)
                    }
                return self.call(self.value(callee, scope), self._spread(args, scope), named, origin)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return Items(self._spread(items, scope))
            case ast.Dict(keys, values):
                table = Table({})
                for key, each in zip(keys, (self.value(each, scope) for each in values), strict=True):
                    table.entries |= {self.value(key, scope): each} if key else library.entries_of(each)
                return table
            case ast.JoinedStr(parts):
                text = library.joined_text([self._formatted(each, scope) for each in parts])
                return Constant(text.value, text.origin or origin)
            case ast.BinOp(left, operator, right):
                return library.combined(self.value(left, scope), operator, self.value(right, scope))
            case ast.Subscript(owner, key):
                return library.item_at(self.value(owner, scope), self.value(key, scope))
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
                return Constant(-number)
            case ast.Lambda():
                return Closure(node, scope)
            case ast.IfExp(test, body, otherwise):
                return self.value(otherwise if self._truth(test, scope) is False else body, scope)
            case ast.BoolOp(ast.Or(), operands):
                found = (self.value(each, scope) for each in operands)
                return next((each for each in found if each not in (OPAQUE, Constant(None), Constant(""))), OPAQUE)
            case ast.ListComp(item, loops) | ast.SetComp(item, loops) | ast.GeneratorExp(item, loops):
                return Items([self.value(item, each) for each in self._rounds(loops, scope)])
            case ast.DictComp(key, item, loops):
                return Table({self.value(key, each): self.value(item, each) for each in self._rounds(loops, scope)})
        return OPAQUE

    def _formatted(self, part: ast.expr, scope: Scope) -> Value:
        if isinstance(part, ast.FormattedValue):
            return self.value(part.value, scope)
        return Constant(getattr(part, "value", GAP))

    def _rounds(self, loops: list[ast.comprehension], scope: Scope) -> Iterator[Scope]:
        for item in items_of(self.value(loops[0].iter, scope)):
            inner = Scope(scope.module, scope)
            self._assign(loops[0].target, item, inner)
            if all(self._truth(test, inner) is not False for test in loops[0].ifs):
                yield from self._rounds(loops[1:], inner) if loops[1:] else [inner]

    def _spread(self, nodes: list[ast.expr], scope: Scope) -> list[Value]:
        found: list[Value] = []
        for node in nodes:
            found += (
                items_of(self.value(node.value, scope)) if isinstance(node, ast.Starred) else [self.value(node, scope)]
            )
        return found[: limits.HOST_ITEMS]

    def _attribute(self, owner: Value, name: str, origin: Origin | None) -> Value:
        match owner:
            case Outside(dotted):
                return Outside(f"{dotted}.{name}", origin, owner)
            case Namespace(file):
                module = module_of(file)
                if file.name == "__init__.py" and name not in module.bindings(module.tree):
                    return self._imported(Imported(module, joined(".", name), module.tree))
                return self.lookup(self.globals_of(module), name)
            case Closure(node) if name == "__name__":
                return Constant(spelling(owner), (owner.scope.module, node))
            case Object() if name == "__dict__":
                return self._members(owner)
            case Object() if found := owner.find(name):
                if not isinstance(found, Closure) or (name in owner.attributes and not owner.is_class):
                    return found
                marks = {ast.unparse(each) for each in getattr(found.node, "decorator_list", ())}
                is_bound = "classmethod" in marks or not (owner.is_class or "staticmethod" in marks)
                return Partial(found, [owner], {}) if is_bound else found
        return Outside(f"{GAP}.{name}", origin, owner)

    def call(self, callee: Value, args: list[Value], keywords: dict[str, Value], origin: Origin) -> Value:
        match callee:
            case Partial(inner, earlier, named):
                return self.call(inner, [*earlier, *args], named | keywords, origin)
            case Closure():
                return self.enter(callee, args, keywords)
            case Object(is_class=True):
                instance = Object({}, [callee])
                callee.instances.append(instance)
                if initialise := callee.find("__init__"):
                    self.call(initialise, [instance, *args], keywords, origin)
                else:
                    fields = map(spelling, items_of(callee.attributes["__match_args__"]))
                    instance.attributes = dict(zip(fields, args, strict=False)) | keywords
                return instance
            case Object() if method := callee.find("__call__"):
                return self.call(method, [callee, *args], keywords, origin)
            case Made(maker, given):
                # As a decorator: the call is made again, with what it decorates.
                if callee in self.calls[-8:]:
                    self.calls.remove(callee)
                made = self._made(maker, [*given, *args, *keywords.values()], callee.origin, callee.keywords)
                return args[0] if len(args) == 1 and isinstance(args[0], Closure) else made
            case Outside(name, _, Items() | Table() | Constant() as owner):
                return library.call_method(owner, name.rpartition(".")[2], args)
            case Outside("?.__subclasses__", _, Object() as base):
                return Items(list(base.subclasses))
            case Outside("?.__new__") if args and isinstance(args[0], Object) and args[0].metaclass:
                return args[0]
            case Outside("vars" | "dir") if args:
                return self._members(args[0])
            case Outside("inspect.getmembers") if args:
                return library.call_method(self._members(args[0]), "items", [])
            case Outside("map") if len(args) == 2:
                return Items([self.call(args[0], [each], {}, origin) for each in items_of(args[1])])
            case Outside("getattr") if len(args) > 1:
                return self._attribute(args[0], spelling(args[1]), origin_of(args[1]) or origin_of(args[0]))
            case Outside(name):
                modelled = library.call_function(name, args, keywords)
                return modelled or self._made(callee, [*args, *keywords.values()], origin, keywords)
        return OPAQUE

    def _made(self, callee: Outside, given: list[Value], origin: Origin, keywords: dict[str, Value]) -> Made:
        made = Made(callee, given, origin, keywords)
        if callee.name.rpartition(".")[2] in self.watched:
            self.calls.append(made)
        return made

    def enter(self, closure: Closure, args: list[Value], keywords: dict[str, Value], blind: bool = False) -> Value:
        """`blind`: no caller is known, so a parameter without a default may be anything."""
        node = closure.node
        if self._active.count(node) > 1 or len(self._active) >= limits.HOST_CALL_DEPTH:
            return OPAQUE
        self.entered.add(node)
        scope, spec, keywords = Scope(closure.scope.module, closure.scope), node.args, dict(keywords)
        positional = len(spec.posonlyargs) + len(spec.args)
        for index, (parameter, default) in enumerate(parameters_of(node)):
            given = args[index] if index < min(len(args), positional) else keywords.pop(parameter.arg, None)
            value = given or (self.value(default, closure.scope) if default else OPAQUE)
            is_switch = blind and isinstance(value, Constant) and not isinstance(value.value, str)
            scope.names[parameter.arg] = OPAQUE if is_switch else value
        if spec.vararg:
            scope.names[spec.vararg.arg] = OPAQUE if blind else Items(args[positional:])
        if spec.kwarg:
            scope.names[spec.kwarg.arg] = Table({Constant(key): each for key, each in keywords.items()})
        frame = _Frame(scope)
        self._active.append(node)
        try:
            self._block([ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body, frame)
        finally:
            self._active.pop()
        return frame.result or OPAQUE
