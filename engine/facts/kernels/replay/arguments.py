"""What a problem's launches show without being run: whose strides they pass, and what only the original takes."""

from __future__ import annotations

from collections.abc import Iterator

from ..graph.values import ProgramCount
from ..numbers.terms import Term
from .calls import by_name, in_terms_of
from .observations import PassedStride
from .roles import atoms_of
from .runs import Problem, Side

_WIDE_PADDING = 1009


def passed_strides(problem: Problem, packed: set[str]) -> Iterator[PassedStride]:
    """`packed` has the buffers that the launcher forces to be contiguous."""
    side, numbers = problem.ours, problem.numbers.copy()
    addressed_by = side.roles.addressed_by
    formulas = [stride for each in side.tensors.values() for stride in each.strides]
    for position, padding in enumerate(atoms_of(formulas, "padding"), 1):
        numbers.set(padding, 0 if padding.ref in packed else _WIDE_PADDING * position)
    terms = {name: each for name, each in side.arguments.items() if isinstance(each, Term)}
    passed = {name: each.atom for name, each in terms.items() if each.atom and each.kind == "stride"}
    for name, stride in passed.items():
        addressed = {tensor for other in passed if passed[other] == stride for tensor in addressed_by.get(other, ())}
        owners = [
            owner
            for owner, each in side.tensors.items()
            if numbers.of(stride) in map(numbers, each.strides) or each.buffer is stride.ref.tensor.buffer
        ]
        if name in addressed_by:
            yield PassedStride(name, stride.label, owners, sorted(addressed))


def dropped(ours: Side, theirs: Side) -> list[str]:
    """The original's tensors and flags that the kernel has nothing for, or takes and never looks at."""
    original, roles = theirs.roles, ours.roles
    own = by_name(original.names, roles.names)
    used = {each.buffer.root.key for name, each in ours.tensors.items() if name in roles.used}
    has_renamed_flag = any(name not in own.values() for name in roles.flags)

    def is_dropped(name: str) -> bool:
        if name in original.flags:
            return name not in original.promises and not has_renamed_flag
        tensor = theirs.tensors.get(name)
        if tensor is None or name not in original.accesses:
            return False
        return tensor.buffer.root.key not in used and (name in own or not tensor.buffer.is_fresh)

    return [name for name in original.names if own.get(name) not in roles.used and is_dropped(name)]


def can_change_programs(side: Side) -> bool:
    """Not if the kernel never asks for their number, or if the launcher sizes anything by it."""
    return any(side.roles.reads(ProgramCount, axis) for axis in range(len(side.grid))) and not is_sized_by_programs(
        side
    )


def is_sized_by_programs(side: Side) -> bool:
    roles = side.roles
    sizes = roles.wholes - roles.tiles - roles.strides.keys()
    numbers = [each for name, each in side.call.arguments.items() if name in sizes]
    numbers += [extent for each in side.tensors.values() if each.buffer.is_fresh for extent in each.shape]
    terms = [Term.of(each) for each in numbers if isinstance(each, int | Term)]
    terms += [atom.operands[1] for kind in ("ceil", "floor") for atom in atoms_of(terms, kind)]
    return any(extent in terms and extent != 1 for extent in side.call.grid or () if extent.kind != "measure")


def blind_spots(problem: Problem) -> int:
    """How many sizes are under 2 or fit one tile, and how many other numbers equal one another."""
    total = 0
    for side in filter(None, (problem.ours, problem.theirs)):
        scalars = side.roles.data - side.roles.wholes - side.roles.flags.keys() - side.tensors.keys()
        numbers = [problem.value(side.arguments[name]) for name in scalars]
        total += len(numbers) - len(set(map(str, numbers))) + sum(problem.numbers(size) < 2 for size in side.sizes)
    for tiling in problem.ours.roles.tilings:
        extent, block = (in_terms_of(each, problem.ours.arguments) for each in tiling)
        total += extent is not None and block is not None and problem.numbers(extent) <= problem.numbers(block)
    return total
