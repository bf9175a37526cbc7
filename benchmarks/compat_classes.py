"""Asks g++ whether a backend's classes still fit their PyTorch bases. For compat_truth.py.

A backend cannot be compiled without its vendor's toolchain. So each class is copied with only its bases and its method
declarations, one to a line, and the line of each error says which declaration it is about.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from compat_uses import DIRECTIVE, CppFile, Use, blank, closing

CLASS = re.compile(
    r"\b(?<!enum )(?:class|struct)\s+(?:[A-Z0-9_]+\s+)?(?!final\b)(?:\w+::)*(\w+)"
    r"\s*(?:final\s*)?(?::(?!:)([^;{}()]+))?\{"
)
METHOD = re.compile(r"([^(]*?[\s&*>](\w+|operator\s*\(\)))\s*\(")
NOISE = re.compile(r"\b(public|protected|private)\s*:(?!:)|\[\[.*?\]\]|\b(inline|\w+_API|\w+_EXPORT|C10_UNUSED)\b")
# Not the aliases of a template or a macro: out of their place, they can derail the parser for the rest of the file.
ALIAS = re.compile(
    r"\busing\s+(?:namespace\s+(?:at|c10|torch|std)[\w:]*|(?:at|c10d?|torch|std)::[\w:]+|\w+\s*=(?!\s*typename)[^;{\\]+);"
)
# The directive is from torch/types.h, which is slow to compile.
AS_IN_TORCH_TYPES = "namespace torch { using namespace at; }"
NEEDS_A_TOOLKIT = re.compile(r"(?i)cuda|cudnn|nccl|hip|xpu|mps|ucc|mpi\b|gloo|miopen|mkl|vulkan|metal|win")


class Method(NamedTuple):
    name: str
    declaration: str
    offset: int


class Class(NamedTuple):
    name: str
    bases: list[str]
    file: CppFile
    start: int
    end: int


class Answer(NamedTuple):
    rule: str
    use: Use
    # missing, present or undecided.
    state: str
    evidence: str = ""


def last_name(base: str) -> str:
    return base.partition("<")[0].rpartition("::")[2].strip()


def classes_in(file: CppFile) -> Iterator[Class]:
    for found in CLASS.finditer(file.code):
        bases = re.sub(r"\b(public|protected|private|virtual)\b", "", found[2] or "")
        names = [" ".join(each.split()) for each in re.findall(r"(?:[^,<]|<.*>)+", bases, re.S)]
        yield Class(found[1], names, file, found.end(), closing(file.code, found.end() - 1))


def without_defaults(parameters: str) -> str:
    kept, depth, skipping = "", 0, False
    for character in parameters:
        depth += (character in "(<{") - (character in ")>}")
        if not depth and character in "=,":
            skipping = character == "="
        kept += "" if skipping else character
    return kept


def methods_of(owner: Class) -> Iterator[Method]:
    body = DIRECTIVE.sub(lambda m: blank(m[0]), owner.file.code[owner.start : owner.end])
    body = NOISE.sub(lambda m: blank(m[0]), body)
    start = position = 0
    while mark := re.compile(r"[;{(]").search(body, position):
        position = (mark.start() if mark[0] == ";" else closing(body, mark.start())) + 1
        if mark[0] == "(":
            if re.fullmatch(r"\s*[A-Z][A-Z0-9_]+\s*", body[start : mark.start()]):
                start = position  # A macro, which needs no semicolon.
            continue
        text, offset, start = body[start : mark.start()], start, position
        head = METHOD.match(text)
        if head and head[2] != owner.name and not re.search(r"\b(static|template|using|friend|typedef)\b|=", head[1]):
            end = closing(text, head.end() - 1)
            declaration = f"{head[1]}({without_defaults(text[head.end() : end])}){text[end + 1 :]}"
            if head[1].strip() != head[2]:
                yield Method(head[2], " ".join(declaration.split()), owner.start + offset + head.start(2))


def namespaces_around(file: CppFile, offset: int) -> list[str]:
    code = file.code
    opened = re.compile(r"\bnamespace\s+([\w:]+)\s*\{").finditer(code, 0, offset)
    return [each[1] for each in opened if closing(code, each.end() - 1) > offset]


def aliases_needed(owner: Class, text: str) -> list[str]:
    """The `using` statements in a class's own file that `text` depends on."""
    needed: list[str] = []
    for alias in reversed(ALIAS.findall(owner.file.code, 0, owner.end)):
        if "namespace" in alias or name_of(alias) in re.findall(r"\w+", " ".join([text, *needed])):
            needed.insert(0, " ".join(alias.split()))
    return needed


