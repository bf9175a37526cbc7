"""One of replay's problems, as rules hand it to a probe. Nothing here needs NumPy."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, cast, get_args

from rulecheck.dsl.errors import EvaluationError, suggestion
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type

from ..launches.launch import Launch
from .observations import DataKind, Setting

if TYPE_CHECKING:
    from .handover import Handover


@fact_type
class Trial:
    """One of replay's problems, for a probe to run."""

    def __init__(self, handover: Handover, *, is_solved: bool) -> None:
        self.handover, self.is_solved = handover, is_solved

    @fact
    def setting(self) -> Setting:
        """Its sizes, grid and data."""
        return self.handover.setting

    @fact
    def launch(self) -> Launch:
        """The launch that it comes from."""
        return self.handover.planner.launching.launch

    @fact
    def size(self) -> int:
        """The product of its sizes, other than blocks."""
        tiles = self.handover.problem.ours.roles.tiles
        return math.prod(n for name, n in self.setting.given.items() if type(n) is int and n > 0 and name not in tiles)

    @fact_method
    def record(self, with_original: bool = False) -> Any:
        """All of it as plain data. `kernel` and `original` each have a `grid`, `arguments`, the names of `constants`,
        and the bytes of their `buffers`. `outputs` says where the elements of each result lie."""
        return self.handover.record(with_original=with_original)

    @fact
    def guesses(self) -> list[str]:
        """The parameters that no name or launch settles, where replay could not try their candidates."""
        candidates = self.handover.planner.launching.candidates
        return [] if self.is_solved else [name for name, each in candidates.items() if len(each) > 1]

    @fact
    def unshrunk(self) -> list[Trial]:
        """If its blocks are shrunk: the like problems with the launch's own, on which a launch may rely."""
        return [Trial(each, is_solved=self.is_solved) for each in self.handover.unshrunk()]

    @fact
    def shared_axes(self) -> list[int]:
        """The axes of the grid whose programs share work. None, if the launcher sizes anything by their number."""
        return self.handover.shared_axes

    @fact_method
    def scaled(self, names: list[str], factor: float) -> Any:
        """The `grid`, and the `arguments` that change, when these blocks are multiplied. None if that would change
        the tensors or break an assertion, or if the launch may rely on a block."""
        return self.handover.scaled(names, factor)

    @fact_method
    def with_data(self, kind: str) -> Trial:
        """The same problem with another kind of data, as `Setting.data` names them."""
        if kind not in get_args(DataKind):
            raise EvaluationError(f"`{kind}` is no kind of data.{suggestion(kind, get_args(DataKind))}")
        return Trial(self.handover.with_data(cast(DataKind, kind)), is_solved=self.is_solved)
