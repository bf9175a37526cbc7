"""Launches a kernel that nothing launches with the arguments of one that something does: by name, then by role."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations

from ..dialect import Scalar
from ..host.objects import Arguments, HostValue
from ..launches.call import Call
from ..launches.tensors import Tensor, supplied
from ..launches.unknowns import Caller, unknowns_in
from ..numbers.terms import ONE, Atom, Term, compute
from .calls import Kernel, by_name, found, in_terms_of, stem, strides_of, unknown
from .kinship import kin
from .roles import Roles


@dataclass
class Borrowed:
    call: Call
    # For each parameter that no name settles, the likeliest first.
    candidates: dict[str, list[HostValue]] = field(default_factory=dict)
    # The tensors and the flags that the lender has nothing for.
    lacking: list[str] = field(default_factory=list)
    # The extents of tensors that descriptors give each parameter for.
    extents: dict[str, list[Term]] = field(default_factory=dict)


def borrowed(
    kernel: Kernel,
    lender: Kernel,
    lent: Call,
    given: Arguments,
    picks: Mapping[str, int],
    caller: Caller,
    grid: list[Term],
) -> Borrowed:
    """`picks` chooses among the candidates. `grid` has the lender's numbers of programs that may be sizes."""
    binding = _Binding(kernel, lender.roles, lent, picks, caller, grid)
    roles, arguments = kernel.roles, binding.arguments
    for name in roles.accesses:
        binding.tensor(name)
    for name in roles.names:
        if name in given and (name in roles.tiles or name not in binding.named):
            arguments[name] = given[name]
        elif name not in arguments and name not in roles.tiles and (name in binding.named or name not in roles.used):
            arguments[name] = binding.named.get(name)
    # A tile's extent may follow from the sizes.
    for name in sorted((name for name in roles.names if name not in arguments), key=roles.tiles.__contains__):
        binding.settle(name, binding.tile(name) if name in roles.tiles else binding.scalar(name))
    binding.result.call.arguments = {name: arguments[name] for name in roles.names}
    for name, extent in _described_extents(roles, arguments):
        binding.result.extents.setdefault(name, []).append(extent)
    return binding.result


def _described_extents(roles: Roles, arguments: Arguments) -> Iterator[tuple[str, Term]]:
    """A descriptor's axis is the tensor's axis whose stride it has, or else the one in the same place."""
    for described in roles.trace.known_descriptors:
        tensor = arguments.get(described.tensor or "")
        if not isinstance(tensor, Tensor) or len(tensor.shape) != len(described.shape):
            continue
        for axis, (extent, stride) in enumerate(zip(described.shape, described.strides, strict=False)):
            given = in_terms_of(stride, arguments)
            if extent.kind == "symbol":
                is_named = given is not None and given.kind == "stride" and given.atoms[0].ref.tensor is tensor
                yield extent.symbols[0], tensor.shape[given.atoms[0].ref.axis if given and is_named else axis]


