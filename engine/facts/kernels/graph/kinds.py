"""What each kind of operation does. A pack's table says which of its functions has which kind."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ..dialect import ElementType
from ..numbers import terms
from ..numbers.terms import ONE, Atom, Term
from .building import broadcast, pointer_base
from .nodes import Access, Descriptor, Operation, Shape, Value

if TYPE_CHECKING:
    from .interpreter import Interpreter


@dataclass(frozen=True)
class Range:
    start: Value
    stop: Value
    step: Value
    unrolled: bool


@dataclass(frozen=True)
class PointerType:
    element: ElementType


class Call:
    """One call's arguments, under the names that kinds use. The table's `roles` renames those that differ."""

    def __init__(self, run: Interpreter, operation: Operation) -> None:
        self.run = run
        self.operation = operation
        self.spec = operation.entry.spec
        roles = self.spec.get("roles", {})
        self.named = {roles.get(name, name): given for name, given in operation.arguments.items()}
        self.ordered = [operation.arguments.get(name.lstrip("*")) for name in self.spec.get("params", ())]

    def at(self, position: int) -> Any:
        return self.ordered[position] if position < len(self.ordered) else None

    def value(self, position: int) -> Value:
        return self.run.value(self.at(position))

    def optional(self, name: str) -> Value | None:
        given = self.named.get(name)
        absent = given is None or (isinstance(given, Value) and given.kind == "constant" and given.detail is None)
        return None if absent else self.run.value(given)

    def constant(self, name: str, default: Any = None) -> Any:
        given = self.optional(name)
        return default if given is None else given.constant

    def values(self, given: Any) -> tuple[Value, ...] | None:
        """A list, however it is spelt: `f(x, [a, b])` or `f(x, a, b)`."""
        while type(given) is tuple and len(given) == 1 and type(given[0]) is tuple:
            given = given[0]
        return tuple(map(self.run.value, given)) if type(given) is tuple else None

    def shape(self, given: Any) -> Shape | None:
        values = self.values(given)
        return None if values is None else tuple(value.term for value in values)

    def dtype(self, name: str) -> ElementType | None:
        given = self.named.get(name)
        if isinstance(given, Value) and given.constant is None and given.kind != "constant":
            return ElementType(None, (str(given),))
        return given if isinstance(given, ElementType) else None


KINDS: dict[str, Callable[[Call], Any]] = {}


def kind(handler: Callable[[Call], Any]) -> Callable[[Call], Any]:
    KINDS[handler.__name__.strip("_")] = handler
    return handler


@kind
def _elementwise(call: Call) -> Value:
    """Applies `function` to the first `arity` arguments, lane by lane. An unknown function is still comparable."""
    function = call.spec.get("function", call.operation.name)
    given = call.ordered[: call.spec.get("arity", len(call.ordered))]
    operands = [each for item in given for each in call.values(item) or (item,) if isinstance(each, Value)]
    while function in ("min", "max") and len(operands) > 2:
        operands[:2] = [call.run.elementwise(function, *operands[:2])]
    return call.run.elementwise(function, *operands) if operands else call.run.unknown("an operation has no operand")


@kind
def _formula(call: Call) -> Any:
    """Stands for its `formula`, written over the table's other functions. `defaults` fills in arguments."""
    defaults = {name: call.run.constant(value) for name, value in call.spec.get("defaults", {}).items()}
    return call.run.formula(ast.parse(call.spec["formula"], mode="eval").body, defaults | call.operation.arguments)


@kind
def _identity(call: Call) -> Any:
    """Returns its first argument: a hint, or a marker."""
    return call.at(0)


@kind
def _effect(call: Call) -> None:
    """Returns nothing and changes no data."""


@kind
def _assertion(call: Call) -> None:
    """Demands that its first argument holds."""
    call.run.trace.assertions.append(call.value(0))


@kind
def _program_id(call: Call) -> Value:
    """This program's position along `axis`. With `table`, that argument lists each program's position."""
    axis = call.constant("axis", 0)
    atom = Atom("program_id", axis, ref=(axis, call.optional("table")), label=f"program_id({axis})")
    return call.run.index("program_id", atom)


@kind
def _program_count(call: Call) -> Value:
    """The number of programs along `axis`."""
    axis = call.constant("axis", 0)
    return call.run.index("program_count", Atom("program_count", axis, ref=(axis, None), label=f"num_programs({axis})"))


