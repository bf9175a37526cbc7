"""Brings upstream's changes into an edited file, where the text that it was edited from is at hand."""

from __future__ import annotations

import subprocess
import tempfile
from pathlib import Path

from .changes import Changes
from .libraries import earlier_texts


def merged_files(copy: Path, changes: Changes, upstream: dict[str, bytes]) -> dict[str, bytes]:
    """The new text of each, which `changes` then lists as updated. New rules need a manifest's new parameters."""
    earlier, merged = earlier_texts(), {}
    for name, base in list(changes.edited_from.items()):
        if base in earlier and (copy / name).is_file():
            text = _merged((copy / name).read_bytes().replace(b"\r\n", b"\n"), earlier[base], upstream[name])
            if text is not None:
                merged[name] = text
                changes.updated.append(name)
                changes.left_out.pop(name, None)
                del changes.edited_from[name]
    return merged


def _merged(ours: bytes, base: bytes, theirs: bytes) -> bytes | None:
    """None if the changes overlap, or if there is no git."""
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, name) for name in ("ours", "base", "theirs")]
        for path, text in zip(paths, (ours, base, theirs), strict=True):
            path.write_bytes(text)
        try:
            return subprocess.run(["git", "merge-file", "-p", *paths], capture_output=True, check=True).stdout
        except (OSError, subprocess.CalledProcessError):
            return None
