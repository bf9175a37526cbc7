"""Classes and functions in C++, with methods joined to their out-of-line definitions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any

from rulecheck.dsl import limits
from rulecheck.dsl.values import Unknown, chained, doubt_of, doubted, gathered, tentative
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type, function

from ...source.codebase import Codebase
from ...source.damage import damage_in, unparsed
from ...source.files import File
from ...source.languages import Support
from ...source.nodes import Node
from ...source.targets import as_words
from .bodies import classify
from .calls import CppCall, CppCode, is_live
from .embedding import call_raises, python_functions_named
from .outline import Declared, function_name, missed, outline_of
from .signatures import Signature, signature_of
from .text import text_of

_OPENS_BODY = rb"\((?:[^;{}()]|\([^;{}()]*\))*\)[^;{}()]*\{"
# What may follow a class's name: `final`, or a macro.
_SPECIFIER = rb"(?:\s+(?:final|[A-Z][A-Z0-9_]+(?:\([^;{}()]*\))?))?"
_MOST_REAL_FIRST = ("real", "missing", "constant", "empty", "throws")
_MEMBER_MACRO = re.compile(rb"(?:[;{}:)]|\n)\s*([A-Z][A-Z0-9_]{2,})\s*(?=[(;])|#\s*(include)\b")
_COMMENT = re.compile(rb"//[^\n]*|/\*.*?\*/", re.S)


@fact_type
class CppNode(Node):
    """A node of C++ source. Directives and export macros are blanked before parsing."""

    def statement_lines(self) -> range:
        """A directive is a statement of its own, though it starts as another language's comment does."""
        if not self.file.line_text(self.line).lstrip().startswith("#"):
            return super().statement_lines()
        first = self.line
        while self.file.line_text(first - 1).lstrip().startswith("//"):
            first -= 1
        return range(first, self.end_line + 1)


