"""What the lint knows of Triton and of the kernel facts."""

from __future__ import annotations

from rulecheck.dsl.lint import Expectation, Question

from .graph.kinds import KINDS


def _operation_kind(question: Question) -> str | None:
    # A row may have no kind.
    return question.unless_among(KINDS, "kind") if question.text else None


def _needs_dialect(question: Question) -> str | None:
    if question.pack.tables.get("dialect", {}).get("decorators"):
        return None
    advice = "Add `use: [triton]` to the pack, or a `dialect` table with `decorators`."
    return f"`programs()` finds nothing, since no table says what marks a program. {advice}"


EXPECTATIONS: dict[str, Expectation] = {"Operation.kind": _operation_kind, "programs()": _needs_dialect}
