"""Renders a pack's Jinja template in a sandbox, over plain data."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateError, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from rulecheck.dsl import limits
from rulecheck.dsl.cache import digest
from rulecheck.dsl.decoding import read_text
from rulecheck.dsl.errors import Place, RulecheckError
from rulecheck.dsl.model import Pack
from rulecheck.dsl.standard import size
from rulecheck.dsl.values import calculate
from rulecheck.dsl.version import VERSION

from ..evaluate.watchdog import watched
from ..report import Report
from . import escaping
from .causes import shown, undecided
from .summary import settings_notes, shown_status

_INFLATING = (
    *("center", "ljust", "rjust", "zfill", "expandtabs", "indent", "batch", "slice"),
    *("format", "format_map", "to_bytes"),
)
STAMP = re.compile(rb"rulecheck-target-[0-9a-f]{12}")
_NAMES = ("path", "target", "name", "main_file")


class _Sandbox(ImmutableSandboxedEnvironment):
    """Jinja's sandbox keeps code out. This one also keeps a single step from building something huge."""

    intercepted_binops = frozenset({"*", "**", "%"})

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        return calculate(operator, left, right)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        return attr not in _INFLATING and super().is_safe_attribute(obj, attr, value)

    def wrap_str_format(self, value: Any) -> None:
        """Jinja would hand out `str.format` here, without asking `is_safe_attribute`."""

    def __init__(self) -> None:
        # A template is rendered once, so folding its constants costs more than it saves.
        super().__init__(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, optimized=False)
        self.filters = {name: each for name, each in self.filters.items() if name not in _INFLATING}
        self.filters.update(text=escaping.markdown, cell=escaping.table_cell, size=size, format=_format)
        del self.globals["lipsum"]


def _format(pattern: str, *values: Any) -> str:
    if re.search(r"%[^%a-z]*(\d{4}|\*)", pattern):
        raise TemplateError("a width in `format` is too large")
    return pattern % values


@lru_cache(maxsize=8)
def _compiled(source: str) -> Template:
    return _Sandbox().from_string(source)


def compile_ahead(pack: Pack, template: str) -> None:
    """Whatever goes wrong is met again, and reported, when the template is rendered."""
    with suppress(Exception), watched(limits.TEMPLATE_SECONDS):
        _compiled(read_text(pack.own_file(template)))


def _with_printable_names(fields: dict[str, Any]) -> dict[str, Any]:
    """A path stays on its line even in a template that prints it with no filter."""
    return fields | {key: escaping.printable(fields[key]) for key in _NAMES if isinstance(fields.get(key), str)}


def _causes(report: Report) -> dict[str, object]:
    """By rule id: its findings that are shown, and the findings of other rules that stand for the rest."""
    own: dict[str, list[object]] = {rule.id: [] for rule in report.rules}
    follows: dict[str, list[object]] = {rule.id: [] for rule in report.rules}
    for each in shown(report):
        own[each.rule.id].append(vars(each.finding) | {"reach": each.reach})
        for effect in dict.fromkeys(each.also + each.undecided):
            follows[effect].append({"rule": each.rule.id, "line": each.finding.line})
    return {"shown": own, "follows": follows, "undecided": [each._asdict() for each in undecided(report)]}


def stamp_of(report: Report) -> str:
    """A document that holds this is known to be this target's. It survives a move of the target's folder."""
    return f"rulecheck-target-{digest([ascii(report.name).encode()])[:12]}"


def render_template(path: Path, report: Report, *, alone: bool = True) -> str:
    given = {"report": report, "alone": alone, "stamp": stamp_of(report), **_causes(report)}
    plain: dict[str, Any] = json.loads(json.dumps(given, default=vars), object_hook=_with_printable_names)
    sections = {section["id"]: section for section in plain["report"]["sections"]}
    try:
        with watched(limits.TEMPLATE_SECONDS):
            names = plain | {"sections": sections, "tool_version": VERSION, "notes": settings_notes(report)}
            names["rules"] = {rule["id"]: rule for section in sections.values() for rule in section["rules"]}
            names["statuses"] = {rule.id: shown_status(rule) for rule in report.rules}
            document = _compiled(read_text(path)).render(names).strip()
        return escaping.printable_lines(document) + "\n"
    except TemplateSyntaxError as error:
        raise RulecheckError(f"bad template: {error.message}", Place(str(path), error.lineno)) from None
    except RulecheckError:
        raise
    except Exception as error:  # A template can make Jinja's filters, or Python's compiler, raise anything.
        raise RulecheckError(f"the template failed: {error}", Place(str(path))) from None
