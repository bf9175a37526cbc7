"""Python objects across files: what an expression stands for, and what that object offers."""

from __future__ import annotations

import ast
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any

from rulecheck.dsl.values import UndecidedError
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type, function

from ...source.files import File
from ...source.targets import Target
from . import flow
from .bodies import classify, optional_callees, words_in
from .module import Binding, Function, Module, module_of, within_scope
from .nodes import PythonNode, node_for

_HOPS = 24
_FORWARD_DEPTH = 3


@fact_type
@dataclass(frozen=True)
class PythonObject:
    """What a name stands for, after following imports, re-exports, assignments and simple factories."""

    kind: Annotated[str, "`module`, `class`, `function`, `instance`, `constant`, `external` or `value`."]
    name: Annotated[str, "Its own name; for something from outside the target's Python, the dotted name."]
    module: Module
    tree: ast.AST
    # For an object that is built step by step: the scope that does so, and the variable whose attributes it sets.
    built_in: tuple[ast.AST, str] | None = None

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
    def body(self) -> str:
        """For a function: `real`, `constant`, `empty` or `throws`; one that only passes on to another counts as that
        one. A class throws if its constructor does, and is empty if no method of it or of a base can do anything.
        Anything else is `real`."""
        return self._body(_FORWARD_DEPTH)

    def _body(self, depth: int) -> str:
        if self.kind == "class":
            return self._class_body(depth)
        if not isinstance(self.tree, Function | ast.Lambda):
            return "real"
        kind, callee = classify(self.module, self.tree)
        target = resolve(self.module, callee) if callee and depth else None
        return target._body(depth - 1) if target and target.kind in ("function", "class") else kind

    def _class_body(self, depth: int) -> str:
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
        """Whether it may have attributes that Python source does not show: it is compiled, has `__getattr__`, or
        imports `*` from something compiled."""
        if self.kind == "external" or self.external_bases or self.member("__getattr__"):
            return True
        stars = self.module.bindings(self.tree).get("*", []) if self.kind == "module" else []
        return any((source := _imported(self.module, star, 0)) and source.kind == "external" for star in stars)

    @fact
    def loads(self) -> Iterator[File]:
        """The target's files that importing it, and calling it, can load: nearest first, its own included."""
        index = self.module.file.target.derived(_module_index)
        files = [self.module.file]
        for file in files:
            yield file
            if not file.is_valid():
                continue
            module = module_of(file)
            scopes = [module.tree, self.tree] if module is self.module else [module.tree]
            names = [f"/{_dotted_path(file)}"]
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
        return list(dict.fromkeys(_names(self, 0)))


def _module_object(file: File) -> PythonObject:
    module = module_of(file)
    return PythonObject("module", _dotted_path(file).rpartition(".")[2], module, module.tree)


def _dotted_path(file: File) -> str:
    return file.relative.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _module_index(target: Target) -> dict[str, File]:
    """Each file under every name that it could be imported by: from any folder that is not itself a package."""
    files = [file for file in target.files(None, None, "python") if file.name.endswith(".py")]
    packages = {posixpath.dirname(file.relative) for file in files if file.name == "__init__.py"}
    index: dict[str, File] = {}
    for file in sorted(files, key=lambda file: (file.role != "product", file.relative.count("/"))):
        parts = _dotted_path(file).split(".")
        for start in range(len(parts)):
            is_bare_name = start == len(parts) - 1 and start > 0 and file.name != "__init__.py"
            if "/".join(parts[:start]) not in packages and not is_bare_name:
                index.setdefault(".".join(parts[start:]), file)
        index.setdefault(f"/{_dotted_path(file)}", file)
    if "" in packages:
        index |= {f"{target.name}.{_dotted_path(file)}".removesuffix(".__init__"): file for file in files}
    return index


def _absolute(module: Module, imported: str) -> str:
    """The key in the module index for a name that may be relative."""
    dotted = imported.removesuffix("*")
    dotted = dotted.removesuffix(".") if dotted.strip(".") else dotted or "."
    if level := len(dotted) - len(dotted.lstrip(".")):
        package = module.file.relative.split("/")[:-level]
        dotted = "/" + ".".join([*package, *filter(None, [dotted[level:]])])
    return dotted


def _names_imported(module: Module, binding: Binding) -> list[str]:
    if isinstance(binding.site, ast.Import):
        return [alias.name for alias in binding.site.names]
    return [_absolute(module, binding.imported)] if binding.imported else []


def _imported(module: Module, binding: Binding, hops: int) -> PythonObject | None:
    dotted = _absolute(module, binding.imported or "")
    index = module.file.target.derived(_module_index)
    parts = dotted.split(".")
    # `from package import name` prefers the package's attribute, unless the package itself is asking.
    for length in (
        (len(parts) - 1, len(parts))
        if isinstance(binding.site, ast.ImportFrom) and binding.name != "*"
        else (len(parts),)
    ):
        file = index.get(".".join(parts[:length]))
        if file and length == len(parts):
            return _module_object(file)
        if file and file is not module.file and (found := _member(_module_object(file), parts[-1], hops + 1)):
            return found
    return PythonObject("external", dotted.lstrip("/"), module, binding.site)


