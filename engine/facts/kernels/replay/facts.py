"""The facts of replay. NumPy is imported when the first is asked for."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from rulecheck.dsl.values import UndecidedError, Unknown, doubted
from rulecheck.dsl.vocabulary import fact, fact_type

from ....source.files import File
from ...python.module import Function, module_of, parameters_of
from ..host.modules import host_of
from .calls import Kernel
from .observations import Observation, PassedStride, Setting
from .overrides import overrides_in
from .trials import Trial

if TYPE_CHECKING:
    from .study import Findings


def _parameters_in(file: File | None) -> list[str]:
    functions = [each for each in module_of(file).scopes if isinstance(each, Function)] if file else []
    return [parameter.arg for each in functions for parameter, _ in parameters_of(each)]


def _place(seen: Observation) -> str:
    return f" at line {seen.node.node.line}" if seen.node else ""


@fact_type
class Replay:
    """What a kernel does on a few small problems, beside its original if it has one. A list is incomplete, with the
    cause, if something could not be executed or afforded."""

    def __init__(self, kernel: Kernel, original: Kernel | None, treating: Mapping[str, str], *, is_fixed: bool) -> None:
        self.kernel, self.original, self.treating, self.is_fixed = kernel, original, treating, is_fixed

    @cached_property
    def findings(self) -> Findings:
        # Starting BLAS's threads takes longer than any product here.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from .study import replay

        kernel, original, target = self.kernel, self.original, self.kernel.file.target
        names = _parameters_in(kernel.file), _parameters_in(original.file if original else None)
        overrides = overrides_in(target.file("inputs.yaml"), *names)
        return replay(host_of(target), kernel, original, overrides, self.treating, is_fixed=self.is_fixed)

    def _seen(self, *kinds: str, needs_values: bool) -> list[Observation]:
        found = self.findings
        seen = (each for each in found.seen if each.kind in kinds)
        errors = (each for each in found.seen if each.kind == "error" and "error" not in kinds)
        stopped = next((Unknown(f"the kernel stops{_place(each)}: {each.error}") for each in errors), None)
        return doubted(seen, stopped, found.doubt, found.value_doubt if needs_values else None, self.kernel.launches)

    @fact
    def settings(self) -> list[Setting]:
        """The problems."""
        return self.findings.settings

    @fact
    def trials(self) -> list[Trial]:
        """The problems, for a probe to run: those that replay could afford, even if it could not execute them."""
        found = self.findings
        if not found.problems and found.doubt is not None:
            raise UndecidedError(found.doubt)
        is_solved = found.doubt is None and found.value_doubt is None
        return [Trial(each, is_solved=is_solved) for each in found.problems]

    @fact
    def errors(self) -> list[Observation]:
        """Where the kernel could not go on, as with tiles that do not fit each other."""
        return self._seen("error", needs_values=False)

    @fact
    def differences(self) -> list[Observation]:
        """For each output: an element with another `value` than the original's, a `missing` one, or an `extra` one."""
        return self._seen("value", "missing", "extra", needs_values=True)

    @fact
    def differences_when_padded(self) -> list[Observation]:
        """Those that only show with padding in a stride that the original takes, and the kernel does not."""
        return self.findings.given_up

    @fact
    def unwritten(self) -> list[Observation]:
        """For each output: the elements that the launch's own grid never writes. Those that data decides on, and
        those that the launcher rounds a shape up by, count only if the original writes them."""
        return self._seen("unwritten", needs_values=False)

    @fact
    def meetings(self) -> list[Observation]:
        """For each output: an element that one program writes without atomics, and of which another does a `read`,
        a `write` of another value, or a write of the `same`."""
        return self._seen("read", "write", "same", needs_values=False)

    @fact
    def changes(self) -> list[Observation]:
        """The results that change with the number of `programs`, with the `blocks`, with what `empty` memory holds,
        or with NaN in memory that is `unread` by the original."""
        return self._seen("programs", "blocks", "empty", "unread", needs_values=self.original is not None)

    @fact
    def strides(self) -> list[PassedStride]:
        """The strides of tensors that the kernel's launcher passes."""
        return doubted(self.findings.strides, self.findings.doubt)

    @fact
    def dropped(self) -> list[str]:
        """The original's tensors and flags that the kernel has nothing for, or never looks at."""
        return self.findings.dropped

    @fact
    def launches_both(self) -> bool:
        """Whether both kernels were given their arguments by launchers."""
        return self.findings.launches_both
