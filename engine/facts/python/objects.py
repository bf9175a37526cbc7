"""Python objects across files: what an expression stands for, and what that object offers."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from rulecheck.dsl import limits
from rulecheck.dsl.values import UndecidedError
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type, function

from ...source.files import File
from . import flow
from .bodies import BodyKind, classify, optional_callees, words_in
from .computed import names_set_by, sets_computed_name, text_in
from .following import Bound, End, Follower, ModuleFile, exported, starred
from .locating import absolute, dotted_path, in_target, module_index
from .module import Binding, Function, Module, module_of, within_scope
from .nodes import PythonNode, node_for
from .resolver import written_names

_FORWARD_DEPTH = 5

ObjectKind = Literal["module", "class", "function", "instance", "constant", "external", "value"]


@fact_type
@dataclass(frozen=True)
class PythonObject:
    """What a name stands for, after following imports, re-exports, assignments and simple factories."""

    kind: Annotated[ObjectKind, "`module`, `class`, `function`, `instance`, `constant`, `external` or `value`."]
    name: Annotated[str, "Its own name; for something from outside the target's Python, the dotted name."]
    module: Module
    tree: ast.AST
    # For an object that is built step by step: each scope that holds it, and the variable that does so there.
    built_in: tuple[tuple[Module, ast.AST, str], ...] = ()

    def __str__(self) -> str:
        return self.name

    @fact
    def node(self) -> PythonNode:
        """Its definition; for an `external`, the place that imports or names it."""
        return node_for(self.module, self.tree)

    @fact
    def value(self) -> Any:
        """A constant's value; otherwise none."""
        return flow.constant(self.module, self.tree) if self.kind == "constant" else None

    @fact
    def body(self) -> BodyKind:
        """For a function: `real`, `constant`, `empty` or `throws`; one that only passes on to another counts as that
        one. A class throws if its constructor does, and is empty if no method of it or of a base can do anything.
        Anything else is `real`."""
        return self._body(_FORWARD_DEPTH)

    def _body(self, depth: int) -> BodyKind:
        if self.kind == "class":
            return self._class_body(depth)
        if not isinstance(self.tree, Function | ast.Lambda):
            return "real"
        kind, callee = classify(self.module, self.tree)
        target = resolve(self.module, callee) if callee and depth else None
        return target._body(depth - 1) if target and target.kind in ("function", "class") else kind

    @fact
    def passes_to(self) -> PythonObject | None:
        """The `external` that it is, or that its body only passes on to, through any functions of the target."""
        found: PythonObject | None = self
        for _ in range(_FORWARD_DEPTH):
            if found is None or not isinstance(found.tree, Function | ast.Lambda):
                break
            callee = classify(found.module, found.tree)[1]
            found = resolve(found.module, callee) if callee else None
        return found if found and found.kind == "external" else None

    def _class_body(self, depth: int) -> BodyKind:
        depth = max(depth - 1, 0)
        if (init := self.member("__init__")) and init.kind == "function" and init._body(depth) == "throws":
            return "throws"
        if self.external_bases:
            return "real"
        methods = (self.member(name) for name in self.members if not name.startswith("__") or name == "__enter__")
        works = any(each and each.kind == "function" and each._body(depth) == "real" for each in methods)
        return "real" if works else "empty"

    @fact
    def relies_on(self) -> list[str]:
        """For a function that works only through attributes that may be missing, as with `getattr(x, "f", None)`
        or `hasattr`: their names."""
        return optional_callees(self.module, self.tree) if isinstance(self.tree, Function | ast.Lambda) else []

    @fact
    def words(self) -> list[str]:
        """The names and strings in a function's body, without its docstring."""
        return words_in(self.tree) if isinstance(self.tree, Function | ast.Lambda) else []

    @fact
    def external_bases(self) -> list[str]:
        """Bases whose source is not in the target, except the `abstract` ones of the pack's `python` table."""
        abstract = self.module.file.target.pack.tables.get("python", {}).get("abstract", ())
        names = [each.name for each in self.lineage()[1:] if each.kind in ("external", "value")]
        return [name for name in names if name.rpartition(".")[2] not in abstract]

    @fact
    def is_open(self) -> bool:
        """Whether it may have attributes that Python source does not show: it has `external_bases` or `openings`."""
        return bool(self.external_bases or self.openings)

    @fact
    def openings(self) -> list[PythonObject]:
        """What may give it attributes that source does not spell out. An `external` is itself, or what it imports `*`
        from; a `function` is its `__getattr__`; a `value` is code that makes it, or sets names that it computes."""
        return list(_openings(self, {self.module.file}))

    @fact
    def loads(self) -> Iterator[File]:
        """The target's files that importing it, and calling it, can load: nearest first, its own included."""
        index = self.module.file.target.derived(module_index)
        files = [self.module.file]
        for file in files:
            yield file
            if not file.is_valid():
                continue
            module = module_of(file)
            scopes = [module.tree, self.tree] if module is self.module else [module.tree]
            names = [f"/{dotted_path(file)}"]
            for bindings in (each for scope in scopes for each in module.bindings(scope).values()):
                names += [name for binding in bindings for name in _names_imported(module, binding)]
            parents = (name.rsplit(".", cut)[0] for name in names for cut in range(name.count(".") + 1))
            files += dict.fromkeys(index[name] for name in parents if name in index and index[name] not in files)

    @fact
    def parents(self) -> list[PythonObject]:
        """A class's direct bases."""
        bases = self.tree.bases if isinstance(self.tree, ast.ClassDef) else ()
        return [found for base in bases if (found := resolve(self.module, base)) and found.tree is not self.tree]

    def lineage(self) -> list[PythonObject]:
        found = [self]
        for each in found:
            found += [parent for parent in each.parents if parent not in found]
        return found

    @fact
    def bases(self) -> list[str]:
        """The names of a class's bases, and of theirs."""
        return [each.name for each in self.lineage()[1:]]

    @fact_method
    def member(self, name: str) -> PythonObject | None:
        """An attribute that source shows it to have: of a module, a class and its bases, or a built object."""
        return _member(self, name, 0)

    @fact_method
    def offers(self, name: str) -> bool:
        """Whether the name is a function or class of the target's own. A name in `__all__` is taken on trust."""
        if self.kind == "module" and name in (self.module.file.derived(_exported_by) or ()):
            return True
        return bool((found := self.member(name)) and found.kind in ("function", "class"))

    @fact
    def members(self) -> list[str]:
        """The names of its attributes. For a module with `__all__`, those."""
        return list(dict.fromkeys(_names(self, {self.module.file})))