class _Binding:
    def __init__(
        self, kernel: Kernel, theirs: Roles, lent: Call, picks: Mapping[str, int], caller: Caller, grid: list[Term]
    ) -> None:
        self.kernel, self.roles, self.theirs, self.lent = kernel, kernel.roles, theirs, lent
        self.picks, self.caller, self.grid = picks, caller, grid
        self.pairs = pairs = {
            name: other
            for name, other in by_name(self.roles.names, list(lent.arguments)).items()
            if self._suits(name, lent.arguments[other])
        }
        self.named = {name: lent.arguments[other] for name, other in pairs.items()}
        self.spare = {name: each for name, each in lent.arguments.items() if name not in pairs.values()}
        self.arguments: Arguments = {}
        spellings = {name: [name, *self._host_names(each)] for name, each in self.spare.items()}
        akin = kin((name for name in self.roles.names if name not in pairs), spellings, self._have_one_role)
        self.akin = {name: [self.spare[other]] for name, other in akin.items()}
        self.result = Borrowed(Call({}, None, returned=lent.returned))

    def _host_names(self, value: HostValue) -> list[str]:
        names = [name for name, each in self.lent.names.items() if isinstance(value, Term) and each == value]
        return [value.buffer.root.key] if isinstance(value, Tensor) and not value.buffer.root.is_fresh else names

    def _have_one_role(self, name: str, other: str) -> bool:
        return _role(self.roles, name) == _role(self.theirs, other) and _role(self.roles, name) is not None

    def _suits(self, name: str, value: HostValue) -> bool:
        is_tensor = isinstance(value, Tensor)
        return value is None or name not in self.roles.used or is_tensor == (name in self.roles.accesses)

    def settle(self, name: str, candidates: list[HostValue]) -> None:
        candidates = [*self.akin.get(name, ()), *candidates]
        distinct = list(
            {
                (type(each), each if not isinstance(each, list | dict) else id(each)): each for each in candidates
            }.values()
        )
        self.result.candidates[name] = distinct
        self.arguments[name] = distinct[min(self.picks.get(name, 0), len(distinct) - 1)]

    def _is_taken(self, value: HostValue) -> bool:
        return any(
            type(each[0]) is type(value) and each[0] == value
            for each in (*self.result.candidates.values(), *self.akin.values())
        )

    def _untaken_first(self, candidates: Iterable[HostValue]) -> list[HostValue]:
        return sorted(candidates, key=self._is_taken)

    def tensor(self, name: str) -> None:
        if name in self.named:
            self.arguments[name] = self.named[name]
            return
        others = {other: each for other, each in self.spare.items() if isinstance(each, Tensor)}
        alike = [
            each for other, each in others.items() if (other in self.theirs.written) == (name in self.roles.written)
        ]
        own = supplied(name, len(strides_of(self.roles, name)) + 1)
        # The lender may have been given parts of what this takes whole.
        wholes = [each.buffer.whole for each in others.values()]
        self.settle(name, [*(each for each in alike if not self._is_taken(each)), own, *others.values(), *wholes])
        if self.arguments[name] is own:
            self.result.lacking.append(name)

    def _spare_numbers(self, *, whole: bool) -> list[HostValue]:
        theirs = self.theirs
        blocks = {*theirs.blocks, *theirs.covering}
        return [
            each
            for name, each in self.spare.items()
            if isinstance(each, int | float | Term) and name in theirs.used and (name in theirs.wholes) == whole
            if name not in blocks and name not in theirs.strides and name not in theirs.flags
        ]

    def scalar(self, name: str) -> list[HostValue]:
        roles = self.roles
        if name in roles.flags:
            renamed = [each for other, each in self.spare.items() if other in self.theirs.flags]
            self.result.lacking += [] if renamed else [name]
            return [*self._untaken_first(renamed), *reversed(roles.flags[name])]
        if name in roles.strides:
            return stride_candidates(roles, name, self.arguments, self.caller)
        if name in roles.types:
            return [*(each for each in self.spare.values() if isinstance(each, Scalar)), "fp32"]
        hinted = [each for own, each in self.lent.names.items() if stem(own) == stem(name)]
        sizes = self._spare_numbers(whole=True)
        if name in roles.wholes:
            guesses = self._untaken_first([*sizes, *self._extents_for(name, read=True), *self.grid])
            guesses += self._extents_for(name, read=False)
        else:
            powers = [_power(each, power) for each in numbers_of(self.lent)[:8] for power in (-0.5, -1)]
            guesses = [*self._untaken_first([*self._spare_numbers(whole=False), *sizes]), *powers]
        return [*hinted, *guesses, *numbers_of(self.lent), unknown(f"{self.kernel.name}.{name}")]

    def _extents_for(self, name: str, *, read: bool) -> list[Term]:
        """The extents of the tensors that the kernel describes by this parameter. With `read`, only those that the
        launcher reads, or that data indexes."""
        found: list[Term] = []
        for access in self.roles.trace.accesses:
            described, tensor = access.descriptor, self.arguments.get(access.tensor or "")
            if not (described and described.is_known and isinstance(tensor, Tensor)):
                continue
            for axis, extent in enumerate(described.shape):
                is_indexed = axis == 0 and access in self.roles.steered
                if extent.symbols != [name] or not extent.atom or (read and not (self.lent.grid or is_indexed)):
                    continue
                others = in_terms_of(
                    math.prod(described.shape[:axis] + described.shape[axis + 1 :], start=ONE), self.arguments
                )
                found += tensor.shape[axis : axis + 1] if len(tensor.shape) >= len(described.shape) else ()
                found += [compute("ceil", tensor.count, others)] if others and others != 0 else []
        return found

    def tile(self, name: str) -> list[HostValue]:
        covered = [in_terms_of(extent, self.arguments) for extent, block in self.roles.covers if name in block.symbols]
        whole = [found("longest") if each is None else compute("power_of_two", each) for each in covered]
        same = [self.named[name]] if isinstance(self.named.get(name), int | Term) else []
        if name in self.roles.blocks:
            # A block may be part of the meaning, as a chunk or a page is.
            tiles = [each for other, each in self.spare.items() if other in self.theirs.tiles]
            return same or [unknown(f"{self.kernel.name}.{name}"), *tiles]
        if whole or (same and self.pairs[name] not in (*self.theirs.blocks, *self.theirs.covering)):
            return [*whole, *same][:1]
        sizes = [*self._untaken_first(self._spare_numbers(whole=True)), *self._extents_for(name, read=False)]
        # A tile that is its tensor's extent too is a size, whatever the lender means by that name.
        is_extent = any(name in each.symbols for view in self.roles.trace.known_descriptors for each in view.shape)
        return [*([*sizes, *same] if is_extent else [*same, *sizes]), *numbers_of(self.lent), 8]


