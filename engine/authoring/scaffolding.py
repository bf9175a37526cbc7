"""`rulecheck new`: a pack or a rule that works as written."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from rulecheck.dsl import loader
from rulecheck.dsl.confinement import builtin_root
from rulecheck.dsl.decoding import require_inside
from rulecheck.dsl.documents import RULE_SUFFIXES
from rulecheck.dsl.errors import Place, RulecheckError, suggestion
from rulecheck.dsl.locating import packs_in
from rulecheck.dsl.model import USUAL_SECTION, Pack, Rule, RuleTest
from rulecheck.dsl.schema import load_schema, schema_path

from ..packs import load_pack
from ..source.targets import as_words
from ..source.writing import write_atomically
from .documents import written
from .marks import unmarked
from .rule_tests import files_of, run_test, section_of, staged

Spec = dict[str, Any]

_SCHEMAS = ".schemas"
_MOST_SETTINGS_TRIED = 30


class Starter(NamedTuple):
    sites: dict[str, str]
    where: str
    failing: str
    passing: str


_STARTERS = {
    "python": Starter(
        {"pattern": "eval($TEXT)"},
        'TEXT.kind != "string"',
        "size = eval(input())  # expect: fail\n",
        "size = int(input())\n",
    ),
    "cpp": Starter(
        {"query": "(call_expression function: (identifier) @name) @match"},
        'name.text == "atoi"',
        'int size = atoi("64");  // expect: fail\n',
        'int size = std::stoi("64");\n',
    ),
}


class Created(NamedTuple):
    paths: list[Path]
    tests_pass: bool = True


def new_pack(folder: Path, extend: str | None, toml: bool) -> Created:
    _refuse_builtin(folder)
    if existing := loader.manifests(folder):
        raise RulecheckError(f"{existing[0]} already exists")
    name = re.sub(r"[^A-Za-z0-9._-]+", "-", folder.resolve().name).strip("._-") or "rules"
    manifest: Spec = {"format": 1, "name": name, "version": "0.1.0", "description": "What this pack reviews."}
    if extend:
        base = load_pack(extend).folder
        relative = Path(os.path.relpath(base, folder)).as_posix()
        is_built_in = base == builtin_root() / extend
        manifest["extend"] = extend if is_built_in else relative if "/" in relative else f"./{relative}"
    else:
        manifest["sections"] = [{"id": "rules", "title": "Rules"}]
    path = folder / ("pack.toml" if toml else "pack.yaml")
    with _all_or_nothing() as made:
        _create(path, written(manifest, f"./{_copy_schema('pack', folder, folder, made)}", toml), made)
        pack = load_pack(folder)
        return Created([path, *([] if extend else new_rule(pack, "no-eval", "rules", toml).paths)])


def new_rule(pack: Pack, rule_id: str, section: str | None, toml: bool) -> Created:
    _refuse_builtin(pack.folder)
    if not re.fullmatch(load_schema("rule")["properties"]["id"]["pattern"], rule_id):
        raise RulecheckError(
            f"`{rule_id}` cannot be an id: start with a letter or digit, then also use `.`, `_` or `-`"
        )
    if rule_id in pack.rules:
        raise RulecheckError(f"the id `{rule_id}` is taken", pack.rules[rule_id].place)
    folder = pack.folder / _section_folder(pack, section)
    path = folder / f"{rule_id}.{'toml' if toml else 'yaml'}"
    for taken in (folder / f"{rule_id}{suffix}" for suffix in RULE_SUFFIXES):
        if os.path.lexists(taken):
            raise RulecheckError(f"{taken} already exists")
    body = {"id": rule_id, **_body(pack)}
    with _all_or_nothing() as made:
        schema = _copy_schema("rule", pack.folder, folder, made)
        plain = _tests(pack, {}, None)
        _create(path, written({**body, "tests": plain}, schema, toml), made)
        pack = load_pack(pack.folder)
        if rule_id not in pack.rules:
            raise RulecheckError(f"the pack would not read {path} as a rule; choose another id")
        tests = _passing_tests(pack, pack.rules[rule_id])
        write_atomically(path, written({**body, "tests": tests or plain}, schema, toml))
    return Created([path], tests is not None)


def _refuse_builtin(folder: Path) -> None:
    for name, builtin in packs_in(builtin_root()).items():
        if folder.resolve().is_relative_to(builtin.resolve()):
            ways = f"`rulecheck vendor {name} DIR` copies it, and `rulecheck new pack DIR --extend {name}` builds on it"
            raise RulecheckError(f"the {name} pack is built in, and cannot be changed: {ways}")


def _section_folder(pack: Pack, name: str | None) -> str:
    folders = {section.id: section.folder for section in pack.sections} or {USUAL_SECTION: USUAL_SECTION}
    if name is None and len(folders) > 1:
        raise RulecheckError(f"choose a section with --section: {', '.join(folders)}")
    if name is not None and name not in folders:
        raise RulecheckError(f"the {pack.name} pack has no section `{name}`.{suggestion(name, folders)}")
    return folders[name or next(iter(folders))]


def _body(pack: Pack) -> Spec:
    if pack.scored:
        return {
            "title": "The project keeps a list of changes",
            "rationale": "Say why this matters.",
            "priority": 3,
            "let": {"found": 'target.file("CHANGES.md")'},
            "points": "2 if found != none else 0",
            "evidence": 'CHANGES.md is {"there" if found != none else "missing"}',
            "fix": "Add CHANGES.md.",
        }
    starter = _starter(pack)
    return {
        "title": "Text is parsed safely",
        "rationale": "Say why this matters.",
        "severity": "fail",
        **starter.sites,
        "where": starter.where,
        "evidence": "`{match.text}` trusts its text",
        "fix": "Say what to write instead.",
    }


def _starter(pack: Pack) -> Starter:
    return _STARTERS[pack.settings.get("language", "python")]


def _tests(pack: Pack, setting: Spec, host: tuple[str, str] | None) -> list[Spec]:
    """Two tests in a setting. `host` is the name and text of the setting's file that takes the example line."""

    def adding(name: str, text: str) -> Spec:
        return {**setting, "files": {**setting.get("files", {}), name: text}}

    if pack.scored:
        setting = setting or {"source": "size = 64\n"}
        return [
            {"name": "with the file", **adding("CHANGES.md", "First release.\n"), "points": 2},
            {"name": "without it", **setting, "points": 0},
        ]
    starter = _starter(pack)
    return [
        {"name": name, **(adding(host[0], f"{host[1].rstrip()}\n{line}") if host else {"source": line})}
        for name, line in (("an unsafe call", starter.failing), ("a safe call", starter.passing))
    ]


