"""Finds what a C++ type's name means, in a codebase or in the library under it, and compares parameter types."""

from __future__ import annotations

import re
from itertools import product
from typing import Any, NamedTuple

from rulecheck.dsl.values import doubted, gathered

from ...source.codebase import Codebase
from ...source.files import File
from ..cpp.declarations import Declarations, Path, Type, may_declare_type, path_of, split_at_commas
from ..cpp.signatures import normalised_type
from ..cpp.text import text_of
from .headers import type_details
from .surface import Surface

_MOST_MEANINGS = 64
_WORD = re.compile(r"[A-Za-z_]\w*")
# As on 64-bit Linux. Longer spellings come first.
_INTEGERS = {
    "unsigned long long int|unsigned long long": "ulonglong",
    "long long int|long long": "longlong",
    "unsigned long int|unsigned long|size_t|uintptr_t": "uint64_t",
    "long int|(?<!unsigned )long(?! double)|ssize_t|ptrdiff_t|intptr_t": "int64_t",
    "unsigned short": "uint16_t",
    "short int|short": "int16_t",
    "unsigned char": "uint8_t",
    "signed char": "int8_t",
    "unsigned int|unsigned": "uint32_t",
    "signed int|int": "int32_t",
}
_STANDARD = re.compile(
    r"u?int(?:8|16|32|64)_t|u?longlong|const|void|bool|char|float|double|string|string_view|vector|array|optional|pair"
    r"|tuple|function|(?:shared|unique|weak)_ptr|(?:unordered_)?(?:map|set)|(?:milli|micro|nano)?seconds"
)


class Known(NamedTuple):
    """A type, with its details as a surface stores them. One of the codebase also has a file."""

    path: Path
    details: dict[str, Any]
    file: File | None = None
    declared: Type | None = None
    # Whether the arguments that an heir gave a template are written into its details.
    is_bound: bool = False

    def bound(self, written: str) -> Known:
        """The class as a use such as `Pool<Block>` makes it. A parameter with no argument and no default stays open."""
        parameters = self.details.get("template", {})
        if not parameters or not written.endswith(">"):
            return self
        given = split_at_commas(written, written.index("<") + 1, len(written))[0]
        arguments: dict[str, str] = {}

        def filled(text: str) -> str:
            return _WORD.sub(lambda word: arguments.get(word[0], word[0]), text)

        for position, (name, default) in enumerate(parameters.items()):
            if argument := "".join(given[position : position + 1]) or filled(default):
                arguments[name] = argument
        details: dict[str, Any] = self.details | {
            "template": {name: "" for name in parameters if name not in arguments},
            "bases": list(map(filled, self.details.get("bases", ()))),
            "virtuals": [
                [name, [normalised_type(filled(each)) for each in types], words]
                for name, types, words in self.details.get("virtuals", ())
            ],
        }
        if "alias" in details:
            details["alias"] = filled(details["alias"])
        return self._replace(details=details, is_bound=True)


def declarations_of(file: File) -> Declarations:
    return file.derived(_declarations)


def _declarations(file: File) -> Declarations:
    return Declarations(text_of(file))


def known_in(file: File, declared: Type) -> Known:
    return Known(declared.path, type_details(declared, file.relative, []), file, declared)


