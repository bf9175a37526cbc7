"""The languages that can be parsed and queried."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import tree_sitter

    from .files import File
    from .nodes import Node


class Language(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    grammar_module: str
    node_class: type[Node]
    # Rewrites the bytes that the parser sees, keeping every offset.
    prepare: Callable[[File], bytes] | None = None
    # Says why the file is not valid, for a language whose own parser is stricter than tree-sitter.
    syntax_error: Callable[[File], tuple[int, str] | None] | None = None


LANGUAGES: dict[str, Language] = {}


def register(language: Language) -> None:
    LANGUAGES[language.name] = language


def language_for(name: str) -> Language | None:
    return next((language for language in LANGUAGES.values() if name.endswith(language.suffixes)), None)


@cache
def grammar(name: str) -> tree_sitter.Language:
    import tree_sitter

    return tree_sitter.Language(import_module(LANGUAGES[name].grammar_module).language())