def module_object(file: File) -> PythonObject:
    module = module_of(file)
    return PythonObject("module", dotted_path(file).rpartition(".")[2], module, module.tree)


def _names_imported(module: Module, binding: Binding) -> list[str]:
    if isinstance(binding.site, ast.Import):
        return [alias.name for alias in binding.site.names]
    dotted = starred(binding) if binding.name == "*" else binding.imported
    return [absolute(module.file, dotted)] if dotted else []


def _imported(module: Module, dotted: str, site: ast.AST, hops: int) -> PythonObject | None:
    return _first_of(Follower(module, in_target).follow(module, dotted, site), hops)


def _first_of(ends: list[End], hops: int) -> PythonObject | None:
    return next(filter(None, (_at_end(end, hops + 1) for end in ends)), None)


def _at_end(end: End, hops: int) -> PythonObject | None:
    if isinstance(end, ModuleFile):
        return module_object(end.file)
    if isinstance(end, Bound):
        found = _of_binding(end.module, end.binding, hops)
        for name in end.rest:
            found = _member(found, name, hops) if found else None
        return found
    name = absolute(end.module.file, end.dotted).lstrip("/")
    return None if end.is_supposed else PythonObject("external", name, end.module, end.site)


def _count_hop(hops: int, node: ast.AST) -> None:
    if hops > limits.ALIAS_HOPS:
        line = getattr(node, "lineno", 1)
        raise UndecidedError(f"a value on line {line} is passed on more than {limits.ALIAS_HOPS} times")


def _of_binding(module: Module, binding: Binding, hops: int) -> PythonObject | None:
    if binding.imported:
        return _imported(module, binding.imported, binding.site, hops)
    if isinstance(binding.site, Function | ast.ClassDef):
        return PythonObject(
            "class" if isinstance(binding.site, ast.ClassDef) else "function", binding.name, module, binding.site
        )
    if isinstance(binding.site, ast.arg) and binding.name in ("self", "cls"):
        owner = next((each for each in module.ancestors(binding.site) if isinstance(each, ast.ClassDef)), None)
        return PythonObject("instance", owner.name, module, owner) if owner else None
    found = resolve(module, binding.value, hops + 1) if binding.value else None
    if found and found.kind in ("value", "instance"):
        scope = next(module.scopes_of(binding.site), module.tree)
        return replace(found, built_in=(*found.built_in, (module, scope, binding.name)))
    return found


