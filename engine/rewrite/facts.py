"""What the templates of a rewrite are written with."""

from __future__ import annotations

import ast
import builtins
import keyword
import re
from itertools import count
from typing import TYPE_CHECKING, Any

from rulecheck.dsl.errors import EvaluationError
from rulecheck.dsl.values import UndecidedError, doubt_of, show
from rulecheck.dsl.vocabulary import function

from ..facts.python.marks import to_spell
from ..facts.python.module import module_of
from ..source.files import File
from ..source.nodes import Node, Span, span_of
from ..source.targets import Target, as_words
from .changes import NoCureError, changed, next_line
from .editor import Editor
from .indenting import at_margin

if TYPE_CHECKING:
    from ..evaluate.review import Review


def names_given(target: Target) -> set[str]:
    """What `fresh_name` has answered. Two cures must not take one name for two things."""
    return set()


@function
def spelled(dotted: str) -> str:
    """For a `rewrite`: a dotted name, as the edited file imports it. The cure adds an import that is missing."""
    if not re.fullmatch(r"\w+(\.\w+)*", dotted):
        raise EvaluationError(f"`spelled` takes a dotted name, not `{dotted}`")
    return to_spell(dotted)


@function
def fresh_name(context: Review, node: Any, wish: str, besides: Any = None) -> str | None:
    """The wish, or `wish_2` and so on: a name that is free in the function at a node, or else in its whole file."""
    span = span_of(node)
    if span is None:
        return None
    taken = {*_names_at(span), *as_words(besides)}
    name = next(name for n in count(1) if (name := wish if n == 1 else f"{wish}_{n}") not in taken)
    context.target.derived(names_given).add(name)
    return name


def _names_at(span: Span) -> set[str]:
    if span.file.language != "python":
        return set(span.file.words)
    module = module_of(span.file)
    functions = (each for each in module.scopes if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef))
    scope = next((each for each in functions if span.end and span.start in range(*module.span(each))), module.tree)
    inside = list(ast.walk(scope))
    bound = {name for each in {module.tree, *inside}.intersection(module.scopes) for name in module.bindings(each)}
    return {*bound, *(each.id for each in inside if isinstance(each, ast.Name)), *keyword.kwlist, *vars(builtins)}


@function
def copied(node: Any, replacing: Any = ()) -> str | None:
    """A node's text, moved to the margin. `replacing` lists `[part, text]`; empty text deletes the part."""
    span = span_of(node)
    if span is None:
        return None
    if isinstance(span, Node) and span.file.language == "python" and span.kind.endswith("_definition"):
        # The comment on its last line belongs to it.
        span = Span(span.file, span.start, next_line(span.file.source, span.end - 1))
    editor = Editor(span.file, span.file.source)
    try:
        for part, text in replacing:
            if (cause := doubt_of(part, text)) is not None:
                raise UndecidedError(cause)
            inner = span_of(part)
            if inner is None or text is None:
                return None
            if isinstance(part, File) or not span.contains(inner):
                raise EvaluationError(f"`copied` was given {inner.place}, which is no part of {span.place}")
            if text == "":
                editor.delete(inner)
            else:
                editor.replace(inner, show(text))
        changes = [each._replace(end=min(each.end, span.end)) for each in editor.changes()]
    except NoCureError:
        return None
    return at_margin(changed(span.file.source, changes, span.start, span.end).rstrip("\n"), span)
