"""What a rehearsal passes to a launcher. Switches and numbers are the problem's to choose; other settings, such as the
kernel to launch, stay."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Mapping

from ..host.evaluator import Evaluator
from ..host.objects import Arguments, Closure, HostValue, Namespace, Opaque, Scope, Table
from .unknowns import Caller


def _words_for(function: Closure, name: str) -> list[str]:
    """The texts that a launcher's file compares a parameter with, also once it is kept as an attribute."""
    tests = (each for each in ast.walk(function.module.tree) if isinstance(each, ast.Compare))
    own = (each for each in tests if name in (getattr(each.left, "id", None), getattr(each.left, "attr", None)))
    parts: Iterable[ast.AST] = (part for test in own for part in ast.walk(test))
    if any(getattr(getattr(each, "slice", None), "id", None) == name for each in ast.walk(function.tree)):
        # It picks from a table.
        parts = (
            key for each in ast.walk(function.module.tree) if isinstance(each, ast.Dict) for key in each.keys if key
        )
    return list(
        dict.fromkeys(each.value for each in parts if isinstance(each, ast.Constant) and type(each.value) is str)
    )


class Supplying(Evaluator):
    caller: Caller
    # The answers that this rehearsal should give, and those that it has given.
    preferred: Mapping[str, bool]
    choices: dict[str, bool]

    def choose(self, question: str, usual: bool) -> bool:
        return self.choices.setdefault(question, self.preferred.get(question, usual))

    def supplied_to(self, function: Closure, settings: Arguments) -> Table:
        arguments, signature = Table(), function.signature
        for name in signature.names:
            default = signature.defaults.get(name)
            value = self.evaluate(default, function.scope) if default else Opaque(name)
            value = value if isinstance(value, bool) else settings.get(name, value)
            if isinstance(value, str):
                others = [each for each in _words_for(function, name) if each != value]
                value = next((each for each in others if self.choose(f"{name} is {each!r}", False)), value)
            arguments[name] = self._chosen(name, value)
        return arguments

    def _chosen(self, name: str, usual: HostValue) -> HostValue:
        match usual:
            case Namespace(is_instance=False, definition=ast.ClassDef()) if name == "self":
                return self._built(usual)
            case Namespace(scope, is_instance=True) if usual.fields:
                fields = {each: self._chosen(f"{name}.{each}", scope.names.get(each)) for each in usual.fields}
                return Namespace(Scope(scope.module, names=scope.names | fields), usual.definition, True)
            case bool():
                return self.choose(name, usual)
            case int() | float():
                self.caller.defaults[name] = usual
                return Opaque(name)
            case tuple() if all(type(each) is int for each in usual):
                return tuple(self._chosen(f"{name}[{position}]", each) for position, each in enumerate(usual))
        return self._left_to_the_caller(name, is_optional=usual is None) if usual in (None, Opaque(name)) else usual

    def _left_to_the_caller(self, name: str, *, is_optional: bool) -> HostValue:
        presence = f"{name} is given"
        if (is_optional or presence in self.preferred) and not self.choose(presence, True):
            return None
        return Opaque(name) if self.preferred.get(name, True) else self.choose(name, True)

    def _built(self, owner: Namespace) -> Namespace:
        constructor = owner.scope.names.get("__init__")
        if not isinstance(constructor, Closure):
            return owner
        arguments = self.supplied_to(constructor, {})
        del arguments[constructor.signature.names[0]]
        return self._instance(owner, [], arguments)
