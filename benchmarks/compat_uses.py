"""What a backend's text asks of PyTorch: headers, macros, Python names and operators. For compat_truth.py.

It shares no code with rulecheck, so that a fault in one of rulecheck's readers cannot hide here too.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

CPP = {".h", ".hh", ".hpp", ".c", ".cc", ".cpp", ".cxx", ".cu", ".cuh", ".mu", ".muh", ".mlu", ".mm", ".inc", ".inl"}
NOT_PRODUCT = re.compile(
    r"(^|/)(tests?|test_[^/]*|[^/]*_tests?(\.\w+)?|docs?|examples?|benchmarks?|third_?party|\.\w+)(/|$)"
)
COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?\*/|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.S
)
DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w+)((?:\\\n|.)*)", re.M)
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include\s*[<"]((?:ATen|aten|c10d?|caffe2|torch|THC?)/[^>"]+)', re.M)
MACRO = re.compile(r"\b(?:TORCH|C10|AT|ATEN|CAFFE2?|REGISTER|DECLARE|DEFINE|RECORD|(?:END_)?HANDLE_TH)_[A-Z0-9_]+\b")
OPERATOR_LISTS = {None, "supported", "autograd", "aten", "official", "full_codegen", "symint"}


class Use(NamedTuple):
    thing: str
    place: str
    # The conditions around it, as written. A reader of the result decides whether they excuse it.
    guard: str = ""


class NameUse(NamedTuple):
    use: Use
    # The leading part of the name that must be a module, as in `from module import name`.
    module: str
    assigned: bool


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


class CppFile:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.with_strings = COMMENT_OR_LITERAL.sub(lambda m: blank(m[0]) if m[0][0] == "/" else m[0], text)

    @cached_property
    def code(self) -> str:
        return COMMENT_OR_LITERAL.sub(lambda m: blank(m[0]), self.with_strings)

    def use(self, thing: str, offset: int) -> Use:
        conditions: list[str] = []
        for directive in DIRECTIVE.finditer(self.with_strings, 0, offset):
            written = " ".join(directive[0].split())
            if directive[1].startswith("if"):
                conditions.append(written)
            elif directive[1].startswith("el") and conditions:
                conditions[-1] += f" {written}"
            elif directive[1] == "endif" and conditions:
                conditions.pop()
        guards = [each for each in conditions if not re.fullmatch(r"#ifndef \w+_H(PP)?_*", each)]
        line = self.with_strings.count("\n", 0, offset) + 1
        return Use(thing, f"{self.path}:{line}", "; ".join(guards))

    def headers(self) -> Iterator[Use]:
        return (self.use(found[1], found.start(1)) for found in INCLUDE.finditer(self.with_strings))

    def macros(self, known: set[str]) -> Iterator[Use]:
        # To test a macro that is not defined is no error.
        code = DIRECTIVE.sub(lambda m: m[0] if m[1] == "define" else blank(m[0]), self.code)
        return (self.use(found[0], found.start()) for found in MACRO.finditer(code) if found[0] not in known)

    def operators(self) -> Iterator[Use]:
        for block in re.finditer(r"TORCH_LIBRARY_IMPL\(\s*aten\s*,[^,]*,\s*(\w+)\s*\)\s*\{", self.with_strings):
            call = re.compile(rf'\b{block[1]}\s*\.impl\(\s*(?:TORCH_SELECTIVE_NAME\(\s*)?"(?:aten::)?([\w.]+)"\s*[,)]')
            for found in call.finditer(self.with_strings, block.end(), closing(self.code, block.end() - 1)):
                yield self.use(found[1], found.start())


def closing(code: str, opening: int) -> int:
    """The offset of the bracket that closes the one at `opening`."""
    brackets = re.compile(r"[{}]" if code[opening] == "{" else r"[()]")
    depth = 0
    for bracket in brackets.finditer(code, opening):
        depth += 1 if bracket[0] in "{(" else -1
        if not depth:
            return bracket.start()
    return len(code)


def listed_operators(path: str, text: str) -> Iterator[Use]:
    """The operators in a code generator's list, such as `xla_native_functions.yaml`."""
    section = None
    for number, line in enumerate(text.splitlines(), 1):
        if heading := re.match(r"(\w+):", line):
            section = heading[1]
        elif section in OPERATOR_LISTS and (entry := re.match(r" {0,2}- (?:func: *)?([\w.]+) *($|[(#])", line)):
            yield Use(entry[1], f"{path}:{number}")


