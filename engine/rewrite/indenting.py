"""Moves text left and right. In Python, the later lines of a string stay where they are."""

from __future__ import annotations

import re
from collections.abc import Callable

from ..source import parsing
from ..source.nodes import Span
from .changes import indent_at

USUAL_INDENT = "    "


def _lines_in_strings(text: str) -> set[int]:
    """A docstring is not counted, since its margin is no part of its meaning."""
    if "\n" not in text.rstrip("\n"):
        return set()
    lines: set[int] = set()
    pending = [parsing.parse(text.encode(), "python").root_node]
    while pending:
        node = pending.pop()
        holder = node.parent.parent if node.parent and node.parent.type == "expression_statement" else node.parent
        if node.type != "string":
            pending += node.children
        elif not (holder and holder.type == "block"):
            lines.update(range(node.start_point[0] + 1, node.end_point[0] + 1))
    return lines


def _moved(text: str, language: str | None, move: Callable[[str], str], first: int) -> str:
    fixed = _lines_in_strings(text) if language == "python" else set()
    lines = enumerate(text.split("\n"))
    return "\n".join(line if n < first or n in fixed or not line.strip() else move(line) for n, line in lines)


def indented(text: str, indent: str, language: str | None, *, first: int = 0) -> str:
    """Lines before the `first` stay."""
    return _moved(text, language, lambda line: indent + line, first)


def at_margin(text: str, place: Span) -> str:
    """Text that stood at a place, with its later lines as they would be if the first had no indent."""
    indent = indent_at(place.file.source, place.start) if "\n" in text else ""
    return _moved(text, place.file.language, lambda line: line.removeprefix(indent), 1) if indent else text


def in_units(text: str, unit: str, language: str | None) -> str:
    """A template indents by four spaces, whatever the file does."""

    def converted(line: str) -> str:
        return re.sub(f"^(?:{USUAL_INDENT})+", lambda found: unit * (len(found[0]) // len(USUAL_INDENT)), line)

    return "\n".join(map(converted, text.split("\n"))) if language == "python" else text


def indent_unit(text: str) -> str:
    """How much deeper than its header the first block of a file is."""
    found = re.search(r"^([ \t]*)(?:def|class|if|for|while|with|try)\b.*:\n+\1([ \t]+)\S", text, re.MULTILINE)
    return found[2] if found else "\t" if "\n\t" in text else USUAL_INDENT
