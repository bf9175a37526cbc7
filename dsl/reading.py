"""Reads a YAML or TOML document. Each reader is imported when it is first needed."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from .decoding import read_text
from .documents import too_deep
from .errors import Place


def read_document(path: Path) -> Any:
    return parse_document(read_text(path), str(path))


def parse_document(text: str, path: str, *, strict: bool = True) -> Any:
    """Parse by the suffix of `path`. A strict reading rejects duplicate keys and a second YAML document."""
    try:
        if path.lower().endswith(".toml"):
            from .toml_reader import parse_toml

            return parse_toml(text, path)
        from .yaml_reader import parse_yaml

        return parse_yaml(text, path, strict=strict)
    except RecursionError:
        raise too_deep(Place(path)) from None