class PythonFile(ast.NodeVisitor):
    def __init__(self, path: str, tree: ast.Module) -> None:
        self.path = path
        self.names: list[NameUse] = []
        self.operators: list[Use] = []
        # A local name's dotted name, and the part of it that was imported as a module.
        self.aliases: dict[str, tuple[str, str]] = {}
        self.aten_libraries: set[str] = set()
        self.guards: list[str] = []
        # Bodies run after the module's own statements, so they see the imports below them too.
        self.bodies: list[tuple[ast.AST, list[str], dict[str, tuple[str, str]]]] = []
        self.visit(tree)
        for function, guards, outer in self.bodies:
            self.guards, self.aliases = guards, dict(outer)
            self.generic_visit(function)

    def use(self, thing: str, node: ast.expr | ast.alias) -> Use:
        return Use(thing, f"{self.path}:{node.lineno}", "; ".join(self.guards))

    def note(self, name: str, module: str, node: ast.expr | ast.alias, assigned: bool = False) -> None:
        if name.partition(".")[0] in ("torch", "torchgen"):
            self.names.append(NameUse(self.use(name, node), module, assigned))

    def dotted(self, node: ast.expr) -> tuple[str, str] | None:
        if isinstance(node, ast.Attribute) and (owner := self.dotted(node.value)):
            return f"{owner[0]}.{node.attr}", owner[1]
        return self.aliases.get(node.id) if isinstance(node, ast.Name) else None

    def guarded(self, guard: str, nodes: list[ast.stmt] | list[ast.expr]) -> None:
        self.guards.append(guard)
        for node in nodes:
            self.visit(node)
        self.guards.pop()

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> None:
        self.bodies.append((node, list(self.guards), self.aliases))

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_arg(self, node: ast.arg) -> None:
        self.generic_visit(node)
        self.aliases.pop(node.arg, None)

    def visit_Import(self, node: ast.Import) -> None:
        for each in node.names:
            bound = each.name if each.asname else each.name.partition(".")[0]
            self.aliases[each.asname or bound] = bound, bound
            self.note(each.name, each.name, each)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        module = "." * node.level + (node.module or "")
        for each in node.names:
            name = module if each.name == "*" else f"{module}.{each.name}"
            self.aliases[each.asname or each.name] = name, module
            self.note(name, module, each)

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Store):
            self.aliases.pop(node.id, None)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        if found := self.dotted(node):
            self.note(*found, node, assigned=isinstance(node.ctx, ast.Store))
        else:
            self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> None:
        self.visit(node.value)
        value = self.dotted(node.value)
        for target in node.targets:
            self.visit(target)
            if value and isinstance(target, ast.Name):
                self.aliases[target.id] = value
            if isinstance(node.value, ast.Call) and re.match(r"[\w.]*Library\('aten'", ast.unparse(node.value)):
                self.aten_libraries.add(ast.unparse(target))

    def visit_Call(self, node: ast.Call) -> None:
        self.generic_visit(node)
        callee = node.func.attr if isinstance(node.func, ast.Attribute) else getattr(node.func, "id", "")
        first, second, *_ = [*(text_of(each) for each in node.args[:2]), "", ""]
        if second and (owner := self.dotted(node.args[0])):
            if callee == "setattr" or (callee, len(node.args)) == ("getattr", 2) or callee == "object":
                self.note(f"{owner[0]}.{second}", owner[1], node, assigned=callee == "setattr")
        elif callee in ("patch", "import_module"):
            self.note(first, first if callee == "import_module" else first.partition(".")[0], node)
        elif callee in ("impl", "register_kernel") and first:
            in_aten = ast.unparse(node.func).removesuffix(".impl") in self.aten_libraries and "::" not in first
            if in_aten or first.startswith("aten::"):
                self.operators.append(self.use(first.removeprefix("aten::"), node))

    def visit_Try(self, node: ast.Try) -> None:
        caught = [ast.unparse(each.type) if each.type else "anything" for each in node.handlers]
        self.guarded(f"try ({', '.join(caught)})", node.body)
        for handler in node.handlers:
            self.guarded("except", handler.body)
        for statement in (*node.orelse, *node.finalbody):
            self.visit(statement)

    def visit_If(self, node: ast.If | ast.IfExp) -> None:
        test = ast.unparse(node.test)
        if not re.search(r"(?i)hasattr|getattr|version|TYPE_CHECKING|torch_?\d", test):
            self.generic_visit(node)
            return
        self.guarded(f"in the test {test}", [node.test])
        for guard, branch in ((f"if {test}", node.body), (f"unless {test}", node.orelse)):
            self.guarded(guard, branch if isinstance(branch, list) else [branch])

    visit_IfExp = visit_If


def text_of(node: ast.expr) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


class Backend:
    def __init__(self, folder: Path) -> None:
        self.paths = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
        self.cpp: list[CppFile] = []
        self.python: list[PythonFile] = []
        self.listed_operators: list[Use] = []
        self.macros: set[str] = set()
        self.unread: list[str] = []
        # Folders inside PyTorch's `include` that the build puts on the include path.
        self.include_folders = {
            found
            for path in self.paths
            if re.search(r"(CMakeLists\.txt|\.cmake|setup\.py)$", path)
            for found in re.findall(r"include/(torch/[\w/]+)", (folder / path).read_text(errors="replace"))
        }
        for path in self.paths:
            suffix, product = Path(path).suffix, not NOT_PRODUCT.search(path)
            if suffix not in CPP and not (product and re.search(r"(\.py|functions\.yaml)$", path)):
                continue
            text = (folder / path).read_text(encoding="utf-8-sig", errors="replace")
            if suffix in CPP:
                self.macros.update(re.findall(r"#\s*define\s+(\w+)", text))
                # A constant or an enumerator may be spelt like a macro.
                self.macros.update(re.findall(rf"({MACRO.pattern})\s*=(?!=)", text))
                if product:
                    self.cpp.append(CppFile(path, text))
            elif suffix == ".yaml":
                self.listed_operators += listed_operators(path, text)
            elif "torch" in text:
                try:
                    self.python.append(PythonFile(path, ast.parse(text)))
                except (SyntaxError, RecursionError):
                    self.unread.append(path)
