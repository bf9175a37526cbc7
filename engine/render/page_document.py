"""Sets a pack's own Markdown document as HTML, so that the page and the file have one source.

A table's row that reports on a rule takes that rule's colour and quotes its source. A percentage gets a bar.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from itertools import islice, takewhile
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from ..report import Report, RuleResult
from .summary import shown_status

_FIGURE = re.compile(r"\+?\d+(\.\d+)?%?|N/A|\d+ of \d+")


class Document(NamedTuple):
    title: str
    # The anchor, the tag and the words of each heading of the second or third level.
    contents: list[tuple[str, str, str]]
    body: Markup


def document_of(markdown: str, report: Report, anchor: str, quote: Callable[[RuleResult], str]) -> Document:
    """`anchor` starts each heading's id. `quote` gives the HTML that shows a row's source."""
    # Whatever a template leaves unescaped is still no tag, link or image.
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["link", "image", "autolink"])
    tokens = parser.parse(markdown)
    rules = {rule.id: rule for rule in report.rules}
    title = ""
    if tokens and tokens[0].tag == "h1":  # The page has its own place for the title.
        title, tokens = _words(tokens[1]), tokens[3:]
    contents: list[tuple[str, str, str]] = []
    rule: RuleResult | None = None
    for index, token in enumerate(tokens):
        if token.type == "heading_open" and token.tag in ("h2", "h3"):
            contents.append((f"{anchor}-{len(contents) + 1}", token.tag, _words(tokens[index + 1])))
            token.attrSet("id", contents[-1][0])
        elif token.type == "tr_open" and (rule := _rule_in(tokens, index, rules)):
            token.attrSet("class", f"row {shown_status(rule).lower().replace('/', '')}")
        elif token.type == "td_open":
            _dress_figure(token, _words(tokens[index + 1]))
        elif token.type == "tr_close" and rule:
            last_cell = tokens[index - 2]
            last_cell.children = [*(last_cell.children or ()), Token("html_inline", "", 0, content=quote(rule))]
    body = Markup(parser.renderer.render(tokens, parser.options, {}))
    return Document(title, contents, body)


def _rule_in(tokens: list[Token], start: int, rules: Mapping[str, RuleResult]) -> RuleResult | None:
    """The id alone is not enough, as a version number may look like one."""
    row = takewhile(lambda token: token.type != "tr_close", islice(tokens, start, None))
    first, *others = (_words(token) for token in row if token.type == "inline")
    rule = rules.get(first)
    return rule if rule and {str(rule.points), rule.status, shown_status(rule)}.intersection(others) else None


def _words(inline: Token) -> str:
    return "".join(child.content for child in inline.children or ())


def _dress_figure(cell: Token, words: str) -> None:
    if not _FIGURE.fullmatch(words):
        return
    cell.attrSet("class", "amount")
    if words.endswith("%"):
        cell.attrs |= {"class": "amount meter", "style": f"--share:{words}"}
