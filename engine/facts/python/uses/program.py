"""The scans of a codebase's files, joined: what its modules pass on to each other, and which of its code can run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from rulecheck.dsl import limits
from rulecheck.dsl.values import UndecidedError, Unknown, doubt_of

from ....source.codebase import Codebase, readable
from ....source.files import File
from ..locating import in_target
from .conditions import DOUBT, OPEN, Conditions, Truth, all_hold
from .records import Reference, Scan, Scope, Use
from .scanning import scan


class Outline(NamedTuple):
    """What is kept of every file. Its syntax tree is not: few files are looked at again."""

    references: set[Reference]
    aliases: dict[str, Reference]
    stars: list[str]
    words: set[str]


def _outline(file: File) -> Outline:
    try:
        found = scan(file)
    except RecursionError:
        file.give_up("it is nested too deeply to follow its names")
    aliases = {name: bound[-1].reference for name, bound in found.top.names.items() if bound[-1].reference}
    return Outline({use.reference for use in found.uses}, aliases, found.stars, found.words)


class Program:
    def __init__(self, code: Codebase) -> None:
        files = readable([file for file in code.files if file.language == "python" and file.name.endswith(".py")])
        self.doubt: Unknown | None = doubt_of(code.files, files)
        self.outlines: dict[File, Outline] = {}
        for file in files:
            try:
                self.outlines[file] = file.derived(_outline)
            except UndecidedError as error:
                self.doubt = self.doubt or error.unknown
        self._resolved: dict[Reference, Reference] = {}

    def scan(self, file: File) -> Scan:
        return file.derived(scan)

    def modules_along(self, dotted: str) -> Iterator[tuple[File, list[str]]]:
        """The code's own modules that a name passes through, outermost first, each with the parts that are left."""
        parts = dotted.replace("/.", "/").split(".")
        for length in range(1, len(parts) + 1):
            file = in_target(next(iter(self.outlines)), ".".join(parts[:length]))
            if file is not None and file in self.outlines:
                yield file, parts[length:]

    def own_binding(self, reference: Reference) -> tuple[Scope, list[str]] | None:
        for file, rest in list(self.modules_along(reference.dotted))[-1:]:
            if rest and rest[0] in self.scan(file).top.names:
                return self.scan(file).top, rest
        return None

    def resolved(self, reference: Reference) -> Reference:
        """The reference, followed through the modules that only import it."""
        if reference not in self._resolved:
            found = reference
            for _ in range(limits.IMPORT_HOPS):
                file, rest = [(None, []), *self.modules_along(found.dotted)][-1]
                alias = self.outlines[file].aliases.get(rest[0]) if file and rest else None
                if alias is None:
                    break
                found = alias._replace(dotted=".".join([alias.dotted, *rest[1:]]))
            self._resolved[reference] = found
        return self._resolved[reference]

    @cached_property
    def importers(self) -> dict[File, dict[File, set[Reference]]]:
        """For each module, the files that name it or something in it, and how."""
        found: dict[File, dict[File, set[Reference]]] = defaultdict(lambda: defaultdict(set))
        for file, outline in self.outlines.items():
            for reference in outline.references:
                if not reference.aliased:
                    for module, _ in self.modules_along(reference.dotted):
                        if module is not file:
                            found[module][file].add(reference)
        return found

    @cached_property
    def namers(self) -> dict[str, set[File]]:
        """The files that use an imported name, by its last part."""
        found = defaultdict(set)
        for file, outline in self.outlines.items():
            for reference in outline.references:
                found[reference.dotted.rpartition(".")[2]].add(file)
        return found


class Reach:
    """Code is out of reach when all the ways to it, through imports and calls, pass a guard that fails."""

    def __init__(self, program: Program, conditions: Conditions) -> None:
        self.program, self.conditions = program, conditions
        self._known: dict[tuple[File, str | None], Truth] = {}

    def of(self, use: Use) -> Truth:
        own = self.conditions.hold(use.guards)
        return False if own is False else all_hold([own, self._entered(_unit(use))])

    def _entered(self, unit: tuple[File, str | None]) -> Truth:
        if unit not in self._known:
            is_entered = self._has_way_in(unit, (False, DOUBT))
            self._known[unit] = OPEN if is_entered else DOUBT if self._has_way_in(unit, (False,)) else False
        return self._known[unit]

    def _has_way_in(self, start: tuple[File, str | None], barred: tuple[Truth, ...]) -> bool:
        """Searches back for code that nothing leads to, which is then for users to import or call."""
        seen, pending, was_barred = {start}, [start], False
        while pending:
            file, function = unit = pending.pop()
            if self._known.get(unit) is OPEN:
                return True
            earlier, has_ways = [], False
            for use in self._ways_to(file, function):
                has_ways = True
                if self.conditions.hold(use.guards) in barred:
                    was_barred = True
                elif _unit(use) not in seen:
                    seen.add(_unit(use))
                    earlier.append(_unit(use))
            if not has_ways and function is None:
                return True
            if not has_ways and (file, None) not in seen:
                seen.add((file, None))
                earlier.append((file, None))
            pending += earlier
        return not was_barred

    def _ways_to(self, file: File, function: str | None) -> Iterator[Use]:
        program = self.program
        if function is not None:
            yield from (use for use in program.scan(file).mentions if use.reference.dotted == function)
            for other in program.namers.get(function, ()):
                uses = (use for use in program.scan(other).uses if use.action != "import")
                yield from (use for use in uses if use.reference.dotted.endswith(f".{function}"))
        elif not _is_top_package(file):
            for other, references in program.importers.get(file, {}).items():
                yield from (use for use in program.scan(other).uses if use.reference in references)


def _is_top_package(file: File) -> bool:
    return file.name == "__init__.py" and (file.relative == file.name or in_target(file, "..") is None)


def _unit(use: Use) -> tuple[File, str | None]:
    """The file, and the plain top-level function, that hold a use. A method or a decorated function has other callers."""
    function, top = use.scope.function, use.scope
    while top.parent:
        top = top.parent
    is_plain = function and any(each.value is function for each in top.names.get(function.name, ()))
    return top.file, function.name if function and is_plain and not function.decorator_list else None
