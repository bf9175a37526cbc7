"""Names for what a program computes or needs, and has not named."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from itertools import count

from ....python.module import Function, Module
from ...graph.nodes import Step, Trace, Value
from .formulas import has_lanes, is_fixed
from .records import NewName

# The parts of an index's name that do not say what it counts.
_FILLERS = {"pid", "id", "idx", "index", "i", "o", "cur", "off", "offs", "offset", "offsets", "program"}
_FILLERS |= {"start", "first", "begin", "base"}


def subject_of(index: str | None) -> str:
    """`row` for `row_idx`, and `m` for `offs_m` and for `rm`, the range along m. The 0 of `pid_0` says nothing."""
    words = (word for word in (index or "").lower().split("_") if word[:1].isalpha() and word not in _FILLERS)
    return re.sub("^r(?=[mnk]$)", "", "_".join(words))


def singular_of(things: str) -> str:
    return things.removesuffix("s") if len(things) > 3 else things


def plural_of(thing: str) -> str:
    return thing + ("es" if thing.endswith(("ch", "x")) else "" if thing.endswith("s") else "s")


class FreeNames:
    def __init__(self, module: Module, function: Function) -> None:
        read = (each.id for each in ast.walk(function) if isinstance(each, ast.Name))
        self._taken = {*module.bindings(function), *module.bindings(module.tree), *read}

    def take(self, wishes: Iterable[str]) -> str:
        """The first that is free, or else the last with a number."""
        wishes = list(wishes)
        numbered = (f"{wishes[-1]}_{n}" for n in count(2))
        name = next(each for own in (wishes, numbered) for each in own if each not in self._taken)
        self._taken.add(name)
        return name


class Unnamed:
    """The starts of index tiles that are too long to repeat, and the variables of loops that are called `_`."""

    def __init__(self, trace: Trace, free: FreeNames) -> None:
        self.names: dict[Value, NewName] = {}
        busy = {each.node.statement for each in trace.accesses}
        for value in trace.values:
            if (tile := _tile_from(value)) and tile.node.statement not in busy:
                subject = singular_of(subject_of(tile.name))
                self.names[value] = NewName(free.take([f"{subject or 'block'}_start"]), value.node)
        for loop in trace.loops:
            variable = next((each for each in loop.body if isinstance(each, Value) and each.name == "_"), None)
            target = loop.node.field("left")
            if variable and not loop.at.callers and isinstance(target, type(loop.node)) and target.text == "_":
                bound = [f"{name.lower()}_start" for name in (loop.stop.symbols if loop.stop else ())][:1]
                self.names[variable] = NewName(free.take(bound if bound and loop.step != 1 else ["step"]), target)

    def at(self, step: Step) -> dict[str, Value]:
        """Those that are bound at a step of the program's own body."""
        here = step.at.callers[0] if step.at.callers else step.at
        return {
            new.name: value
            for value, new in self.names.items()
            if value.at.time <= here.time
            and {*value.at.loops} <= {*here.loops}
            and {*value.at.guards} <= {*here.guards}
        }


def _tile_from(start: Value) -> Value | None:
    """The named tile of indices that starts at a value which takes a call or a division to write."""
    tree, values = start.at.tree, start.at.trace.values
    if start.name or start.at.callers or start.extents != () or start.exact is None or is_fixed(start.exact):
        return None
    if not isinstance(tree, ast.BinOp) or not any(
        isinstance(n, ast.Call | ast.FloorDiv | ast.Mod) for n in ast.walk(tree)
    ):
        return None
    if sum(each.at.tree is tree for each in values) > 1:
        return None
    if not any(each.function == "add" and start in each.operands and has_lanes(each.term) for each in values):
        return None
    statement = start.node.statement
    if statement is None or not isinstance(statement.tree, ast.Assign):
        return None
    tile = next((each for each in values if each.at.tree is statement.tree.value and each.name), None)
    return tile if tile and start in tile.origins else None
