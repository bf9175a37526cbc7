"""Works out the windows of a program, in the words of its source."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from contextlib import suppress

from rulecheck.dsl.values import UndecidedError

from ....python.module import Function, Module
from ....python.nodes import node_for
from ...dialect import Dialect
from ...graph.building import pointer_base
from ...graph.nodes import Access, Descriptor, Operation, Trace, Value, known
from ...graph.values import Type
from ...launches.launch import Launch
from ...numbers.spelling import enclosed
from ...numbers.terms import Atom, Term, lane
from .addresses import Address, Span, address_of
from .formulas import NoWindowError, greatest, has_lanes, is_fixed, loaded_tiles, subtracts
from .naming import FreeNames, Unnamed
from .records import Index, Refill, Tiling, TypeRead, Window, Windowing
from .sizes import Sizes, stride_axis
from .switches import condition_of, holds_at_top, switches_in
from .truths import needs_bytes
from .unit_axes import Raised, raised_by
from .widths import may_be_wide, widenings_for
from .wording import Wording


class Reader:
    def __init__(
        self,
        module: Module,
        definition: Function,
        trace: Trace,
        launches: list[Launch],
        divides: Callable[[Term, Term], bool],
    ) -> None:
        """`divides` says whether an assertion demands that a size is a multiple of a block."""
        self.module, self.definition, self.trace, self.launches = module, definition, trace, launches
        self.divides = divides
        self.dialect = module.file.target.derived(Dialect)
        self.at_top = Wording(self.dialect, trace.parameters)
        free = FreeNames(module, definition)
        self.sizes = Sizes(definition, trace, launches, free)
        self.unnamed = Unnamed(trace, free)
        self.raised = Raised()
        self.widenings: list[Value] = []
        self.used: list[Value] = []

    def read(self) -> Windowing:
        addresses = self._addresses()
        self.widenings = widenings_for([each.access for each in addresses], self.trace)
        self.raised = raised_by(self.trace, {each.access: len(each.spans) for each in addresses if _is_stacked(each)})
        self.used.clear()
        tilings: dict[tuple[str, ...], Tiling] = {}
        windows = [self._window(address) for address in addresses]
        for window in windows:
            own = window.tiling
            window.tiling = tilings.setdefault((own.tensor, *own.shape, *own.strides, *own.block), own)
            window.tiling.windows.append(window)
        for tiling in tilings.values():
            tiling.condition = condition_of([each.access for each in tiling.windows])
        extents = (span.extent for each in addresses for span in each.spans if span.extent is not None)
        return Windowing(
            windows=windows,
            tilings=sorted(tilings.values(), key=lambda each: list(self.trace.parameters).index(each.tensor)),
            sizes=list(dict.fromkeys(atom.ref for extent in extents for atom in extent.atoms if atom.kind == "size")),
            names=[name for value, name in self.unnamed.names.items() if value in self.used],
            widenings=self.widenings,
            type_reads=list(self._type_reads(list(tilings.values()))),
            fills=[_refill(each.operation, self.raised.rank(each)) for each in self.raised.fills if each.operation],
            reductions=self.raised.reductions,
        )

    def _addresses(self) -> list[Address]:
        """Those whose every part can be spelt. A call in a helper needs one spelling for all the times that it runs."""
        by_call: dict[ast.AST, list[Access]] = {}
        for access in self.trace.accesses if self.trace.doubt is None else ():
            by_call.setdefault(access.at.tree, []).append(access)
        found = []
        for accesses in by_call.values():
            with suppress(NoWindowError, UndecidedError):
                addresses = list(map(self._address, accesses))
                first, *others = (self._window(each).words for each in addresses)
                callers = {each.at.callers[0].tree if each.at.callers else None for each in accesses}
                if len(callers) == len(accesses) and all(each == first for each in others):
                    found += addresses
        return sorted(found, key=lambda each: self.trace.accesses.index(each.access))

    def _address(self, access: Access) -> Address:
        if access.descriptor or access.operation.receiver or (access.at.callers and not self._is_in_own_helper(access)):
            raise NoWindowError
        if not all(map(holds_at_top, switches_in(access.at.guards))):
            raise NoWindowError
        words = Wording(self.dialect, {**access.names, **access.outer_names})
        address = address_of(access, lambda term: words.name_of(term) is not None)
        self._put_in_order(address)
        if access.writes and address.rest != 1 and not address.lookup:
            raise NoWindowError
        for span in address.spans:
            if span.extent is None:
                span.extent = self._extent(address, span, words.name_of(span.offset))
        return address

    def _is_in_own_helper(self, access: Access) -> bool:
        """One that the program calls itself, that nothing else uses, and that always needs the tensor."""
        (caller, *deeper), module = access.at.callers, access.at.module
        helper = next(module.scopes_of(access.at.tree))
        if deeper or module is not self.module or switches_in(access.at.guards[len(caller.guards) :]):
            return False
        uses = [
            each for each in module.parents if isinstance(each, ast.Name) and each.id == getattr(helper, "name", "")
        ]
        calls = {each.at.callers[0].tree for each in self.trace.accesses if each.at.tree is access.at.tree}
        return {module.parents[each] for each in uses} == calls

    def _put_in_order(self, address: Address) -> None:
        """From the longest stride to the shortest, as far as the launch and the order of the parameters tell."""
        parameters = list(self.trace.parameters)
        names = {name for span in address.spans for name in span.stride.symbols}
        if not names <= {*parameters}:
            raise NoWindowError
        axes = {name: found[1] for name in names if (found := stride_axis(self.launches[0], name))}

        def place(span: Span) -> tuple[bool, int, int, int]:
            own = span.stride.symbols
            # An axis that is counted from the end follows those that are counted from the start.
            axis = max((axes[name] % len(parameters) for name in own if name in axes), default=len(parameters))
            factors = max(map(len, span.stride.monomials))
            return span.stride == 1, axis, -factors, min(map(parameters.index, own), default=0)

        address.spans.sort(key=place)
        last = address.spans[-1]
        if last.along is None or last.is_lookup or not self._may_be_one(last.stride):
            raise NoWindowError
        if address.lookup and (len(address.spans) != 2 or address.access.at.callers):
            raise NoWindowError

    def _may_be_one(self, stride: Term) -> bool:
        if stride.kind != "symbol":
            return stride == 1
        return all(each.number(stride) in (None, 1) and not each.term(stride).uses("measure") for each in self.launches)

    def _extent(self, address: Address, span: Span, index: str | None) -> Term:
        """For an axis that no mask bounds: as far as the loops and the grid go, or else the tensor's own."""

        def own() -> Term:
            is_optional = bool(switches_in(address.access.at.guards))
            return self.sizes.of_tensor(address.tensor, span.stride, address.spans.index(span), is_optional=is_optional)

        if (last := greatest(span.offset)) is not None:
            with suppress(NoWindowError):
                reach = self._without_rounding(self.sizes.of_grid(last + span.block, index), address.access)
                # How far uneven groups reach takes a formula that tells the reader nothing.
                if any(part.operands[1].kind == "floor" for part in reach.parts("ceil")) and subtracts(reach):
                    with suppress(NoWindowError):
                        return own()
                return reach
        return own()

    def _without_rounding(self, extent: Term, access: Access) -> Term:
        """Where a block is known to divide a size, to round that up to whole blocks does nothing."""
        flags = [str(guard.term) for guard in access.at.guards]
        for part in extent.parts("ceil"):
            size, block = part.operands
            is_flagged = any((flag, size) in self.trace.even_flags for flag in flags)
            if extent == part * block and (is_flagged or self.divides(size, block)):
                return size

        def groups(atom: Atom) -> Term | None:
            size, group = atom.operands if atom.kind == "ceil" else (None, None)
            is_share = group is not None and group.kind == "floor" and group.operands[0] == size
            return group.operands[1] if group and is_share and self.divides(*group.operands) else None

        return extent.substitute(groups)

    def _tiling(self, address: Address) -> Tiling:
        shape = [span.extent for span in address.spans if span.extent is not None]
        strides, block = [span.stride for span in address.spans], [span.block for span in address.spans]
        # A call of a function gives a run-time value.
        is_constant = all(atom.kind in ("symbol", "floor", "mod") for extent in block for atom in extent.atoms)
        if not is_constant or not all(map(is_fixed, [*shape, *strides])):
            raise NoWindowError
        words, passed = self.at_top.each, self.sizes.passed_strides(address.tensor, strides[-1])
        tiling = Tiling(address.tensor, words(shape), words(strides), words(block), passed)
        tiling.needs_bytes = needs_bytes(address.tensor, self.trace, self.launches)
        for each in self.trace.known_descriptors:
            is_same = (each.tensor, each.shape, each.strides, each.block) == (address.tensor, shape, strides, block)
            if is_same and each.base_offset == 0 and not each.fill and self._is_at_hand(each, address.access):
                tiling.descriptor = each
        return tiling

    def _is_at_hand(self, descriptor: Descriptor, access: Access) -> bool:
        """Whether its name stands for it from before the access to the end."""
        at, bindings = descriptor.at, self.module.bindings(self.definition).get(descriptor.name or "", ())
        return len(bindings) == 1 and not (at.loops or at.guards or at.callers) and at.time < access.at.time

    def _wording(self, access: Access, rank: int = 0) -> Wording:
        """For the program's own body: at the access, or at the call of the helper that holds it."""
        own = access.outer_names if access.at.callers else access.names
        names = {**self.unnamed.at(access), **own}
        return Wording(self.dialect, {name: value for name, value in names.items() if name != "_"}, rank)

    def _window(self, address: Address) -> Window:
        access, value, tiling = address.access, address.access.value, self._tiling(address)
        assert value is not None
        sizes = Wording(self.dialect, access.names, is_helper=True) if access.at.callers else self.at_top
        block = sizes.each([span.block for span in address.spans])
        shape = block if value in self.raised.ranks and not access.writes else sizes.each(address.shape)
        offsets = [self._index(access, span) for span in address.spans]
        lanes = [span.along for span in address.spans if span.along is not None]
        order = [sorted(lanes).index(axis) for axis in lanes]
        window = Window(access, tiling, offsets, address.lookup is not None, block, shape, order, address.rest != 1)
        if access.writes:
            window.value_shape = ["1"] * (self.raised.rank(value) - value.rank) + sizes.each(known(value.extents))
            if address.lookup and window.is_masked:
                window.kept_rows = self._kept_rows(address, address.lookup)
        elif window.is_masked and access.mask is None:
            raise NoWindowError
        return window

    def _index(self, access: Access, span: Span) -> Index:
        is_tensor = span.is_lookup or not span.offset.uses("counter")
        if access.at.callers:
            inner = Wording(self.dialect, access.names, is_helper=True)
            with suppress(NoWindowError):
                return Index(inner(span.offset), may_be_wide(inner.used, self.widenings), False)
        words = self._wording(access, int(span.is_lookup))
        try:
            text = words(_as_vector(span.offset))
        except NoWindowError:
            if not span.is_lookup or span.along is None:
                raise
            # The author has the rows only as a column.
            words = self._wording(access, 2)
            rows = self.at_top(known(access.offsets[0].extents)[span.along])
            text = f"{enclosed(words(span.offset))}.reshape([{rows}])"
        self.used += words.used
        is_wide = may_be_wide(words.used, self.widenings)
        if not access.at.callers:
            return Index(text, is_wide, is_tensor)
        helper = next(self.module.scopes_of(access.at.tree))
        if not text.isidentifier() or text in self.module.bindings(helper):
            raise NoWindowError
        return Index(text, is_wide, is_tensor, argument=text)

    def _kept_rows(self, address: Address, rows: Span) -> str:
        """The rest of the mask, if it is the same all along each row."""
        lanes = {atom.ref for atom in address.rest.atoms if atom.kind == "lane"}
        if not lanes <= {rows.along} or not {*loaded_tiles(address.rest)} <= {*loaded_tiles(rows.offset)}:
            raise NoWindowError
        rest = _as_vector(address.rest)
        words = Wording(self.dialect, address.access.names, 1)
        if words.name_of(rest) or rest.atom:
            return words(rest)
        if list(rest.monomials.values()) != [1]:
            raise NoWindowError
        return " & ".join(enclosed(words(Term.of(atom))) for atoms in rest.monomials for atom in dict.fromkeys(atoms))

    def _type_reads(self, tilings: list[Tiling]) -> Iterator[TypeRead]:
        always = {each.tensor: each for each in reversed(tilings) if each.condition is None}
        for value in self.trace.values:
            pointer = value.of if isinstance(value, Type) and not value.at.callers else None
            question = self.module.parents.get(value.at.tree)
            if pointer and isinstance(question, ast.Attribute) and question.attr == "element_ty":
                tensor = pointer_base(pointer)
                is_retyped = any(getattr(each, "purpose", None) == "pointer" for each in pointer.origins)
                if tensor in always and not is_retyped and _is_made_before(always[tensor], value):
                    yield TypeRead(node_for(self.module, question), always[tensor])


def _is_made_before(tiling: Tiling, value: Value) -> bool:
    return tiling.descriptor is None or tiling.descriptor.at.time < value.at.time


def _as_vector(term: Term) -> Term:
    """A term that varies along one axis of a tile, as a tile of that axis alone has it."""
    return term.substitute(lambda atom: lane(-1) if atom.kind == "lane" else None) if has_lanes(term) else term


def _refill(call: Operation, rank: int) -> Refill:
    extents = [each.text for each in call.node.args[0].elements]
    return Refill(call, ["1"] * (rank - len(extents)) + extents)


def _is_stacked(address: Address) -> bool:
    """Whether its block is its tile, under any number of leading unit axes."""
    lanes, rank = [span.along for span in address.spans], len(address.shape)
    is_plain = not address.lookup and not address.access.at.callers
    return is_plain and lanes == [*[None] * (len(lanes) - rank), *range(-rank, 0)]
