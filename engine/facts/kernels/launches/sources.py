"""Gathers a program's launches from every source, and applies their order of precedence."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from rulecheck.dsl import limits
from rulecheck.dsl.errors import RulecheckError, suggestion
from rulecheck.dsl.values import UndecidedError, Unknown, doubted

from ....source.files import File
from ....source.target_settings import Assumption
from ...python.module import Function, Module, parameters_of
from ...python.resolver import decorator_nodes
from ..dialect import Dialect
from ..graph.nodes import Value
from ..host.callers import possible_values
from ..host.modules import Host, host_of
from ..host.objects import Arguments, Closure, HostValue, Table
from ..host.paths import Findings, cause_at
from .launch import Launch, Shared, grid_of
from .sites import site_launches
from .tables import table_launches
from .variants import variants

_ASSUME_COMMENT = re.compile(r"#\s*rulecheck:\s*assume\s+(.*)", re.IGNORECASE)
_PAIR = re.compile(r"(\w+)\s*=\s*(\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\]|[^\s,]+)")
_TYPE_NAME = re.compile(r"\*?(b?fp?|float|u?int|[iu])\d+\w*")
_TUNER = "an autotuner's configuration"
GRID = "grid"


def launches_of(
    module: Module, definition: Function, sizes: Callable[[], list[str]], demands: Callable[[], list[Value]]
) -> list[Launch]:
    """Incomplete if a source of launches could not be read, or followed in full. `sizes` gives the parameters that
    are sizes of tensors, and `demands` the program's assertions."""
    file, host = module.file, host_of(module.file.target)
    config = file.target.pack.tables.get("launches", {})
    program = Closure(module, definition, host.module_scope(file), is_program=True)
    if isinstance(bound := program.scope.names.get(program.name), Closure) and bound == program:
        program = replace(program, derivations=bound.derivations)
    tabled = _from_each(_table_files(file, config), partial(_tabled, program=program))
    sited = _from_each(_host_files(file, config), partial(site_launches, program=program))
    for launch in sited if tabled else ():
        for name, scalar in tabled[0].types.items():
            if name not in launch.types:
                launch.types[name], launch.origins[name] = scalar, tabled[0].origin
    own = Findings()
    tuned = _tuned(host, program, definition, own)
    given = _distinct(sited) or ([] if tabled else [Launch(host.dialect, "no launch")])
    from_sites = [each for launch in given for each in _with_each(launch, tuned, _TUNER)]
    if len(from_sites) > limits.LAUNCHES:
        own.cut(cause_at(module, definition, f"`{program.name}` passed the limit of {limits.LAUNCHES:,} launches"))
    launches = [*_distinct(tabled), *from_sites[: limits.LAUNCHES]]
    for name, default in program.signature.defaults.items():
        if any(name not in launch.given for launch in launches):
            values = [{name: value} for value in possible_values(host, default, program.scope, own)]
            launches = [each for launch in launches for each in _with_each(launch, values, "the signature's default")]
    for parameter, _ in parameters_of(definition):
        declared, is_pointer = host.dialect.declared(module, parameter.annotation)
        for launch in launches:
            if declared and is_pointer:
                launch.types[parameter.arg], launch.origins[parameter.arg] = declared, "its annotation"
    assumed, shared = assumptions(file), Shared()
    for launch in launches:
        launch.sizes, launch.demands, launch.shared = sizes, demands, shared
        for name, assumption in assumed.items():
            _assume(launch, name, assumption)
    return doubted(launches, tabled, sited, own.cause)


def _from_each(files: list[File], source: Callable[[File], list[Launch]]) -> list[Launch]:
    """A file that cannot be read does not hide the launches of the others."""
    results: list[list[Launch] | Unknown] = []
    for file in files:
        try:
            results.append(source(file))
        except UndecidedError as error:
            results.append(error.unknown)
    return doubted((launch for each in results if isinstance(each, list) for launch in each), *results)


def _table_files(file: File, config: dict[str, Any]) -> list[File]:
    names = dict.fromkeys(spec["file"] for spec in config.get("tables", ()))
    return list(filter(None, map(file.target.file, names))) if file is file.target.main else []


def _tabled(file: File, program: Closure) -> list[Launch]:
    entries, dialect = variants(file), host_of(file.target).dialect
    found = [
        table_launches(each, dialect) for each in entries if each.program == program.name or "program" not in each.spec
    ]
    return doubted((launch for launches in found for launch in launches), entries, *found)


def _with_each(launch: Launch, choices: Sequence[Arguments], origin: str) -> Iterator[Launch]:
    """A copy for each choice of values for what the launch leaves open."""
    unsettled = [{name: each[name] for name in each if name not in launch.given} for each in choices]
    if not any(unsettled):
        yield launch
        return
    for values in unsettled:
        copy = replace(
            launch,
            given=dict(launch.given),
            values=dict(launch.values),
            types=dict(launch.types),
            origins=dict(launch.origins),
        )
        for name, value in values.items():
            copy.set(name, value, origin)
        if origin == _TUNER:
            copy.tuned = {name: _as_python(value) for name, value in values.items()}
        yield copy


def _as_python(value: HostValue) -> str | None:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    return repr(value) if value is None or isinstance(value, int | float) else None


def _tuned(host: Host, program: Closure, definition: Function, findings: Findings) -> list[Arguments]:
    """The sets of arguments that an autotuner chooses among."""
    tuner, names = host.dialect.tuner, program.signature.names
    written = [
        choices
        for call in decorator_nodes(program.module, definition)
        if isinstance(call, ast.Call) and program.module.name_of(call.func) == tuner.get("decorator", "")
        for choices in call.args[:1] or [each.value for each in call.keywords if each.arg == tuner["choices"]]
    ]
    lists = (value for node in written for value in possible_values(host, node, program.scope, findings))
    tables = (each for listed in lists if isinstance(listed, list | tuple) for each in listed)
    chosen = ({name: each[name] for name in names if name in each} for each in tables if isinstance(each, Table))
    return list({str(each): each for each in chosen}.values())


def _host_files(file: File, config: dict[str, Any]) -> list[File]:
    target = file.target
    found = [file, *filter(None, map(target.file, config.get("sites", ())))]
    for folder, pattern in config.get("tests", {}).items():
        name = re.sub(r"([*?\[\\])", r"\\\1", target.name)
        found += target.files_under(folder, pattern.replace("{name}", name))
    return list(dict.fromkeys(found))


def _distinct(launches: list[Launch]) -> list[Launch]:
    kept: dict[Hashable, Launch] = {}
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


def _assumed_value(assumption: Assumption, dialect: Dialect) -> HostValue:
    text = assumption.value
    with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
        value: HostValue = ast.literal_eval(text.capitalize() if text.isalpha() else text)
        return value
    if _TYPE_NAME.fullmatch(text):
        known = {scalar.name for scalar in dialect.types.values()}
        raise RulecheckError(f"{assumption.origin}: unknown type `{text}`.{suggestion(text, known)}")
    return text
