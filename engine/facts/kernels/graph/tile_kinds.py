"""The kinds of operation that make tiles and compute on them."""

from __future__ import annotations

from typing import Any

from rulecheck.dsl.values import Unknown

from ..dialect import ElementType
from ..numbers import terms
from ..numbers.terms import ONE
from .kinds import Call, kind
from .nodes import Axes, Value, known
from .things import Thing
from .values import Combiner, Constant, Dot, Lanes, Reduce, Scan, Type


@kind
def _elementwise(call: Call) -> Value:
    """Applies `function` to the first `arity` arguments, lane by lane. An unknown function is still comparable."""
    function = call.spec.get("function", call.operation.name)
    given = call.ordered[: call.spec.get("arity", len(call.ordered))]
    operands = [each for item in given if item is not None for each in call.values(item) or (call.run.value(item),)]
    if not operands:
        raise call.undecided("the operand")
    while function in ("min", "max") and len(operands) > 2:
        operands[:2] = [call.run.elementwise(function, *operands[:2])]
    return call.run.elementwise(function, *operands)


@kind
def _lanes(call: Call) -> Value:
    """The whole numbers from its first argument up to its second, as a tile."""
    start, stop = call.value(0), call.value(1)
    extents, exact = (stop.term - start.term,), start.term + terms.lane(-1)
    return call.run.make(Lanes, start, extents=extents, dtype=call.run.integer, exact=exact)


@kind
def _fill(call: Call) -> Value:
    """A tile of `shape`, or shaped like `like`, that holds `value` or the row's `fill`, in `dtype`."""
    run, like = call.run, call.optional("like")
    content = run.value(call.spec["fill"] if "fill" in call.spec else call.named.get("value"))
    filled = run.view("broadcast", content, like.extents if like else call.shape())
    model = like or content
    return run.cast(filled, call.optional("dtype") or run.type(model.dtype, model), "fill")


@kind
def _cast(call: Call) -> Value:
    """Converts its first argument to `dtype`, or reinterprets it under `bitcast`."""
    operand, to = call.value(0), call.run.value(call.named.get("dtype"))
    if isinstance(to, Type) and to.is_pointer:
        return call.run.cast(operand, to, "pointer")
    if call.constant("bitcast"):
        return call.run.cast(call.run.elementwise("bitcast", operand), to, "reinterpret")
    return call.run.cast(operand, to)


@kind
def _pointer_type(call: Call) -> Value:
    """The type of a pointer to its first argument."""
    element = call.value(0)
    if isinstance(element, Type):
        return call.run.type(element.element, element.of, is_pointer=True)
    return call.run.type(ElementType(None, (str(element),)), element, is_pointer=True)


@kind
def _select(call: Call) -> Value:
    """Its second argument where its first holds, and its third elsewhere."""
    return call.run.select(call.value(0), call.value(1), call.value(2))


def _axes(call: Call, operand: Value, default: int | None = None) -> Axes | Unknown:
    """The axes that `axis` names. With none, they are all of them."""
    if isinstance(operand.extents, Unknown):
        return operand.extents
    given, rank = call.optional("axis"), operand.rank
    axis = default if given is None else given.constant
    if axis is None and given is None:
        return tuple(range(-rank, 0))
    if isinstance(axis, int) and -rank <= axis < rank:
        return (axis % rank - rank,)
    return call.undecided("the axis").unknown


def _combining(call: Call) -> tuple[tuple[Value, ...], str, Combiner | None]:
    inputs = call.values(call.at(0)) or (call.value(0),)
    if combine := call.spec.get("combine"):
        combiner = None
    else:
        combine, combiner = call.run.combiner(call.named.get("combiner"), len(inputs))
    call.operation.combine = combine
    return inputs, combine, combiner


@kind
def _reduce(call: Call) -> Thing:
    """Combines the lanes of `axis` by the row's `combine`, or by the function `combiner`. `index: true` gives the
    position of the result, and the argument `return_indices` gives both."""
    run = call.run
    inputs, combine, combiner = _combining(call)
    call.operation.reduced += [(each, _axes(call, each)) for each in inputs]
    keep_dims = bool(call.constant("keep_dims"))

    def reduced(part: int, gives_index: bool) -> Value:
        operand, axes = inputs[part], known(call.operation.reduced[part][1])
        shape = known(operand.extents)
        extents = tuple(ONE if a in axes else shape[a] for a in range(-len(shape), 0) if keep_dims or a not in axes)
        widens = "combine" in call.spec and not call.constant("return_indices")
        own = run.dialect.combined(operand.dtype, combine) if widens else operand.dtype
        dtype = run.integer if gives_index else call.dtype() or own
        dtype = run.integer if dtype == run.boolean and combine == "add" else dtype
        if all(shape[axis] == 1 for axis in axes) and dtype == operand.dtype and not gives_index:
            return run.reshaped(operand, extents)
        how: dict[str, Any] = {"combine": combine, "combiner": combiner, "axes": axes, "inputs": inputs, "part": part}
        return run.make(
            Reduce, operand, extents=extents, dtype=dtype, keep_dims=keep_dims, gives_index=gives_index, **how
        )

    if isinstance(call.at(0), tuple):
        return tuple(reduced(part, False) for part in range(len(inputs)))
    if call.constant("return_indices"):
        return reduced(0, False), reduced(0, True)
    return reduced(0, call.spec.get("index", False))


@kind
def _scan(call: Call) -> Thing:
    """A running combination along `axis`. Padded lanes come last, so they matter only under `reverse`."""
    inputs, combine, combiner = _combining(call)
    axes = known(_axes(call, inputs[0], default=0))

    def scanned(reverse: bool) -> Thing:
        how: dict[str, Any] = {
            "combine": combine,
            "combiner": combiner,
            "axes": axes,
            "inputs": inputs,
            "reverse": reverse,
        }
        results = tuple(
            call.run.make(Scan, each, extents=each.extents, dtype=call.dtype() or each.dtype, part=part, **how)
            for part, each in enumerate(inputs)
        )
        return results if isinstance(call.at(0), tuple) else results[0]

    reverse = call.optional("reverse")
    if reverse is None or (isinstance(reverse, Constant) and not reverse.constant):
        return scanned(False)
    call.operation.reduced += [(each, axes) for each in inputs]
    return scanned(True) if isinstance(reverse, Constant) else call.run.merged(reverse, scanned(True), scanned(False))


@kind
def _dot(call: Call) -> Value:
    """A matrix product of `left` and `right` (by default its first two arguments), added to `acc`, in `dtype`."""
    run = call.run
    left, right = call.optional("left") or call.value(0), call.optional("right") or call.value(1)
    call.operation.combine = "add"
    call.operation.reduced += [(left, (-1,)), (right, (-2,))]
    if left.rank < 2 or right.rank < 2:
        return run.unknown("the operands of a product are not matrices", left, right)
    accumulator = call.optional("acc")
    is_whole = left.dtype.known is not None and not left.dtype.floating and not left.dtype.tensors
    dtype = run.integer if is_whole else call.dtype() or run.single
    # The asked type yields to wider inputs.
    dtype = dtype if is_whole or "left" in call.named else dtype.promoted(left.dtype)
    product = run.make(Dot, left, right, extents=(*known(left.extents)[:-1], known(right.extents)[-1]), dtype=dtype)
    return run.elementwise("add", accumulator, product) if accumulator else product
