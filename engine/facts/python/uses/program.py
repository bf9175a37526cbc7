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
from ....source.sharing import from_both_ends
from ..locating import in_target
from .conditions import DOUBT, OPEN, Conditions, Truth, all_hold
from .records import Reference, Scan, Scope, Use
from .scanning import scan

# A file's top level, or one of its functions.
Unit = tuple[File, str | None]
_FILES_WORTH_A_PROCESS = 50


class Site(NamedTuple):
    function: str | None
    is_guarded: bool


class Outline(NamedTuple):
    """What is kept of every file. Its syntax tree is not: few files are looked at again."""

    references: dict[Reference, set[Site]]
    aliases: dict[str, Reference]
    stars: list[str]
    words: set[str]


def _outline(file: File) -> Outline:
    try:
        found = scan(file)
    except RecursionError:
        file.give_up("it is nested too deeply to follow its names")
    aliases = {name: bound[-1].reference for name, bound in found.top.names.items() if bound[-1].reference}
    references = defaultdict(set)
    sites: dict[tuple[Scope, bool], Site] = {}
    for use in found.uses:
        key = use.scope, bool(use.guards)
        if key not in sites:
            sites[key] = Site(_function_around(use), bool(use.guards))
        references[use.reference].add(sites[key])
    found.discard()
    return Outline(references, aliases, found.stars, found.words)


def _outline_if_any(file: File) -> tuple[str, Outline | None]:
    try:
        return file.relative, file.derived(_outline)
    except UndecidedError:
        return file.relative, None


def _outlines_by_a_copy(files: list[File]) -> dict[str, Outline | None]:
    """Those that a second process makes while this one makes the others."""
    if len(files) < _FILES_WORTH_A_PROCESS or not files[0].target.may_fork:
        return {}
    return dict(from_both_ends(files, _outline_if_any, _outline_if_any))


class Program:
    def __init__(self, code: Codebase) -> None:
        files = readable([file for file in code.files if file.language == "python" and file.name.endswith(".py")])
        self.doubt: Unknown | None = doubt_of(code.files, files)
        self.outlines: dict[File, Outline] = {}
        delivered = _outlines_by_a_copy(files)
        for file in files:
            try:
                self.outlines[file] = delivered.get(file.relative) or file.derived(_outline)
            except UndecidedError as error:
                self.doubt = doubt_of(self.doubt, error.unknown)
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
    def importers(self) -> dict[File, list[tuple[File, Reference]]]:
        """For each module, the imports in other files that load it."""
        found = defaultdict(list)
        for file, outline in self.outlines.items():
            for reference in (each for each in outline.references if not each.aliased and each.dotted[0] != "."):
                for module, _ in self.modules_along(reference.dotted):
                    if module is not file:
                        found[module].append((file, reference))
        return found

    @cached_property
    def namers(self) -> dict[str, list[tuple[File, Reference]]]:
        """The references of every file, by their last part."""
        found = defaultdict(list)
        for file, outline in self.outlines.items():
            for reference in outline.references:
                found[reference.dotted.rpartition(".")[2]].append((file, reference))
        return found


class Reach:
    """Code is out of reach when all the ways to it, through imports and calls, pass a guard that fails."""

    def __init__(self, program: Program, conditions: Conditions) -> None:
        self.program, self.conditions = program, conditions
        self._known: dict[Unit, Truth] = {}

    def of(self, use: Use) -> Truth:
        own = self.conditions.hold(use.guards)
        return False if own is False else all_hold([own, self._entered((use.scope.file, _function_around(use)))])

    def guarded_calls(self, use: Use) -> list[Use]:
        """Where the function whose own body holds a use is named, if each such place has a guard."""
        function = _function_around(use)
        is_nested = use.scope.parent is not None and use.scope.parent.function is not None
        ways = self._ways_to(use.scope.file, function) if function and not is_nested else []
        if not all(site.is_guarded for file, each in ways for site in self.program.outlines[file].references[each]):
            return []
        return [call for file, each in ways for call in self.program.scan(file).uses if call.reference == each]

    def _entered(self, unit: Unit) -> Truth:
        if unit not in self._known:
            is_entered = self._has_way_in(unit, (False, DOUBT))
            self._known[unit] = OPEN if is_entered else DOUBT if self._has_way_in(unit, (False,)) else False
        return self._known[unit]

    def _has_way_in(self, start: Unit, barred: tuple[Truth, ...]) -> bool:
        """Searches back for code that nothing leads to, which is then for users to import or call."""
        seen: set[Unit] = set()
        pending, was_barred = [start], False
        # To weigh a guard, its file is read again, so the ways that have none are tried first.
        guarded: list[tuple[File, Reference]] = []
        while pending or guarded:
            if not pending:
                file, reference = guarded.pop()
                for use in (each for each in self.program.scan(file).uses if each.reference == reference):
                    if self.conditions.hold(use.guards) in barred:
                        was_barred = True
                    else:
                        pending.append((file, _function_around(use)))
            elif (unit := pending.pop()) not in seen:
                seen.add(unit)
                ways = self._ways_to(*unit)
                if self._known.get(unit) is OPEN or not (ways or unit[1]):
                    return True
                if not ways:
                    pending.append((unit[0], None))
                for file, reference in ways:
                    sites = self.program.outlines[file].references[reference]
                    pending += [(file, site.function) for site in sites if not site.is_guarded]
                    guarded += [(file, reference)] if any(site.is_guarded for site in sites) else []
        return not was_barred

    def _ways_to(self, file: File, function: str | None) -> list[tuple[File, Reference]]:
        if function is None:
            return [] if _is_top_package(file) else self.program.importers.get(file, [])
        namers = self.program.namers.get(function, ())
        return [(other, each) for other, each in namers if each.aliased or (other is file and each.dotted[0] == ".")]


def _is_top_package(file: File) -> bool:
    return file.name == "__init__.py" and (file.relative == file.name or in_target(file, "..") is None)


def _function_around(use: Use) -> str | None:
    """The plain top-level function that holds a use. A method or a decorated function has callers out of sight."""
    function, top = use.scope.function, use.scope
    if function is None or function.decorator_list:
        return None
    while top.parent:
        top = top.parent
    return function.name if any(each.value is function for each in top.names.get(function.name, ())) else None
