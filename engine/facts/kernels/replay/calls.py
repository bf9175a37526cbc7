"""Finds a launch for each kernel: from its launcher, or borrowed from the other kernel's, or made up."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ....source.files import File
from ..dialect import Scalar
from ..host.modules import Host
from ..host.objects import Arguments, Entry, HostValue, is_plain
from ..launches.call import Call, Wanted
from ..launches.launch import Launch
from ..launches.rehearsal import rehearse
from ..launches.tensors import Buffer, Tensor, allocated, supplied
from ..launches.unknowns import Caller, Numbers
from ..numbers.terms import Atom, Term, compute
from .roles import Roles

_MOST_STEERING = 40


@dataclass(eq=False)
class Kernel:
    name: str
    file: File
    tree: ast.AST
    roles: Roles
    launches: list[Launch]

    @cached_property
    def wanted(self) -> Wanted:
        return Wanted(self.tree, frozenset(self.roles.accesses), frozenset(self.roles.flags), self.roles.strides)

    @property
    def entered(self) -> list[Launch]:
        """One launch for each way into its launchers. Those in tests come last."""
        distinct: dict[object, Launch] = {}
        for launch in self.launches:
            if launch.entry and launch.entry.function:
                distinct.setdefault((launch.entry.function, str(_steering(launch.entry))), launch)
        return sorted(distinct.values(), key=lambda each: is_test(each.entry))


def is_test(entry: Entry | None) -> bool:
    """Tests and benchmarks bring sizes of their own, which are seldom small."""
    function = entry and entry.function
    return function is not None and any(
        word in f"{function.module.file.name} {function.name}" for word in ("test", "bench")
    )


def _steering(entry: Entry) -> Arguments:
    """The settings that a rehearsal keeps."""
    return {name: each for name, each in entry.settings.items() if not isinstance(each, int | float | None)}


class Launcher:
    """One way into host code that leads to a kernel's launch."""

    def __init__(self, host: Host, kernel: Kernel, entry: Entry, caller: Caller) -> None:
        self.host, self.kernel, self.entry, self.caller = host, kernel, entry, caller
        # The choices without which the launch is not reached.
        self.steering: dict[str, bool] = {}
        self._rehearsed: dict[str, tuple[str, Call | None]] = {}

    @property
    def parameters(self) -> frozenset[str]:
        assert self.entry.function is not None
        return self.entry.function.signature.required

    def steer(self, numbers: Numbers) -> Call | None:
        """Tries other choices until the launch is reached."""
        pending: list[dict[str, bool]] = [{}]
        for _ in range(_MOST_STEERING):
            if not pending:
                break
            choices = pending.pop(0)
            call, asked = rehearse(self.host, self.entry, self.kernel.wanted, self.caller, numbers, choices)
            if call:
                self.steering = choices
                self._rehearsed[str({})] = (self._state(), call)
                return call
            pending += [choices | {each: not asked[each]} for each in reversed(asked) if each not in choices]
        return None

    def call(self, numbers: Numbers, choices: Mapping[str, bool]) -> Call | None:
        key = str(choices)
        state, call = self._rehearsed.get(key, ("", None))
        if not call or state != self._state() or any(numbers(term) != n for term, n in call.consulted.items()):
            call, _ = rehearse(
                self.host, self.entry, self.kernel.wanted, self.caller, numbers, {**choices, **self.steering}
            )
            self._rehearsed[key] = (self._state(), call)
        return call

    def _state(self) -> str:
        return str((self.caller.ranks, self.caller.types))


def unknown(label: str) -> Term:
    return Term.of(Atom("input", label))


def found(label: str) -> Term:
    """A number that only a survey gives."""
    return Term.of(Atom("found", label))


def stem(name: str) -> str:
    return re.sub(r"_?(ptr|pointer|desc)s?$|^p_|_", "", name.lower())


def by_name(ours: list[str], theirs: list[str]) -> dict[str, str]:
    """Their name for each of ours that is spelt the same, or nearly."""
    pairs = {name: name for name in ours if name in theirs}
    stems = {stem(name): name for name in theirs if name not in pairs}
    return pairs | {name: stems.pop(stem(name)) for name in ours if name not in pairs and stem(name) in stems}


def strides_of(roles: Roles, tensor: str) -> list[str]:
    return [name for name, tensors in roles.strides.items() if tensor in tensors]


def made_up(kernel: Kernel, given: Arguments, grid: list[Term] | None) -> Call:
    """A launch in which everything that is not given is an unknown of its own."""
    roles, arguments = (
        kernel.roles,
        {name: each for name, each in given.items() if is_plain(each) or isinstance(each, Scalar)},
    )
    for name in roles.accesses:
        strides = strides_of(roles, name)
        twin = next(
            (
                each
                for other, each in arguments.items()
                if isinstance(each, Tensor) and strides and strides_of(roles, other) == strides
            ),
            None,
        )
        tensor = (
            allocated(name, Buffer(name, "supplied"), twin.shape, twin.strides)
            if twin
            else supplied(name, len(strides) + 1)
        )
        arguments[name] = tensor if arguments.get(name, name) is not None else None
        for axis, stride in enumerate(strides):
            arguments.setdefault(stride, tensor.stride(axis))
    for name in roles.names:
        arguments.setdefault(name, _usual(roles, name, unknown(name)))
    for extent, block in roles.covers:
        if block.kind == "symbol" and block.symbols[0] not in given and (size := in_terms_of(extent, arguments)):
            arguments[block.symbols[0]] = compute("power_of_two", size)
    return Call({name: arguments[name] for name in roles.names}, grid)


def _usual(roles: Roles, name: str, otherwise: HostValue) -> HostValue:
    if name in roles.flags:
        return False if name in roles.promises else roles.flags[name][0]
    return "fp32" if name in roles.types else otherwise


def in_terms_of(term: Term, arguments: Mapping[str, HostValue]) -> Term | None:
    """A kernel's term in the launcher's unknowns, if all of its parts are numbers there."""
    given = {name: arguments.get(name) for name in term.symbols}
    terms = {name: Term.of(each) for name, each in given.items() if isinstance(each, int | Term)}
    if len(terms) < len(given) or any(not atom.operands and atom.kind != "symbol" for atom in term.atoms):
        return None
    return term.substitute(lambda atom: terms.get(atom.label) if atom.kind == "symbol" else None)
