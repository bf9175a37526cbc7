"""What text can fit a fact, where that depends on the pack or on a grammar. A fixed set is a `Literal` annotation."""

from __future__ import annotations

import difflib

from rulecheck.dsl.lint import Expectation, Question, dead_glob

from ..source.languages import LANGUAGES, grammar
from .abbreviations import USUAL
from .kernels import expectations as kernels
from .python.module import canonical

_CALLEES = ("PythonNode.callee", ".callee", "Operation.name")
_NAMED = (*_CALLEES, ".resolved", "PythonNode.resolved", "PythonNode.derives_from(names)")


def _spelt_out(name: str) -> str:
    first, dot, rest = name.partition(".")
    return f"{USUAL[first]}.{rest}" if dot and first in USUAL else name


def _resolved_name(question: Question) -> str | None:
    text, tables = question.text, question.pack.tables
    aliases = tables.get("aliases", {})
    spelt_out = _spelt_out(text)
    meant = canonical(spelt_out, aliases)
    is_produced = text in tables.get("operations", ()) and spelt_out != text
    # An alias may lead to a longer name, as `lib: lib.core` does.
    is_produced |= any(f"{text}.".startswith(f"{to}.") and to.startswith(f"{name}.") for name, to in aliases.items())
    if meant == text or is_produced or meant in question.texts_beside(*_NAMED):
        return None
    return f"no name resolves to `{text}`, since imports and the pack's `aliases` are followed. Did you mean `{meant}`?"


def _argument_name(question: Question) -> str | None:
    """A call may pass a keyword that its row does not list, so only a near miss of a listed one is a mistake."""
    operations = question.pack.tables.get("operations", {})

    def parameters(name: str) -> set[str]:
        row = operations[name]
        return {
            each.lstrip("*") for each in row.get("params", operations.get(row.get("same_as"), {}).get("params", ()))
        }

    listed = set().union(*map(parameters, operations))
    callees = [_spelt_out(name) for name in question.texts_beside(*_CALLEES)]
    if question.text in listed or not all(name in operations for name in callees):
        return None
    # The call may be to a function that the rule does not name, whose parameter may be the plural of a listed one.
    offered = {name for name in listed if question.text not in name and name not in question.text}
    offered = offered.union(*map(parameters, callees))
    if near := difflib.get_close_matches(question.text, sorted(offered), n=1, cutoff=0.75):
        return f"no operation in the pack's table has a parameter `{question.text}`. Did you mean `{near[0]}`?"
    return None


def _node_kind(*languages: str) -> Expectation:
    def expect(question: Question) -> str | None:
        grammars = map(grammar, languages)
        kinds = {each.node_kind_for_id(number) or "" for each in grammars for number in range(each.node_kind_count)}
        return question.unless_among(kinds | {"ERROR"}, "kind")

    return expect


def _language(question: Question) -> str | None:
    return question.unless_among(LANGUAGES, "language")


def _glob(question: Question) -> str | None:
    return dead_glob(question.text)


def expectations() -> dict[str, Expectation]:
    node_kinds = {f"{each.support.node_class.__name__}.kind": _node_kind(name) for name, each in LANGUAGES.items()}
    return {
        **dict.fromkeys(_NAMED, _resolved_name),
        **node_kinds,
        "Node.kind": _node_kind(*LANGUAGES),
        "PythonNode.arg(name)": _argument_name,
        "Operation.arg(name)": _argument_name,
        "File.language": _language,
        "Target.files(language)": _language,
        "Target.files(glob)": _glob,
        "Target.files_under(glob)": _glob,
        **kernels.EXPECTATIONS,
    }
