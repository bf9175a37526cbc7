"""The classes of a codebase that derive from a library's, and which virtual methods their own methods override."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Annotated

from rulecheck.dsl.values import Unknown, doubted, gathered
from rulecheck.dsl.vocabulary import fact, fact_type, function

from ...source.codebase import Codebase
from ...source.files import File
from ..cpp.calls import CppCode
from ..cpp.declarations import Function, Type, path_of
from ..cpp.definitions import CppClass
from .surface import Surface
from .type_names import Known, TypeNames, declarations_of, known_in

_DERIVES = re.compile(rb"\b(?:class|struct)\b[^;{}]*?(?<!:):(?!:)")
_WITHOUT_VIRTUALS = ("std", "enable_shared_from_this")


def _spelled(name: str, types: tuple[str, ...], is_const: bool) -> str:
    return f"{name}({', '.join(types)}){' const' * is_const}"


@fact_type
class VirtualMethod:
    """A virtual method that a class inherits."""

    name: Annotated[str, "Its name."]
    owner: Annotated[str, "The base that declares it, with its namespaces."]
    header: Annotated[str, "The file of that base."]
    signature: Annotated[str, "Such as `resize(const Block&, size_t) const`."]
    is_library: Annotated[bool, "Whether the base is the library's, and not the codebase's."]

    def __init__(self, heir: Heir, holder: Known, name: str, types: list[str], words: list[str]) -> None:
        self.heir, self.holder, self.name, self.types, self.words = heir, holder, name, tuple(types), words
        self.owner, self.header = "::".join(holder.path), holder.details["header"]
        self.signature = _spelled(name, self.types, "const" in words)
        self.is_library = holder.file is None

    def __str__(self) -> str:
        return self.signature

    @fact
    def is_pure(self) -> bool | Unknown:
        """Whether it is declared `= 0`. Unknown under a conditional."""
        if "=0" in self.words and "if" in self.words:
            return Unknown(f"`{self.owner}::{self.name}` is under a conditional")
        return "=0" in self.words

    @fact
    def is_overridden(self) -> bool | Unknown:
        """Whether the class, or another base that the codebase defines, overrides it."""
        heir = self.heir
        verdicts = [
            self.matches(holder, *_head(method))
            for holder in heir.lineage
            if holder.declared and holder.declared is not self.holder.declared
            for method in holder.declared.methods
        ]
        verdicts += self.overrides_in_library()
        if True in verdicts:
            return True
        if None in verdicts:
            return Unknown(f"{heir.place}: a type in the parameters of `{self.name}` is not known")
        doubt = heir.doubt if heir.doubt is not None else heir.macro_doubt(heir.lineage)
        return False if doubt is None else doubt

    def overrides_in_library(self) -> list[bool | None]:
        """Whether each method of its name in a nearer base of the library's overrides it."""
        return [
            self.matches(holder, *each)
            for holder in self.heir.lineage
            if holder.file is None and holder is not self.holder
            for each in holder.details.get("virtuals", ())
            if each[0] == self.name and self.heir.derives(holder, self.holder)
        ]

    def matches(self, user: Known, name: str, types: list[str], words: list[str]) -> bool | None:
        if name != self.name:
            return False
        has_macro = "?" in words or "?" in self.words
        if len(types) != len(self.types):
            return (
                None
                if any(re.search(r"\b[A-Z][A-Z0-9]*_[A-Z0-9_]+\b|\.\.\.", each) for each in (*types, *self.types))
                else False
            )
        if ("const" in words) != ("const" in self.words) and not has_macro:
            return False
        same = [self.heir.names.same(*pair, user, self.holder) for pair in zip(types, self.types, strict=True)]
        return False if False in same else None if None in same or has_macro else True


def _head(method: Function) -> tuple[str, list[str], list[str]]:
    return method.name, list(method.parameter_types), [*method.words, *["?"] * bool(method.unread_word)]


@fact_type
class HeirMethod(CppCode):
    """A method, as the class declares it."""

    name: Annotated[str, "Its name."]
    signature: Annotated[str, "Such as `resize(const Block&, size_t) const`."]
    is_override: Annotated[bool, "Whether it says `override`, or `final` without `virtual`."]
    is_pure: Annotated[bool, "Whether it is declared `= 0`."]
    heir: Annotated[Heir, "Its class."]
    declared: Function

    @fact
    def conditions(self) -> list[str]:
        """The conditionals between its class's braces that it stands under or holds, such as `#if VERSION > 2`."""
        return [
            each.condition
            for each in declarations_of(self.file).branches()
            if self.heir.start < each.start < self.end and self.start < each.end
        ]

    @fact
    def namesakes(self) -> list[VirtualMethod]:
        """The inherited virtual methods with its name, nearest first."""
        return doubted((each for each in self.heir.virtuals if each.name == self.name), self.heir.virtuals)

    @fact
    def overrides(self) -> bool | Unknown:
        """Whether one of those has its parameters and its `const`, once aliases are written out."""
        verdicts = [each.matches(self.heir.known, *_head(self.declared)) for each in self.namesakes]
        if True in verdicts:
            return True
        if None in verdicts:
            return Unknown(f"{self.place}: a type or a macro in the head of `{self.name}` is not known")
        doubt = self.heir.doubt if self.heir.doubt is not None else self.heir.macro_doubt(self.heir.lineage[1:])
        return False if doubt is None else doubt