@fact_type
class CppFunction(CppCode):
    """A function or a method: its definition if there is one, or else its declaration."""

    name: Annotated[str, "The name, without qualifiers."]
    owner: Annotated[str | None, "The class, or the qualifier of an out-of-line definition."]
    declared: Declared
    # The class through which a method was found, whose overrides its virtual calls reach.
    receiver: CppClass | None = None
    # For an out-of-line definition: what its class declares, which alone says `virtual` and `override`.
    declaration: CppFunction | None = None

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

    @property
    def signature(self) -> Signature:
        return self.declaration.signature if self.declaration else signature_of(self.file, self.declared)

    @fact
    def parameter_types(self) -> list[str]:
        """Without names, defaults, namespaces or a `const` on the value itself: `ns::T const &x` is `const T&`."""
        return list(self.signature.parameter_types)

    @fact
    def is_const(self) -> bool:
        """Whether `const` follows its parameters."""
        return self.signature.is_const

    @fact
    def is_virtual(self) -> bool:
        """Whether it says `virtual`, `override` or `final`."""
        return self.signature.is_virtual

    @fact
    def is_pure(self) -> bool:
        """Whether it is declared `= 0`."""
        return self.signature.is_pure

    @fact
    def is_override(self) -> bool:
        """Whether it says `override` or `final`."""
        return self.signature.is_override

    @fact
    def uses_arguments(self) -> bool:
        """Whether a statement that is not inert names one of its parameters."""
        name = function_name(self.declared.syntax)
        parameters = name.parent.child_by_field_name("parameters") if name and name.parent else None
        bare = text_of(self.file).bare
        declarators = [
            each.child_by_field_name("declarator") for each in (parameters.named_children if parameters else ())
        ]
        names = {
            word for each in declarators if each for word in re.findall(rb"\w+", bare[each.start_byte : each.end_byte])
        }
        working = " ".join(classify(self.codebase, self.file, self.declared.syntax).working)
        return not names.isdisjoint(re.findall(rb"\w+", working.encode()))

    @fact
    def body(self) -> str | Unknown:
        """`real`, `constant`, `empty`, `throws`, or `missing` where it is only declared. A body that only passes on
        to another function of the codebase, in C++ or in Python, counts as that one. The pack's `cpp` table says what
        throws or is inert."""
        return tentative(*self.classified)

    @cached_property
    def classified(self) -> tuple[str, Unknown | None]:
        return self._classified(())

    def _classified(self, callers: tuple[CppFunction, ...]) -> tuple[str, Unknown | None]:
        kind, callee, working, python_calls, certain = classify(self.codebase, self.file, self.declared.syntax)
        if any(self._looks_up_python(each[0]) and call_raises(self.codebase, self.file, *each) for each in certain):
            return "throws", None
        if python_calls and all(self._looks_up_python(getter) for getter, _ in python_calls):
            return self._through_python([name for _, name in python_calls])
        if callee is None:
            return kind, self._damage(kind)
        if len(callers) >= limits.CPP_FORWARDS:
            return kind, Unknown(f"{self.place}: calls are passed on beyond the limit of {limits.CPP_FORWARDS}")
        chain = (*callers, self)
        callees = self._callees(callee, chain)
        outcomes = [each._classified(chain) for each in callees]
        kinds = {each for each, _ in outcomes}
        if len(working) > 1 and kinds != {"throws"}:
            return kind, self._damage(kind)
        if len(kinds) > 1:
            return kind, Unknown(f"{self.place}: `{callee[-1]}` may be any of {len(callees)} functions, which differ")
        return kinds.pop() if kinds else kind, doubt_of(callees, *(cause for _, cause in outcomes))

    def _looks_up_python(self, getter: str) -> bool:
        lookups = {"attr", "PyObject_CallMethod", "PyObject_GetAttrString"}
        return getter in lookups or any(lookups & set(each.words) for each in cpp_functions(self.codebase, getter))

    def _through_python(self, names: list[str]) -> tuple[str, Unknown | None]:
        reached = [{each.body for each in python_functions_named(self.codebase, self.file, name)} for name in names]
        if any(kinds <= {"real"} for kinds in reached):
            return "real", None
        if {"throws"} in reached:
            return "throws", None
        best = min((kind for kinds in reached for kind in kinds), key=_MOST_REAL_FIRST.index)
        differ = Unknown(f"{self.place}: it calls Python by a name that several functions have, which differ")
        return best, differ if best == "real" else None

    def _callees(self, callee: list[str], chain: tuple[CppFunction, ...]) -> list[CppFunction]:
        methods = self.receiver.overloads(callee[0]) if self.receiver and len(callee) == 1 else []
        if near := [each for each in methods if each not in chain]:
            return doubted(near, methods)
        named = cpp_functions(self.codebase, callee[-1])
        others = [each for each in named if each not in chain]
        qualifier = callee[-2] if len(callee) > 1 else self.owner
        near = [each for each in others if each.owner == qualifier] or [each for each in others if not each.owner]
        return doubted(near, methods, named)

    def _damage(self, kind: str) -> Unknown | None:
        """Rejected text counts as work, so it matters only where a body seems to do no other."""
        body = self.declared.syntax.child_by_field_name("body")
        if body is None or not body.has_error:
            return None
        if kind == "real" and len(classify(self.codebase, self.file, self.declared.syntax).working) > sum(
            statement.has_error for statement in body.named_children
        ):
            return None
        return damage_in(self.file, body.byte_range)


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
        return gathered(chained(cpp_classes(self.codebase, base) for base in self.declared.bases if base != self.name))

    def lineage(self) -> list[CppClass]:
        found = [self]
        for each in found:
            found += [parent for parent in each.parents if parent not in found]
        return doubted(found, *(each.parents for each in found))

    @fact
    def bases(self) -> list[str]:
        """The names of its bases, and of theirs, without qualifiers."""
        lineage = self.lineage()
        return doubted(dict.fromkeys(base for each in lineage for base in each.declared.bases), lineage)

    @fact
    def member_macros(self) -> list[CppCode]:
        """The macro uses and `#include` lines among its members and those of its bases. They may declare more."""
        return [found for holder in self.lineage() for found in holder._own_macros()]

    def _own_macros(self) -> Iterator[CppCode]:
        body, text = self.declared.syntax.child_by_field_name("body"), text_of(self.file)
        for found in _MEMBER_MACRO.finditer(text.bare, *body.byte_range) if body else ():
            start, end = found.span(1 if found[1] else 2)
            before = text.bare[self.start : start]
            if before.count(b"{") - before.count(b"}") == 1 and before.count(b"(") == before.count(b")"):
                end = text.bracketed(found.end())[1] if text.bare.startswith(b"(", found.end()) else end
                yield CppCode.at(self.codebase, self.file, start, end)

    @cached_property
    def _own(self) -> list[Declared]:
        functions = outline_of(self.file).functions
        return [
            each for each in functions if each.owner == self.name and self.start <= each.syntax.start_byte < self.end
        ]

    @fact
    def methods(self) -> list[CppFunction]:
        """The methods that it declares itself."""
        found = gathered(chained(map(self._joined, dict.fromkeys(each.name for each in self._own))))
        return doubted(found, found, self._missed(rb"\w+"))

    def _missed(self, name: bytes) -> Unknown | None:
        """Doubt about a method that stands between its braces, and that the parser did not give to it."""
        body, text = self.declared.syntax.child_by_field_name("body"), text_of(self.file)
        if body is None or not self.file.tree.root_node.has_error:
            return None
        start, end = body.start_byte, max(body.end_byte, text.bracketed(body.start_byte)[1])
        for head in re.compile(rb"\b%s\s*\(" % name).finditer(text.bare, start, end):
            if any(each.syntax.start_byte <= head.start() < each.name_span[1] for each in self._own):
                continue
            is_member = text.bare.count(b"{", start, head.start()) - text.bare.count(b"}", start, head.start()) == 1
            if is_member and (head.start() >= body.end_byte or damage_in(self.file, head.span()) is not None):
                return unparsed(self.file, head.start())
        return None

    def _joined(self, name: str) -> list[CppFunction]:
        declared = [CppFunction.of(self.codebase, self.file, each) for each in self._own if each.name == name]
        inline = [each for each in declared if each.declared.syntax.type == "function_definition"]
        word = re.escape(name).encode()
        if len(inline) == len(declared):
            return doubted(inline, self._missed(word))
        qualified = re.compile(rb"::\s*%s\s*\(" % word)
        head = re.compile(rb"%s(?:<[^;{}]*>)?::\s*%s\s*%s" % (_word_start(self.name), word, _OPENS_BODY))

        def find(file: File) -> list[CppFunction]:
            if not qualified.search(file.source):
                return []
            named = [each for each in _definitions(file, name) if each.owner == self.name]
            outside = (each for each in named if each.name_span[1] - each.name_span[0] > len(name))
            found = (CppFunction.of(self.codebase, file, each) for each in outside)
            return doubted(found, missed(file, head.finditer(text_of(file).bare), named))

        apart = gathered(self.codebase.search([f"{self.name}::", f"{self.name}<"], "cpp", find))
        # Once each declaration has its definition, no other file can hold one.
        lacking = apart if len(inline) + len(apart) < len(declared) else None
        bodiless = [each for each in declared if each not in inline]
        for definition in apart:
            definition.declaration = _declaration_of(definition, bodiless)
        # An overload whose definition is not here is still declared.
        defined = [each.declaration for each in apart]
        undefined = [each for each in bodiless if each not in defined] if None not in defined else []
        return doubted([*inline, *apart, *undefined], lacking, self._missed(word))

    @fact_method
    def overloads(self, names: Any) -> list[CppFunction]:
        """Its methods with one of the names, from the nearest class of its lineage that declares any."""
        nearer: list[object] = []
        for holder in self.lineage():
            if found := gathered(chained(map(holder._joined, as_words(names)))):
                for each in found:
                    each.receiver = self
                return doubted(found, found, *nearer)
            nearer += [found, holder.parents]
        return doubted([], *nearer)

    @fact_method
    def method(self, names: Any) -> CppFunction | Unknown | None:
        """Of those overloads, the one with the most real body."""
        found = self.overloads(names)
        best = min(found, key=lambda each: _MOST_REAL_FIRST.index(each.classified[0]), default=None)
        if best is not None and best.classified == ("real", None):
            return best
        return tentative(best, found, *(each.classified[1] for each in found if each is not best))


