"""The order in which importing a module loads others."""

from __future__ import annotations

from rulecheck.dsl.values import doubted
from rulecheck.dsl.vocabulary import function

from ....source.codebase import Codebase
from ....source.files import File
from ....source.nodes import Span
from .conditions import OPEN, Conditions, Truth
from .program import Program
from .records import Reference, Use


class _Loading:
    """Imports modules in Python's order, until one of them imports the package."""

    def __init__(self, program: Program, package: str) -> None:
        self.program = program
        self.packages: tuple[str, ...] = (package,)
        self.version: str | None = None
        self.own_binding, self.resolved = program.own_binding, program.resolved
        self.conditions = Conditions(self)
        self.loaded: set[File] = set()

    def has(self, reference: Reference) -> Truth:
        return OPEN

    def way_to_package(self, dotted: str) -> list[Use]:
        for file, _ in self.program.modules_along(dotted):
            if file not in self.loaded:
                self.loaded.add(file)
                for use in self.program.scan(file).uses:
                    if use.action != "import" or use.scope.function or self.conditions.hold(use.guards) is False:
                        continue
                    if use.reference.dotted.partition(".")[0] in self.packages:
                        return [use]
                    if way := self.way_to_package(use.reference.dotted):
                        return [use, *way]
        return []


@function
def imports_before(code: Codebase, module: str, name: str, package: str) -> list[Span]:
    """The chain of imports by which importing one of the code's modules first loads an outside package, if that
    happens while the module has started to run and has not yet defined the name. Otherwise empty."""
    program = code.remembered(Program, lambda: Program(code))
    home = next((file for file, rest in program.modules_along(module) if not rest), None) if program.outlines else None
    way = _Loading(program, package).way_to_package(module) if home else []
    for use in way:
        if use.scope.file is home:
            names = program.scan(use.scope.file).top.names
            bindings = [*names.get(name, ()), *names.get("__getattr__", ())]
            # A name that this very import binds has the line of the statement's start.
            earlier = (each for each in bindings if each.line < use.node.lineno)
            if not any(each.reference is None or each.reference != use.reference.as_alias() for each in earlier):
                return [each.span for each in way]
    return doubted([], None if home else program.doubt)
