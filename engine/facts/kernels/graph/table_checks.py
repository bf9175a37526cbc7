"""Checks the tables that the engine itself reads, when a pack is loaded."""

from __future__ import annotations

import ast

from rulecheck.dsl.documents import Mapping
from rulecheck.dsl.errors import Place, RulecheckError, suggestion
from rulecheck.dsl.model import Pack

from .interpreter import KINDS


def check_tables(pack: Pack) -> None:
    from rulecheck.dsl.schema import validate

    tables = Mapping(Place(str(pack.folder)))
    tables.update(pack.tables)
    validate(tables, "tables", str(pack.folder))
    operations = pack.tables.get("operations", {})
    for name, row in operations.items():
        if "same_as" in row and row["same_as"] not in operations:
            raise RulecheckError(
                f"unknown operation `{row['same_as']}`.{suggestion(row['same_as'], operations)}", row.place
            )
        if "kind" in row and row["kind"] not in KINDS:
            raise RulecheckError(f"unknown kind `{row['kind']}`.{suggestion(row['kind'], KINDS)}", row.place)
        if row.get("kind") == "formula":
            try:
                ast.parse(row.get("formula", ""), mode="eval")
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                raise RulecheckError(f"`{name}` needs a `formula` that is a Python expression", row.place) from None