def _best_of(module: Module, bindings: list[Binding], hops: int) -> PythonObject | None:
    return next(filter(None, (_of_binding(module, each, hops) for each in module.alternatives(bindings))), None)


def resolve(module: Module, node: ast.expr, hops: int = 0) -> PythonObject | None:
    _count_hop(hops, node)
    match node:
        case ast.Name(name):
            if bindings := module.reaching(node):
                return _best_of(module, bindings, hops)
            stars = Follower(module, in_target).from_stars(module, (name,))
            return _first_of([end for _, ends in stars for end in ends], hops)
        case ast.Attribute(owner, name):
            found = resolve(module, owner, hops + 1)
            if found and (member := _member(found, name, hops + 1)):
                return member
            if found is None:
                return None
            dotted = f"{found.name}.{name}" if found.kind == "external" else written_names(module, node)[0]
            return PythonObject("external", dotted, module, node)
        case ast.Lambda():
            return PythonObject("function", "lambda", module, node)
        case ast.Subscript(owner, ast.Name("__name__")) if "sys.modules" in written_names(module, owner):
            return module_object(module.file)
        case ast.Subscript(owner, ast.Constant(str(name))) if "sys.modules" in written_names(module, owner):
            return _imported(module, name, node, hops)
        case ast.Call(ast.Name("staticmethod" | "classmethod"), [wrapped]):
            return resolve(module, wrapped, hops + 1)
        case ast.Call(callee):
            return _result_of(module, node, resolve(module, callee, hops + 1), hops)
    try:
        return PythonObject("constant", str(flow.constant(module, node)), module, node)
    except flow.NotConstantError:
        return PythonObject("value", "a value", module, node)


def _result_of(module: Module, call: ast.Call, callee: PythonObject | None, hops: int) -> PythonObject | None:
    if callee and callee.kind == "class":
        return PythonObject("instance", callee.name, callee.module, callee.tree)
    if imported := module.dotted(call):
        return _imported(module, imported, call, hops)
    if callee and isinstance(callee.tree, Function):
        returned = [each.value for each in within_scope(callee.tree) if isinstance(each, ast.Return) and each.value]
        if returned and (found := resolve(callee.module, returned[-1], hops + 1)):
            return found
    return PythonObject("value", written_names(module, call.func)[0], module, call)


def _exported_by(file: File) -> list[str] | None:
    return exported(module_of(file))


def _builders(owner: PythonObject) -> Iterator[tuple[Module, ast.AST, str]]:
    """The scopes that may set its attributes, each with the variable that holds the object there."""
    if owner.kind == "instance" and isinstance(owner.tree, ast.ClassDef):
        inits = (each for each in owner.tree.body if isinstance(each, Function) and each.name == "__init__")
        yield from ((owner.module, init, "self") for init in inits)
    yield from owner.built_in


def _own_setters(file: File) -> list[ast.AST]:
    if not any(word in file.text for word in ("globals()", "sys.modules")):
        return []
    module, itself = module_of(file), "sys.modules[__name__]"
    assignments = (node for node in module.parents if isinstance(node, ast.Assign))
    aliases = {
        ast.unparse(each.targets[0])
        for each in assignments
        if isinstance(each.value, ast.Subscript) and ast.unparse(each.value) == itself
    }
    return [node for node in module.parents if sets_computed_name(node, {itself, "globals()", *aliases})]


def _setters(owner: PythonObject) -> Iterator[tuple[Module, ast.AST]]:
    """The code that gives it attributes by computed names."""
    for home, scope, variable in _builders(owner):
        yield from ((home, node) for node in ast.walk(scope) if sets_computed_name(node, {variable}))
    if owner.kind == "module":
        yield from ((owner.module, node) for node in owner.module.file.derived(_own_setters))


def _computed_member(owner: PythonObject, name: str, hops: int) -> PythonObject | None:
    found = ((home, each) for home, node in _setters(owner) for each in names_set_by(home, node) if each.name == name)
    for home, (_, value, variables) in found:
        match value:
            case ast.Name(variable) if variable in variables:
                value = variables[variable]
            case ast.Call(ast.Name("getattr"), [holder, key]) if attribute := text_in(key, variables):
                source = resolve(home, holder, hops + 1)
                if source and source.kind == "external":
                    return PythonObject("external", f"{source.name}.{attribute}", home, value)
                return _member(source, attribute, hops + 1) if source else None
        return resolve(home, value, hops + 1) if value in home.parents else None
    return None