def _word_start(name: str) -> bytes:
    """The look-behind comes second, so that the search can skip ahead to the literal."""
    literal = re.escape(name).encode()
    return rb"%s(?<!\w%s)" % (literal, literal)


def _declaration_of(definition: CppFunction, declared: list[CppFunction]) -> CppFunction | None:
    """The one with the same parameters, or else the only one with as many: a typedef may spell them otherwise."""
    wanted = definition.signature
    alike = [each for each in declared if len(each.parameter_types) == len(wanted.parameter_types)]
    same = [each for each in alike if each.signature[:2] == wanted[:2]]
    return next(iter(same), alike[0] if len(alike) == 1 else None)


def _definitions(file: File, name: str) -> list[Declared]:
    functions = outline_of(file).functions
    return [each for each in functions if each.name == name and each.syntax.type == "function_definition"]


def _may_head_a_class(file: File, name: str) -> bool:
    """A quick look at the raw text, which spares most files that only use the name from being lexed."""
    source = file.source
    for found in re.finditer(rb"%s%s\s*(?:[<,{/\\#]|:(?!:))" % (re.escape(name).encode(), _SPECIFIER), source):
        before = source[max(found.start() - 600, 0) : found.start()]
        head = _COMMENT.sub(b"", before).rpartition(b";")[2].rpartition(b"{")[2]
        if not re.match(rb"\w", before[-1:]) and (b"class" in head or b"struct" in head):
            return True
    return False


