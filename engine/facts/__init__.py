"""The fact providers. Importing one registers its facts in the vocabulary."""

from . import markdown, review, structured
from .python import nodes
from .tiles import program, sweep
from .tiles.tables import check_tables

__all__ = ["check_tables", "markdown", "nodes", "program", "review", "structured", "sweep"]
