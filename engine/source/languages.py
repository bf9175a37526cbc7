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


class Support(NamedTuple):
    """What a language's provider offers, as its `SUPPORT`."""

    node_class: type[Node]
    # Rewrites the bytes that the parser sees, keeping every offset.
    prepare: Callable[[File], bytes] | None = None
    # Says why the file is not valid, for a language whose own parser is stricter than tree-sitter.
    syntax_error: Callable[[File], tuple[int, str] | None] | None = None


class Language(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    grammar_module: str
    # Imported only when a file of the language is parsed.
    provider: str

    @property
    def support(self) -> Support:
        return _support(self.provider)


# C++ that is pasted into another file, and may stand in the middle of a block.
CPP_FRAGMENTS = (".inc", ".ipp", ".tpp", ".tcc")
_CPP_SUFFIXES = (
    *(".cpp", ".cc", ".cxx", ".c++", ".c", ".cppm", ".mm"),
    *(".h", ".hpp", ".hh", ".hxx", ".h++", ".inl", *CPP_FRAGMENTS),
    *(".cu", ".cuh", ".hip", ".sycl", ".mu", ".muh", ".mlu"),
)
LANGUAGES = {
    "python": Language("python", (".py", ".pyi"), "tree_sitter_python", "rulecheck.facts.python.nodes"),
    "cpp": Language("cpp", _CPP_SUFFIXES, "tree_sitter_cpp", "rulecheck.facts.cpp.definitions"),
}


@cache
def _support(provider: str) -> Support:
    support: Support = import_module(provider).SUPPORT
    return support


def language_for(name: str) -> Language | None:
    return next((language for language in LANGUAGES.values() if name.endswith(language.suffixes)), None)


@cache
def grammar(name: str) -> tree_sitter.Language:
    import tree_sitter

    return tree_sitter.Language(import_module(LANGUAGES[name].grammar_module).language())
