"""Reads a section's `charts` metric into what the HTML page draws."""

from __future__ import annotations

from typing import Any, NamedTuple

from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.standard import size

from ..report import SectionResult

# Under this share of the limit, bars on the limit's scale would be too short to compare.
_VISIBLE_SHARE = 0.25


class Point(NamedTuple):
    line: object
    text: str
    value: float
    detail: str


class Chart(NamedTuple):
    title: str
    note: str
    unit: str
    limit: float | None
    points: list[Point]
    peak: float

    @property
    def scale(self) -> float:
        """The value of a full bar."""
        return max(self.peak, self.limit) if self.limit and self.shows_limit else self.peak or 1

    @property
    def shows_limit(self) -> bool:
        return self.limit is not None and self.peak >= self.limit * _VISIBLE_SHARE

    def amount(self, value: float) -> str:
        return size(value) if self.unit == "bytes" else f"{value:,g} {self.unit}".strip()


def charts_of(section: SectionResult) -> list[Chart]:
    """Charts and points that could not be worked out are left out."""
    try:
        charts = [_chart(record) for record in section.metrics.get("charts") or () if record is not None]
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError):
        raise RulecheckError(
            f"the `charts` metric of the section `{section.id}` must be a list of records with `title` and `points`, "
            "and each point a record with a number as its `value`"
        ) from None
    return [chart for chart in charts if chart.points]


def _chart(record: dict[str, Any]) -> Chart:
    points = [
        Point(point.get("line") or "", point.get("text") or "", float(point["value"]), point.get("detail") or "")
        for point in record["points"] or ()
        if point is not None and point["value"] is not None
    ]
    limit = float(record.get("limit") or 0) or None
    peak = max((point.value for point in points), default=0)
    return Chart(record["title"], record.get("note") or "", record.get("unit") or "", limit, points, peak)