def _openings(owner: PythonObject, seen: set[File]) -> Iterator[PythonObject]:
    module, tree = owner.module, owner.tree
    if owner.kind == "external" or (owner.kind == "value" and not _is_plain_namespace(owner)):
        yield owner
    if fallback := owner.member("__getattr__"):
        yield fallback
    yield from (PythonObject("value", "computed names", home, node) for home, node in _setters(owner))
    for star in module.bindings(tree).get("*", []) if owner.kind == "module" else ():
        source = in_target(module.file, starred(star))
        if source is None:
            yield PythonObject("external", absolute(module.file, starred(star)).lstrip("/"), module, star.site)
        elif source not in seen and exported(module_of(source)) is None:
            seen.add(source)
            yield from _openings(module_object(source), seen)


def _is_plain_namespace(value: PythonObject) -> bool:
    """Whether the call that makes it gives it no attributes but those that the call spells out."""
    match value.tree:
        case ast.Call(ast.Name("type"), [_, ast.Tuple(bases), ast.Dict(keys)]):
            return all(isinstance(key, ast.Constant) for key in keys) and not bases
        case ast.Call(_, _, keywords):
            makers = ("ModuleType", "SimpleNamespace", "object")
            return value.name.rpartition(".")[2] in makers and all(keyword.arg for keyword in keywords)
    return False


def _assigned_attributes(owner: PythonObject) -> dict[str, tuple[Module, ast.expr]]:
    found: dict[str, tuple[Module, ast.expr]] = {}
    match owner.tree:
        case ast.Call(ast.Name("type"), [_, _, ast.Dict(keys, values)]):
            pairs = zip(keys, values, strict=True)
            found |= {str(key.value): (owner.module, value) for key, value in pairs if isinstance(key, ast.Constant)}
        case ast.Call(_, _, keywords):
            found |= {keyword.arg: (owner.module, keyword.value) for keyword in keywords if keyword.arg}
    for module, scope, variable in _builders(owner):
        for node in within_scope(scope):
            match node:
                case ast.Assign([ast.Attribute(ast.Name(subject), name)], value) | ast.Call(
                    ast.Name("setattr"), [ast.Name(subject), ast.Constant(str(name)), value]
                ) if subject == variable:
                    found[name] = module, value
    return found


def _member(owner: PythonObject, name: str, hops: int) -> PythonObject | None:
    _count_hop(hops, owner.tree)
    if (assigned := _assigned_attributes(owner).get(name)) and (given := resolve(*assigned, hops + 1)):
        return given
    if owner.kind == "module":
        file = owner.module.file
        submodule = file.target.derived(module_index).get(f"/{dotted_path(file)}.{name}")
        if submodule and name not in owner.module.bindings(owner.tree):
            return module_object(submodule)
        written = _first_of(Follower(owner.module, in_target).member(file, (name,)), hops)
        return written or _computed_member(owner, name, hops)
    for holder in owner.lineage() if isinstance(owner.tree, ast.ClassDef) else ():
        bindings = holder.module.bindings(holder.tree).get(name, []) if holder.kind != "external" else []
        if found := _best_of(holder.module, bindings[::-1], hops):
            return found
    return _computed_member(owner, name, hops)


def _names(owner: PythonObject, seen: set[File]) -> Iterator[str]:
    yield from _assigned_attributes(owner)
    if owner.kind == "module" and (listed := exported(owner.module)) is not None:
        yield from listed
        return
    for holder in owner.lineage() if isinstance(owner.tree, ast.ClassDef | ast.Module) else ():
        yield from (name for name in holder.module.bindings(holder.tree) if name != "*" and holder.kind != "external")
    for star in reversed(owner.module.bindings(owner.tree).get("*", [])) if owner.kind == "module" else ():
        if (source := in_target(owner.module.file, starred(star))) and source not in seen:
            seen.add(source)
            yield from _names(module_object(source), seen)


@function
def python_object(node: PythonNode | None) -> PythonObject | None:
    """What an expression or a definition stands for, following imports through the target's files."""
    if node is None:
        return None
    if isinstance(node.tree, Function | ast.ClassDef):
        return _of_binding(node.module, Binding(node.tree.name, node.tree), 0)
    tree = node.tree.value if isinstance(node.tree, ast.keyword) else node.tree
    return resolve(node.module, tree) if isinstance(tree, ast.expr) else None


@function
def python_module(context: Any, name: Any) -> PythonObject | None:
    """The target's module with a dotted name, or that a file is."""
    file = name if isinstance(name, File) else context.target.derived(module_index).get(name)
    return module_object(file) if file else None
