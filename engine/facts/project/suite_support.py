"""What a Python test draws on without holding it: other modules of its suite, conftest files and set-up code."""

from __future__ import annotations

from collections.abc import Iterator

from ...source.files import File
from ..python.locating import in_repository
from .suite_outline import FIXTURES, Block, Outline

_RUN_UNASKED = (*FIXTURES, "__init__", "setUpModule", "setup_module", "setup_function")


def support_of(outline: Outline, test: Block, code: set[Block]) -> set[Block]:
    """The blocks that a test relies on, beyond `code`, which is what it reaches in its own file."""
    if outline.file.language != "python":
        return set()
    search = _Search({name for block in code for name in block.names})
    search.follow(outline, search.used)
    for each in (outline, *_conftests(outline.file)):
        fixtures = (block for block in each.blocks if block.kind == "def" and block.owner in (None, test.owner))
        for block in fixtures:
            is_asked_for = block.name in search.used and "fixture" in block.names
            if is_asked_for or "autouse" in block.names or block.name in _RUN_UNASKED:
                search.add(each, block)
        search.found.update(each.preamble)
    # A mixin's tests run in the classes that derive from it.
    heirs = (block for block in outline.blocks if block.kind == "class" and test.owner)
    for heir in (block for block in heirs if test.owner and test.owner.name in block.names):
        search.add(outline, heir)
    search.finish()
    return search.found - code


def _conftests(file: File) -> Iterator[Outline]:
    folders = file.relative.split("/")[:-1]
    for depth in range(len(folders) + 1):
        if conftest := file.target.file("/".join([*folders[:depth], "conftest.py"])):
            yield conftest.derived(Outline)


class _Search:
    def __init__(self, used: set[str]) -> None:
        self.used = used
        self.found: set[Block] = set()
        self._asked: set[tuple[Outline, str]] = set()
        self._pending: list[tuple[Outline, set[str]]] = []

    def add(self, outline: Outline, block: Block) -> None:
        if block not in self.found:
            self.found.add(block)
            self.follow(outline, block.names)
            siblings = block.owner.helpers if block.owner else {}
            for name in block.names & siblings.keys():
                self.add(outline, siblings[name])

    def follow(self, outline: Outline, names: set[str]) -> None:
        self._pending.append((outline, names))

    def finish(self) -> None:
        while self._pending:
            outline, names = self._pending.pop()
            fresh = {name for name in names if (outline, name) not in self._asked}
            self._asked.update((outline, name) for name in fresh)
            for name in (*fresh, "*") if fresh else ():
                for block in outline.defined.get(name, ()):
                    if name in block.imports:
                        self._follow_import(outline.file, *block.imports[name], names)
                    elif not block.owner or block.name in self.used or block.name in _RUN_UNASKED:
                        self.add(outline, block)

    def _follow_import(self, importer: File, module: str, name: str, names: set[str]) -> None:
        """Of a whole module, only the names that stand beside its own are followed."""
        submodule = f"{module}{'' if module.endswith('.') else '.'}{name}"
        whole = in_repository(importer, module if name in ("", "*") else submodule)
        found = whole or in_repository(importer, module)
        if found and found.role == importer.role:
            self.follow(found.derived(Outline), names if whole else {name})
