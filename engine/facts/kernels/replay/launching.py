"""Decides where the launches of a kernel and of its original come from."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from ..host.modules import Host
from ..host.objects import Arguments, HostValue
from ..launches.call import Call
from ..launches.launch import Launch
from ..launches.tensors import Tensor
from ..launches.twins import full_name
from ..launches.unknowns import Caller, Numbers, Restart, unknowns_in
from ..numbers.terms import ONE, Atom, Term
from .borrowing import Borrowed, borrowed, numbers_of, stride_candidates
from .calls import Kernel, Launcher, by_name, in_terms_of, is_test, made_up, unknown
from .kinship import likeness
from .overrides import Overrides, formula

_GRIDS = ((32,), (4, 8), (2, 4, 4))
# Two unknowns that are equal could be swapped unseen.
_UNKNOWN_NUMBERS = (3, 5, 2, 4)
_MOST_LAUNCHERS = 8


def launchings(
    host: Host, kernel: Kernel, original: Kernel | None, overrides: Overrides, *, is_fixed: bool
) -> list[Launching]:
    """The launcher that shows most comes first. Other sites and settings follow it, or else a table's entries."""

    def of(launch: Launch) -> Launching:
        return Launching(host, kernel, original, launch, overrides, is_fixed=is_fixed)

    tables = [each for each in kernel.launches if each.entry is None or each.entry.function is None]
    entered = [] if is_fixed and tables else kernel.entered[:_MOST_LAUNCHERS]

    def rehearsals(*, in_tests: bool) -> list[Launching]:
        tried = (of(launch) for launch in entered if is_test(launch.entry) == in_tests)
        return [each for each in tried if each.ours]

    # A test serves only where no other launcher does, and a benchmark's loops take long to rehearse.
    rehearsed = rehearsals(in_tests=False) or rehearsals(in_tests=True)
    if not rehearsed:
        distinct = {str((each.given, each.grid)): each for each in tables}
        return list(map(of, distinct.values() or kernel.launches[:1]))
    best, *others = sorted(rehearsed, key=Launching.vagueness) if len(rehearsed) > 1 else rehearsed
    assert best.ours is not None
    function, site = best.ours.entry.function, best.launch.origin
    others = [each for each in others if each.ours and not is_test(each.ours.entry)]
    return [
        best,
        *(
            each
            for each in others
            if each.launch.origin != site or (each.ours and each.ours.entry.function == function)
        ),
    ]


