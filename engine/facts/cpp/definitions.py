"""Classes and functions in C++, with methods joined to their out-of-line definitions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from rulecheck.dsl.vocabulary import fact, fact_method, fact_type, function

from ...source import parsing
from ...source.codebase import Codebase
from ...source.files import File
from ...source.languages import Support
from ...source.nodes import Node
from ...source.targets import as_words
from .bodies import classify
from .calls import CppCall, CppCode, is_live
from .text import text_of

if TYPE_CHECKING:
    import tree_sitter

_CLASS_KINDS = ("class_specifier", "struct_specifier")
_FORWARD_DEPTH = 3
_COMMENT = re.compile(rb"//[^\n]*|/\*.*?\*/", re.S)


@fact_type
class CppNode(Node):
    """A node of C++ source. Directives and export macros are blanked before parsing."""


class Declared(NamedTuple):
    """A class or a function, as one file has it."""

    name: str
    owner: str | None
    syntax: tree_sitter.Node
    name_span: tuple[int, int]
    bases: tuple[str, ...] = ()


class Outline(NamedTuple):
    classes: list[Declared]
    functions: list[Declared]


def _last_names(text: str) -> list[str]:
    """`a::B<c::D>::e` has the names a, B and e."""
    while (shorter := re.sub(r"<[^<>]*>", "", text)) != text:
        text = shorter
    return re.findall(r"~?\w+", text)


def _outline(file: File) -> Outline:
    text = text_of(file)
    roots = [file.tree.root_node]
    for define in text.defines:
        if re.search(rb"\b(struct|class)\b", text.bare[define.body_start : define.end]):
            roots.append(parsing.parse(text.body_alone(define), "cpp").root_node)
    outline = Outline([], [])
    pending: list[tuple[tree_sitter.Node, str | None]] = [(root, None) for root in roots]

    def spelling(node: tree_sitter.Node) -> str:
        return text.code[node.start_byte : node.end_byte].decode("utf-8", "replace")

    while pending:
        node, owner = pending.pop()
        name = node.child_by_field_name("name") if node.type in _CLASS_KINDS else None
        if name and node.child_by_field_name("body") and (names := _last_names(spelling(name))):
            clause = [
                child for each in node.children if each.type == "base_class_clause" for child in each.named_children
            ]
            bases = [
                found[-1]
                for each in clause
                if each.type != "access_specifier" and (found := _last_names(spelling(each)))
            ]
            owner = names[-1]
            outline.classes.append(Declared(owner, None, node, name.byte_range, tuple(bases)))
        elif node.type in ("function_definition", "field_declaration") and (declarator := _function_name(node)):
            if names := _last_names(spelling(declarator)):
                outline.functions.append(
                    Declared(names[-1], owner or next(iter(names[-2:-1]), None), node, declarator.byte_range)
                )
            # After a parse error, later definitions may have been swallowed into this one.
            if not node.has_error:
                continue
            owner = None
        if node.type not in ("expression_statement", "comment", "init_declarator"):
            pending += [(child, owner) for child in reversed(node.named_children)]
    return outline


def _function_name(node: tree_sitter.Node) -> tree_sitter.Node | None:
    inner = node.child_by_field_name("declarator")
    while inner and inner.type != "function_declarator":
        inner = inner.child_by_field_name("declarator") or next(iter(inner.named_children[-1:]), None)
    return inner.child_by_field_name("declarator") if inner else None


@fact_type
class CppFunction(CppCode):
    """A function or a method: its definition if there is one, or else its declaration."""

    name: Annotated[str, "The name, without qualifiers."]
    owner: Annotated[str | None, "The class, or the qualifier of an out-of-line definition."]
    declared: Declared
    # The class through which a method was found, whose overrides its virtual calls reach.
    receiver: CppClass | None = None

    @classmethod
    def of(cls, codebase: Codebase, file: File, declared: Declared) -> CppFunction:
        found: CppFunction = cls.at(codebase, file, declared.name_span[0], declared.syntax.end_byte)
        found.name, found.owner, found.declared = declared.name, declared.owner, declared
        return found

    @fact_method
    def calls(self, names: Any = None) -> list[CppCall]:
        """The calls and macro uses in its body: all, or those with one of the names."""
        return self.block.calls(names) if self.block else []

    @fact
    def block(self) -> CppCode | None:
        """Its braces and what they hold; none where it is only declared."""
        body = self.declared.syntax.child_by_field_name("body")
        return CppCode.at(self.codebase, self.file, *body.byte_range) if body else None

    @fact
    def uses_arguments(self) -> bool:
        """Whether a statement that is not inert names one of its parameters."""
        name = _function_name(self.declared.syntax)
        parameters = name.parent.child_by_field_name("parameters") if name and name.parent else None
        bare = text_of(self.file).bare
        declarators = [
            each.child_by_field_name("declarator") for each in (parameters.named_children if parameters else ())
        ]
        names = {
            word for each in declarators if each for word in re.findall(rb"\w+", bare[each.start_byte : each.end_byte])
        }
        working = " ".join(classify(self.file, self.declared.syntax).working)
        return not names.isdisjoint(re.findall(rb"\w+", working.encode()))

    @fact
    def body(self) -> str:
        """`real`, `constant`, `empty`, `throws`, or `missing` where it is only declared. A body that only passes on
        to another function of the codebase counts as that one. The pack's `cpp` table says what throws or is inert."""
        return self.classified(_FORWARD_DEPTH)

    def classified(self, depth: int) -> str:
        kind, callee, _ = classify(self.file, self.declared.syntax)
        if callee is None or depth == 0:
            return kind
        near = self.receiver.overloads(callee[0]) if self.receiver and len(callee) == 1 else []
        if not (near := [each for each in near if each != self]):
            others = [each for each in cpp_functions(self.codebase, callee[-1]) if each != self]
            qualifier = callee[-2] if len(callee) > 1 else self.owner
            near = [each for each in others if each.owner == qualifier] or [each for each in others if not each.owner]
        kinds = {each.classified(depth - 1) for each in near[:4]}
        return kinds.pop() if len(kinds) == 1 else kind


