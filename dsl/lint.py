"""Finds what loads but cannot fire: a comparison that never holds, a dead glob, a rule that is not read."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from .decoding import UnreadableError, read_text
from .documents import RULE_SUFFIXES
from .errors import Place, suggestion
from .model import USUAL_SECTION, Pack, PackWarning

_RULE_KEY = re.compile(r"""^["']?(id|rows)["']?\s*[:=]|^\[\[rows\]\]""", re.MULTILINE)
_BODY_KEY = re.compile(
    r"""^["']?(query|pattern|each|sites|where|checks|points)["']?\s*[:=]|^\[\[checks\]\]""", re.MULTILINE
)
_FOLDER_DEPTH = 3


class Slot(NamedTuple):
    """Something that only certain texts fit: `Type.fact`, `Type.method(parameter)` or `function()`; and `.fact`
    where the owner may be anything, a record too."""

    name: str
    # From a `Literal` annotation.
    choices: tuple[str, ...] = ()


class Mention(NamedTuple):
    """Literal text that a pack compares with a fact or passes to a method; or a call of a function."""

    # Several, where the owner may have several types.
    slots: tuple[Slot, ...]
    # Several, for a list that is written elsewhere and may serve other comparisons too.
    texts: tuple[str, ...]
    place: Place
    # The rule or definition that it is in.
    owner: str
    is_prefix: bool = False


class Question(NamedTuple):
    """Whether one text can fit one slot."""

    pack: Pack
    text: str
    is_prefix: bool
    # What else the same rule or definition mentions.
    beside: Sequence[Mention]

    def texts_beside(self, *slots: str) -> list[str]:
        return [text for each in self.beside if any(slot.name in slots for slot in each.slots) for text in each.texts]

    def unless_among(self, choices: Iterable[str], fact: str) -> str | None:
        known = list(choices)
        if any(each.startswith(self.text) if self.is_prefix else each == self.text for each in known):
            return None
        same_letters = [each for each in known if each.casefold() == self.text.casefold()]
        advice = f" Did you mean `{same_letters[0]}`?" if same_letters else suggestion(self.text, known)
        return f"`{fact}` {'never starts with' if self.is_prefix else 'is never'} `{self.text}`.{advice}"


# Says why a text cannot fit, or gives None. This is how a fact declares values that depend on the pack.
Expectation = Callable[[Question], str | None]


def lint_rules(pack: Pack, mentions: list[Mention], expectations: dict[str, Expectation]) -> list[PackWarning]:
    by_owner: dict[str, list[Mention]] = {}
    for mention in mentions:
        by_owner.setdefault(mention.owner, []).append(mention)
    found = [
        PackWarning(mention.place, complaint)
        for mention in mentions
        if (complaint := _complaint(pack, mention, by_owner[mention.owner], expectations))
    ]
    return sorted({*found, *_dead_globs(pack)})


def _complaint(pack: Pack, mention: Mention, beside: list[Mention], expectations: dict[str, Expectation]) -> str | None:
    """Only if no reading of the mention can fit."""
    complaints = []
    for text in mention.texts:
        question = Question(pack, text, mention.is_prefix, beside)
        for slot in mention.slots:
            if slot.choices:
                complaints.append(question.unless_among(slot.choices, re.findall(r"\w+", slot.name)[-1]))
            else:
                complaints.append(expectations[slot.name](question) if slot.name in expectations else None)
    return complaints[0] if complaints and all(complaints) else None


def dead_glob(glob: str, anchor: str = "/") -> str | None:
    """Paths are matched without a leading `./`."""
    if not (found := re.fullmatch(r"(!?)(?:\./)+(.*)", glob)):
        return None
    meant = found[1] + (anchor + found[2] if found[2] else "*")
    return f"the glob `{glob}` matches nothing, since no path starts with `./`. Did you mean `{meant}`?"


def _dead_globs(pack: Pack) -> Iterator[PackWarning]:
    for document in pack.documents:
        holders = [document, *document.get("checks", ()), *document.get("selections", {}).values()]
        written = [(holder, "files", "/") for holder in holders]
        written += [(document["roles"], role, "/") for role in document.get("roles", ())]
        written += [(layout, "files", "") for layout in document.get("targets", {}).get("layouts", ())]
        for holder, key, anchor in written:
            globs = holder.get(key, ())
            complaints = (dead_glob(glob, anchor) for glob in ([globs] if isinstance(globs, str) else globs))
            yield from (PackWarning(holder.at(key), complaint) for complaint in complaints if complaint)


def lint_folders(pack: Pack) -> list[PackWarning]:
    """What depends on files that the loader does not read, and so cannot be cached."""
    sections = [os.path.normpath(section.folder) for section in pack.sections]
    found: list[PackWarning] = []
    for folder in pack.folders:
        read = {os.path.realpath(folder / name) for name in sections}
        for directory, names in _folders_of(folder, _FOLDER_DEPTH):
            if os.path.realpath(directory) not in read:
                found += _unread_rules(pack, folder, [directory / name for name in names], sections or [USUAL_SECTION])
    if pack.sections and not pack.rules:
        manifest = next((each for each in pack.documents if "sections" in each), pack.documents[0])
        advice = f"Put a rule file in `{sections[0]}/`, or run `rulecheck new rule`."
        found.append(PackWarning(manifest.at("sections"), f"the pack has no rules, so it finds nothing. {advice}"))
    return found


def _folders_of(folder: Path, depth: int) -> Iterator[tuple[Path, list[str]]]:
    """A pack's folders, each with its YAML and TOML files. Hidden ones, links and other packs are not its own."""
    try:
        entries = sorted((each for each in os.scandir(folder) if each.name[0] != "."), key=lambda each: each.name)
    except OSError:
        return
    files = [each.name for each in entries if each.is_file(follow_symlinks=False)]
    if depth < _FOLDER_DEPTH and {"pyvenv.cfg", *(f"pack{suffix}" for suffix in RULE_SUFFIXES)} & set(files):
        return
    yield folder, [name for name in files if name.lower().endswith(RULE_SUFFIXES)]
    for entry in entries if depth else ():
        if entry.is_dir(follow_symlinks=False):
            yield from _folders_of(folder / entry.name, depth - 1)


def _unread_rules(pack: Pack, folder: Path, paths: list[Path], sections: list[str]) -> Iterator[PackWarning]:
    loaded = {document.place.path for document in pack.documents}
    for path in paths:
        if str(path) in loaded:
            continue
        try:
            text = read_text(path)
        except UnreadableError:
            continue
        if (key := _RULE_KEY.search(text)) and _BODY_KEY.search(text):
            import difflib

            where = path.parent.relative_to(folder).as_posix()
            near = difflib.get_close_matches(where, sections, n=1, cutoff=0.4)
            into = f"`{(near or sections)[0]}/`" if near or len(sections) == 1 else "a section's folder"
            advice = f"Move it into {into}, or add a section with `folder: {where}`."
            message = f"this rule never runs, since no section reads the folder `{where}/`. {advice}"
            yield PackWarning(Place(str(path), text.count("\n", 0, key.start()) + 1), message)