class TypeNames:
    def __init__(self, code: Codebase, surface: Surface) -> None:
        self.code, self.surface = code, surface

    def in_library(self, name: str) -> list[Known]:
        group = self.surface.contents.group("types", name)
        return [Known(tuple(key.rstrip("'").split("::")), details) for key, details in group.items()]

    def in_codebase(self, name: str) -> list[Known]:
        def find(file: File) -> list[Known]:
            if not may_declare_type(file.source, name):
                return []
            return [known_in(file, each) for each in declarations_of(file).types if each.path[-1] == name]

        return self.code.remembered(("declared_types", name), lambda: gathered(self.code.search([name], "cpp", find)))

    def meanings(self, written: str, user: Known) -> list[Known]:
        """What a name that another type uses may be: the nearest that it can see. Empty if that is not known."""
        path = path_of(written)
        if not path:
            return []
        own = self.in_codebase(path[-1]) if user.file else []
        candidates = [each for each in (*own, *self.in_library(path[-1])) if each.path != user.path]
        scopes = [()] if written.startswith("::") else [user.path[:length] for length in range(len(user.path), -1, -1)]
        wanted = [[(*scope, *path)] for scope in scopes]
        if user.file:
            used = declarations_of(user.file)
            brought = [(*each, *path) for each in used.used_namespaces]
            wanted.append([(*scope, *each) for each in brought for scope in scopes])
        for paths in wanted:
            spellings = set(map(self.surface.path_in, paths))
            if seen := [each for each in candidates if self.surface.path_in(each.path) in spellings]:
                return _without_repeats([each for each in seen if each.file] or seen)
        # A `using` in an included header, or a macro that opens a namespace, may bring one of its own into sight.
        ending = [each for each in candidates if each.path[-len(path) :] == path]
        return doubted(_without_repeats(ending), own) if all(each.file for each in ending) else []

    def same(self, own: str, theirs: str, user: Known, owner: Known) -> bool | None:
        """Whether two normalised types are one: a type that `user` writes, and one that its base `owner` does. None
        where that depends on a name whose meaning is not known."""
        if own == theirs:
            return True
        open_names = {*user.details.get("template", ()), *owner.details.get("template", ())}
        verdict: bool | None = False
        for left, right in product(self._expanded(own, user, ()), self._expanded(theirs, owner, ())):
            # The order of words is not compared, since `const` may stand on either side of a name.
            if sorted(re.findall(r"\w+|\S", left)) == sorted(re.findall(r"\w+|\S", right)):
                return (
                    True
                    if _WORD.findall(left.replace("const", "")) == _WORD.findall(right.replace("const", ""))
                    else None
                )
            differing = set(_WORD.findall(left)) ^ set(_WORD.findall(right))
            if differing & open_names or not all(map(self._is_distinct, differing)):
                verdict = None
        return verdict

    def _is_distinct(self, name: str) -> bool:
        """Whether a name is surely a type of its own, and not another spelling of one."""
        if _STANDARD.fullmatch(name):
            return True
        found = [*self.in_library(name), *self.in_codebase(name)]
        aliases = [each for each in found if "alias" in each.details]
        return len(aliases) < len(found) and not any("template" in each.details for each in aliases)

    def _expanded(self, written: str, user: Known, through: tuple[str, ...]) -> list[str]:
        """Each type that it may stand for, with aliases written out."""
        forms = [written]
        for name in dict.fromkeys(_WORD.findall(written)):
            if name in through or _STANDARD.fullmatch(_with_plain_integers(name)):
                continue
            # Normalising dropped the qualifiers, so a codebase may have meant any type of that name.
            is_written_here = user.file or user.is_bound
            found = [*self.in_codebase(name), *self.in_library(name)] if is_written_here else self.meanings(name, user)
            choices = {
                choice
                for each in found or self.in_library(name)
                for choice in (
                    self._expanded(normalised_type(each.details["alias"]), each, (*through, name))
                    if "alias" in each.details and "template" not in each.details
                    else [name]
                )
            }
            forms = [_replaced(form, name, choice) for form in forms for choice in sorted(choices or {name})]
            if len(forms) > _MOST_MEANINGS:
                return ["any_type"]
        return [normalised_type(_with_plain_integers(form)) for form in forms]


def _without_repeats(types: list[Known]) -> list[Known]:
    """Several headers may make the same alias."""
    return list({each.details.get("alias", "").lstrip(":") or id(each): each for each in types}.values())


def _replaced(form: str, name: str, meaning: str) -> str:
    def spelled(use: re.Match[str]) -> str:
        # `const Pointer` makes the pointer constant, and not what it points to.
        return f"{meaning} const" if use[1] and meaning.endswith("*") else f"{use[1] or ''}{meaning}"

    return re.sub(rf"\b(const )?{name}\b", spelled, form)


def _with_plain_integers(written: str) -> str:
    for spellings, plain in _INTEGERS.items():
        written = re.sub(rf"\b(?:{spellings})\b", plain, written)
    return written
