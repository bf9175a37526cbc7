"""Triton's random numbers: Philox 4x32, and the floats that are made from its bits."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from rulecheck.dsl.values import UndecidedError

from .tiles import Array

_MULTIPLIERS, _KEY_STEPS = (0xD2511F53, 0xCD9E8D57), (0x9E3779B9, 0xBB67AE85)
_LOW, _USUAL_ROUNDS, _MOST_ROUNDS = 0xFFFFFFFF, 10, 64


def _halves(lanes: Array) -> list[Array]:
    wide = lanes.astype(np.uint64)
    return [wide & _LOW, wide >> 32]


def _philox(words: Sequence[Array], rounds: int) -> list[Array]:
    """The words are four of the counter, and two of the key."""
    a, b, c, d, low_key, high_key = (_halves(each)[0] for each in words)
    for _ in range(rounds):
        (low_a, high_a), (low_c, high_c) = _halves(a * _MULTIPLIERS[0]), _halves(c * _MULTIPLIERS[1])
        a, b, c, d = high_c ^ b ^ low_key, low_c, high_a ^ d ^ high_key, low_a
        low_key, high_key = low_key + _KEY_STEPS[0] & _LOW, high_key + _KEY_STEPS[1] & _LOW
    return [each.astype(np.uint32) for each in np.broadcast_arrays(a, b, c, d)]


def uniform(bits: Array) -> Array:
    """From 0 up to 1."""
    signed = bits.astype(f"i{bits.itemsize}")
    below_one = np.nextafter(np.float32(1), np.float32(0))
    shares: Array = (
        np.where(signed < 0, ~signed, signed).astype(np.float32) * below_one / 2.0 ** (8 * bits.itemsize - 1)
    )
    return shares


def drawn(how: str, part: int, operands: Sequence[Array], widths: Sequence[int], rounds: int | None) -> Array:
    """One of the four results. The operands are a seed and an offset, a seed and a counter, or a counter and a key."""
    is_seeded = len(operands) < 6
    if len(operands) == 2:
        low, high = _halves(operands[1])
        counter = [low, high * (widths[1] > 32), np.zeros(1), np.zeros(1)]
    elif widths[is_seeded] > 32:
        raise UndecidedError("replay cannot draw random numbers from a 64-bit counter")
    else:
        counter = list(operands[is_seeded:][:4])
    key = _halves(operands[0]) if is_seeded else operands[4:]
    if (rounds or 0) > _MOST_ROUNDS:
        raise UndecidedError(f"replay cannot draw random numbers in more than {_MOST_ROUNDS} rounds")
    words = _philox([*counter, *key], _USUAL_ROUNDS if rounds is None else rounds)
    if how != "normal":
        return uniform(words[part]) if how == "uniform" else words[part]
    # The Box-Muller transform makes two results of each two words.
    radius, turn = map(uniform, words[part & 2 :][:2])
    normal: Array = np.sqrt(-2 * np.log(np.maximum(radius, 1e-7))) * (np.sin if part % 2 else np.cos)(math.tau * turn)
    return normal
