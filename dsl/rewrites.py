"""Builds a rule's `rewrite`, and the manifest's `fixing`, from documents that have passed their schema."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .documents import Mapping
from .errors import Place, RulecheckError, suggestion
from .model import Conversion, Expression, Fixing, RewriteStep, Rule, Syntax
from .values import show

# Each action, with the key that holds its text.
_TEXT_KEYS = {
    "replace": "with",
    "before": "insert",
    "after": "insert",
    "delete": None,
    "wrap": "in",
    "add_parameter": "with",
    "add_argument": "with",
    "append": "with",
}
_COMMON_KEYS = ("each", "let", "when")


def rewrite_step(spec: Mapping, parse: Callable[[str, str, Place], Syntax]) -> RewriteStep:
    def read(holder: Mapping, key: str, kind: str = "expression", *, is_verbatim: bool = False) -> Expression:
        text = show(holder[key]) if is_verbatim else show(holder[key]).strip()
        return Expression(text, parse(kind, text, holder.at(key)), holder.at(key))

    actions = [key for key in spec if key in _TEXT_KEYS]
    if len(actions) != 1:
        place = spec.at(actions[1]) if actions else spec.place
        raise RulecheckError(f"a step of a rewrite has exactly one of: {', '.join(_TEXT_KEYS)}", place)
    action, text_key = actions[0], _TEXT_KEYS[actions[0]]
    allowed = (action, text_key, *_COMMON_KEYS, "ahead_of" if action.startswith("add_") else None)
    for key in (key for key in spec if key not in allowed):
        advice = f" Its text goes under `{text_key}`." if text_key and key != "ahead_of" else ""
        raise RulecheckError(f"`{action}` takes no `{key}`.{advice}", spec.at(key))
    if text_key and text_key not in spec:
        raise RulecheckError(f"`{action}` needs its text, under `{text_key}`", spec.at(action))
    return RewriteStep(
        action=action,
        subject=read(spec, action, "template" if action == "append" else "expression"),
        text=read(spec, text_key, "template", is_verbatim=True) if text_key else None,
        ahead_of=read(spec, "ahead_of") if "ahead_of" in spec else None,
        each=read(spec, "each", "binders") if "each" in spec else None,
        lets={name: read(spec["let"], name) for name in spec.get("let", ())},
        when=read(spec, "when") if "when" in spec else None,
        place=spec.place,
    )


def fixing_of(spec: Any, rules: list[Rule], sections: list[str]) -> Fixing:
    if spec is None:
        return Fixing()
    known = [*sections, *(rule.id for rule in rules)]
    checks = [f"{rule.id}/{check.id}" for rule in rules for check in rule.checks if check.id]
    order = tuple(tuple(stage) for stage in spec.get("order", ()))
    named = [("guards", name, known) for name in spec.get("guards", ())]
    named += [("order", name, known + checks) for stage in order for name in stage]
    for key, name, choices in named:
        if name not in choices:
            message = f"`{key}` names `{name}`, which is no rule or section.{suggestion(name, choices)}"
            raise RulecheckError(message, spec.at(key))
    convert = spec.get("convert")
    conversion = Conversion(convert["from"], convert["to"], tuple(convert.get("needs", ()))) if convert else None
    return Fixing(tuple(spec.get("guards", ())), order, spec.get("line_length"), spec.get("imports", {}), conversion)
