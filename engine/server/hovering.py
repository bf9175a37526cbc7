"""Asks a pack's `hover` entries about the place under the pointer."""

from __future__ import annotations

import os
from collections.abc import Iterator

from rulecheck.dsl import limits
from rulecheck.dsl.model import Hover
from rulecheck.dsl.values import UndecidedError

from ..evaluate.review import Review
from ..evaluate.sites import Site, accepted, candidates
from ..evaluate.watchdog import watched
from ..render.escaping import markdown
from ..source.files import File
from ..source.nodes import Node
from .messages import Point

_MOST_PARAGRAPHS_EACH = 6


def file_at(review: Review, path: str) -> File:
    return review.target.open(os.path.relpath(path, review.target.folder).replace(os.sep, "/"))


def offset_in(file: File, point: Point) -> int:
    return file.offset(point.line + 1, len(file.line_text(point.line + 1)[: point.character].encode()))


def paragraphs_at(review: Review, path: str, point: Point) -> list[str]:
    """In Markdown. What is unknown is left unsaid."""
    file = file_at(review, path)
    try:
        if not (review.pack.hovers and file.grammar and file.is_valid()):
            return []
        offset = offset_in(file, point)
        syntax = file.tree.root_node.named_descendant_for_byte_range(offset, offset + 1)
    except UndecidedError:
        return []
    if syntax is None:
        return []
    said = (list(dict.fromkeys(_texts(review, hover, Node.of(file, syntax)))) for hover in review.pack.hovers)
    return [markdown(text) for texts in said for text in _shortened(texts)]


def _shortened(texts: list[str]) -> list[str]:
    rest = texts[_MOST_PARAGRAPHS_EACH:]
    return [*texts[:_MOST_PARAGRAPHS_EACH], f"And {len(rest)} more."] if rest else texts


def _texts(review: Review, hover: Hover, here: Node) -> Iterator[str]:
    evaluator = review.evaluator
    with watched(limits.RULE_SECONDS), evaluator.budget():
        found = candidates((hover.stage,), Site({"here": here}, here), evaluator, review.target)
        for site in accepted(hover.stage, found, evaluator):
            if site.doubt is None and (text := review.text(hover.text, site.scope)):
                yield text
