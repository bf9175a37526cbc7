"""The fact providers. Importing one registers its facts in the vocabulary."""

from . import markdown, project, review, structured
from .cpp import definitions
from .python import objects
from .tiles import program, sweep
from .tiles.tables import check_tables

__all__ = ["check_tables", "definitions", "markdown", "objects", "program", "project", "review", "structured", "sweep"]