@fact_type
class CppClass(CppCode):
    """A class or a struct."""

    name: Annotated[str, "The name, without qualifiers."]
    declared: Declared

    @classmethod
    def of(cls, codebase: Codebase, file: File, declared: Declared) -> CppClass:
        found: CppClass = cls.at(codebase, file, declared.name_span[0], declared.syntax.end_byte)
        found.name, found.declared = declared.name, declared
        return found

    @fact
    def parents(self) -> list[CppClass]:
        """Its direct bases that the codebase defines."""
        return [each for base in self.declared.bases if base != self.name for each in cpp_classes(self.codebase, base)]

    def lineage(self) -> list[CppClass]:
        found = [self]
        for each in found:
            found += [parent for parent in each.parents if parent not in found]
        return found

    @fact
    def bases(self) -> list[str]:
        """The names of its bases, and of theirs, without qualifiers."""
        return list(dict.fromkeys(base for each in self.lineage() for base in each.declared.bases))

    @fact
    def methods(self) -> list[CppFunction]:
        """The methods that it declares itself."""
        outline = self.file.derived(_outline)
        own = [f for f in outline.functions if f.owner == self.name and self.start <= f.syntax.start_byte < self.end]
        return [each for name in dict.fromkeys(f.name for f in own) for each in self._joined(name, own)]

    def _joined(self, name: str, own: list[Declared]) -> list[CppFunction]:
        declared = [CppFunction.of(self.codebase, self.file, each) for each in own if each.name == name]
        inline = [each for each in declared if each.declared.syntax.type == "function_definition"]
        if len(inline) == len(declared):
            return inline
        qualified = re.compile(rb"::\s*%s\s*\(" % re.escape(name).encode())

        def find(file: File) -> Iterator[CppFunction]:
            for each in file.derived(_outline).functions:
                outside = each.name_span[1] - each.name_span[0] > len(name)
                if (
                    (each.name, each.owner) == (name, self.name)
                    and outside
                    and each.syntax.type == "function_definition"
                ):
                    yield CppFunction.of(self.codebase, file, each)

        apart = list(
            self.codebase.search(
                [f"{self.name}::", f"{self.name}<"], "cpp", lambda f: find(f) if qualified.search(f.source) else ()
            )
        )
        return [*inline, *apart] or declared

    @fact_method
    def overloads(self, names: Any) -> list[CppFunction]:
        """Its methods with one of the names, from the nearest class of its lineage that declares any."""
        for holder in self.lineage():
            functions = holder.file.derived(_outline).functions
            own = [f for f in functions if f.owner == holder.name and holder.start <= f.syntax.start_byte < holder.end]
            if found := [each for name in as_words(names) for each in holder._joined(name, own)]:
                for each in found:
                    each.receiver = self
                return found
        return []

    @fact_method
    def method(self, names: Any) -> CppFunction | None:
        """Of those overloads, the one with the most real body."""
        order = ("real", "missing", "constant", "empty", "throws")
        return min(self.overloads(names), key=lambda each: order.index(each.body), default=None)


