"""Phrases and calls in the code of a test, once its comments and sentences have been blanked."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

from rulecheck.dsl.vocabulary import fact_method, fact_type

QUOTED = r""""[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'"""
_PUNCTUATION = re.compile(rf"{QUOTED}|[()\[\]{{}},]")
_KEYWORD = re.compile(r"(\w+)\s*=(?!=)\s*(.*)", re.DOTALL)
_WILDCARD = re.compile(r'([* "])')
_WILDCARDS = {"*": r"\w*", " ": r"\s+", '"': "[\"']"}


class Phrases:
    """Pieces of code to look for. Those marked `!` hide whatever starts inside them."""

    def __init__(self, phrases: tuple[str, ...]) -> None:
        self._wanted = [(_longest_literal(each), each) for each in phrases if not each.startswith("!")]
        self._hiding = [(_longest_literal(each[1:]), each[1:]) for each in phrases if each.startswith("!")]

    def stand_in(self, text: str) -> bool:
        hidden: list[range] | None = None
        for found in _matches(self._wanted, text):
            if hidden is None:
                hidden = [range(*each.span()) for each in _matches(self._hiding, text)]
            if not any(found.start() in span for span in hidden):
                return True
        return False


@lru_cache(maxsize=1024)
def phrases_of(phrases: tuple[str, ...]) -> Phrases:
    return Phrases(phrases)


def _longest_literal(phrase: str) -> str:
    return max(_WILDCARD.split(phrase)[::2], key=len)


def _matches(phrases: list[tuple[str, str]], text: str) -> Iterator[re.Match[str]]:
    """Most phrases are absent, which their plain text shows at a fraction of the cost."""
    return (found for literal, phrase in phrases if literal in text for found in _compiled(phrase).finditer(text))


@lru_cache(maxsize=1024)
def _compiled(phrase: str) -> re.Pattern[str]:
    """The look-behind comes second, so that the search can skip ahead to the literal."""
    parts = [_WILDCARDS.get(part) or re.escape(part) for part in _WILDCARD.split(phrase.lstrip("*")) if part]
    if re.match(r"\w", phrase):
        parts.insert(1, rf"(?<!\w{parts[0]})")
    return re.compile("".join(parts) + (r"\b" if re.search(r"\w$", phrase) else ""))


@fact_type
@dataclass(eq=False)
class CaseCall:
    """A call in a test, as it is spelt. Strings have double quotes."""

    callee: Annotated[str, "What is called, with all that it is called on: `Model().to`."]
    args: Annotated[list[str], "The text of each argument."]
    is_repeat: Annotated[
        bool, "Whether it follows such a call in the same block, with its first name not assigned anew."
    ]

    def __str__(self) -> str:
        return self.callee

    @fact_method
    def arg(self, keyword: str | None, position: int | None = None) -> str | None:
        """The text of an argument, by its keyword or else by its position; or none."""
        for index, text in enumerate(self.args):
            named = _KEYWORD.fullmatch(text)
            if named and named[1] == keyword:
                return named[2]
            if not named and index == position:
                return text
        return None


def calls_in(text: str, opening: re.Pattern[str]) -> Iterator[CaseCall]:
    """The calls whose opening bracket ends a match."""
    last_made: dict[str, int] = {}
    for found in opening.finditer(text):
        start = _start_of_callee(text, found.end() - 1)
        if not text.endswith("def ", 0, start):
            callee = text[start : found.end() - 1]
            is_repeat = callee in last_made and _follows_on(text, last_made[callee], start, callee)
            yield CaseCall(callee, _arguments(text, found.end()), is_repeat)
            last_made[callee] = start


def _follows_on(text: str, earlier: int, later: int, callee: str) -> bool:
    first, *others = (line for line in text[text.rfind("\n", 0, earlier) + 1 : later + 1].split("\n") if line.strip())
    indent = first[: len(first) - len(first.lstrip())]
    subject = re.escape(re.split(r"\W", callee)[0])
    is_assigned = re.search(rf"(?m)(?:^|;)[\w\t ,]*\b{subject}\b[\w ,]*=(?!=)", text[earlier:later])
    return not is_assigned and all(line.startswith(indent) for line in others)


def _start_of_callee(text: str, end: int) -> int:
    depth = 0
    for start in range(end, 0, -1):
        before = text[start - 1]
        depth += (before in ")]") - (before in "([")
        if depth < 0 or (depth == 0 and not before.isalnum() and before not in "_.:(["):
            return start
    return 0


def _arguments(text: str, start: int) -> list[str]:
    arguments, depth = [], 1
    for found in _PUNCTUATION.finditer(text, start):
        depth += (found[0] in ("(", "[", "{")) - (found[0] in (")", "]", "}"))
        if depth == 0 or (depth == 1 and found[0] == ","):
            arguments.append(text[start : found.start()].strip().replace("'", '"'))
            start = found.end()
        if depth == 0:
            break
    return list(filter(None, arguments))