class Launching:
    """At least one launch comes from a launcher, or is made up. The other kernel's may be borrowed from it."""

    def __init__(
        self,
        host: Host,
        kernel: Kernel,
        original: Kernel | None,
        launch: Launch,
        overrides: Overrides,
        *,
        is_fixed: bool,
    ) -> None:
        self.host, self.kernel, self.original, self.launch, self.overrides = host, kernel, original, launch, overrides
        self.is_fixed = is_fixed
        self.caller = Caller()
        self._inputs: dict[Atom, int] = {}
        # Which candidate each borrowed parameter takes.
        self.picks: dict[str, int] = {}
        self.candidates: dict[str, list[HostValue]] = {}
        self.lacking: list[str] = []
        # Otherwise it is made up.
        self.has_own_grid = True
        self.extents: dict[str, list[Term]] = {}
        # The axes of the original's grid that nothing bounds.
        self.open_axes: set[int] = set()
        self.ours = self._launcher(kernel, launch)
        self.theirs = self._original_launcher() if original else None

    def fresh(self, atom: Atom) -> int | float:
        if atom.kind == "rank":
            return self.caller.rank(atom.ref)
        if atom.kind == "input" and atom.label in self.caller.defaults:
            return self.caller.defaults[atom.label]
        if atom.key in self.caller.axes:
            return 1
        if atom.kind != "input":
            return _UNKNOWN_NUMBERS[0]
        return self._inputs.setdefault(atom, _UNKNOWN_NUMBERS[len(self._inputs) % len(_UNKNOWN_NUMBERS)])

    def vagueness(self) -> tuple[bool, int, int]:
        """A launcher shows more where it makes the outputs, and reads the sizes off its tensors."""
        assert self.ours is not None
        call = self.ours.call(Numbers(self.fresh), {}) or Call({}, None)
        unexplained = sum(
            isinstance(each, Term) and each.uses("input") for each in (*call.arguments.values(), *(call.grid or ()))
        )
        return is_test(self.ours.entry), -sum(each.buffer.is_fresh for each in call.tensors.values()), unexplained

    def _launcher(self, kernel: Kernel, launch: Launch) -> Launcher | None:
        if launch.entry is None or launch.entry.function is None:
            return None
        launcher = Launcher(self.host, kernel, launch.entry, self.caller)
        call = launcher.steer(Numbers(self.fresh))
        return (
            launcher
            if call
            and all(isinstance(call.arguments[n], Tensor | None) for n in kernel.roles.accesses if n in call.arguments)
            else None
        )

    def _original_launcher(self) -> Launcher | None:
        """Beside a launcher of ours, only one that is called in the same way."""
        assert self.original is not None
        # Where a field of a record picks the kernel, only steering our own launcher finds the original.
        for launch in [*sorted(self.original.entered, key=self._distance), *([self.launch] if self.ours else [])]:
            entry = launch.entry
            assert entry and entry.function
            if self.ours and entry.function.signature.required != self.ours.parameters:
                continue
            launcher = self._launcher(self.original, launch)
            if launcher and (self.ours is None or self._take_the_same_inputs(self.ours, launcher)):
                return launcher
        return None

    def _distance(self, launch: Launch) -> tuple[bool, float, int]:
        ours, theirs = self.ours and self.ours.entry, launch.entry
        if not (ours and ours.function and theirs and theirs.function):
            return False, 0, 0
        differing = sum(str(each) != str(theirs.settings.get(name, each)) for name, each in ours.settings.items())
        alike = likeness(full_name(ours.function), full_name(theirs.function))
        return ours.function != theirs.function, -alike, differing

    def _take_the_same_inputs(self, ours: Launcher, theirs: Launcher) -> bool:
        keys = []
        for launcher in (ours, theirs):
            call = launcher.call(Numbers(self.fresh), {})
            roots = (each.buffer.root for each in call.tensors.values()) if call else ()
            keys.append({each.key for each in roots if each.state == "computed"})
        return keys[0] == keys[1]

    @cached_property
    def given(self) -> Arguments:
        """What a table or an assumption says. Sizes that are passed at run time stay free."""
        launch, roles = self.launch, self.kernel.roles
        stated = {
            name: each
            for name, each in launch.given.items()
            if launch.entry is None or launch.origins[name] != launch.origin
        }
        free = {*roles.accesses, *(() if self.is_fixed else roles.wholes - roles.fixed)}
        return {name: each for name, each in stated.items() if name in roles.names and name not in free}

    def calls(self, numbers: Numbers, choices: Mapping[str, bool]) -> tuple[Call, Call | None] | None:
        """None if the choices lead to no launch."""
        while True:
            ranks = dict(self.caller.ranks)
            try:
                calls = self._calls(numbers, choices)
            except Restart:
                continue
            if all(self.caller.ranks[key] == rank for key, rank in ranks.items()):
                return calls

    def _calls(self, numbers: Numbers, choices: Mapping[str, bool]) -> tuple[Call, Call | None] | None:
        ours = self._completed(self.kernel, self.ours.call(numbers, choices), self.given) if self.ours else None
        theirs = self._completed(self.theirs.kernel, self.theirs.call(numbers, choices), {}) if self.theirs else None
        if (self.ours and not ours) or (self.theirs and not theirs):
            return None
        if self.original is None:
            ours = ours or made_up(self.kernel, self.given, None)
        elif ours and not theirs:
            theirs = self._adopted(borrowed(self.original, self.kernel, ours, {}, self.picks, self.caller, []))
        elif not ours:
            theirs = theirs or self._made_up_original()
            extra = [each for each in theirs.grid or self._open_grid() if unknowns_in(each) and not each.uses("ceil")]
            extra += [math.prod(extra, start=ONE)] if len(extra) > 1 else []
            ours = self._adopted(
                borrowed(self.kernel, self.original, theirs, self.given, self.picks, self.caller, extra)
            )
        assert ours is not None
        if self.ours and theirs and theirs.grid is None:
            self._bound_open_axes(ours, theirs)
        if ours.grid is None or (
            self.launch.grid and self.launch.origins.get("grid", self.launch.origin) != self.launch.origin
        ):
            stated = [each.value for each in self.launch.grid or ()]
            self.has_own_grid = bool(stated) and None not in stated
            grid = stated if self.has_own_grid else _GRIDS[self.kernel.roles.grid_axes - 1]
            # Such a kernel gets the least grid that covers its tensors, as an original does.
            is_open = not self.has_own_grid and self.kernel.roles.has_a_program_per_tile
            ours = replace(ours, grid=None if is_open else [Term.of(each or 1) for each in grid])
        return self._overridden(ours, theirs, numbers)

    def _adopted(self, result: Borrowed) -> Call:
        self.candidates, self.lacking, self.extents = result.candidates, result.lacking, result.extents
        return result.call

    def _completed(self, kernel: Kernel, call: Call | None, given: Arguments) -> Call | None:
        """A stride that the launcher takes from its caller as a number is that of the tensor that it addresses."""
        if call is None:
            return None
        arguments = call.arguments | given
        for name in kernel.roles.strides:
            value = arguments[name]
            if isinstance(value, Term) and value.kind == "input" and value.atoms[0].label not in self.caller.defaults:
                arguments[name] = stride_candidates(kernel.roles, name, arguments, self.caller)[0]
        return replace(call, arguments=arguments)

    def _made_up_original(self) -> Call:
        assert self.original is not None
        named = by_name(self.original.roles.names, list(self.given))
        blocks = {*self.original.roles.blocks, *self.original.roles.covering}
        given = {name: self.given[ours] for name, ours in named.items() if name not in blocks}
        # A block of the same name may be part of the meaning, as a chunk or a page is.
        for name in set(self.original.roles.blocks).intersection(self.kernel.roles.blocks):
            if isinstance(block := self.given.get(name), int) and block.bit_count() == 1:
                given[name] = block
        call = made_up(self.original, given, None)
        for axis in self.open_axes:
            call.bounds[axis] = unknown(f"programs along {axis}") * self._factors(axis, call)
        return call

    def _open_grid(self) -> list[Term]:
        return [unknown(f"programs along {axis}") for axis in sorted(self.open_axes)]

    def _factors(self, axis: int, call: Call) -> Term:
        assert self.original is not None
        return in_terms_of(self.original.roles.factors_of(axis), call.arguments) or Term.of(1)

    def _bound_open_axes(self, ours: Call, theirs: Call) -> None:
        roles, taken = self.kernel.roles, [each for each in theirs.arguments.values() if isinstance(each, Term)]
        spare = [
            each
            for name, each in ours.arguments.items()
            if isinstance(each, Term)
            and each not in taken
            and name in roles.wholes
            and name not in roles.strides
            and name not in roles.blocks
        ]
        for position, axis in enumerate(sorted(self.open_axes)):
            factors, sizes = self._factors(axis, theirs), [*spare[position:], *spare[:position], *numbers_of(ours)]
            options = list(dict.fromkeys(each for size in sizes for each in (size * factors, size))) or [Term.of(1)]
            name = f"programs along {axis}"
            self.candidates[name] = [*options]
            theirs.bounds[axis] = options[min(self.picks.get(name, 0), len(options) - 1)]

    def _overridden(self, ours: Call, theirs: Call | None, numbers: Numbers) -> tuple[Call, Call | None]:
        overrides = self.overrides
        values = {name: each for name, each in overrides.values.items() if name in ours.arguments}
        for name, value in values.items():
            if (
                isinstance(term := ours.arguments[name], Term)
                and term.atom
                and not term.atom.operands
                and term.kind != "stride"
            ):
                numbers.fix(term.atom, value)
        ours = replace(ours, arguments=ours.arguments | values)
        if theirs is None:
            return ours, None
        arguments = theirs.arguments | {
            name: values[own] for name, own in by_name(list(theirs.arguments), list(values)).items()
        }
        for name, value in overrides.original_values.items():
            if name in arguments:
                arguments[name] = formula(value, ours.arguments) if isinstance(value, str) else value
        grid = [formula(each, ours.arguments | arguments) for each in overrides.original_grid or ()]
        return ours, replace(theirs, arguments=arguments, grid=grid or theirs.grid)
