"""Changes to what commas separate in Python: parameters, arguments and the items of a literal."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING

from .changes import Change, NoCureError, indent_at, line_start, next_line, starts_line
from .indenting import indented
from .statements import code_in

if TYPE_CHECKING:
    from tree_sitter import Node as Syntax

LISTS = ("argument_list", "parameters", "list", "tuple", "set", "dictionary", "import_from_statement")
_NAMED = re.compile(r"\s*(\w+)\s*(?::[^=]*)?=(?!=)")


def _text(node: Syntax) -> str:
    return (node.text or b"").decode()


def _name(text: str) -> str:
    return re.split(r"[:=]", text)[0].strip("* ")


@dataclass
class CommaList:
    """All that one cure does to one list, since each comma depends on what else stays."""

    source: bytes
    holder: Syntax
    doomed: set[int] = field(default_factory=set)
    # By the number of items that stand before them.
    added: dict[int, list[str]] = field(default_factory=dict)

    @property
    def items(self) -> list[Syntax]:
        is_import = self.holder.type == "import_from_statement"
        return self.holder.children_by_field_name("name") if is_import else code_in(self.holder)

    def add(self, text: str, ahead_of: int | None) -> None:
        """As late as Python allows, or else ahead of the item at an offset."""
        items = self.items
        is_parameter, is_named = self.holder.type == "parameters", bool(_NAMED.match(text))
        if is_parameter or is_named:
            if any(text in texts for texts in self.added.values()):
                return
            named = (each for each in items if is_parameter or each.type == "keyword_argument")
            if any(_name(_text(each)) == _name(text) and each.id not in self.doomed for each in named):
                raise NoCureError

        def must_follow(item: Syntax) -> bool:
            if _text(item).startswith("**") or (ahead_of is not None and item.end_byte > ahead_of):
                return True
            is_starred = is_parameter and _text(item).startswith("*")
            return not is_named and (is_starred or item.type.endswith(("default_parameter", "keyword_argument")))

        position = next((n for n, item in enumerate(items) if must_follow(item)), len(items))
        self.added.setdefault(position, []).append(text)
        self.added[position].sort(key=lambda each: bool(_NAMED.match(each)))

    def changes(self) -> Iterator[Change]:
        items = self.items
        if all(item.id in self.doomed for item in items):
            texts = [text for _, texts in sorted(self.added.items()) for text in texts]
            yield Change(self.holder.start_byte + 1, self.holder.end_byte - 1, self._inline(", ".join(texts)))
        elif all(starts_line(self.source, item.start_byte) and self._ends_line(item) for item in items):
            yield from self._on_own_lines(items)
        else:
            yield from self._in_a_row(items)

    def _inline(self, text: str) -> str:
        return indented(text, indent_at(self.source, self.holder.start_byte), "python", first=1)

    def _ends_line(self, item: Syntax) -> bool:
        return bool(
            re.match(rb"[ \t]*,[ \t]*[#\n]", self.source[item.end_byte : next_line(self.source, item.end_byte)])
        )

    def _has_remark(self, item: Syntax) -> bool:
        """Whether a comment closes its line, below the opening bracket. What is added is not what that is about."""
        is_below = line_start(self.source, item.start_byte) > self.holder.start_byte
        return is_below and bool(re.match(rb"[ \t]*,[ \t]*#", self.source[item.end_byte :]))

    def _on_own_lines(self, items: list[Syntax]) -> Iterator[Change]:
        indent = indent_at(self.source, items[0].start_byte)
        for position, texts in self.added.items():
            first = line_start(self.source, items[0].start_byte)
            at = next_line(self.source, items[position - 1].end_byte) if position else first
            yield Change(at, at, "".join(indented(f"{text},\n", indent, "python") for text in texts))
        for item in (item for item in items if item.id in self.doomed):
            yield Change(line_start(self.source, item.start_byte), next_line(self.source, item.end_byte), "")

    def _in_a_row(self, items: list[Syntax]) -> Iterator[Change]:
        kept = [n for n, item in enumerate(items) if item.id not in self.doomed]
        for position, texts in sorted(self.added.items()):
            text = self._inline(", ".join(texts))
            earlier = [n for n in kept if n < position]
            if position == len(items) and earlier[-1:] == [position - 1] and self._has_remark(items[-1]):
                at = next_line(self.source, items[-1].end_byte)
                indent = indent_at(self.source, items[-1].start_byte)
                yield Change(at, at, indented(f"{', '.join(texts)},\n", indent, "python"))
            elif earlier:
                yield Change(items[earlier[-1]].end_byte, items[earlier[-1]].end_byte, f", {text}")
            else:
                yield Change(items[kept[0]].start_byte, items[kept[0]].start_byte, f"{text}, ")
        for is_kept, group in groupby(range(len(items)), kept.__contains__):
            run = list(group)
            if not is_kept:
                yield self._without(items, run[0], run[-1], is_one_left=len(kept) == 1)

    def _without(self, items: list[Syntax], first: int, last: int, *, is_one_left: bool) -> Change:
        start, end = items[first].start_byte, items[last].end_byte
        is_at_end = last == len(items) - 1
        if first and (is_at_end or self._ends_line(items[last])):
            earlier = items[first - 1].end_byte
            if b"#" in self.source[earlier:start]:
                # The comma before the comment stays, and any after the item goes.
                comma = re.match(rb"[ \t]*,?", self.source[end:])
                return Change(start, end + (comma.end() if comma else 0), "")
            lacks_comma = is_at_end and not self.source[end:].lstrip().startswith(b",")
            return Change(earlier, end, "," if self.holder.type == "tuple" and is_one_left and lacks_comma else "")
        if self.holder.type == "tuple" and is_one_left:
            raise NoCureError
        return Change(start, items[last + 1].start_byte, "")
