"""`rulecheck explain` for what a pack's rules share: definitions, tables and selections."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from rulecheck.dsl.checker import checked
from rulecheck.dsl.decoding import read_text
from rulecheck.dsl.errors import Place, RulecheckError
from rulecheck.dsl.model import Pack
from rulecheck.dsl.schema import load_schema
from rulecheck.dsl.standard import plural

from ..evaluate.review import Review
from ..options.jobs import Job
from ..render.painting import Painter, wrapped
from ..source.queries import QueryChecks
from .documents import as_yaml
from .listing import shown_file
from .tracing import Tracer
from .wording import spelled

_NOUNS = {"define": "definition", "tables": "table", "selections": "selection"}
_TABLE_LINES = 40
_RULE = re.compile(r"(?:the rewrite of )?rule (.*)")


class Shared(NamedTuple):
    kind: str
    # As it is written, with any parameters.
    key: str

    @property
    def name(self) -> str:
        return self.key.partition("(")[0].strip()

    @property
    def label(self) -> str:
        """What the checker calls it."""
        return self.name if self.kind == "define" else f"{self.kind}.{self.name}"

    def is_called(self, name: str) -> bool:
        return name in (self.name, f"{self.kind}.{self.name}")


def shared_in(pack: Pack) -> list[Shared]:
    return [Shared(kind, key) for kind in _NOUNS for key in pack.shared[kind]]


def describe_shared(pack: Pack, shared: Shared, paint: Painter) -> Iterator[str]:
    value, place = pack.shared[shared.kind][shared.key], pack.shared[shared.kind].at(shared.key)
    line, comment = _heading(shared, place)
    library = next((each.name for each in reversed(pack.libraries) if Path(place.path).is_relative_to(each)), None)
    origin = f" from the library {library}" if library else ""
    yield paint(shared.key, "strong")
    yield paint(f"{_NOUNS[shared.kind]}{origin} · {shown_file(pack, place.path)}:{line}", "quiet")
    yield from ("", *wrapped(comment, "")) if comment else ()
    lines = (value if isinstance(value, str) else as_yaml(json.loads(json.dumps(value)))).splitlines()
    if shared.kind == "tables" and lines[_TABLE_LINES:]:
        lines[_TABLE_LINES:] = [f"… {len(lines) - _TABLE_LINES} more lines"]
    yield from ("", *(paint(textwrap.indent(each, "  "), "plain") for each in lines), "")
    yield from _relations(pack, shared)


def _heading(shared: Shared, place: Place) -> tuple[int, str]:
    """The line of its key, which may be above that of its value, and the comment over that."""
    lines = read_text(Path(place.path)).split("\n")[: place.line]
    key = re.compile(rf"""(?:^|[\s\[{{,."']){re.escape(shared.key)}["']?\s*[:=.\]]""")
    numbers = range(len(lines), 0, -1)
    line = next((number for number in numbers if key.search(lines[number - 1].partition("#")[0])), place.line)
    above = list(takewhile(lambda text: text.startswith("#"), map(str.strip, reversed(lines[: line - 1]))))
    return line, " ".join(text.lstrip("# ") for text in reversed(above))


def _relations(pack: Pack, shared: Shared) -> Iterator[str]:
    uses = _uses(pack, shared)
    users = {owner for owner, used in uses.items() if shared.label in used}
    reaching, newest = set(users), users
    while newest := {owner for owner, used in uses.items() if used & newest and not _RULE.match(owner)} - reaching:
        reaching |= newest
    # A rule that reads another's result does not use that one's definitions, so the search above stops at rules.
    reaching |= {owner for owner, used in uses.items() if any(not _RULE.match(each) for each in used & reaching)}
    direct = _rules_among(pack, users)
    indirect = [rule for rule in _rules_among(pack, reaching) if rule not in direct]
    rows = {
        "Uses": sorted(uses.get(shared.label, ())),
        "Used by": sorted(owner for owner in users if owner and not _RULE.match(owner)),
        f"Named by {plural(direct, 'rule')}": direct,
        f"Reached through others by {plural(indirect, 'rule')}": indirect,
    }
    for title, names in rows.items():
        yield from wrapped(f"{title}: {', '.join(names)}", "", "  ") if names else ()
    if "" in reaching:
        yield "The pack's own settings reach it: its metadata, a section or the like."
    if shared.kind == "tables" and shared.name in load_schema("tables")["properties"]:
        yield "The engine reads this table, for the facts that it gives to rules."
    elif not direct and not indirect:
        yield "No rule uses it."


def _rules_among(pack: Pack, owners: set[str]) -> list[str]:
    ids = {found[1] for found in map(_RULE.match, owners) if found}
    return [rule for rule in pack.rules if rule in ids]


def _uses(pack: Pack, shared: Shared) -> dict[str, set[str]]:
    """What each rule and each shared name refers to. The pack's own settings are the owner with no name."""
    checker = checked(pack, QueryChecks(pack))
    if shared.kind == "define":
        # A library's definition that nothing reaches is unchecked, and may rest on rules that are not here.
        checker.owner = "the question"
        with suppress(RulecheckError):
            checker.definition(shared.name)
    uses = {owner: set(used) for owner, used in checker.uses.items() if owner != "the question"}
    for name, spec in pack.shared["selections"].items():
        places = [*spec.places.values(), *(spec["let"].places.values() if "let" in spec else ())]
        uses[f"selections.{name}"] = _selected([spec]).union(*(checker.named_at.get(place, ()) for place in places))
    documents = {document.place.path: document for document in pack.documents}
    for rule in pack.rules.values():
        spec = documents[rule.place.path]
        uses.setdefault(f"rule {rule.id}", set()).update(_selected([spec, *spec.get("checks", ())]))
    return uses


def _selected(specs: list[Any]) -> set[str]:
    return {f"selections.{spec['sites']}" for spec in specs if "sites" in spec}


def require_value(pack: Pack, shared: Shared) -> None:
    if shared.kind != "define" or pack.definitions[shared.name].parameters is not None:
        raise RulecheckError(
            f"only a definition with no parameters has a value on a target. Explain a rule that uses `{shared.name}`."
        )


def values_on_targets(job: Job, shared: Shared, paint: Painter) -> Iterator[str]:
    for location in job.locations:
        review = Review(job.pack, location, job.settings)
        review.require_reviewable()
        value = spelled(Tracer(review).value(["name", shared.name], {}))
        yield from ("", paint(f"On {review.target.path}", "strong"), *wrapped(f"{shared.name} = {value}", "  ", "    "))
