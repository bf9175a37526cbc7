"""One launch, as a rehearsal of its launcher finds it."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..host.objects import Arguments, HostValue
from ..numbers.terms import Term
from .tensors import Tensor


class Wanted(NamedTuple):
    """The kernel whose launch is sought, and what its parameters are."""

    tree: ast.AST
    tensors: frozenset[str]
    flags: frozenset[str]
    # For each stride, the tensors that it addresses.
    strides: Mapping[str, frozenset[str]]

    def leading_strides(self, names: Sequence[str]) -> int:
        """How many of these parameters, from the first on, are strides of one tensor."""
        owners = self.strides[names[0]]
        belongs = [self.strides[name] == owners if name in self.strides else "stride" in name.lower() for name in names]
        return [*belongs, False].index(False)


@dataclass
class Call:
    """One launch. Arguments are tensors, formulas or plain values."""

    arguments: Arguments
    grid: list[Term] | None
    # What the launcher demands of its unknowns.
    demands: list[Term] = field(default_factory=list)
    returned: list[Tensor] = field(default_factory=list)
    # The launcher's own names for its numbers.
    names: dict[str, Term] = field(default_factory=dict)
    # Its switches, and the way that each went.
    choices: dict[str, bool] = field(default_factory=dict)
    # The formulas whose numbers steered it.
    consulted: dict[Term, HostValue] = field(default_factory=dict)
    # With no grid: the number of programs along the axes that nothing in the kernel bounds.
    bounds: dict[int, Term] = field(default_factory=dict)

    @property
    def tensors(self) -> dict[str, Tensor]:
        return {name: each for name, each in self.arguments.items() if isinstance(each, Tensor)}
