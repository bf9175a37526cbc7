"""Finds the packs that changed files bear on, for `rulecheck test --changed`."""

from __future__ import annotations

import os
from pathlib import Path

from rulecheck.dsl.loader import manifests
from rulecheck.dsl.model import Pack

from ..packs import load_pack
from ..running.locating import is_within


def changed_packs(files: list[str], known: list[Pack]) -> list[Pack]:
    """Each pack in the current folder that holds one of the files, and each known one that extends or uses such."""
    around = (folder for file in files for folder in Path(os.path.relpath(file)).parents if is_within(str(folder), "."))
    holders = [load_pack(folder) for folder in dict.fromkeys(around) if manifests(folder)]
    dependents = [
        pack
        for pack in known
        if any(is_within(file, folder) for file in files for folder in (*pack.folders, *pack.libraries))
    ]
    return list({pack.folder.resolve(): pack for pack in (*holders, *dependents)}.values())
