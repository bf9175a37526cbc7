"""What the rows of the pack's `tensors` table do. A method gives None for what it cannot follow."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal

from ..dialect import Dialect, Scalar
from ..host.objects import HostValue, Opaque, Table, as_term
from ..numbers.terms import ONE, ZERO, Atom, Term, compute
from .tensors import Buffer, Extents, Patch, Tensor, allocated, extent_of, packed, padded, quotient
from .unknowns import Caller, Numbers

Given = Sequence[HostValue]


class TypeOf(Opaque):
    """The element type of a supplied tensor, while nothing has said what it is."""


class TensorMethods(ABC):
    caller: Caller
    numbers: Numbers
    dialect: Dialect
    demands: list[Term]
    # Host code after the launch no longer changes what the kernel finds.
    is_sealed: bool
    # The buffers whose extents follow those of a supplied tensor, one for one, with that tensor's key.
    likes: dict[Tensor, str]

    @abstractmethod
    def concrete(self, value: HostValue) -> HostValue: ...

    @abstractmethod
    def new_key(self) -> str: ...

    @abstractmethod
    def tensor(self, value: HostValue) -> Tensor | None: ...

    @abstractmethod
    def require(self, test: Term) -> None: ...

    def type_of(self, buffer: Buffer) -> Scalar | Buffer:
        if isinstance(buffer.type, Buffer):
            return self.type_of(buffer.type)
        return buffer.type or self.caller.types.get(buffer.key) or buffer

    def _stated_type(self, given: Given) -> Scalar | Buffer | None:
        for each in given:
            if isinstance(each, TypeOf) and (tensor := self.tensor(Opaque(each.label))):
                return tensor.buffer
            if isinstance(each, Scalar):
                return each
        return None

    def _terms(self, given: Given) -> list[Term] | None:
        """A shape, however it is spelt: `f(a, b)` or `f((a, b))`."""
        listed = given[0] if given and isinstance(given[0], list | tuple) else given
        terms = [term for each in listed if (term := as_term(each)) is not None and term.kind != "literal"]
        return terms if len(terms) == len(listed) else None

    def axis(self, tensor: Tensor, given: HostValue, what: str = "shape", extra: int = 0) -> int | None:
        """An axis, counted from the left."""
        if isinstance(given, Opaque | Term) and (term := as_term(given)) is not None:
            for atom in (atom for atom in term.atoms if atom.kind == "input" and atom.key not in self.caller.axes):
                self.caller.axes.add(atom.key)
                self.numbers.given.pop(atom, None)
        number = self.concrete(given)
        if not isinstance(number, int):
            return None
        if tensor in self.likes:
            self.caller.note(self.likes[tensor], what, number - extra if number > 0 else number)
        rank = len(tensor.shape) + extra
        return number % rank if -rank <= number < rank else None

    def take_as_equal(self, own: Extents, other: Sequence[HostValue]) -> None:
        """What an assertion that a shape or strides equal another list says about a supplied tensor."""
        key = self.likes.get(other.tensor) if isinstance(other, Extents) else None
        is_open = key is not None and key not in self.caller.pinned
        if own.tensor in self.likes:
            (self.caller.need if is_open else self.caller.pin)(self.likes[own.tensor], len(other))
        if isinstance(other, Extents) and own.what == other.what == "strides":
            for pair in zip(own.tensor.shape[1:], other.tensor.shape[1:], strict=False):
                self.require(compute("equal", *pair))

    def _like(self, model: Tensor, made: Tensor) -> Tensor:
        if model in self.likes:
            self.likes[made] = self.likes[model]
        return made

    def made(self, row: dict[str, Any], model: Tensor | None, given: Given, named: Table) -> HostValue:
        fill: HostValue = row.get("fill", 0)
        if row["makes"] == "filled" and "fill" not in row:
            fill, given = (named["fill_value"], given) if "fill_value" in named else (given[-1], given[:-1])
        fill = self.concrete(fill)
        shape = list(model.shape) if model and row.get("like") else self._terms(given or [named.get("size")])
        if shape is None or not isinstance(fill, int | float):
            return None
        stated = self._stated_type([named.get("dtype")])
        buffer = Buffer(self.new_key(), row["makes"], stated or (model.buffer if model else None), fill)
        made = allocated(buffer.key, buffer, shape)
        return self._like(model, made) if model and row.get("like") else made

    def limits_of(self, given: HostValue) -> dict[str, HostValue]:
        """A type that nothing has stated is taken for a 32-bit float."""
        scalar = given if isinstance(given, Scalar) else self.dialect.sized(32, True).known
        assert scalar is not None
        row = self.dialect.replay_tables["formats"].get(scalar.name, {})
        if not scalar.floating:
            least = 0 if row.get("unsigned") else -(1 << scalar.bits - 1)
            return {"min": least, "max": least + (1 << scalar.bits) - 1, "bits": scalar.bits}
        step, bias = 2.0 ** -row["fraction"], row.get("bias", (1 << row["exponent"] - 1) - 1)
        largest = float(row.get("largest", (2 - step) * 2.0**bias))
        return {"min": -largest, "max": largest, "eps": step, "tiny": 2.0 ** (1 - bias), "bits": scalar.bits}

    def copy_of(
        self, tensor: Tensor, type: Scalar | Buffer | None = None, scale: float = 1, shift: float = 0
    ) -> Tensor:
        buffer = Buffer(self.new_key(), "empty", type or tensor.buffer)
        buffer.patches.append(Patch(allocated(tensor.label, buffer, tensor.shape), tensor, scale, shift))
        return self._like(tensor, buffer.whole)

    def overwrite(self, part: Tensor, content: HostValue) -> None:
        number = self.concrete(content) if isinstance(content, Term) else content
        if self.is_sealed:
            return
        if not isinstance(number, int | float):
            part.buffer.patches.append(Patch(part, self.tensor(content)))
        elif part is part.buffer.whole:
            part.buffer.state, part.buffer.fill, part.buffer.patches = "filled", number, []
        else:
            part.buffer.patches.append(Patch(part, None, shift=number))

    def indexed(self, tensor: Tensor, index: HostValue) -> Tensor | None:
        items = list(index) if isinstance(index, tuple) else [index]
        taken = sum(each is not None and each is not Ellipsis for each in items)
        if tensor in self.likes:
            self.caller.need(self.likes[tensor], taken + (Ellipsis in items or not isinstance(items[-1], slice)))
        axis = 0
        for item in items if taken <= len(tensor.shape) else ():
            if item is Ellipsis:
                axis += len(tensor.shape) - axis - sum(each is not None for each in items[items.index(item) + 1 :])
            elif item is None:
                tensor, axis = tensor.unsqueezed(axis), axis + 1
            elif isinstance(item, slice):
                extent, step = tensor.shape[axis], item.step or 1
                start, stop = self._bound(item.start, extent, ZERO), self._bound(item.stop, extent, extent)
                self.require(compute("nonnegative", extent - stop))
                tensor, axis = (
                    tensor.narrowed(axis, start, compute("ceil", stop - start, Term.of(step)), step),
                    axis + 1,
                )
            elif isinstance(item, int | Term):
                place = self._bound(item, tensor.shape[axis], ZERO)
                self.require(compute("nonnegative", tensor.shape[axis] - place - 1))
                tensor = tensor.narrowed(axis, place, ONE).without([axis])
            else:
                return None
        return tensor if taken <= len(tensor.shape) + len(items) else None

    def _bound(self, given: HostValue, extent: Term, default: Term) -> Term:
        term = None if given is None else as_term(given)
        if term is None:
            return default
        number = self.concrete(term)
        return term + extent if isinstance(number, int) and number < 0 else term

    def _listed(self, tensor: Tensor, what: Literal["shape", "strides"], given: Given) -> HostValue:
        found = Extents(tensor.shape if what == "shape" else map(tensor.stride, range(len(tensor.shape))))
        found.tensor, found.what = tensor, what
        if not given:
            return found
        axis = self.axis(tensor, given[0], what)
        return None if axis is None else found[axis]

    def gives_extents(self, tensor: Tensor, given: Given) -> HostValue:
        return self._listed(tensor, "shape", given)

    def gives_strides(self, tensor: Tensor, given: Given) -> HostValue:
        return self._listed(tensor, "strides", given)

    def gives_rank(self, tensor: Tensor, given: Given) -> HostValue:
        key = self.likes.get(tensor)
        return len(tensor.shape) if key is None else Term.of(Atom("rank", key, ref=key, label=f"{key}.ndim"))

    def gives_count(self, tensor: Tensor, given: Given) -> HostValue:
        return tensor.count

    def gives_element_type(self, tensor: Tensor, given: Given) -> HostValue:
        found = self.type_of(tensor.buffer)
        if isinstance(found, Buffer) and found.state not in ("supplied", "computed"):
            return self.dialect.sized(32, True).known
        return TypeOf(found.key) if isinstance(found, Buffer) else found

    def gives_element_bytes(self, tensor: Tensor, given: Given) -> HostValue:
        found = self.type_of(tensor.buffer)
        return max(found.bits // 8, 1) if isinstance(found, Scalar) else 4

    def gives_packed(self, tensor: Tensor, given: Given) -> HostValue:
        self.caller.packed.add(tensor.buffer.key)
        return tensor.is_packed

    def gives_itself(self, tensor: Tensor, given: Given) -> HostValue:
        return tensor

    def gives_contiguous(self, tensor: Tensor, given: Given) -> Tensor:
        return tensor if self.gives_packed(tensor, given) else self.copy_of(tensor)

    def gives_copied(self, tensor: Tensor, given: Given) -> HostValue:
        return self.copy_of(tensor)

    def gives_converted(self, tensor: Tensor, given: Given) -> HostValue:
        models = (each.buffer for each in given if isinstance(each, Tensor))
        stated, own = self._stated_type(given) or next(models, None), self.type_of(tensor.buffer)
        wanted = self.type_of(stated) if isinstance(stated, Buffer) else stated
        if isinstance(wanted, Scalar) and own is tensor.buffer and tensor.buffer.state in ("supplied", "computed"):
            # It may as well be given in that type.
            self.caller.types[tensor.buffer.key] = wanted
            return tensor
        return tensor if wanted is None or wanted == own else self.copy_of(tensor, wanted)

    def _shape_given(self, given: Given) -> list[Term] | None:
        model = self.tensor(given[0]) if len(given) == 1 and isinstance(given[0], Tensor) else None
        return list(model.shape) if model else self._terms(given)

    def gives_reshaped(self, tensor: Tensor, given: Given) -> HostValue:
        shape = self._shape_given(given)
        if shape is None:
            return None
        stated = math.prod((each for each in shape if each != -1), start=ONE)
        if self.is_sealed and stated != tensor.count:
            # Nothing makes the shape fit now, and a result must keep all of its elements.
            return self.gives_contiguous(tensor, ()).view([tensor.count], [ONE])
        key = tensor.buffer.key
        is_related = any(atom.ref == key for each in shape for atom in each.atoms if atom.kind == "measure")
        is_given_whole = tensor.buffer.state in ("supplied", "computed") and tensor is tensor.buffer.whole
        if is_given_whole and not is_related and key not in self.caller.pinned:
            # Nothing but this view says what shape it has.
            shape = [extent_of(key, "-") if each == -1 else each for each in shape]
            if len(shape) == 2:
                return allocated(tensor.label, tensor.buffer, shape, padded(key, shape))
            self.caller.packed.add(key)
            return allocated(tensor.label, tensor.buffer, shape)
        rest = quotient(tensor.count, stated)
        self.require(compute("equal", stated * (rest if -1 in shape else ONE), tensor.count))
        shape = [rest if each == -1 else each for each in shape]
        if len(shape) == len(tensor.shape) and all(map(self._are_equal, shape[1:], tensor.shape[1:])):
            return tensor
        if tensor.shape[:1] == tuple(shape[:1]) and not tensor.is_packed and tensor.without([0]).is_packed:
            return tensor.view(shape, (tensor.strides[0], *packed(tuple(shape[1:]))))
        return self.gives_contiguous(tensor, ()).view(shape, packed(tuple(shape)))

    def _are_equal(self, one: Term, other: Term) -> bool:
        return one == other or any(each.kind == "equal" and set(each.operands) == {one, other} for each in self.demands)

    def gives_reshaped_as(self, tensor: Tensor, given: Given) -> HostValue:
        return self.gives_reshaped(tensor, [self.tensor(each) for each in given])

    def gives_flattened(self, tensor: Tensor, given: Given) -> HostValue:
        start, end = (self.axis(tensor, each) for each in [*given, *(0, -1)[len(given) :]][:2])
        if start is None or end is None:
            return None
        shape = (*tensor.shape[:start], math.prod(tensor.shape[start : end + 1], start=ONE), *tensor.shape[end + 1 :])
        return self.gives_contiguous(tensor, ()).view(shape, packed(shape))

    def gives_transposed(self, tensor: Tensor, given: Given) -> HostValue:
        first, second = (self.axis(tensor, each) for each in (given if len(given) == 2 else (-2, -1)))
        if first is None or second is None:
            return None
        return tensor.permuted([{first: second, second: first}.get(a, a) for a in range(len(tensor.shape))])

    def gives_permuted(self, tensor: Tensor, given: Given) -> HostValue:
        listed = given[0] if given and isinstance(given[0], list | tuple) else given
        if tensor in self.likes:
            self.caller.pin(self.likes[tensor], len(listed))
        order = [axis for each in listed if (axis := self.axis(tensor, each)) is not None]
        return tensor.permuted(order) if sorted(order) == list(range(len(tensor.shape))) else None

    def gives_unsqueezed(self, tensor: Tensor, given: Given) -> HostValue:
        axis = self.axis(tensor, given[0], extra=1) if given else None
        return None if axis is None else tensor.unsqueezed(axis)

    def gives_squeezed(self, tensor: Tensor, given: Given) -> HostValue:
        if not given:
            return tensor.without([axis for axis, extent in enumerate(tensor.shape) if extent == 1])
        if (axis := self.axis(tensor, given[0])) is None:
            return None
        self.require(compute("equal", tensor.shape[axis], ONE))
        return tensor.without([axis])

    def gives_expanded(self, tensor: Tensor, given: Given) -> HostValue:
        shape = self._shape_given(given)
        if shape is None or len(shape) < len(tensor.shape):
            return None
        while len(tensor.shape) < len(shape):
            tensor = tensor.unsqueezed(0)
        shape = [old if new == -1 else new for old, new in zip(tensor.shape, shape, strict=True)]
        return tensor.view(
            shape, [ZERO if old == 1 else s for old, s in zip(tensor.shape, tensor.strides, strict=True)]
        )

    def gives_chunks(self, tensor: Tensor, given: Given) -> HostValue:
        count, axis = self.concrete(given[0]), self.axis(tensor, given[1] if len(given) > 1 else 0)
        if axis is None or not isinstance(count, int) or not 0 < count < 100:
            return None
        return self.gives_pieces(tensor, [[quotient(tensor.shape[axis], Term.of(count))] * count, axis])

    def gives_pieces(self, tensor: Tensor, given: Given) -> HostValue:
        lengths = self._terms(given[:1]) if isinstance(given[0], list | tuple) else None
        axis = self.axis(tensor, given[1] if len(given) > 1 else 0)
        if lengths is None or axis is None:
            return None
        self.require(compute("equal", sum(lengths, ZERO), tensor.shape[axis]))
        return tuple(tensor.narrowed(axis, sum(lengths[:n], ZERO), each) for n, each in enumerate(lengths))

    def gives_padded(self, tensor: Tensor, given: Given) -> HostValue:
        widths = self._terms(given[:1])
        fill = next((each for each in given[1:] if isinstance(each, int | float)), 0)
        if widths is None or len(widths) > 2 * len(tensor.shape):
            return None
        pairs = list(zip(range(-1, -len(widths), -1), widths[::2], widths[1::2], strict=False))
        shape = list(tensor.shape)
        for axis, before, after in pairs:
            shape[axis] += before + after
        buffer = Buffer(self.new_key(), "filled", tensor.buffer, fill)
        part = allocated(tensor.label, buffer, shape)
        for axis, before, _ in pairs:
            part = part.narrowed(axis, before, tensor.shape[axis])
        buffer.patches.append(Patch(part, tensor))
        return self._like(tensor, buffer.whole)

    def gives_summed(self, tensor: Tensor, given: Given) -> HostValue:
        listed = given[0] if given and isinstance(given[0], list | tuple) else given[:1] or range(len(tensor.shape))
        axes = tuple(axis for each in listed if (axis := self.axis(tensor, each)) is not None)
        if len(axes) < len(listed):
            return None
        buffer = Buffer(self.new_key(), "sum", tensor.buffer, summed=(tensor, axes))
        return allocated(tensor.label, buffer, tensor.without(axes).shape)

    def gives_overwritten(self, tensor: Tensor, given: Given) -> HostValue:
        self.overwrite(tensor, given[0] if given else 0)
        return tensor
