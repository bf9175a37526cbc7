"""`rulecheck facts`: a file's syntax tree, and what a rule could read there."""

from __future__ import annotations

import inspect
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rulecheck.dsl.builder import PackBuilder
from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.loader import builtin_packs
from rulecheck.dsl.reading import parse_document
from rulecheck.dsl.values import UndecidedError, Unknown
from rulecheck.dsl.vocabulary import members

from ..evaluate.review import Review
from ..facts.cpp.calls import cpp_calls
from ..facts.cpp.definitions import cpp_classes, cpp_functions
from ..facts.kernels.analyses.padding import Padding, padding
from ..facts.kernels.graph.nodes import Operation, Value
from ..facts.kernels.graph.values import arg
from ..facts.kernels.program import Program, programs
from ..options.jobs import Job
from ..options.settings import make_settings
from ..render.painting import WIDTH, Painter, wrapped
from ..running.locating import find_targets
from ..session import choose_jobs
from ..source.codebase import Codebase
from ..source.discovery import NoTargetError
from ..source.files import File
from ..source.languages import LANGUAGES, language_for
from ..source.nodes import Node, span_of
from ..source.targets import Location
from .wording import attempt, brief, facts_of, is_empty, spelled

_NO_PACK = "none"
_TILE_LISTS = ("parameters", "descriptors", "loops", "accesses", "axes", "operations", "values")
_DEEPEST_INDENT = 30
_LONGEST_LIST = 8


def split_place(argument: str) -> tuple[str, int | None]:
    """FILE, FILE:LINE, or FILE:LINE:COLUMN as reports print it."""
    found = None if os.path.exists(argument) else re.fullmatch(r"(.+?):(\d{1,9})(?::\d+)?", argument)
    path, line = (found[1], int(found[2])) if found else (argument, None)
    if not os.path.isfile(path):
        raise RulecheckError(f"{path} is not a file" if os.path.exists(path) else f"{path} does not exist")
    if not language_for(path):
        raise RulecheckError(f"{path} has no syntax tree: the languages are {' and '.join(LANGUAGES)}")
    return path, line


def job_for(path: str, configured: list[Job]) -> Job:
    """The configured pack that reviews the file, or else a built-in one whose layout it fits, or else an empty one."""
    here = Path(path).resolve()
    for job in configured:
        is_covered = any(here.is_relative_to(Path(folder).resolve()) for folder in job.paths or ())
        if is_covered and (not job.pack.layouts or _fitted(job, path)):
            return job
    for job in choose_jobs(list(builtin_packs()), None):
        if _fitted(job, path):
            return job
    builder = PackBuilder(lambda kind, text, place: [])
    builder.add_manifest(parse_document(f"{{name: {_NO_PACK}, version: 1, sections: [{{id: x}}]}}", "pack.yaml"), [])
    pack = builder.finish((Path(),))
    return Job(pack, make_settings(pack, {}, {}))


def _fitted(job: Job, path: str) -> Location | None:
    try:
        return find_targets(job.pack, path, job.settings)[0] if job.pack.layouts else None
    except NoTargetError:
        return None


def show_facts(job: Job, path: str, line: int | None, paint: Painter) -> list[str]:
    folder, name = os.path.split(path)
    location = _fitted(job, path) or Location(folder or ".", None, name, loose=True)
    file = Review(job.pack, location, job.settings).target.open(name)
    try:
        file.require_valid()
        count = len(file.text.removesuffix("\n").split("\n"))
        if line is not None and not 1 <= line <= count:
            raise RulecheckError(f"{path} has no line {line}: its lines are 1 to {count}")
        return list(_Page(file, line, paint).lines())
    except UndecidedError as error:
        raise RulecheckError(error.unknown.reason) from None


