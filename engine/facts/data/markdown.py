"""Headings and inline code of Markdown files."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Annotated

from rulecheck.dsl.vocabulary import fact, fact_type, function

from ...source.files import File
from ...source.nodes import Span


@fact_type
@dataclass(eq=False)
class Heading:
    """A heading, with everything up to the next one of its level or above."""

    title: Annotated[str, "The heading's words."]
    level: Annotated[int, "1 for `#`, 2 for `##`, and so on."]
    node: Annotated[Span, "The heading's line."]
    parent: Annotated[Heading | None, "The heading that it stands under."]
    code: Annotated[list[Span], "Each piece of inline code under it, without its backticks."] = field(
        default_factory=list
    )
    end: int | None = None

    def __str__(self) -> str:
        return self.title

    @fact
    def body(self) -> str:
        """The text under it."""
        return self.node.file.source[self.node.end : self.end].decode("utf-8", "replace")


@function
def headings(file: File | None) -> list[Heading]:
    """The headings of a Markdown file, in order."""
    return file.derived(_read_headings) if file else []


def _read_headings(file: File) -> list[Heading]:
    from markdown_it import MarkdownIt

    found: list[Heading] = []
    open_headings: list[Heading] = []
    tokens = MarkdownIt("commonmark").parse(file.text)
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if token.type != "inline" or previous is None or token.map is None:
            continue
        line = token.map[0] + 1
        if previous.type == "heading_open":
            level = int(previous.tag[1:])
            while open_headings and open_headings[-1].level >= level:
                open_headings.pop().end = file.offset(line)
            title = "".join(child.content for child in token.children or ())
            found.append(Heading(title, level, file.at_line(line), open_headings[-1] if open_headings else None))
            open_headings.append(found[-1])
            continue
        position = file.offset(line)
        for code in (child.content.encode() for child in token.children or () if child.type == "code_inline"):
            # The parser drops a space at each end, and joins the lines of a span that is wrapped.
            written = re.compile(rb"`\s?(%s)" % rb"\s[\s>]*?".join(map(re.escape, code.split(b" "))))
            if span := written.search(file.source, position):
                position = span.end()
                for heading in open_headings:
                    heading.code.append(Span(file, *span.span(1)))
    return found
