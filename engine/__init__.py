"""rulecheck: a declarative rules engine.

    pack = rulecheck.load_pack("rules/")
    for report in rulecheck.check(pack, "src/"):
        print(report.target, report.verdict)

The names in `__all__` are the public API. Every other module may change.
"""

import sys
from importlib import import_module
from types import ModuleType

# Even `typing` is not imported yet: see _Package.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulecheck.dsl.errors import RulecheckError
    from rulecheck.dsl.model import Pack

    from .packs import load_pack
    from .render import render
    from .report import Finding, Report, RuleResult, Score, SectionResult
    from .session import check

__version__: str = import_module("rulecheck.dsl.version").VERSION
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
_HOMES = {
    "dsl.errors": ["RulecheckError"],
    "dsl.model": ["Pack"],
    "packs": ["load_pack"],
    "render": ["render"],
    "report": ["Finding", "Report", "RuleResult", "Score", "SectionResult"],
    "session": ["check"],
}


class _Package(ModuleType):
    """Imports the API on first use. The command line starts here too, before it can catch a Ctrl-C."""

    def __getattr__(self, name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'rulecheck' has no attribute {name!r}")
        for home, names in _HOMES.items():
            module = import_module(f"rulecheck.{home}")
            for each in names:
                vars(self).setdefault(each, getattr(module, each))
        return vars(self)[name]

    def __setattr__(self, name: str, value: object) -> None:
        # Importing the subpackage `render` must not hide the function.
        if not (name in __all__ and isinstance(value, ModuleType)):
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return sorted({*vars(self), *__all__})


sys.modules[__name__].__class__ = _Package
