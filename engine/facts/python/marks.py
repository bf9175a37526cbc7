"""How a dotted name is spelled depends on the file that a text goes to, so until then it is marked."""

from __future__ import annotations

import re

# No source holds a NUL.
TO_SPELL = re.compile(r"\0([\w.]+)\0")


def to_spell(dotted: str) -> str:
    return f"\0{dotted}\0"
