"""What an expression of a kernel can stand for, besides a value."""

from __future__ import annotations

from dataclasses import dataclass

from ...python.module import Function, Module
from ..dialect import Entry
from .nodes import Descriptor, Loop, Range, Value


@dataclass(frozen=True)
class Helper:
    module: Module
    function: Function


@dataclass(frozen=True)
class Imported:
    dotted: str
    # A module or a class of the repository, whose members the resolver finds.
    is_own: bool = False


@dataclass(frozen=True, eq=False)
class Method:
    entry: Entry | None
    owner: Value | Descriptor
    name: str


@dataclass(frozen=True, eq=False)
class Choice:
    """One of several things that cannot be merged into a value, such as descriptors. Each has the condition under which
    it is the one. Whatever is done with a choice is done with each option, under its condition."""

    options: tuple[tuple[Value, Thing], ...]


Thing = Value | Descriptor | Range | Helper | Imported | Method | Choice | tuple["Thing", ...] | None


@dataclass(frozen=True)
class LoopLocal:
    """What a name holds after the loop in which it was first bound."""

    thing: Thing
    loop: Loop