def _classes_in(code: Codebase, file: File, name: str, pattern: bytes) -> list[CppClass]:
    if not _may_head_a_class(file, name) or not re.search(pattern, text_of(file).bare):
        return []
    parsed = outline_of(file).classes
    found = (CppClass.of(code, file, each) for each in parsed if is_live(code, file, each.name_span[0]))
    return doubted(found, missed(file, re.finditer(pattern, text_of(file).bare), parsed))


@function
def cpp_classes(code: Codebase, name: str) -> list[CppClass]:
    """The classes with a name."""
    pattern = rb"\b(?:class|struct)\b[^;{}]*\b%s\b%s\s*(?::[^:]|\{)" % (re.escape(name).encode(), _SPECIFIER)

    def find(file: File) -> list[CppClass]:
        found = _classes_in(code, file, name, pattern)
        return doubted((each for each in found if each.name == name), found)

    return code.remembered(("cpp_classes", name), lambda: gathered(code.search([name], "cpp", find)))


def _aliases(code: Codebase, name: str) -> list[str]:
    """The other names that `using`, `typedef` or `#define` give to a class. A member alias is indented, and local."""
    qualified = rb"(?:\w*::)*%s\b" % re.escape(name).encode()
    spellings = (rb"using (\w+) *=\s*%s *;", rb"typedef %s +(\w+) *;", rb"# *define +(\w+) +%s *\r?\n")
    alias = re.compile(rb"\n(?:%s)" % b"|".join(each % qualified for each in spellings))

    def find(file: File) -> Iterator[str]:
        return (b"".join(found.groups(b"")).decode() for found in alias.finditer(b"\n" + file.source))

    return code.remembered(("cpp_aliases", name), lambda: gathered(code.search([name], "cpp", find)))


@function
def cpp_subclasses(code: Codebase, bases: Any) -> list[CppClass]:
    """The classes that derive from one of the names or from an alias of it, directly or not. Qualifiers are not
    compared."""

    def direct(base: str) -> list[CppClass]:
        pattern = rb"\b(?:class|struct)\b[^;{}]*:[^;{}]*\b%s\b" % re.escape(base).encode()

        def find(file: File) -> list[CppClass]:
            found = _classes_in(code, file, base, pattern)
            return doubted((each for each in found if base in each.declared.bases), found)

        return code.remembered(("cpp_subclasses", base), lambda: gathered(code.search([base], "cpp", find)))

    names = [name for base in as_words(bases) for name in (base, *_aliases(code, base))]
    found = list(dict.fromkeys(each for base in names for each in direct(base)))
    for each in found:
        found += [child for child in direct(each.name) if child not in found]
    return doubted(found, *map(direct, [*names, *(each.name for each in found)]))


@function
def cpp_functions(code: Codebase, name: str) -> list[CppFunction]:
    """The definitions of functions and methods with a name."""
    word = re.escape(name).encode()
    # Matched on the raw text, so comments may stand before the brace.
    pattern = re.compile(
        rb"%s(?<![\w.]%s)\s*\((?:[^;{}()]|\([^;{}()]*\))*\)(?:[\w\s]|//[^\n]*\n|/\*[^*]*\*/|#[^\n]*\n)*(?:->[^;{}()]*)?\{"
        % (word, word)
    )

    def find(file: File) -> list[CppFunction]:
        if not pattern.search(file.source):
            return []
        named = _definitions(file, name)
        heads = pattern.finditer(text_of(file).bare)
        return doubted((CppFunction.of(code, file, each) for each in named), missed(file, heads, named))

    return code.remembered(("cpp_functions", name), lambda: gathered(code.search([name], "cpp", find)))


SUPPORT = Support(CppNode, prepare=lambda file: text_of(file).parsable)
