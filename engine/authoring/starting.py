"""`rulecheck init`: a configuration for what the current folder holds."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.loader import builtin_packs, manifests
from rulecheck.dsl.model import Pack
from rulecheck.dsl.standard import listed, plural

from ..evaluate.review import Review
from ..options.configuration import FILE_NAME, configuration_in
from ..options.jobs import Job
from ..options.settings import make_settings
from ..packs import load_pack
from ..running.locating import assign_targets, is_within, left_out_files
from ..source.discovery import listing_of
from ..source.targets import Location
from .scaffolding import create_file

_PROJECT_FILES = ("pyproject.toml", "setup.py")


class Entry(NamedTuple):
    # As the configuration names it.
    name: str
    pack: Pack
    paths: list[str]
    targets: int


def start_project(notice: Callable[[str], None]) -> list[str]:
    """Writes the configuration. Returns the lines that say what it holds, and what to run next."""
    if os.path.lexists(FILE_NAME):
        raise RulecheckError(f"{FILE_NAME} exists already, and is unchanged")
    if os.path.lexists("pyproject.toml") and configuration_in(Path("pyproject.toml")):
        raise RulecheckError("pyproject.toml configures rulecheck already, and is unchanged")
    files = listing_of(".").files
    folders = _outermost([os.path.dirname(file) or "." for file in files if _is_manifest(file)])
    # A pack's own scripts are not the project's code.
    exclude = ["/" + re.sub(r"([*?\[\\])", r"\\\1", folder) + "/" for folder in folders if folder != "."]
    projects = [os.path.dirname(file) or "." for file in files if os.path.basename(file) in _PROJECT_FILES]
    local = _local_packs(folders, notice)
    built_in = _built_in_packs(list(local.values()))
    # With neither a layout nor a score, a pack fits too many projects to be chosen unasked.
    chosen = {name: pack for name, pack in built_in.items() if pack.layouts or pack.scored} | local
    entries = [_entry(name, pack, exclude, projects) for name, pack in chosen.items()]
    for entry in (entry for entry in entries if entry.name in local and not entry.paths):
        notice(f"Left out {entry.name}: there is no {entry.pack.noun} here for it to review.")
    entries = [entry for entry in entries if entry.paths]
    if not entries:
        sought = "".join(f"no {noun}, " for noun in dict.fromkeys(pack.noun for pack in chosen.values()))
        raise RulecheckError(
            f"found {sought}and no pack to run here, so {FILE_NAME} was not written. "
            "`rulecheck new pack DIR` starts a pack of your own."
        )
    create_file(Path(FILE_NAME), "\n".join(_configuration(entries, exclude)) + "\n")
    return list(_advice(entries, {name: pack for name, pack in built_in.items() if name not in chosen}))


def _is_manifest(file: str) -> bool:
    return Path(file).stem == "pack" and Path(file) in manifests(Path(file).parent)


def _outermost(folders: list[str]) -> list[str]:
    distinct = sorted(set(folders))
    return [each for each in distinct if not any(other != each and is_within(each, other) for other in distinct)]


def _local_packs(folders: list[str], notice: Callable[[str], None]) -> dict[str, Pack]:
    """Those with rules, less any that another extends or uses."""
    packs = {}
    for folder in folders:
        try:
            packs[folder if folder == "." else f"./{folder}"] = load_pack(Path(folder))
        except RulecheckError as error:
            notice(f"Left out {folder}, which does not load: {error}")
    bases = {folder.resolve() for pack in packs.values() for folder in (*pack.folders[:-1], *pack.libraries)}
    return {name: pack for name, pack in packs.items() if not pack.is_library and pack.folder.resolve() not in bases}


def _built_in_packs(local: list[Pack]) -> dict[str, Pack]:
    """Less those that the project has copied or extended."""
    manifests_read = (each for pack in local for each in pack.documents if _is_manifest(each.place.path))
    bases = {folder for pack in local for folder in pack.folders}
    covered = {each.get("name") for each in manifests_read if Path(each.place.path).parent in bases}
    return {name: load_pack(name) for name in builtin_packs() if name not in covered}


def _entry(name: str, pack: Pack, exclude: list[str], projects: list[str]) -> Entry:
    job = Job(pack, make_settings(pack, {}, {}))
    job.settings.exclude = tuple(exclude)
    if not pack.layouts:
        fitting = _outermost([each for each in projects if _meets_demands(job, each)]) if pack.demands else []
        fitting = fitting or (["."] if _meets_demands(job, ".") else [])
        return Entry(name, pack, fitting, len(fitting))
    assign_targets([job], ["."])
    if found := [each.shown for each in job.locations if not each.unreadable]:
        # Their parents, so that the next target beside them is reviewed too.
        return Entry(name, pack, _outermost([os.path.dirname(each) or each for each in found]), len(found))
    loose = left_out_files(job, ["."])
    return Entry(name, pack, loose, len(loose))


def _meets_demands(job: Job, folder: str) -> bool:
    with suppress(RulecheckError):
        review = Review(job.pack, Location(folder), job.settings)
        return all(review.plain_value(demand.that) for demand in job.pack.demands)
    return False


def _configuration(entries: list[Entry], exclude: list[str]) -> Iterator[str]:
    def toml(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    yield "format = 1"
    yield from [f"exclude = {toml(exclude)}"] if exclude else ()
    yield '# baseline = "rulecheck-baseline.json"'
    for entry in entries:
        yield from ("", "[[packs]]", f"pack = {toml(entry.name)}", f"paths = {toml(entry.paths)}")


def _advice(entries: list[Entry], others: dict[str, Pack]) -> Iterator[str]:
    yield f"Wrote {FILE_NAME}"
    for entry in entries:
        yield f"  {entry.name}: {plural(entry.targets, entry.pack.noun)} in {listed(entry.paths, 5, '')}"
    yield from ("", "Next:", "  rulecheck        reviews them", "  rulecheck rules  lists the rules in effect")
    if any(entry.name.startswith(".") for entry in entries):
        yield "  rulecheck test   runs the tests in the rule files"
    if not all(entry.pack.scored for entry in entries):
        yield "To fail only on new findings, run `rulecheck --write-baseline rulecheck-baseline.json`,"
        yield f"then uncomment `baseline` in {FILE_NAME}."
    for name, pack in others.items():
        if any(entry.pack.noun == pack.noun for entry in entries):
            yield f"Also for a {pack.noun}: `--pack {name}`. {pack.settings.get('description', '')}"
