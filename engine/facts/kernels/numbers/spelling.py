"""Puts formulas together as text, with the parentheses that Python and a reader need."""

from __future__ import annotations

import re

_BRACKETED = re.compile(r"\([^()\[\]]*\)|\[[^()\[\]]*\]")
_OPERATOR = re.compile(r"[-+*/%@&|^<>=~ ]")
_LOOSER_THAN_A_SUM = re.compile(r"[&|^<>=]|\b(?:if|and|or|not|in|is)\b")


def enclosed(formula: str, operator: re.Pattern[str] = _OPERATOR) -> str:
    """In parentheses, if it has such an operator outside its own brackets."""
    outside, changes = formula, 1
    while changes:
        outside, changes = _BRACKETED.subn("", outside)
    return f"({formula})" if operator.search(outside) else formula


def filled(spelling: str, operands: list[str]) -> str:
    if spelling.endswith(")"):
        return spelling.format(*operands)
    takes_sums = re.search("=| if ", spelling)
    return spelling.format(*(enclosed(each, _LOOSER_THAN_A_SUM if takes_sums else _OPERATOR) for each in operands))
