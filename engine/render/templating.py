"""Renders a pack's Jinja template in a sandbox, over plain data."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, TemplateError, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from rulecheck.dsl.decoding import read_text
from rulecheck.dsl.errors import Place, RulecheckError
from rulecheck.dsl.standard import size
from rulecheck.dsl.version import VERSION

from ..report import Report
from . import escaping
from .summary import settings_notes


def render_template(path: Path, report: Report) -> str:
    environment = ImmutableSandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters.update(text=escaping.markdown, cell=escaping.table_cell, size=size)
    plain: dict[str, Any] = json.loads(json.dumps(report, default=vars))
    sections = {section["id"]: section for section in plain["sections"]}
    try:
        template = environment.from_string(read_text(path))
        return (
            template.render(report=plain, sections=sections, tool_version=VERSION, notes=settings_notes(report)).strip()
            + "\n"
        )
    except TemplateSyntaxError as error:
        raise RulecheckError(f"bad template: {error.message}", Place(str(path), error.lineno)) from None
    except (TemplateError, ArithmeticError, TypeError, ValueError, LookupError, RecursionError) as error:
        raise RulecheckError(f"the template failed: {error}", Place(str(path))) from None