@kind
def _loop(call: Call) -> Range:
    """A range to loop over. `unrolled: true` marks one that the compiler unrolls."""
    run = call.run
    start, stop = (call.value(0), call.value(1)) if call.at(1) is not None else (run.constant(0), call.value(0))
    return Range(start, stop, run.value(1 if call.at(2) is None else call.at(2)), call.spec.get("unrolled", False))


@kind
def _lanes(call: Call) -> Value:
    """The whole numbers from its first argument up to its second, as a tile."""
    start, stop = call.value(0), call.value(1)
    extents, exact = (stop.term - start.term,), start.term + terms.lane(-1)
    return call.run.make("lanes", start, extents=extents, dtype=call.run.integer, exact=exact)


@kind
def _fill(call: Call) -> Value:
    """A tile of `shape`, or shaped like `like`, that holds `value` or the row's `fill`, in `dtype`."""
    run, like = call.run, call.optional("like")
    content = run.value(call.spec["fill"]) if "fill" in call.spec else run.value(call.named.get("value"))
    filled = run.view(content, like.extents if like else call.shape(call.named.get("shape")))
    return run.cast(filled, call.dtype("dtype") or (like or content).dtype, "fill")


@kind
def _cast(call: Call) -> Any:
    """Converts its first argument to `dtype`, or reinterprets it under `bitcast`."""
    operand, wanted = call.value(0), call.named.get("dtype")
    if isinstance(wanted, PointerType):
        return call.run.cast(operand, wanted.element, "pointer")
    if call.constant("bitcast"):
        operand = call.run.elementwise("bitcast", operand)
    dtype = call.dtype("dtype")
    return call.run.cast(operand, dtype) if dtype else call.run.unknown("a cast's type cannot be worked out", operand)


@kind
def _pointer_type(call: Call) -> PointerType:
    """The type of a pointer to its first argument."""
    return PointerType(call.at(0) if isinstance(call.at(0), ElementType) else ElementType(None, ("?",)))


@kind
def _number(call: Call) -> Value:
    """Python's `float` or `int` of a compile-time value."""
    value = call.value(0)
    try:
        return call.run.constant((int if call.spec.get("whole") else float)(value.constant))
    except (TypeError, ValueError, OverflowError):
        return value


@kind
def _length(call: Call) -> Value:
    """The length of a list."""
    items = call.at(0)
    return call.run.constant(len(items)) if type(items) is tuple else call.run.elementwise("length", items)


@kind
def _select(call: Call) -> Value:
    """Its second argument where its first holds, and its third elsewhere."""
    return call.run.select(call.value(0), call.value(1), call.value(2))


@kind
def _reshape(call: Call) -> Value:
    """The same elements in `shape`, or with no such parameter in one axis."""
    operand = call.value(0)
    if len(call.ordered) > 1 and "shape" in call.named:
        return call.run.reshaped(operand, call.shape(call.named["shape"]))
    flat = (
        None if operand.extents is None else () if call.spec.get("scalar") else (math.prod(operand.extents, start=ONE),)
    )
    return call.run.reshaped(operand, flat)


@kind
def _broadcast(call: Call) -> Any:
    """Its first argument stretched to `shape`; or its two arguments stretched to each other."""
    pair = [call.value(0)] if "shape" in call.named else [call.value(0), call.value(1)]
    shape = call.shape(call.named["shape"]) if len(pair) == 1 else broadcast([each.extents for each in pair])
    axes = range(-len(shape or ()), 0)
    views = [call.run.view(each, shape, tuple((a,) if each.extent(a) else () for a in axes)) for each in pair]
    return views[0] if len(views) == 1 else tuple(views)


@kind
def _permute(call: Call) -> Value:
    """Reorders axes by `dims`; with none, swaps the last two."""
    operand = call.value(0)
    order = [each.constant for each in call.values(call.named.get("dims")) or ()]
    if not order:
        order = list(range(len(operand.extents or ())))
        order[-2:] = order[-2:][::-1]
    return (
        call.run.rearranged(operand, order) if all(isinstance(a, int) for a in order) else call.run.view(operand, None)
    )


@kind
def _expand(call: Call) -> Value:
    """Adds unit axes at `axis`; with `drop: true`, removes one."""
    operand, given = call.value(0), call.named.get("axis")
    axes = [each.constant for each in call.values(given) or (call.run.value(given),)]
    order: list[int | None] = list(range(len(operand.extents or ())))
    if operand.extents is None or not all(isinstance(axis, int) for axis in axes):
        return call.run.view(operand, None)
    if call.spec.get("drop"):
        return call.run.rearranged(operand, [a for a in order if a != axes[0] % max(len(order), 1)])
    for axis in sorted(axis % (len(order) + len(axes)) for axis in axes):
        order.insert(axis, None)
    return call.run.rearranged(operand, order)


