"""What replay saw, as rules read it. Nothing here needs NumPy."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple

from rulecheck.dsl.vocabulary import fact, fact_type

from ..graph.nodes import Access, Step

Seen = Literal[
    "value", "missing", "extra", "error", "unwritten", "read", "write", "same", "programs", "blocks", "empty", "unread"
]
Origin = Literal["fresh", "supplied"]
DataKind = Literal["ordinary", "positive", "negative", "tied", "large", "small", "special"]


@fact_type
@dataclass(eq=False)
class Setting:
    """One problem that a kernel was replayed on."""

    given: Annotated[Any, "The kernel's sizes, blocks and flags, as a record."]
    grid: Annotated[list[int], "The number of programs along each axis."]
    data: Annotated[DataKind, "The kind of data."]
    padded: Annotated[list[str], "The tensors whose strides have padding."]


@fact_type
@dataclass(eq=False)
class Parting:
    """The first place where two kernels part on the way to one element."""

    node: Annotated[Step | None, "The kernel's own step; none if it only lacks one."]
    reads: Annotated[str | None, "An element that it reads for the result, and the original does not."] = None
    other: Annotated[Step | None, "The original's load of `instead`."] = None
    instead: Annotated[str | None, "An element that the original reads for the result, and the kernel does not."] = None


class Details(NamedTuple):
    """What is worked out only if a rule asks."""

    parting: Callable[[], Parting | None] = lambda: None
    picture: Callable[[], list[str]] = list


@fact_type
@dataclass(eq=False)
class Observation:
    """One thing that replay saw of one tensor, on the first problem that showed it."""

    kind: Annotated[Seen, "What was seen."]
    setting: Annotated[Setting, "The problem."]
    node: Annotated[Step | None, "The store of the element, or the step that went wrong."]
    tensor: Annotated[str | None, "The tensor's parameter."] = None
    element: Annotated[str | None, "The first such element, as in `out[2, 4]`."] = None
    count: Annotated[int, "How many elements are like it."] = 0
    got: Annotated[float | None, "What the element holds."] = None
    expected: Annotated[float | None, "What it holds in the run that this one is compared with."] = None
    baseline: Annotated[Setting | None, "The problem of that run, where the kernel is compared with itself."] = None
    other: Annotated[Access | None, "The other access: the original's store, another program's, or a load."] = None
    programs: Annotated[list[int], "The two programs that meet."] = field(default_factory=list)
    origin: Annotated[Origin, "Whether the launcher makes the tensor, or its caller."] = "supplied"
    error: Annotated[str | None, "What went wrong."] = None
    # Whether it stays away where the blocks divide the sizes.
    is_at_edges: bool = False
    details: Details = field(default_factory=Details)

    @fact
    def parting(self) -> Parting | None:
        """For a value that differs from the original's: where the kernels part."""
        return self.details.parting()

    @fact
    def picture(self) -> list[str]:
        """The tensor's elements, a row to a text: `.` right, `x` wrong, `-` missing, `2` written by two programs, and
        a space for one that neither kernel writes."""
        return self.details.picture()


@fact_type
@dataclass(eq=False)
class PassedStride:
    """A tensor's stride that a launch passes."""

    parameter: Annotated[str, "The parameter that takes it."]
    spelling: Annotated[str, "The stride, as in `x.stride(0)`."]
    owners: Annotated[list[str], "The tensor parameters that have this stride, however the caller pads them."]
    addressed: Annotated[list[str], "The tensor parameters that it finds elements of, under any parameter."]