def name_of(alias: str) -> str:
    return str(re.findall(r"\w+", alias.partition("=")[0])[-1])


def aliases_in_headers(files: list[CppFile], wanted: set[str]) -> Iterator[str]:
    """The backend's own names for PyTorch's types, which a class may have from any header that it includes."""
    for file in (each for each in files if ".h" in each.path):
        for alias in ALIAS.finditer(file.code):
            if re.search(r"\b(at|c10d?|torch)\b", alias[0]) and (
                name_of(alias[0]) in wanted or "namespace" in alias[0]
            ):
                scopes = namespaces_around(file, alias.start())
                yield "".join(f"namespace {each} {{ " for each in scopes) + alias[0] + "}" * len(scopes) + "\n"


class Probe:
    """One C++ file that holds a copy of each class of the backend that descends from one of PyTorch's."""

    def __init__(self, files: list[CppFile], declared_in: dict[str, list[str]]) -> None:
        self.files = files
        self.declared_in = declared_in
        self.own: dict[str, list[Class]] = defaultdict(list)
        for file in files:
            for each in classes_in(file):
                self.own[each.name].append(each)
        self.headers = {"ATen/core/Tensor.h", "ATen/core/ivalue.h"}
        self.lines: list[str] = []
        self.heads: dict[tuple[str, int], int] = {}
        self.methods: dict[int, list[tuple[Method, int]]] = {}
        self.parents: dict[int, list[int]] = {}
        self.copied: dict[int, Class] = {}
        for each in [each for group in self.own.values() for each in group]:
            if self.descends(each, ()):
                self.copy(each)

    def own_base(self, child: Class, base: str) -> Class | None:
        if re.match(r"(::)?(at|c10d?|torch)::", base) and last_name(base) in self.declared_in:
            return None
        others = [each for each in self.own.get(last_name(base), []) if each is not child]
        return min(others, key=lambda each: each.file is not child.file, default=None)

    def descends(self, child: Class, seen: tuple[Class, ...]) -> bool:
        for base in child.bases if child not in seen else ():
            parent = self.own_base(child, base)
            if parent and self.descends(parent, (*seen, child)):
                return True
            if not parent and not base.startswith("std::") and last_name(base) in self.declared_in:
                return True
        return False

    def add(self, line: str) -> int:
        self.lines.append(line)
        return len(self.lines)

    def copy(self, owner: Class) -> int:
        key = owner.file.path, owner.start
        if key in self.heads:
            return self.heads[key]
        self.heads[key] = 0  # Ends a cycle among classes of the same name.
        bases, parents = [], []
        for base in owner.bases:
            if (parent := self.own_base(owner, base)) and (line := self.copy(parent)):
                parents.append(line)
                scopes = namespaces_around(parent.file, parent.start)
                bases.append("::".join(["", *scopes, f"copy_{line}", parent.name]))
            else:
                bases.append(base)
                headers = self.declared_in.get(last_name(base), [])
                self.headers.update(each for each in headers if not NEEDS_A_TOOLKIT.search(each))
        methods = list(methods_of(owner))
        aliases = aliases_needed(owner, " ".join([*bases, *(each.declaration for each in methods)]))
        scopes = [*namespaces_around(owner.file, owner.start), f"copy_{len(self.lines) + len(aliases) + 2}"]
        self.add("".join(f"namespace {each} {{ " for each in scopes))
        self.lines += aliases
        head = self.add(f"struct {owner.name} {':' if bases else ''} {', '.join(bases)} {{")
        self.methods[head] = [(each, self.add(f"{each.declaration};")) for each in methods]
        self.add("};")
        # g++ refuses this definition for an abstract class, and lists the pure virtual methods.
        self.add(f"void instantiate({owner.name} by_value) {{}}")
        self.add("}" * len(scopes))
        self.heads[key], self.parents[head], self.copied[head] = head, parents, owner
        return head

    def lineage(self, head: int) -> list[int]:
        return [head, *(each for parent in self.parents[head] for each in self.lineage(parent))]

    def answers(self, compile_errors: Callable[[str], str]) -> Iterator[Answer]:
        if not self.copied:
            return
        includes = "".join(f"#include <{each}>\n" for each in sorted(self.headers))
        copies = "\n".join(self.lines)
        aliases = "".join(dict.fromkeys(aliases_in_headers(self.files, set(re.findall(r"\w+", copies)))))
        output = compile_errors(f'{includes}{AS_IN_TORCH_TYPES}\n{aliases}#line 1 "copy"\n{copies}\n')
        errors: dict[int, list[str]] = defaultdict(list)
        pure: dict[str, list[str]] = defaultdict(list)
        abstract = ""
        for line in output.splitlines():
            if error := re.match(r"copy:(\d+):\d+: error: (.*)", line):
                errors[int(error[1])].append(error[2])
                named = re.search(r"abstract type '.*?(copy_\d+)::", error[2])
                abstract = named[1] if named else ""
            elif note := re.search(r"note: +'(virtual .*)'", line):
                pure[abstract].append(note[1])
        for head in self.copied:
            yield from self.judge(head, errors, pure[f"copy_{head}"])

    def judge(self, head: int, errors: dict[int, list[str]], pure: list[str]) -> Iterator[Answer]:
        owner, lineage = self.copied[head], self.lineage(head)
        whole = owner.file.use(owner.name, owner.start)
        if broken := [error for each in lineage for error in errors[each]]:
            yield Answer("stale-override", whole, "undecided", broken[0])
            return
        # A declaration with a type that the copy lacks leaves every method of its name in doubt.
        doubts = {
            method.name: error
            for each in lineage
            for method, line in self.methods[each]
            for error in reversed(errors[line])
            if not re.search("does not override|is not virtual|cannot be overloaded|conflicting return", error)
        }
        for method, line in self.methods[head]:
            stale = [error for error in errors[line] if "cannot be overloaded" not in error]
            if re.search(r"\b(override|final)\b", method.declaration) or "conflicting return" in "".join(stale):
                use = owner.file.use(f"{owner.name}::{method.name}", method.offset)
                state = "present" if not stale else "undecided" if method.name in doubts else "missing"
                yield Answer("stale-override", use, state, "".join(stale[:1]))
        is_a_base = any(head in parents for parents in self.parents.values())
        if is_a_base or any(re.search(r"= ?0$", method.declaration) for method, _ in self.methods[head]):
            return
        instantiation = head + len(self.methods[head]) + 2
        if errors[instantiation] and not pure:
            yield Answer("unimplemented-virtual", whole, "undecided", errors[instantiation][0])
            return
        lacking = [each for each in pure if "copy_" not in each.partition("(")[0].rpartition("::")[0]]
        for declaration in lacking:
            name = last_name(declaration.partition("(")[0].rpartition("::")[2])
            state = "undecided" if name in doubts else "missing"
            yield Answer("unimplemented-virtual", whole._replace(thing=f"{owner.name}::{name}"), state, declaration)
        if not lacking:
            yield Answer("unimplemented-virtual", whole, "present")