class _Page:
    def __init__(self, file: File, line: int | None, paint: Painter) -> None:
        self.file = file
        self.line = line
        self.paint = paint
        self.types: dict[type, None] = {}

    def lines(self) -> Iterator[str]:
        file, pack = self.file, self.file.target.pack.name
        place = f"{file.path}:{self.line}" if self.line else file.path
        about = "no pack" if pack == _NO_PACK else f"pack {pack}"
        yield self.paint(place, "strong") + self.paint(f" · {file.language} · {about}", "quiet")
        yield from self._tree()
        if file.language == "python":
            for program in programs(file):
                yield from self._program(program)
        elif self.line:
            yield from self._definitions(self.line)
        yield ""
        if not self.line:
            yield self.paint(f"For the facts at a line: rulecheck facts {file.path}:LINE", "quiet")
            return
        common = " ".join(f".{name}" for name, entry in members(Node).items() if entry.run is None)
        notes = ["Left out: what is none or empty, and what repeats a node's text or its parent's facts."]
        notes += [f"Every node has {common}"]
        notes += [f"{cls.__name__} methods: {methods}" for cls in self.types if (methods := _methods(cls))]
        yield from (self.paint(text, "quiet") for note in notes for text in wrapped(note, "", "  "))

    def _tree(self) -> Iterator[str]:
        """Without recursion, because a long chain of operators makes a deep tree."""
        assert self.file.root is not None
        yield ""
        around: list[str] = []
        pending: list[tuple[Node, str | None, int, dict[str, str]]] = [(self.file.root, None, 0, {})]
        while pending:
            node, field, depth, inherited = pending.pop()
            if self.line and not depth and (node.line < self.line or node.parent is None):
                around.append(f"{field}: ({node.kind})" if field else f"({node.kind})")
                below = 0
            else:
                if around:
                    yield from (self.paint(text, "quiet") for text in wrapped(" ".join(around), "in ", "   "))
                    around = []
                facts = self._node_facts(node) if self.line else {}
                yield from self._node(node, field, depth, {k: v for k, v in facts.items() if inherited.get(k) != v})
                below, inherited = depth + 1, inherited | facts
            for index, child in reversed(list(enumerate(node.syntax.children))):
                inner = Node.of(self.file, child)
                if child.is_named and self._is_shown(inner, node, below):
                    pending.append((inner, node.syntax.field_name_for_child(index), below, inherited))
        if around:
            yield f"No node starts on this line. It is in {' '.join(around)}"

    def _is_shown(self, node: Node, parent: Node, depth: int) -> bool:
        """What covers the line, and the rest of a statement that starts on it, apart from its body."""
        if self.line is None or node.line <= self.line <= node.end_line:
            return True
        return depth > 0 and parent.parent is not None and not _is_body(node) and not _is_body(parent)

    def _node(self, node: Node, field: str | None, depth: int, facts: dict[str, str]) -> Iterator[str]:
        indent = ("" if self.line else f"{node.line:>4}  ") + "  " * min(depth, _DEEPEST_INDENT)
        text = brief(node.text.partition("\n")[0]) if self.line or not node.syntax.named_child_count else ""
        kind = self.paint(f"({node.kind})", "strong")
        yield f"{indent}{field + ': ' if field else ''}{kind}  {self.paint(text, 'plain')}".rstrip()
        yield from self._packed(facts, indent + "  ")

    def _node_facts(self, node: Node) -> dict[str, str]:
        self.types[type(node)] = None
        own = {name: value for name, value in facts_of(node) if name not in members(Node)}
        own = {name: value for name, value in own.items() if not _adds_nothing(value, node)}
        if own.get("resolved") == own.get("callee"):
            own.pop("resolved", None)
        entry = self.file.target.pack.tables.get("operations", {}).get(own.get("callee"), {})
        for name in entry.get("params", ()):
            own[f'arg("{name}")'] = attempt(members(type(node))["arg"].run, node, name)  # type: ignore[arg-type]
        repeats = (spelled(node.text), spelled(node), spelled([node]))
        facts = {name: _counted(value) for name, value in own.items() if not isinstance(value, Unknown | None)}
        return {name: text for name, text in facts.items() if text not in repeats or name in ("statement", "value")}

    def _packed(self, facts: dict[str, str], indent: str) -> Iterator[str]:
        """As many facts on a line as fit."""
        rows: list[str] = []
        for item in (f".{name} = {text}" for name, text in facts.items()):
            if rows and len(indent + rows[-1] + item) + 3 <= WIDTH:
                rows[-1] += f"   {item}"
            else:
                rows.append(item)
        return (indent + self.paint(row, "info") for row in rows)

    def _program(self, program: Program) -> Iterator[str]:
        if self.line is None:
            yield from (
                "",
                self.paint(f"program in programs(file): {program.name}, line {program.node.line}", "strong"),
            )
            facts = dict(facts_of(program))
            yield from self._packed(
                {
                    name: spelled(facts[name])
                    for name in ("parameters", "sizes", "descriptors", "launches")
                    if name in facts
                },
                "  ",
            )
            return
        for name in _TILE_LISTS:
            items = attempt(getattr, program, name)
            here = [item for item in items if self._is_here(item)] if isinstance(items, list) else []
            if name == "values":
                here = [
                    item for item in here if item.kind not in ("constant", "type") and item not in program.parameters
                ]
            if here:
                yield from ("", self.paint(f"program.{name}", "strong") + self.paint(f"  in {program.name}", "quiet"))
                yield from dict.fromkeys("\n".join(self._item(item)) for item in here)

    def _is_here(self, item: object) -> bool:
        span = span_of(item)
        return span is not None and span.file is self.file and span.line == self.line

    def _item(self, item: Any) -> Iterator[str]:
        self.types[type(item)] = None
        facts = {
            name: value
            for name, value in facts_of(item)
            if name not in (*members(Node), "node", "code", "spec", "loops")
        }
        facts = {"kind": getattr(item, "kind", None), **facts}
        if isinstance(item, Value):
            edges = attempt(padding, item)
            listed = enumerate(edges) if isinstance(edges, list) else None
            facts |= {f"padding()[{n}]": _edge(each) for n, each in listed} if listed else {"padding()": edges}
        if isinstance(item, Operation):
            facts |= {f'arg("{name}")': attempt(arg, item, name) for name in (item.spec or {}).get("params", ())}
        yield "  " + self.paint(spelled(span_of(item)), "plain")
        yield from self._packed({name: _counted(value) for name, value in facts.items() if not is_empty(value)}, "    ")

    def _definitions(self, line: int) -> Iterator[str]:
        """C++ facts are found by name, so each word of the line is tried."""
        code = Codebase([self.file])
        for word in dict.fromkeys(re.findall(r"[^\W\d]\w*", self.file.line_text(line))):
            for search in (cpp_classes, cpp_functions, cpp_calls):
                for item in search(code, word):
                    if item.line <= line <= item.end_line:
                        yield from (
                            "",
                            self.paint(f'{search.__name__}(codebase(files), "{word}")', "strong"),
                            *self._item(item),
                        )


def _adds_nothing(value: Any, node: Node) -> bool:
    """A list of the node itself and its own parts."""
    return isinstance(value, list) and node in value and all(isinstance(v, Node) and node.contains(v) for v in value)


def _edge(padding: Padding) -> dict[str, Any]:
    """An axis prints as its access, which does not tell two edges of one tile apart."""
    return {"holds": padding.holds, "axis.position": padding.axis.position, "axis.extent": padding.axis.extent}


def _counted(value: Any) -> str:
    return f"[{len(value)} items]" if isinstance(value, list) and len(value) > _LONGEST_LIST else spelled(value)


def _is_body(node: Node) -> bool:
    return node.kind in ("block", "compound_statement", "field_declaration_list", "declaration_list")


def _methods(cls: type) -> str:
    return " ".join(
        f".{name}({', '.join(list(inspect.signature(entry.run).parameters)[1:])})"
        for name, entry in members(cls).items()
        if entry.run
    )
