"""A host whose functions are run whole, for when what they do to tensors counts too."""

from __future__ import annotations

import ast

from .modules import Host
from .objects import Closure
from .slicing import Purpose, Slice
from .uses import uses_of


class Unsliced:
    def __init__(self, host: Host) -> None:
        self.dialect, self.effects, self.named, self.member = host.dialect, host.effects, host.named, host.member

    def slice(self, function: Closure, purpose: Purpose) -> Slice:
        known = function.module.file.derived(_whole_slices)
        if function.tree not in known:
            kept = {node for each in self.effects.body_of(function).statements for node in ast.walk(each)}
            loops = [each for each in kept if isinstance(each, ast.For | ast.While)]
            carried: dict[ast.AST, frozenset[str]] = {loop: frozenset(uses_of([loop]).binds) for loop in loops}
            known[function.tree] = Slice(kept, frozenset(function.signature.names), carried=carried)
        return known[function.tree]


def _whole_slices(_: object) -> dict[ast.AST, Slice]:
    return {}
