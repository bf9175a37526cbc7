"""The names of a library that Python code uses, and whether each use can run with one release of it."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cached_property
from typing import Annotated

from rulecheck.dsl.values import Unknown, doubted
from rulecheck.dsl.vocabulary import fact, fact_type, function

from ...source.codebase import Codebase
from ...source.files import File
from ...source.nodes import Span
from ..python.uses.conditions import DOUBT, OPEN, Conditions, Truth
from ..python.uses.program import Program, Reach
from ..python.uses.records import Attempt, Reference, Use
from .python_names import Kind, look_up
from .surface import Found, Surface, SurfaceEntry


def _numbers(version: str | None) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version or "")[:2]]


class _Survey:
    def __init__(self, program: Program, surface: Surface) -> None:
        self.program, self.surface = program, surface
        self.packages = tuple(surface.layout.packages)
        version = surface.version
        self.version = f"{version}.0" if version and version.count(".") == 1 else version
        self.own_binding = program.own_binding
        self.conditions = Conditions(self)
        self.reach = Reach(program, self.conditions)
        self._found: dict[Reference, tuple[Found, Kind]] = {}

    def is_library(self, reference: Reference) -> bool:
        return reference.dotted.partition(".")[0] in self.packages

    def resolved(self, reference: Reference) -> Reference:
        return reference if self.is_library(reference) else self.program.resolved(reference)

    def found(self, reference: Reference) -> tuple[Found, Kind]:
        if reference not in self._found:
            self._found[reference] = look_up(self.surface, reference)
        return self._found[reference]

    def entry(self, reference: Reference) -> SurfaceEntry:
        """For as much of the name as this release has, and the first part that it lacks."""
        name = self.found(reference)[0].name
        wanted = Reference(name, min(reference.modules, name.count(".") + 1))

        def find(surface: Surface) -> Found:
            found, _ = look_up(surface, wanted)
            return found if found.name == name else Found(name)

        may_move = self.found(reference)[1] in ("module", "name")
        return SurfaceEntry(self.surface, find, self.surface.definitions if may_move else None)

    def has(self, reference: Reference) -> Truth:
        if not self.is_library(reference):
            return OPEN
        found, _ = self.found(reference)
        if found.details is not None:
            return True if found.name == reference.dotted else OPEN
        is_open = found.doubt or found.name.rpartition(".")[2] in self.words
        releases = self.entry(reference).releases
        if found.doubt and self.nearest_release in releases:  # A checkout lacks what its build declares.
            return True
        return OPEN if is_open and not releases else False

    @cached_property
    def nearest_release(self) -> str | None:
        own = _numbers(self.version)
        return next((each.version for each in reversed(self.surface.releases) if _numbers(each.version) <= own), None)

    @cached_property
    def words(self) -> set[str]:
        outlines = self.program.outlines
        paths = {part for file in outlines for part in file.relative.removesuffix(".py").split("/")}
        return paths.union(*(outline.words for outline in outlines.values()))

    def starred(self, file: File, name: str) -> Reference | None:
        """The name that a star import gives the file, or gave it in another release."""
        origins = [Reference(each, each.count(".") + 1) for each in self.program.outlines[file].stars]
        wanted = [each.member(name) for each in origins if self.is_library(each) and self.has(each) is True]
        is_own = len(wanted) < len(origins) and name in self.words
        declared = [] if is_own else [each for each in wanted if self.has(each) is True]
        lost = (each for each in wanted if not is_own and self.entry(each).releases)
        return declared[0] if declared else next(lost, None)

    def can_run(self, use: Use) -> bool | Unknown:
        reach = self.reach.of(use)
        if reach is DOUBT:
            return Unknown(f"a test of the version decides whether {use.span.place} runs, and could not be worked out")
        return reach is not False

    def names(self) -> list[UsedName]:
        groups: dict[str, list[tuple[File, Reference, Reference]]] = defaultdict(list)
        for file, outline in self.program.outlines.items():
            for spelt in sorted(outline.references):
                is_starred = spelt.dotted.startswith("*.")
                meant = self.starred(file, spelt.dotted.split(".")[1]) if is_starred else self.resolved(spelt)
                if meant and self.is_library(meant):
                    name = self.found(meant)[0].name
                    # What an alias stands for is used where the alias is made.
                    if name.count(".") >= meant.aliased:
                        groups[name].append((file, spelt, meant))
        return [UsedName(self, groups[name]) for name in sorted(groups)]


@fact_type
class NameUse:
    """One place where Python code uses a name of a library."""

    action: Annotated[str, "`import`, `read`, `write`, or `register` for an entry that it puts in `sys.modules`."]

    def __init__(self, survey: _Survey, use: Use, meant: Reference) -> None:
        self.survey, self.use, self.meant = survey, use, meant
        is_whole = survey.found(meant)[0].name == meant.dotted
        self.action = "read" if use.action == "write" and not is_whole else use.action

    def __str__(self) -> str:
        return self.node.place

    @fact
    def node(self) -> Span:
        """Where it is."""
        return self.use.span

    @fact
    def can_run(self) -> bool | Unknown:
        """False if a test of the version, `hasattr`, `TYPE_CHECKING` or the outcome of a `try` keeps it from running
        with this release: around it, or on every way to its function or module. Unknown if a test of the version
        could not be worked out."""
        return self.survey.can_run(self.use)

    @fact
    def is_caught(self) -> bool:
        """Whether a `try` or `contextlib.suppress` around it, or around every call of its function, recovers from the
        error that it gives if it is missing."""
        is_module = self.survey.found(self.meant)[1] == "module"
        error = "AttributeError" if self.action != "import" else "ModuleNotFoundError" if is_module else "ImportError"

        def catches(use: Use) -> bool:
            return any(isinstance(each, Attempt) and error in each.caught for each in use.guards)

        calls = self.survey.reach.guarded_calls(self.use)
        return catches(self.use) or (bool(calls) and all(map(catches, calls)))

    @fact
    def is_for_this_release(self) -> bool:
        """Whether a guard around it, such as `not hasattr(...)`, is known to hold for this release."""
        guards = (each for each in self.use.guards if not isinstance(each, Attempt))
        return any(self.survey.conditions.holds(each) is True for each in guards)


@fact_type
class UsedName:
    """A module or name of a library that Python code uses, under any alias."""

    name: Annotated[str, "The dotted name, as far as the release has it or to the first part that it lacks."]
    kind: Annotated[str, "`module` in an import's path, `name` in a module, `member` of a class, or `operator`."]

    def __init__(self, survey: _Survey, references: list[tuple[File, Reference, Reference]]) -> None:
        self.survey, self.references = survey, references
        self.meant = max((meant for _, _, meant in references), key=lambda each: each.modules)
        found, self.kind = survey.found(self.meant)
        self.name = found.name

    def __str__(self) -> str:
        return self.name

    @fact
    def entry(self) -> SurfaceEntry:
        """What the release says of it."""
        return self.survey.entry(self.meant)

    @fact
    def uses(self) -> list[NameUse]:
        """Its uses, by file and line. An alias counts where it is made."""
        found = [
            NameUse(self.survey, use, meant)
            for file, spelt, meant in self.references
            for use in self.survey.program.scan(file).uses
            if use.reference == spelt
        ]
        return sorted(found, key=lambda each: (each.node.file.relative, each.node.start))

    @fact
    def has_namesake(self) -> bool:
        """Whether the code has a definition, module, folder or string that is spelt as its last part."""
        return self.name.rpartition(".")[2] in self.survey.words


@function
def python_uses(code: Codebase, surface: Surface) -> list[UsedName]:
    """The library's modules and names that the code imports, reads or patches. `import_module`, `getattr` with no
    default, `setattr`, `mock.patch` and `sys.modules` count when they are given plain strings. Annotations that are
    never evaluated do not."""
    survey = _survey(code, surface)
    return doubted(code.remembered((Program, surface), survey.names), survey.program.doubt)


@function
def python_can_run(code: Codebase, surface: Surface, place: Span) -> bool | Unknown:
    """As a use's `can_run`, for the statement at any place in the code."""
    survey = _survey(code, surface)
    use = survey.program.scan(place.file).use_at(place.line)
    return use is None or survey.can_run(use)


def _survey(code: Codebase, surface: Surface) -> _Survey:
    return code.remembered(
        (_Survey, surface), lambda: _Survey(code.remembered(Program, lambda: Program(code)), surface)
    )
