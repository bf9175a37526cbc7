"""Values and tables, worded in one line each."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from rulecheck.dsl.errors import EvaluationError
from rulecheck.dsl.values import UndecidedError, Unknown, show
from rulecheck.dsl.vocabulary import attribute, members

from ..source.nodes import Span

_MOST_ITEMS = 6
_LIST_WIDTH = 60


def brief(text: str, width: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else text[: width - 1] + "…"


def attempt(work: Callable[..., Any], *arguments: Any) -> Any:
    """The value, or the unknown or error that came in its place."""
    try:
        return work(*arguments)
    except UndecidedError as error:
        return error.unknown
    except EvaluationError as error:
        return error


def is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, list | tuple | dict | str) and not value)


def facts_of(owner: Any) -> Iterator[tuple[str, Any]]:
    """Each attribute that a rule could read, unless it is none or empty."""
    for name, entry in members(owner.__class__).items():
        if entry.run is None and not is_empty(value := attempt(attribute, owner, name)):
            yield name, value


def spelled(value: Any, depth: int = 0) -> str:
    """Text is in quotes and source in backticks, because a rule must compare them differently."""
    if isinstance(value, Unknown):
        return "unknown" if depth else f"unknown: {value.reason}"
    if isinstance(value, EvaluationError):
        return f"error: {value}"
    if isinstance(value, str):
        return json.dumps(value if len(value) <= 80 else value[:79] + "…", ensure_ascii=False)
    if isinstance(value, Span):
        return f"`{brief(value.text.strip().partition(chr(10))[0], 40 if depth else 60)}`"
    if isinstance(value, list | tuple):
        return f"[{_some([spelled(item, depth + 1) for item in value[:_MOST_ITEMS]], len(value))}]"
    if isinstance(value, dict):
        items = [f"{key}: {spelled(item, depth + 1)}" for key, item in list(value.items())[:_MOST_ITEMS]]
        return "{…}" if depth > 1 else f"{{{_some(items, len(value))}}}"
    text, kind = show(value), type(value).__name__
    if text == f"<{kind}>" and depth < 2:
        fields = [f"{name}={spelled(item, 2)}" for name, item in facts_of(value)]
        return f"{kind}({_some(fields[:4], len(fields))})"
    return brief(text.partition("\n")[0], 40 if depth else 80)


def _some(items: list[str], total: int) -> str:
    while len(items) > 1 and len("".join(items)) > _LIST_WIDTH:
        items = items[:-1]
    return ", ".join(items + [f"… {total - len(items)} more"] * (total > len(items)))


def aligned(rows: Sequence[Sequence[str]], indent: str = "  ") -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [(indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in rows]