@fact_type
class Heir(CppCode):
    """A class of the codebase, seen against one surface of the library that it derives from."""

    name: Annotated[str, "The name, without qualifiers."]
    codebase: Annotated[Codebase, "The code that it was found in."]
    names: TypeNames
    known: Known
    declared: Type

    @classmethod
    def of(cls, names: TypeNames, file: File, declared: Type) -> Heir:
        found: Heir = cls.at(names.code, file, declared.start, declared.end)
        found.name, found.names, found.known, found.declared = (
            declared.path[-1],
            names,
            known_in(file, declared),
            declared,
        )
        return found

    # Results are remembered by argument, and the same class fares differently against another surface.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Heir) and super().__eq__(other) and self.names.surface is other.names.surface

    def __hash__(self) -> int:
        return super().__hash__()

    def _ancestry(self, first: Known) -> tuple[list[Known], Unknown | None]:
        found, doubt = [first], None
        for holder in found:
            for base in [holder.details["alias"]] if "alias" in holder.details else holder.details.get("bases", ()):
                is_parameter = any(name in holder.details.get("template", ()) for name in path_of(base)[:1])
                meanings = [] if is_parameter else self.names.meanings(base, holder)
                if len(meanings) != 1 and path_of(base) != _WITHOUT_VIRTUALS and doubt is None:
                    fault = f"may be any of {len(meanings)} classes" if meanings else "is not known"
                    doubt = Unknown(f"{self.place}: the base `{base}` of `{holder.path[-1]}` {fault}")
                met = [(each.path, each.details["header"]) for each in found]
                found += [each.bound(base) for each in meanings if (each.path, each.details["header"]) not in met]
        return found, doubt

    @cached_property
    def _own_ancestry(self) -> tuple[list[Known], Unknown | None]:
        return self._ancestry(self.known)

    @property
    def lineage(self) -> list[Known]:
        return self._own_ancestry[0]

    @property
    def doubt(self) -> Unknown | None:
        return self._own_ancestry[1]

    def derives(self, holder: Known, base: Known) -> bool:
        return any(each.path == base.path for each in self._ancestry(holder)[0])

    def macro_doubt(self, holders: list[Known]) -> Unknown | None:
        """Doubt about a macro between the braces of one of them, unless it is known to declare no virtual method."""
        for holder in holders:
            for name in holder.details.get("macros", ()):
                definitions = self.names.surface.contents.group("macros", name).values()
                if not definitions or any(each.get("virtual") for each in definitions):
                    return Unknown(f"{self.place}: the macro `{name}` in `{holder.path[-1]}` may declare methods")
        return None

    @fact
    def library_bases(self) -> list[str]:
        """Its bases that the library defines, with their namespaces, nearest first."""
        return ["::".join(each.path) for each in self.lineage if each.file is None and "alias" not in each.details]

    @fact
    def surface(self) -> Surface:
        """The surface that it is seen against."""
        return self.names.surface

    @fact
    def virtuals(self) -> list[VirtualMethod]:
        """The virtual methods of its bases, nearest first, without those that the library itself overrides.
        Incomplete if a base is not known."""
        bases = self.lineage[1:]
        found = (VirtualMethod(self, base, *each) for base in bases for each in base.details.get("virtuals", ()))
        return doubted((each for each in found if True not in each.overrides_in_library()), self.doubt)

    @fact
    def methods(self) -> list[HeirMethod]:
        """The methods that it declares, without its constructors and its destructor."""
        return [self._method(each) for each in self.declared.methods if each.name.lstrip("~") != self.name]

    def _method(self, declared: Function) -> HeirMethod:
        method: HeirMethod = HeirMethod.at(self.codebase, self.file, declared.start, declared.end)
        words = declared.words
        method.heir, method.declared, method.name = self, declared, declared.name
        method.signature = _spelled(declared.name, declared.parameter_types, "const" in words)
        method.is_override = "override" in words or ("final" in words and "virtual" not in words)
        method.is_pure = "=0" in words
        return method


def _heirs_in(names: TypeNames, file: File, name: str | None = None) -> Iterator[Heir]:
    for declared in declarations_of(file).types:
        if declared.bases and name in (None, declared.path[-1]):
            heir = names.code.remembered((names.surface, declared), lambda: Heir.of(names, file, declared))  # noqa: B023
            if heir.library_bases:
                yield heir


@function
def cpp_heirs(code: Codebase, surface: Surface) -> list[Heir]:
    """The classes that derive from one of a library's, directly or not."""

    def find(file: File) -> Iterator[Heir]:
        return _heirs_in(TypeNames(code, surface), file) if _DERIVES.search(file.source) else iter(())

    return gathered(code.search(["class", "struct"], "cpp", find))


@function
def cpp_heir(holder: CppClass, surface: Surface) -> Heir | None:
    """One class as an heir of a library's. None if it is not known to derive from any."""
    heirs = _heirs_in(TypeNames(holder.codebase, surface), holder.file, holder.name)
    return next((each for each in heirs if each.start == holder.start), None)
