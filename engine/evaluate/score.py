"""The weighted scoring model, in exact fractions. A row weighs 1 / priority, and a section 1 / level."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from ..report import RuleResult, Score, SectionResult
from .rows import FULL


def rounded(value: Fraction, digits: int = 1) -> float:
    """Half up, as people round; floats would turn 46.25 into 46.2."""
    return float(Fraction(math.floor(value * 10**digits + Fraction(1, 2)), 10**digits))


def _weighted(rows: Iterable[RuleResult], points: int | None = None) -> Fraction:
    """What the rows earn; or what they would, with these `points` each."""
    counted = ((row.points if points is None else points, row.priority or 1) for row in rows if row.points is not None)
    return sum((Fraction(earned, priority) for earned, priority in counted), Fraction())


def point_values(sections: Sequence[SectionResult], levels: dict[str, int]) -> dict[str, Fraction]:
    """For each section with a row that applies: what one point at priority 1 adds to the overall percentage."""
    most = {each.id: _weighted(each.rules, FULL) for each in sections}
    weights = {name: Fraction(1, levels[name]) for name in most if most[name]}
    total_weight = sum(weights.values())
    return {name: 100 * weight / total_weight / most[name] for name, weight in weights.items()}


def with_scores(
    sections: Sequence[SectionResult], levels: dict[str, int]
) -> tuple[tuple[SectionResult, ...], Score | None]:
    """Adds each section's figures to its metrics, and each row's possible gain; and gives the overall score."""
    values = point_values(sections, levels)
    percent = ceiling = Fraction()
    scored = []
    for section in sections:
        earned, most = _weighted(section.rules), _weighted(section.rules, FULL)
        figures = {"level": levels[section.id], "max": rounded(most, 2), "earned": rounded(earned, 2), "percent": None}
        rows = section.rules
        if most:
            worth = values[section.id]
            open_rows = [row for row in rows if not row.verified]
            possible = earned + _weighted(open_rows, FULL) - _weighted(open_rows)
            percent += worth * earned
            ceiling += worth * possible
            figures |= {"percent": rounded(100 * earned / most), "ceiling": rounded(100 * possible / most)}
            rows = tuple(replace(r, gain=rounded(worth * (_weighted([r], FULL) - _weighted([r])), 2)) for r in rows)
        scored.append(replace(section, rules=rows, metrics=section.metrics | figures))
    return tuple(scored), Score(rounded(percent), rounded(ceiling)) if values else None
