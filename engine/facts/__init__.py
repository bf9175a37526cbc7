"""The fact providers. Importing one registers its facts in the vocabulary."""

from . import entry_points, junit, markdown, probes, project, review, structured, suites
from .cpp import definitions
from .python import objects, searches
from .tiles import program, sweep
from .tiles.tables import check_tables

__all__ = [
    "check_tables",
    "definitions",
    "entry_points",
    "junit",
    "markdown",
    "objects",
    "probes",
    "program",
    "project",
    "review",
    "searches",
    "structured",
    "suites",
    "sweep",
]
