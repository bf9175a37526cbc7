"""rulecheck: a declarative rules engine.

    pack = rulecheck.load_pack("rules/")
    for report in rulecheck.check(pack, "src/"):
        print(report.target, report.verdict)

The names in `__all__` are the public API. Every other module may change.
"""

from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import Pack
from rulecheck.dsl.version import VERSION

from .packs import load_pack
from .render import render
from .report import Finding, Report, RuleResult, Score, SectionResult
from .session import check

__version__ = VERSION
__all__ = [
    "Finding",
    "Pack",
    "Report",
    "RuleResult",
    "RulecheckError",
    "Score",
    "SectionResult",
    "check",
    "load_pack",
    "render",
]