def _passing_tests(pack: Pack, rule: Rule) -> list[Spec] | None:
    """A pack or a section may apply only to some targets. Its other tests and its samples show what those look like."""
    for tests in islice(_attempts(pack, rule), _MOST_SETTINGS_TRIED):
        if not any(run_test(pack, [rule], RuleTest("", rule.place, test)).mistakes for test in tests):
            return tests
    return None


def _attempts(pack: Pack, rule: Rule) -> Iterator[list[Spec]]:
    yield _tests(pack, {}, None)
    others = [other for other in section_of(pack, rule).rules if other is not rule] or pack.rules.values()
    borrowed = {str(test.spec): test for other in others for test in other.tests}.values()
    samples = [RuleTest(name, rule.place, {"sample": name}) for name in pack.samples]
    for test in (*sorted(borrowed, key=lambda test: len(str({**test.spec, "name": ""}))), *samples):
        with suppress(RulecheckError):
            files = {name: unmarked(text) for name, text in files_of(pack, test).items()}
            setting: Spec = {key: test.spec[key] for key in ("sample", "delete", "set", "assume") if key in test.spec}
            sampled = {k: v for name in as_words(setting.get("sample")) for k, v in pack.samples[name].items()}
            if changed := {name: text for name, text in files.items() if sampled.get(name) != text}:
                setting["files"] = changed
            with staged(pack, test) as (review, _, _):
                read = review.target.default_files((), pack.settings.get("language", "python"))
            host = (read[0].relative, files[read[0].relative]) if read else None
            yield _tests(pack, _plain(setting), host)


def _plain(value: Any) -> Any:
    """Without the reader's own types, which remember places."""
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value if type(value) in (bool, int, type(None)) else str(value)


def _copy_schema(name: str, pack_folder: Path, seen_from: Path, made: list[Path]) -> str:
    """The copy travels with the pack, so editors find it on any machine, with no network."""
    source = schema_path(name)
    copy = pack_folder / _SCHEMAS / source.name
    require_inside(copy, pack_folder, Place(str(copy)))
    if not os.path.lexists(copy):
        _create(copy, source.read_text("utf-8"), made)
    return Path(os.path.relpath(copy, seen_from)).as_posix()


def create_file(path: Path, text: str) -> None:
    """It never overwrites, and leaves nothing behind if it fails."""
    with _all_or_nothing() as made:
        _create(path, text, made)


def _create(path: Path, text: str, made: list[Path]) -> None:
    try:
        made += reversed([folder for folder in path.parents if not os.path.lexists(folder)])
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8", newline="\n") as stream:
            made.append(path)
            stream.write(text)
    except OSError as error:
        raise RulecheckError(f"cannot create {path}: {error.strerror}") from None


@contextmanager
def _all_or_nothing() -> Iterator[list[Path]]:
    made: list[Path] = []
    try:
        yield made
    except BaseException:
        for path in reversed(made):
            with suppress(OSError):
                path.rmdir() if path.is_dir() else path.unlink()
        raise
