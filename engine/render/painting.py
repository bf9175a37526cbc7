"""Colour and wrapping for the terminal."""

from __future__ import annotations

import textwrap

from .escaping import printable

WIDTH = 100
_STYLES = {
    **dict.fromkeys(("FAIL", "ERROR", "fail"), "1;31"),
    **dict.fromkeys(("WARN", "warn"), "1;33"),
    **dict.fromkeys(("UNKNOWN", "UNVERIFIED", "undecided"), "1;35"),
    **dict.fromkeys(("PASS", "pass"), "1;32"),
    **dict.fromkeys(("N/A", "quiet"), "2"),
    "info": "1;36",
    "strong": "1",
    "plain": "0",
}


class Painter:
    def __init__(self, colour: bool) -> None:
        self.colour = colour

    def __call__(self, text: str, style: str) -> str:
        text = printable(text)
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self.colour and text else text


def wrapped(text: str, indent: str, later: str | None = None) -> list[str]:
    return textwrap.wrap(
        printable(text.replace("\n", " ")),
        WIDTH,
        initial_indent=indent,
        subsequent_indent=later or indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