def _role(roles: Roles, name: str) -> object:
    """None for strides, which go with their tensors, and for what is only a matter of tiling."""
    if name in roles.accesses:
        return "tensor", name in roles.written
    if name in roles.strides or name in roles.covering or name in roles.blocks or name not in roles.used:
        return None
    return "flag" if name in roles.flags else "whole" if name in roles.wholes else "real"


def _power(number: Term, power: float) -> Term:
    return Term.of(Atom("power", f"{number.key} {power}", ref=(number, power)))


def numbers_of(call: Call) -> list[Term]:
    """A launch's own whole numbers, and what they make by pairs."""
    own = [
        each
        for each in (*call.arguments.values(), *(call.grid or ()), *call.bounds.values())
        if isinstance(each, Term) and unknowns_in(each)
    ]
    own = list(dict.fromkeys([*own, *(extent for tensor in call.tensors.values() for extent in tensor.shape)]))[:10]
    pairs = list(combinations(own[:5], 2))
    return [
        *own,
        *(a * b for a, b in pairs),
        *(compute("ceil", *each) for a, b in pairs for each in ((a, b), (b, a)) if each[1] != 0),
    ]


def stride_candidates(roles: Roles, name: str, arguments: Arguments, caller: Caller) -> list[HostValue]:
    """Strides are listed in the order of their axes, as a rule."""
    owner = next((each for each in roles.accesses if each in roles.strides[name]), "")
    tensor = arguments.get(owner)
    if not isinstance(tensor, Tensor) or not tensor.shape:
        return [1]
    listed, rank, last = strides_of(roles, owner), len(tensor.shape), tensor.shape[-1].atom
    if last and last.kind == "measure" and caller.ranks.get(last.ref) == rank:
        caller.need(last.ref, len(listed))
    guess = min(listed.index(name), rank - 1)
    return [*(tensor.stride((guess + step) % rank) for step in range(rank)), 1]
