"""Rewrites the generated parts of the docs, between `<!-- generated: NAME -->` and `<!-- end -->`.

usage: python scripts/generate_docs.py [--check]
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from pathlib import Path

import reference
from reference import table

import rulecheck
from rulecheck.dsl.values import show

DOCS = Path(__file__).resolve().parent.parent / "docs"
BLOCK = re.compile(r"(<!-- generated: (\w+) ?([\w-]*) -->\n).*?(<!-- end -->)", re.DOTALL)


def rules(pack: str) -> str:
    parts = []
    for section in rulecheck.load_pack(pack).sections:
        rows = [(f"`{rule.id}`", rule.severity, f"{rule.title}. {rule.rationale}") for rule in section.rules]
        parts.append(
            f"### {section.title} (`{section.id}`)\n\n" + table(("Rule", "At most", "What holds, and why"), rows)
        )
    return "\n".join(parts)


def cures(pack: str) -> str:
    rows = []
    for rule in (rule for section in rulecheck.load_pack(pack).sections for rule in section.rules):
        if cured := [check for check in rule.checks if check.rewrite]:
            which = "all" if len(cured) == len(rule.checks) else ", ".join(f"`{check.id}`" for check in cured)
            rows.append((f"`{rule.id}`", which))
    return table(("Rule", "Checks that have a cure"), rows)


def parameters(pack: str) -> str:
    found = rulecheck.load_pack(pack).parameters.values()
    rows = [(f"`{each.name}`", "" if each.default is None else f"`{show(each.default)}`", each.help) for each in found]
    return table(("Parameter", "Default", "Meaning"), rows)


GENERATORS: dict[str, Callable[[str], str]] = {
    "keys": reference.keys,
    "vocabulary": reference.vocabulary,
    "rules": rules,
    "cures": cures,
    "parameters": parameters,
}


def main() -> int:
    stale = []
    for page in sorted(DOCS.glob("*.md")):
        text = page.read_text("utf-8")
        fresh = BLOCK.sub(lambda block: block[1] + GENERATORS[block[2]](block[3]) + block[4], text)
        if fresh != text and "--check" in sys.argv:
            stale.append(page.name)
        elif fresh != text:
            page.write_text(fresh, "utf-8")
    if stale:
        print(f"out of date: {', '.join(stale)}. Run `make docs`.")
    return int(bool(stale))


if __name__ == "__main__":
    sys.exit(main())
