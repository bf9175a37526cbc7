"""Where a vendored pack comes from."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from rulecheck.dsl import loader
from rulecheck.dsl.errors import RulecheckError, suggestion
from rulecheck.dsl.locating import builtin_libraries

from ..source import git


class Origin(NamedTuple):
    # A built-in name, a git URL, or a path from the copy's folder.
    source: str
    ref: str | None = None
    subdirectory: str | None = None

    def __str__(self) -> str:
        ref = f"@{self.ref}" if self.ref else ""
        subdirectory = f"#subdirectory={self.subdirectory}" if self.subdirectory else ""
        return git.without_credentials(self.source) + ref + subdirectory

    @property
    def is_git(self) -> bool:
        return git.split_url(self.source) is not None


def choose_origin(
    text: str | None, ref: str | None, subdirectory: str | None, copy: Path, locked: Origin | None
) -> Origin:
    """What the user leaves unsaid comes from the lock, as long as the repository is the same."""
    if text is None:
        if locked is None:
            raise RulecheckError("name the pack to copy: rulecheck vendor SOURCE DIR")
        origin = locked
    elif parts := git.split_url(text):
        origin = Origin(*parts)
        if locked and git.without_credentials(origin.source) == locked.source:
            origin = Origin(origin.source, origin.ref or locked.ref, origin.subdirectory or locked.subdirectory)
    elif text in loader.builtin_packs() or (text in builtin_libraries() and not loader.manifests(Path(text))):
        origin = Origin(text)
    else:
        folder = loader.locate(os.path.join(text, subdirectory) if subdirectory else text)
        origin, subdirectory = Origin(_path_from(copy, folder)), None
    if (ref or subdirectory) and not origin.is_git:
        option = "--ref" if ref else "--subdir"
        raise RulecheckError(f"{option} needs a git URL. A repository on this machine is file:///PATH")
    return Origin(origin.source, ref or origin.ref, subdirectory or origin.subdirectory)


def _path_from(copy: Path, folder: Path) -> str:
    start, end = Path(os.path.realpath(copy)), Path(os.path.realpath(folder))
    if start.is_relative_to(end) or end.is_relative_to(start):
        raise RulecheckError(f"cannot vendor {folder} into {copy}: one is inside the other")
    # Two Windows drives have no path between them.
    return Path(os.path.relpath(end, start) if start.drive == end.drive else end).as_posix()


@contextmanager
def opened(origin: Origin, copy: Path) -> Iterator[tuple[Path, str | None]]:
    """The pack's folder and, if it was cloned, the commit."""
    if not origin.is_git:
        yield loader.locate(origin.source, Path(os.path.realpath(copy))), None
        return
    with tempfile.TemporaryDirectory(prefix="rulecheck-", ignore_cleanup_errors=True) as scratch:
        # A folder down, so that no other temporary folder lies beside it, within reach of `use`.
        clone = Path(os.path.realpath(scratch), "clone")
        commit = git.clone(origin.source, origin.ref, clone)
        folder = Path(os.path.realpath(clone / (origin.subdirectory or "")))
        if not folder.is_relative_to(clone):
            raise RulecheckError(f"the subdirectory `{origin.subdirectory}` leads outside the repository")
        if not loader.manifests(folder):
            packs = [path.relative_to(clone).as_posix() for path in clone.glob("**/") if loader.manifests(path)]
            advice = f" Name its folder with --subdir.{suggestion(origin.subdirectory or '', packs)}" if packs else ""
            raise RulecheckError(f"{origin} has no pack.yaml or pack.toml.{advice}")
        try:
            yield folder, commit
        except RulecheckError as error:
            # The clone is about to go, so a place in it is given by its path in the repository.
            raise RulecheckError(f"cannot vendor {origin}: {str(error).replace(f'{clone}{os.sep}', '')}") from None
