"""What rules see of a program's windows."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated

from rulecheck.dsl.vocabulary import fact_type

from ....python.nodes import PythonNode
from ...graph.nodes import Access, Descriptor, Operation, Value


@fact_type
@dataclass(frozen=True)
class Passed:
    """What one launch site has to pass for a new size."""

    call: Annotated[PythonNode, "The launch site."]
    text: Annotated[str, "The value, in the names that hold there."]
    premise: Annotated[str | None, "A test that must hold there, for that value to be right."] = None


@fact_type
@dataclass(eq=False)
class NewSize:
    """An extent that the launch sites know, and that is no parameter of the program."""

    name: Annotated[str, "A name that is free in the program: the launcher's own, or one made from the index's."]
    passed: Annotated[list[Passed], "Its value at each launch site."]


@fact_type
@dataclass(frozen=True)
class StrideSource:
    """A stride that a launch site reads off the tensor that it passes."""

    call: Annotated[PythonNode, "The launch site."]
    tensor: Annotated[PythonNode, "The argument."]
    axis: Annotated[int, "The tensor's axis."]


@fact_type
@dataclass(frozen=True)
class NewName:
    """A number that offsets are spelt with, and that the source has not named."""

    name: Annotated[str, "A name that is free in the program."]
    node: Annotated[PythonNode, "The expression that computes it; or a loop's variable, if that is `_`."]


@fact_type
@dataclass(eq=False)
class Tiling:
    """A tensor, cut into blocks of one shape. Its texts hold at the top of the program."""

    tensor: Annotated[str, "The parameter that points to it."]
    shape: Annotated[list[str], "Its extents."]
    strides: Annotated[list[str], "Its strides. The last is 1, or a parameter that the launches may make 1."]
    block: Annotated[list[str], "The block's extents."]
    last_strides: Annotated[list[StrideSource], "If the last is a parameter: where it comes from."]
    descriptor: Annotated[Descriptor | None, "A descriptor that the program already has for just this."] = None
    needs_bytes: Annotated[bool, "Whether it may hold truth values, for which bytes would do as well."] = False
    condition: Annotated[str | None, "The compile-time condition without which it is never used."] = None
    windows: Annotated[list[Window], "The accesses to it."] = field(default_factory=list)


@fact_type
@dataclass(frozen=True)
class Index:
    """A whole number, or a tile of them, in the names that hold at an access."""

    text: Annotated[str, "Its spelling."]
    is_wide: Annotated[bool, "Whether it may have more than 32 bits, even without the `widenings`."]
    is_tensor: Annotated[bool, "False if it may be a plain number, as a loop's variable is in an interpreter."]
    argument: Annotated[str | None, "If `text` is a parameter that a helper lacks: what its call must pass."] = None


@fact_type
@dataclass(eq=False)
class Window:
    """An access through a pointer that touches one block of a tensor, or one piece of each of some rows."""

    access: Annotated[Access, "The access."]
    tiling: Annotated[Tiling, "The tensor and the block."]
    offsets: Annotated[list[Index], "Where the block starts on each axis. For a lookup, the first is a tile of rows."]
    is_lookup: Annotated[bool, "Whether a tile of indices picks its rows."]
    block: Annotated[list[str], "The block's extents, in the names that hold at the access."]
    shape: Annotated[list[str], "The shape of the pointers; for a load that keeps its unit axes, the block's."]
    order: Annotated[list[int], "For each axis of the block that has lanes, its place among those of `shape`."]
    is_masked: Annotated[bool, "Whether its mask demands more than the extents. Of the writes, only a lookup's may."]
    kept_rows: Annotated[str | None, "For a lookup that writes under such a mask: which of its rows count."] = None
    value_shape: Annotated[list[str], "For a write: the shape of what it is given."] = field(default_factory=list)

    @property
    def words(self) -> tuple[object, ...]:
        """What must be the same for every call of a helper."""
        offsets = [(each.text, each.is_wide, each.argument is None) for each in self.offsets]
        return offsets, self.is_lookup, self.block, self.shape, self.order, self.is_masked, self.value_shape


@fact_type
@dataclass(frozen=True)
class TypeRead:
    """A pointer that is asked for the type of its elements."""

    node: Annotated[PythonNode, "The question, such as `pointers.dtype.element_ty`."]
    tiling: Annotated[Tiling, "A tiling of its tensor."]


@fact_type
@dataclass(frozen=True)
class Refill:
    """A filled tile that a loop carries, and that must start with the unit axes that the loop gives it."""

    call: Annotated[Operation, "The call that makes it. Its first argument is a list of extents."]
    shape: Annotated[list[str], "The shape that it needs."]


@fact_type
@dataclass(eq=False)
class Windowing:
    """A program's accesses through pointers as blocks of tensors, and what follows if all of them are made so."""

    windows: Annotated[list[Window], "The accesses that are blocks, in order."]
    tilings: Annotated[list[Tiling], "Their tilings, in the order of the parameters."]
    sizes: Annotated[list[NewSize], "The new parameters that their texts use."]
    names: Annotated[list[NewName], "The new variables that their texts use."]
    widenings: Annotated[list[Value], "The conversions to 64 bits that only their addresses need."]
    type_reads: Annotated[list[TypeRead], "Where their pointers are asked for a type."]
    fills: Annotated[list[Refill], "The filled tiles that need the unit axes that loads keep."]
    reductions: Annotated[list[Operation], "The reductions of a whole tile whose `axis` those unit axes make wrong."]
