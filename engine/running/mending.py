"""Runs the cures on the targets of a job, and starts a conversion."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rulecheck.dsl.decoding import read_bytes
from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.standard import plural

from ..evaluate.review import Review
from ..options.jobs import Job
from ..rewrite import saving
from ..rewrite.cures import with_edits
from ..rewrite.fixing import Reviewed, Texts, fix
from ..source.discovery import path_named
from ..source.targets import Location, as_words
from .locating import find_targets


class Mended(NamedTuple):
    texts: Texts
    originals: dict[str, str | None]
    notices: list[str]


def mend(job: Job, location: Location, unsaved: Texts, *, converting: bool) -> Mended:
    """What the cures make of one target. Nothing is written, and no probe runs, since a probe reads the disk."""
    if location.fetched:
        raise RulecheckError(
            f"{location.shown} is a copy that rulecheck fetched, so it cannot be fixed. Name a folder."
        )
    pack = job.pack
    chosen = {rule for rule in pack.rules if not job.settings.is_off(rule)}
    guards = {rule.id for rule in pack.rules.values() if pack.fixing.is_guard(rule)}
    rules = {rule: setting for rule, setting in job.settings.rules.items() if rule not in guards}

    def review(texts: Texts) -> Reviewed:
        settings = replace(job.settings, rules=rules, prober=None, unsaved=unsaved | texts, converting=converting)
        current = Review(pack, location, settings)
        current.require_reviewable()
        report = with_edits(current, current.report())
        return Reviewed(current.target, list(report.rules), tuple(as_words(report.metadata.get("notices"))))

    fixed = fix(pack, review, chosen)
    counts = f"{plural(fixed.applied, 'cure')} in {plural(list(fixed.texts), 'file')}"
    # The review of the result is an ordinary one, so it lacks what the pack says only while converting.
    notices = [*[counts] * bool(fixed.texts), *(fixed.notices if converting else ())]
    return Mended(fixed.texts, fixed.originals, [*fixed.remarks, *(f"{location.shown}: {each}" for each in notices)])


class Start(NamedTuple):
    """The file that a conversion makes, and the one that it starts as a copy of."""

    location: Location
    path: str
    model: str
    text: str


def start_conversion(job: Job, name: str) -> Start:
    pack, conversion = job.pack, job.pack.fixing.conversion
    if conversion is None:
        raise RulecheckError(f"the {pack.name} pack does not say how to convert: its manifest has no `fixing.convert`")
    named = path_named(name, pack)
    folder = named if os.path.isdir(named) else os.path.dirname(named) or "."
    model, path = (os.path.normpath(os.path.join(folder, each)) for each in (conversion.source, conversion.result))
    if os.path.lexists(path):
        advice = f"`rulecheck --pack {pack.name} --fix {folder}` mends it."
        raise RulecheckError(f"{path} is there already, and `convert` never overwrites it. {advice}")
    for missing in (each for each in (conversion.source, *conversion.needs) if not Path(folder, each).is_file()):
        wanted = " and ".join((conversion.source, *conversion.needs))
        raise RulecheckError(
            f"{folder} has no {missing}. `rulecheck convert` writes {conversion.result} from {wanted}."
        )
    text = saving.text_of(read_bytes(Path(model)), model)
    settings = replace(job.settings, unsaved={os.path.abspath(path): text})
    found = [each for each in find_targets(pack, folder, settings, exactly=True) if each.main == conversion.result]
    if not found:
        raise RulecheckError(f"with these settings, the {pack.name} pack would not review {path}")
    review = Review(pack, found[0], settings)
    if not review.target.open(conversion.source).is_valid():
        raise RulecheckError(f"{model} has a syntax error. `rulecheck --pack {pack.name} {model}` shows it.")
    return Start(found[0], os.path.abspath(path), model, text)


class Mending(NamedTuple):
    revisions: list[saving.Revision]
    texts: Texts
    notices: list[str]
    errors: list[RulecheckError]


def mend_all(jobs: list[Job], to_convert: list[str]) -> Mending:
    """Each pack sees what those before it made. With names `to_convert`, they become the one job's targets."""
    texts: Texts = {}
    originals: dict[str, str | None] = {}
    models: dict[str, str] = {}
    notices, errors = [], []
    for name in to_convert:
        try:
            start = start_conversion(jobs[0], name)
        except RulecheckError as error:
            errors.append(error)
            continue
        jobs[0].locations[start.location] = None
        texts[start.path], originals[start.path], models[start.path] = start.text, None, start.model
    for job in jobs:
        for location in [each for each in job.locations if not each.unreadable]:
            try:
                mended = mend(job, location, {**job.settings.unsaved, **texts}, converting=bool(to_convert))
            except RulecheckError as error:
                errors.append(error)
                del job.locations[location]
                continue
            texts |= mended.texts
            originals = mended.originals | originals
            notices += mended.notices
    revisions = [saving.revision(path, originals[path], text, models.get(path)) for path, text in sorted(texts.items())]
    # A link and the file that it leads to are one file.
    revisions = list({os.path.realpath(each.path): each for each in revisions}.values())
    return Mending(revisions, texts, notices, errors)