def _reduced_axes(call: Call, operand: Value) -> tuple[int, ...] | None:
    rank = len(operand.extents or ())
    if operand.extents is None or call.optional("axis") is None:
        return None if operand.extents is None else tuple(range(-rank, 0))
    axis = call.constant("axis")
    return (axis % rank - rank,) if isinstance(axis, int) and -rank <= axis < rank else None


@kind
def _reduce(call: Call) -> Any:
    """Combines the lanes of `axis` by the row's `combine`, or by the function `combiner`. `index: true` gives the
    position of the result, and the argument `return_indices` gives both."""
    run, inputs = call.run, call.values(call.at(0))
    combine = call.spec.get("combine") or run.combiner(call.named.get("combiner"), len(inputs or (0,)))
    call.operation.combine = combine

    def reduced(operand: Value, index: bool) -> Value:
        axes = _reduced_axes(call, operand)
        call.operation.reduced.append((operand, axes))
        if axes is None or operand.extents is None:
            return run.unknown(operand.doubt or "the axis of a reduction cannot be worked out", operand)
        kept = [ONE if a in axes else operand.extents[a] for a in range(-len(operand.extents), 0)]
        keep_dims = bool(call.constant("keep_dims"))
        extents = tuple(e for a, e in enumerate(kept, -len(kept)) if keep_dims or a not in axes)
        dtype = run.integer if index else call.dtype("dtype") or operand.dtype
        dtype = run.integer if dtype == run.boolean and combine == "add" else dtype
        if all(operand.extents[axis] == 1 for axis in axes) and not index:
            return run.reshaped(operand, extents)
        return run.make("reduce", operand, extents=extents, dtype=dtype, detail=(combine, axes, keep_dims, index))

    if inputs is not None:
        return tuple(reduced(each, False) for each in inputs)
    if call.constant("return_indices"):
        return reduced(call.value(0), False), reduced(call.value(0), True)
    return reduced(call.value(0), call.spec.get("index", False))


@kind
def _scan(call: Call) -> Any:
    """A running combination along `axis`. Padded lanes come last, so they matter only under `reverse`."""
    inputs = call.values(call.at(0))
    call.operation.combine = call.spec.get("combine") or call.run.combiner(
        call.named.get("combiner"), len(inputs or (0,))
    )
    results = []
    for operand in inputs or (call.value(0),):
        call.operation.scanned.append((operand, _reduced_axes(call, operand) if call.optional("axis") else (-1,)))
        if call.constant("reverse"):
            call.operation.reduced.append(call.operation.scanned[-1])
        name = f"{'reversed ' * bool(call.constant('reverse'))}running {call.operation.combine}"
        results.append(call.run.make("opaque", operand, extents=operand.extents, dtype=operand.dtype, detail=name))
    return tuple(results) if inputs else results[0]


@kind
def _dot(call: Call) -> Value:
    """A matrix product of `left` and `right` (by default its first two arguments), added to `acc`, in `dtype`."""
    run = call.run
    left, right = call.optional("left") or call.value(0), call.optional("right") or call.value(1)
    call.operation.combine = "add"
    call.operation.reduced += [(left, (-1,)), (right, (-2,))]
    if not (left.extents and right.extents and len(left.extents) > 1 < len(right.extents)):
        return run.unknown(left.doubt or right.doubt or "the operands of a product are not matrices", left, right)
    accumulator = call.optional("acc")
    whole = left.dtype.known is not None and not left.dtype.floating and not left.dtype.tensors
    dtype = call.dtype("dtype") or (run.integer if whole else run.single)
    product = run.make("dot", left, right, extents=(*left.extents[:-1], right.extents[-1]), dtype=dtype)
    return run.elementwise("add", accumulator, product) if accumulator else product


