"""Keeps text from a target as text."""

from __future__ import annotations

import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_CODE_OR_MARKUP = re.compile(r"(?<!`)(`[^`]+`)(?!`)|[\\`*<>\[\]|&~$]|(?<![^\W_])_|_(?![^\W_])")


def printable(text: str) -> str:
    """Without characters that steer a terminal or reorder a line."""
    return _CONTROL.sub("\ufffd", text)


def markdown(value: object) -> str:
    """One line in which `code` stays code, and nothing else is markup."""
    text = " ".join(printable(str(value)).split())
    return _CODE_OR_MARKUP.sub(lambda found: found[1] or f"\\{found[0]}", text)


def table_cell(value: object) -> str:
    """As `markdown`, for a table, where `|` ends the cell even inside code."""
    return _CODE_OR_MARKUP.sub(_in_cell, " ".join(printable(str(value)).split()))


def _in_cell(found: re.Match[str]) -> str:
    return re.sub(r"(\\*)\|", r"\1\1\\|", found[1]) if found[1] else f"\\{found[0]}"