def _may_head_a_class(file: File, name: str) -> bool:
    """A quick look at the raw text, which spares most files that only use the name from being lexed."""
    source = file.source
    for found in re.finditer(rb"%s\s*(?:final\b|[<,{/\\#]|:(?!:))" % re.escape(name).encode(), source):
        before = source[max(found.start() - 600, 0) : found.start()]
        head = _COMMENT.sub(b"", before).rpartition(b";")[2].rpartition(b"{")[2]
        if not re.match(rb"\w", before[-1:]) and (b"class" in head or b"struct" in head):
            return True
    return False


def _classes_in(code: Codebase, file: File, name: str, pattern: bytes) -> list[CppClass]:
    if not _may_head_a_class(file, name) or not re.search(pattern, text_of(file).bare):
        return []
    return [
        CppClass.of(code, file, each)
        for each in file.derived(_outline).classes
        if is_live(code, file, each.name_span[0])
    ]


@function
def cpp_classes(code: Codebase, name: str) -> list[CppClass]:
    """The classes with a name."""
    pattern = rb"\b(?:class|struct)\b[^;{}]*\b%s\b\s*(?:final\s*)?(?::[^:]|\{)" % re.escape(name).encode()

    def find(file: File) -> list[CppClass]:
        return [each for each in _classes_in(code, file, name, pattern) if each.name == name]

    return code.remembered(("cpp_classes", name), lambda: list(code.search([name], "cpp", find)))


@function
def cpp_subclasses(code: Codebase, bases: Any) -> list[CppClass]:
    """The classes that derive from one of the names, directly or not. Qualifiers are not compared."""

    def direct(base: str) -> list[CppClass]:
        pattern = rb"\b(?:class|struct)\b[^;{}]*:[^;{}]*\b%s\b" % re.escape(base).encode()

        def find(file: File) -> list[CppClass]:
            return [each for each in _classes_in(code, file, base, pattern) if base in each.declared.bases]

        return code.remembered(("cpp_subclasses", base), lambda: list(code.search([base], "cpp", find)))

    found = list(dict.fromkeys(each for base in as_words(bases) for each in direct(base)))
    for each in found:
        found += [child for child in direct(each.name) if child not in found]
    return found


@function
def cpp_functions(code: Codebase, name: str) -> list[CppFunction]:
    """The definitions of functions and methods with a name."""
    word = re.escape(name).encode()
    # Matched on the raw text, so comments may stand before the brace.
    pattern = re.compile(
        rb"%s(?<![\w.]%s)\s*\((?:[^;{}()]|\([^;{}()]*\))*\)(?:[\w\s]|//[^\n]*\n|/\*[^*]*\*/|#[^\n]*\n)*(?:->[^;{}()]*)?\{"
        % (word, word)
    )

    def find(file: File) -> Iterator[CppFunction]:
        for each in file.derived(_outline).functions if pattern.search(file.source) else ():
            if each.name == name and each.syntax.type == "function_definition":
                yield CppFunction.of(code, file, each)

    return code.remembered(("cpp_functions", name), lambda: list(code.search([name], "cpp", find)))


SUPPORT = Support(CppNode, prepare=lambda file: text_of(file).parsable)
