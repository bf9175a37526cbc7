"""Results of probes: code that a pack ships, which runs only under `--run`."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from rulecheck.dsl.errors import EvaluationError, suggestion
from rulecheck.dsl.values import UndecidedError, plain
from rulecheck.dsl.vocabulary import fact_type, function, global_name

from ..source.files import File
from ..source.targets import Target

if TYPE_CHECKING:
    from ..evaluate.review import Review


@fact_type
@dataclass(frozen=True, eq=False)
class ProbeResult:
    """What came of one probe."""

    status: Annotated[str, "`ok`; or `raised`, `crashed` or `timeout`."]
    value: Annotated[Any, 'What the probe returned. Read its keys as `value["key"]`.']
    message: Annotated[str | None, "What went wrong, in words."]


@global_name
def running(context: Review) -> bool:
    """Whether the user passed `--run`."""
    return context.settings.prober is not None


@function
def probe(context: Review, script: str, name: str, facts: Any = None, label: str | None = None) -> ProbeResult:
    """Calls the function `name` of one of the pack's `probes` with the facts, as JSON. `label` shows as progress.
    Unknown without `--run`."""
    scripts = context.pack.settings.get("probes", {})
    if script not in scripts:
        raise EvaluationError(f"the pack has no probe script `{script}`.{suggestion(script, scripts)}")
    if context.settings.prober is None:
        raise UndecidedError("it takes --run")
    results: dict[str, ProbeResult] = context.target.derived(_results)
    given = plain(facts)
    key = json.dumps([script, name, given])
    if key not in results:
        results[key] = context.settings.prober.run(context.target.path, script, name, given, label or name)
    return results[key]


def _results(target: Target) -> dict[str, ProbeResult]:
    return {}


@function
def absolute_path(of: Any) -> str | None:
    """Where a file or the target is on disk, for a probe. None for a target with no source."""
    if isinstance(of, Target):
        return os.path.abspath(of.folder) if of.has_source else None
    return os.path.abspath(of.location) if isinstance(of, File) else None


class CannedRunner:
    """Stands in for the probes in a rule's test: results by label or by name."""

    def __init__(self, results: dict[str, Any]) -> None:
        self.results = results

    def run(self, target: str, script: str, name: str, facts: Any, label: str) -> ProbeResult:
        given = self.results.get(label, self.results.get(name, self.results.get("*")))
        if given is None:
            return ProbeResult("raised", None, f"the test gives no result for `{label}`")
        return ProbeResult(given.get("status", "ok"), given.get("value"), given.get("message"))
