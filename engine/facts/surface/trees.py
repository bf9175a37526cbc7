"""The files of a library, in a folder or in a wheel, and the pack's description of where they lie."""

from __future__ import annotations

import os
import zipfile
import zlib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from rulecheck.dsl import limits
from rulecheck.dsl.decoding import UnreadableError, read_bytes
from rulecheck.dsl.errors import EvaluationError, RulecheckError, suggestion


class Layout(NamedTuple):
    """Paths are relative to the folder that holds the packages. docs/surfaces.md describes each key."""

    name: str
    table: str = ""
    packages: tuple[str, ...] = ()
    include_folder: str = ""
    checkout_include_folders: tuple[str, ...] = ()
    inner_include_folders: tuple[str, ...] = ()
    header_folders: tuple[str, ...] = ()
    unread_headers: tuple[str, ...] = ()
    generated: tuple[str, ...] = ()
    undeclared_names: tuple[str, ...] = ()
    python_operators: str = ""
    operator_files: tuple[str, ...] = ()
    version_files: tuple[str, ...] = ()
    same_namespaces: tuple[str, ...] = ()

    @classmethod
    def of(cls, record: dict[str, Any]) -> Layout:
        for key in record.keys() - set(cls._fields):
            raise EvaluationError(f"a library's layout has no key `{key}`.{suggestion(key, cls._fields)}")
        if "name" not in record:
            raise EvaluationError("a library's layout needs a `name`")
        values: dict[str, Any] = {key: tuple(each) if isinstance(each, list) else each for key, each in record.items()}
        return cls(**values)


class Tree(Protocol):
    def below(self, folder: str) -> list[str]: ...

    def has(self, name: str) -> bool: ...

    def read(self, name: str) -> bytes: ...


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root

    def below(self, folder: str) -> list[str]:
        def walk() -> Iterator[str]:
            for holder, folders, files in os.walk(self.root / folder):
                folders[:] = [each for each in folders if each != "__pycache__" and not each.startswith(".")]
                relative = Path(holder).relative_to(self.root).as_posix()
                yield from (f"{relative}/{file}" for file in files)

        return sorted(walk())

    def has(self, name: str) -> bool:
        return os.path.isfile(self.root / name)

    def read(self, name: str) -> bytes:
        return read_bytes(self.root / name)


class Wheel:
    """Members are read one at a time, so the compiled libraries are never unpacked."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.members = {each.filename: each for each in self._archive(os.getpid()).infolist() if not each.is_dir()}
        except (OSError, zipfile.BadZipFile) as error:
            raise RulecheckError(f"cannot read {path} as a wheel: {error}") from None
        if len(self.members) > limits.ARCHIVE_FILES:
            raise RulecheckError(f"{path} holds more than the limit of {limits.ARCHIVE_FILES:,} files")
        self.bytes_left = limits.ARCHIVE_BYTES

    @cached_property
    def _opened(self) -> dict[int, zipfile.ZipFile]:
        return {}

    def _archive(self, process: int) -> zipfile.ZipFile:
        # Forked workers would share one position in the file.
        if process not in self._opened:
            self._opened[process] = zipfile.ZipFile(self.path)
        return self._opened[process]

    def below(self, folder: str) -> list[str]:
        return sorted(name for name in self.members if name.startswith(f"{folder}/"))

    def has(self, name: str) -> bool:
        return name in self.members

    def read(self, name: str) -> bytes:
        size = self.members[name].file_size
        if size > limits.FILE_BYTES:
            raise UnreadableError(name, f"it is larger than the limit of {limits.FILE_BYTES >> 20} MiB")
        self.bytes_left -= size
        if self.bytes_left < 0:
            raise RulecheckError(f"{self.path} holds more text than the limit of {limits.ARCHIVE_BYTES >> 20:,} MiB")
        try:
            return self._archive(os.getpid()).read(name)
        except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile) as error:
            raise RulecheckError(f"cannot read {name} in {self.path}: {error}") from None


def open_tree(path: Path, layout: Layout) -> Tree:
    """A wheel, a checkout, an installed package, the folder that holds one, or a virtual environment."""
    signs = [f"{package}/__init__.py" for package in layout.packages[:1]] or list(layout.version_files)
    trees: list[Tree]
    if path.is_file():
        trees = [Wheel(path)]
    else:
        holders = [path.resolve().parent] if path.resolve().name in layout.packages else []
        environments = [*sorted(path.glob("lib/python*/site-packages")), path / "Lib" / "site-packages"]
        trees = [Folder(root) for root in (path, *holders, *environments)]
    for tree in trees:
        if any(map(tree.has, signs)):
            return tree
    raise RulecheckError(
        f"{path} holds no {layout.name}. Looked for {' or '.join(signs)} in a checkout, a wheel, "
        "an installed package or a virtual environment."
    )
