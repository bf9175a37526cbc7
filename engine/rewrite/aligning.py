"""Keeps the later lines of a bracket under its first item when an edit moves the bracket."""

from __future__ import annotations

import io
import tokenize
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple


class _Bracket(NamedTuple):
    """One whose items start on its own line, and go on below. Lines count from 0."""

    line: int
    first_column: int
    later_column: int
    later_lines: range


def aligned(before: str, after: str) -> str:
    """`after`, where what lined up in `before` lines up again. Text that does not parse is left to be refused."""
    known, lines = set(before.split("\n")), after.split("\n")
    try:
        columns = {each.later_column for each in _brackets(before) if each.later_column == each.first_column}
        brackets = sorted(_brackets(after)) if columns else []
        for position in range(len(brackets)):
            line, first, later, later_lines = brackets[position]
            if later == first or later not in columns or lines[line] in known:
                continue
            for number in (number for number in later_lines if lines[number].startswith(" " * later)):
                lines[number] = " " * first + lines[number][later:]
            brackets = sorted(_brackets("\n".join(lines)))
    except (tokenize.TokenError, SyntaxError):
        return after
    return "\n".join(lines)


def _brackets(text: str) -> Iterator[_Bracket]:
    tokens = list(tokenize.generate_tokens(io.StringIO(text).readline))
    # For each open bracket: its position, and the columns at which its own items start a line.
    pending: list[tuple[int, list[int]]] = []
    for position, (previous, token) in enumerate(pairwise(tokens), 1):
        if pending and previous.type == tokenize.NL and token.type != tokenize.NL:
            pending[-1][1].append(token.start[1])
        if token.exact_type in (tokenize.LPAR, tokenize.LSQB, tokenize.LBRACE):
            pending.append((position, []))
        elif pending and token.exact_type in (tokenize.RPAR, tokenize.RSQB, tokenize.RBRACE):
            start, columns = pending.pop()
            if not columns:
                continue
            inside = tokens[start + 1 : position]
            has_long_string = any(each.start[0] != each.end[0] for each in inside)
            if inside[0].type not in (tokenize.NL, tokenize.COMMENT) and not has_long_string:
                line, column = inside[0].start
                yield _Bracket(line - 1, column, columns[0], range(line, token.start[0]))