def _of_binding(module: Module, binding: Binding, hops: int) -> PythonObject | None:
    if binding.imported:
        return _imported(module, binding, hops)
    if isinstance(binding.site, Function | ast.ClassDef):
        return PythonObject(
            "class" if isinstance(binding.site, ast.ClassDef) else "function", binding.name, module, binding.site
        )
    if isinstance(binding.site, ast.arg) and binding.name in ("self", "cls"):
        owner = next((each for each in module.ancestors(binding.site) if isinstance(each, ast.ClassDef)), None)
        return PythonObject("instance", owner.name, module, owner) if owner else None
    found = resolve(module, binding.value, hops + 1) if binding.value else None
    if found and found.kind in ("value", "instance") and found.module is module and not found.built_in:
        scope = next(module.scopes_of(binding.site), module.tree)
        return replace(found, built_in=(scope, binding.name))
    return found


def _best_of(module: Module, bindings: list[Binding], hops: int) -> PythonObject | None:
    """The latest binding that resolves. One in an `except` is a stand-in, and counts only if no other does."""

    def is_stand_in(binding: Binding) -> bool:
        return any(isinstance(each, ast.ExceptHandler) for each in module.ancestors(binding.site))

    ordered = sorted(bindings, key=is_stand_in) if len(bindings) > 1 else bindings
    return next(filter(None, (_of_binding(module, each, hops) for each in ordered)), None)


def resolve(module: Module, node: ast.expr, hops: int = 0) -> PythonObject | None:
    if hops > _HOPS:
        return None
    match node:
        case ast.Name(name):
            bindings = module.reaching(node)
            found = _best_of(module, bindings, hops)
            return found if bindings else _from_stars(module, name, hops)
        case ast.Attribute(owner, name):
            found = resolve(module, owner, hops + 1)
            if found and (member := _member(found, name, hops + 1)):
                return member
            if found is None:
                return None
            dotted = f"{found.name}.{name}" if found.kind == "external" else module.name_of(node)
            return PythonObject("external", dotted, module, node)
        case ast.Lambda():
            return PythonObject("function", "lambda", module, node)
        case ast.Subscript(owner, ast.Name("__name__")) if module.name_of(owner) == "sys.modules":
            return _module_object(module.file)
        case ast.Subscript(owner, ast.Constant(str(name))) if module.name_of(owner) == "sys.modules":
            return _imported(module, Binding("", node, imported=name), hops)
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
        return _imported(module, Binding("", call, imported=imported), hops)
    if callee and isinstance(callee.tree, Function):
        returned = [each.value for each in within_scope(callee.tree) if isinstance(each, ast.Return) and each.value]
        if returned and (found := resolve(callee.module, returned[-1], hops + 1)):
            return found
    return PythonObject("value", module.name_of(call.func), module, call)


def _exported(module: Module) -> list[str] | None:
    parts = [each.source for each in module.bindings(module.tree).get("__all__", ()) if each.source]
    texts = [node.value for part in parts for node in ast.walk(part) if isinstance(node, ast.Constant)]
    return [text for text in texts if isinstance(text, str)] if parts else None


def _exported_by(file: File) -> list[str] | None:
    return _exported(module_of(file))


def _starred_modules(module: Module, hops: int) -> Iterator[PythonObject]:
    for star in reversed(module.bindings(module.tree).get("*", [])):
        if (source := _imported(module, star, hops)) and source.kind == "module" and source.module is not module:
            yield source


def _from_stars(module: Module, name: str, hops: int) -> PythonObject | None:
    for source in _starred_modules(module, hops):
        exported = _exported(source.module)
        if (not name.startswith("_") if exported is None else name in exported) and (
            found := _member(source, name, hops + 1)
        ):
            return found
    return None


def _assigned_attributes(owner: PythonObject) -> dict[str, ast.expr]:
    found: dict[str, ast.expr] = {}
    if isinstance(owner.tree, ast.Call):
        found |= {keyword.arg: keyword.value for keyword in owner.tree.keywords if keyword.arg}
    scope, variable = owner.built_in or (None, "")
    for node in within_scope(scope) if scope else ():
        match node:
            case ast.Assign([ast.Attribute(ast.Name(subject), name)], value) if subject == variable:
                found[name] = value
            case ast.Call(ast.Name("setattr"), [ast.Name(subject), ast.Constant(str(name)), value]) if (
                subject == variable
            ):
                found[name] = value
    return found


def _member(owner: PythonObject, name: str, hops: int) -> PythonObject | None:
    if hops > _HOPS:
        return None
    try:
        if assigned := _assigned_attributes(owner).get(name):
            return resolve(owner.module, assigned, hops + 1)
        for holder in owner.lineage() if isinstance(owner.tree, ast.ClassDef | ast.Module) else ():
            bindings = holder.module.bindings(holder.tree).get(name, []) if holder.kind != "external" else []
            if found := _best_of(holder.module, bindings[::-1], hops):
                return found
        if owner.kind != "module":
            return None
        submodule = owner.module.file.target.derived(_module_index).get(f"/{_dotted_path(owner.module.file)}.{name}")
        return _module_object(submodule) if submodule else _from_stars(owner.module, name, hops)
    except UndecidedError:  # The file is listed in the report as not read.
        return None


def _names(owner: PythonObject, hops: int) -> Iterator[str]:
    yield from _assigned_attributes(owner)
    if owner.kind == "module" and (exported := _exported(owner.module)) is not None:
        yield from exported
        return
    for holder in owner.lineage() if isinstance(owner.tree, ast.ClassDef | ast.Module) else ():
        yield from (name for name in holder.module.bindings(holder.tree) if name != "*" and holder.kind != "external")
    for source in _starred_modules(owner.module, hops) if owner.kind == "module" and hops < 4 else ():
        yield from _names(source, hops + 1)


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
    file = name if isinstance(name, File) else context.target.derived(_module_index).get(name)
    return _module_object(file) if file else None
