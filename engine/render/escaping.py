"""Keeps text from a target as text: in a terminal, in a CI service's log, and in markup."""

from __future__ import annotations

import re
from collections.abc import Callable

# What steers a terminal, reorders a line or is not allowed in XML. Tabs do no harm.
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# A CI runner obeys `::name::` at the start of a line, indented or not, and `##[name]` or `##vso[name]` anywhere.
_COMMAND = re.compile(r"(^[^\S\n]*:(?=:.*::)|##(?:vso)?(?=\[))(.)", re.MULTILINE)
_CODE_OR_MARKUP = re.compile(r"(?<!`)(`[^`]+`)(?!`)|[\\`*<>\[\]|&~$]|(?<![^\W_])_|_(?![^\W_])")

# How a format spells one character so that it means the same, but is another in the log.
Escape = Callable[[str], str]


def backslashed(character: str) -> str:
    return f"\\{character}"


def as_entity(character: str) -> str:
    return f"&#{ord(character)};"


def as_json_escape(character: str) -> str:
    return f"\\u{ord(character):04x}"


def printable(text: str) -> str:
    """One line, of the same length, with U+FFFD for each control character."""
    return _CONTROL.sub("\ufffd", text)


def prose(text: str) -> str:
    """As `printable`, for sentences, in which a line break is a space."""
    return printable(" ".join(text.split()))


def printable_lines(text: str, replace: Escape = printable) -> str:
    """As `printable`, for text whose line breaks are its author's own."""
    return _CONTROL.sub(lambda found: found[0] if found[0] == "\n" else replace(found[0]), text)


def without_commands(document: str, escape: Escape = backslashed) -> str:
    """With nothing that a CI runner would obey, if it were printed in a log."""
    return _COMMAND.sub(lambda found: found[1] + escape(found[2]), document)


def for_log(message: str) -> str:
    """One line for a terminal or a log."""
    return without_commands(printable(message))


def markdown(value: object) -> str:
    """One line in which `code` stays code, and nothing else is markup."""
    return _CODE_OR_MARKUP.sub(lambda found: found[1] or f"\\{found[0]}", prose(str(value)))


def table_cell(value: object) -> str:
    """As `markdown`, for a table, where `|` ends the cell even inside code."""
    return _CODE_OR_MARKUP.sub(_in_cell, prose(str(value)))


def _in_cell(found: re.Match[str]) -> str:
    return re.sub(r"(\\*)\|", r"\1\1\\|", found[1]) if found[1] else f"\\{found[0]}"
