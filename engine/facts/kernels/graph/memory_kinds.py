"""The kinds of operation that describe, read and write memory."""

from __future__ import annotations

import math
from dataclasses import replace

from rulecheck.dsl.values import Unknown

from ..dialect import ElementType
from .building import broadcast, pointer_base
from .kinds import Call, kind
from .nodes import Access, AccessKind, Descriptor, Shape, Value, known
from .values import Cast, Load, Opaque


def _pointee(pointer: Value) -> ElementType:
    cast = next((each for each in pointer.origins if isinstance(each, Cast) and each.purpose == "pointer"), None)
    return cast.dtype if cast else ElementType(None, (pointer_base(pointer) or "?",))


@kind
def _descriptor(call: Call) -> Descriptor:
    """A descriptor of `base`, `shape`, `strides` and `block_shape`. With `offsets`, it is a block pointer."""
    base = call.value(0)
    shape, strides, block = map(call.listed, ("shape", "strides", "block_shape"))
    fill = math.nan if call.constant("padding") == "nan" else 0.0
    descriptor = Descriptor(call.run.at, base, pointer_base(base), shape, strides, block, _pointee(base), fill)
    if "offsets" in call.named:
        descriptor.offsets = known(call.listed("offsets"))
    else:
        call.run.trace.descriptors.append(descriptor)
    return descriptor


@kind
def _advance(call: Call) -> Descriptor:
    """A block pointer, moved by its second argument."""
    pointer, moves = call.at(0), call.values(call.at(1))
    if not isinstance(pointer, Descriptor) or pointer.offsets is None or len(moves or ()) != len(pointer.offsets):
        raise call.undecided("the block pointer")
    moved = (call.run.elementwise("add", *pair) for pair in zip(pointer.offsets, moves or (), strict=True))
    return replace(pointer, offsets=tuple(moved))


def _access(call: Call, kind: AccessKind) -> tuple[Access, Shape | Unknown]:
    run, subject, operation = call.run, call.at(0), call.operation
    indices = call.optional("indices")
    if "offsets" in call.named:
        if not isinstance(subject, Descriptor):
            base = run.value(subject)
            why = run.doubt(f"the descriptor `{base}` cannot be worked out: build it in the kernel, from lists")
            subject = Descriptor(run.at, base, pointer_base(base), why, why, why, _pointee(base))
        offsets = call.values(call.named["offsets"]) or (run.value(call.named["offsets"]),)
        access = Access(run.at, kind, subject.tensor, subject, offsets, operation, indices)
    elif isinstance(subject, Descriptor):
        offsets = (subject.base, *(subject.offsets or ()))
        access = Access(run.at, kind, subject.tensor, None, offsets, operation, block_pointer=subject)
    else:
        pointer = run.value(subject)
        access = Access(run.at, kind, pointer_base(pointer), None, (pointer,), operation)
        access.mask, access.other = call.optional("mask"), call.optional("other")
    if access.descriptor is None:
        access.names, access.outer_names = run.frame.values, run.frame.caller.values if run.frame.caller else {}
    run.trace.accesses.append(access)
    if not isinstance(subject, Descriptor):
        return access, broadcast([each.extents for each in (*access.offsets, *filter(None, [access.mask]))])
    if isinstance(subject.block_values, Unknown):
        return access, subject.block_values
    block = tuple(each.term for each in subject.block_values)
    if indices is None:
        return access, block
    return access, indices.extents if isinstance(indices.extents, Unknown) else (*indices.extents, *block[1:])


@kind
def _load(call: Call) -> Value:
    """Reads through a pointer, with `mask` and `other`, or a descriptor, at `offsets`. With `indices`, a gather."""
    access, extents = _access(call, "gather" if "indices" in call.named else "load")
    dtype = access.descriptor.dtype if access.descriptor else ElementType(None, (access.tensor or "?",))
    operands = [*access.address, *filter(None, (access.mask, access.other))]
    access.value = call.run.make(Load, *operands, extents=extents, dtype=dtype, access=access)
    return access.value


@kind
def _store(call: Call) -> Value | None:
    """Writes `value`, addressed like a load; with `indices`, a scatter; with the row's `combine`, atomically."""
    access, extents = _access(call, "scatter" if "indices" in call.named else "store")
    access.value = value = call.run.value(call.named.get("value"))
    access.combine = call.spec.get("combine")
    call.run.body.append(access)
    if access.combine:
        # The access itself gives this its content.
        with call.run.writing_to([]):
            access.fetched = call.run.make(Opaque, value, extents=extents, dtype=value.dtype, label=call.operation.name)
    return access.fetched