@kind
def _opaque(call: Call) -> Any:
    """Moves data between lanes, or computes what the engine does not model. `shape` is `same` (the first
    argument's), `broadcast`, `second`, `sized` (one axis of the second argument), `joined`, `split` or `doubled`;
    `results` is how many it returns."""
    given = [each for item in call.ordered for each in call.values(item) or (item,) if isinstance(each, Value)]
    if not given:
        return call.run.unknown("an operation has no operand")
    first, second = given[0].extents, given[min(1, len(given) - 1)]
    extents = {
        "same": first,
        "broadcast": broadcast([each.extents for each in given]),
        "second": second.extents,
        "sized": None if first is None else (*first[:-1], second.term),
        "joined": None if first is None else (*first, Term.of(2)),
        "split": None if first is None else first[:-1],
        "doubled": (*first[:-1], first[-1] * 2) if first else None,
    }[call.spec.get("shape", "same")]
    scalar = call.run.dialect.scalar(call.spec.get("type"))
    dtype = call.dtype("dtype") or (ElementType(scalar) if scalar else given[0].dtype)
    results = tuple(
        call.run.make("opaque", *given, extents=extents, dtype=dtype, detail=call.operation.name + "'" * index)
        for index in range(call.spec.get("results", 1))
    )
    return results if len(results) > 1 else results[0]


@kind
def _descriptor(call: Call) -> Descriptor:
    """A descriptor of `base`, `shape`, `strides` and `block_shape`. With `offsets`, it is a block pointer."""
    base = call.value(0)
    shape, strides = call.shape(call.named.get("shape")), call.shape(call.named.get("strides"))
    block = call.values(call.named.get("block_shape"))
    fill = math.nan if call.constant("padding") == "nan" else 0.0
    descriptor = Descriptor(call.run.at, base, pointer_base(base), shape, strides, block, fill)
    if "offsets" in call.named:
        descriptor.offsets = call.values(call.named["offsets"]) or ()
    else:
        call.run.trace.descriptors.append(descriptor)
    return descriptor


@kind
def _advance(call: Call) -> Any:
    """A block pointer, moved by its second argument."""
    pointer, moves = call.at(0), call.values(call.at(1))
    if not isinstance(pointer, Descriptor) or pointer.offsets is None or moves is None:
        return call.run.unknown("this is not a block pointer", pointer)
    moved = (call.run.elementwise("add", *pair) for pair in zip(pointer.offsets, moves, strict=False))
    return replace(pointer, offsets=tuple(moved))


def _access(call: Call, kind: str) -> tuple[Access, Shape | None]:
    run, subject = call.run, call.at(0)
    indices = call.optional("indices")
    if "offsets" in call.named:
        if not isinstance(subject, Descriptor):
            subject = Descriptor(run.at, run.value(subject), pointer_base(run.value(subject)), None, None, None)
        offsets = call.values(call.named["offsets"]) or (run.value(call.named["offsets"]),)
        access = Access(run.at, kind, subject.tensor, subject, offsets, indices)
    elif isinstance(subject, Descriptor):
        # Where a block pointer has been advanced to is not tracked, so it moves with every loop around it.
        moving = [loop.controls[0] for loop in run.at.loops if loop not in subject.at.loops]
        access = Access(run.at, kind, subject.tensor, None, (subject.base, *(subject.offsets or ()), *moving))
    else:
        access = Access(run.at, kind, pointer_base(call.value(0)), None, (call.value(0),))
        access.mask, access.other = call.optional("mask"), call.optional("other")
    run.trace.accesses.append(access)
    if not isinstance(subject, Descriptor):
        return access, broadcast([each.extents for each in (*access.offsets, *filter(None, [access.mask]))])
    block = None if subject.block_values is None else tuple(each.term for each in subject.block_values)
    if indices and block is not None:
        return access, None if indices.extents is None else (*indices.extents, *block[1:])
    return access, block


@kind
def _load(call: Call) -> Value:
    """Reads through a pointer, with `mask` and `other`, or a descriptor, at `offsets`. With `indices`, a gather."""
    access, extents = _access(call, "gather" if "indices" in call.named else "load")
    dtype = access.descriptor.dtype if access.descriptor else ElementType(None, (access.tensor or "?",))
    operands = [*access.address, *filter(None, (access.mask, access.other))]
    access.value = call.run.make("load", *operands, extents=extents, dtype=dtype, detail=access)
    return access.value


@kind
def _store(call: Call) -> Value | None:
    """Writes `value`, addressed like a load; with `indices`, a scatter; with the row's `combine`, atomically."""
    access, extents = _access(call, "scatter" if "indices" in call.named else "store")
    access.value = call.run.value(call.named.get("value"))
    access.combine = call.spec.get("combine")
    if access.combine is None:
        return None
    return call.run.make("opaque", access.value, extents=extents, dtype=access.value.dtype, detail=call.operation.name)
