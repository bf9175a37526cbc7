"""The languages that can be parsed and queried."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

if TYPE_CHECKING:
    import tree_sitter

    from rulecheck.dsl.model import Pack, PackWarning, Query
    from rulecheck.dsl.values import Unknown

    from .files import File
    from .nodes import Node


class PatternMatch(NamedTuple):
    names: dict[str, Any]
    # Why it may be no match after all.
    doubt: Unknown | None


class Patterns(Protocol):
    """The module that reads and finds a language's patterns."""

    def check(self, query: Query, pack: Pack) -> tuple[dict[str, bool], list[PackWarning]]:
        """Each name that it binds, with whether that is a list; and what cannot match. Raises RulecheckError."""

    def find(self, query: Query, file: File) -> list[PatternMatch]: ...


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
    pattern_provider: str | None = None

    @property
    def patterns(self) -> Patterns:
        assert self.pattern_provider is not None
        return cast("Patterns", import_module(self.pattern_provider))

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
    "python": Language(
        "python",
        (".py", ".pyi"),
        "tree_sitter_python",
        "rulecheck.facts.python.nodes",
        "rulecheck.facts.python.matching",
    ),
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
