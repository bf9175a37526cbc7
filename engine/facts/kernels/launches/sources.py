"""Gathers a program's launches from every source, and applies their order of precedence."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from rulecheck.dsl.errors import RulecheckError, suggestion
from rulecheck.dsl.values import UndecidedError, Unknown, doubted

from ....source.files import File
from ....source.target_settings import Assumption
from ...python.module import parameters_of
from ..dialect import Dialect
from ..host.evaluator import host_of
from ..host.expressions import GivenUpError
from .launch import Launch, grid_of
from .sites import site_launches
from .tables import Variant, table_launches, variants

if TYPE_CHECKING:
    from ..program import Program

_ASSUME_COMMENT = re.compile(r"#\s*rulecheck:\s*assume\s+(.*)", re.IGNORECASE)
_PAIR = re.compile(r"(\w+)\s*=\s*(\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\]|[^\s,]+)")
_TYPE_NAME = re.compile(r"\*?(b?fp?|float|u?int|[iu])\d+\w*")
GRID = "grid"


def launches_of(program: Program) -> list[Launch]:
    file = program.module.file
    target = file.target
    config = target.pack.tables.get("launches", {})
    earlier = set(target.problems)
    tabled = [launch for variant in _variants_of(program, config) for launch in table_launches(variant, program)]
    sited: list[Launch] = []
    hosts = _host_files(file, config)
    for each in hosts:
        with _skipping(each):
            sited += site_launches(each, program)
    sources = {each.path for each in (*hosts, *_table_files(program, config))}
    unread = [path for path in target.problems if path in sources or path not in earlier]
    causes = [Unknown(f"{path} could not be read: {target.problems[path][1]}") for path in unread]
    for launch in sited if tabled else ():
        for name, scalar in tabled[0].types.items():
            if name not in launch.types:
                launch.types[name], launch.origins[name] = scalar, tabled[0].origin
    launches = _distinct([*tabled, *sited]) or [Launch(program.dialect, "no launch")]
    host = host_of(target)
    for launch in launches:
        launch.sizes = lambda: program.sizes
        for parameter, default in parameters_of(program.definition):
            if default and parameter.arg not in launch.given:
                launch.set(parameter.arg, host.evaluate(default, host.module_scope(file)), "the signature's default")
        for name, assumption in assumptions(file).items():
            _assume(launch, name, assumption)
    return doubted(launches, *causes)


@contextmanager
def _skipping(file: File) -> Iterator[None]:
    """A source of launches that cannot be read is reported, and the program is judged without it."""
    try:
        yield
    except UndecidedError as error:
        file.target.problems.setdefault(file.path, (1, error.unknown.reason))
    except (GivenUpError, RecursionError):
        file.target.problems.setdefault(file.path, (1, "evaluating it passed the limit of steps"))


def _table_files(program: Program, config: dict[str, Any]) -> list[File]:
    target = program.module.file.target
    names = dict.fromkeys(spec["file"] for spec in config.get("tables", ()))
    return list(filter(None, map(target.file, names))) if program.module.file is target.main else []


def _variants_of(program: Program, config: dict[str, Any]) -> list[Variant]:
    found: list[Variant] = []
    for file in _table_files(program, config):
        with _skipping(file):
            found += variants(file)
    return [each for each in found if each.program == program.name or "program" not in each.spec]


def _host_files(file: File, config: dict[str, Any]) -> list[File]:
    target = file.target
    found = [file, *filter(None, map(target.file, config.get("sites", ())))]
    for folder, pattern in config.get("tests", {}).items():
        name = re.sub(r"([*?\[\\])", r"\\\1", target.name)
        found += target.files_under(folder, pattern.replace("{name}", name))
    return list(dict.fromkeys(found))


def _distinct(launches: list[Launch]) -> list[Launch]:
    kept: dict[Any, Launch] = {}
    for launch in launches:
        key = (
            launch.origin,
            str(launch.given),
            str(launch.types),
            str([each.key for each in launch.grid or ()]),
            str(launch.samples),
            len(launch.options),
        )
        kept.setdefault((*key, tuple(term.key for term in launch.values.values())), launch)
    return list(kept.values())


def assumptions(file: File) -> dict[str, Assumption]:
    """Comments in the file, and over them what the user gave for the run."""
    found: dict[str, Assumption] = {}
    for comment in file.comments if _ASSUME_COMMENT.search(file.text) else ():
        if written := _ASSUME_COMMENT.search(comment.text):
            origin = f"the comment at {file.name}:{comment.line}"
            found |= {name: Assumption(value, origin) for name, value in _PAIR.findall(written[1])}
    return found | file.target.settings.assumptions


def _assume(launch: Launch, name: str, assumption: Assumption) -> None:
    value = launch.dialect.scalar(assumption.value) or _assumed_value(assumption, launch.dialect)
    if name == GRID:
        launch.grid = grid_of(value)
    launch.set(name, value, assumption.origin)


def _assumed_value(assumption: Assumption, dialect: Dialect) -> Any:
    text = assumption.value
    with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
        return ast.literal_eval(text.capitalize() if text.isalpha() else text)
    if _TYPE_NAME.fullmatch(text):
        known = {scalar.name for scalar in dialect.types.values()}
        raise RulecheckError(f"{assumption.origin}: unknown type `{text}`.{suggestion(text, known)}")
    return text
