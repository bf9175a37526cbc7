"""Imports a kernel's file. One process serves many folders, whose modules have the same names."""

from __future__ import annotations

import contextlib
import importlib
import itertools
import sys
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import triton.language as tl

from .formulas import CannotRunError

_serials = itertools.count()
_LOOPS = ("range", "static_range")

# A layout marker changes no value, and only Spyre's own Triton has it.
if not hasattr(tl, "spyre_tensor_layout"):
    tl.spyre_tensor_layout = lambda *arguments, **keywords: None


@contextlib.contextmanager
def folder_of(file: str) -> Iterator[Callable[[str, str], Any]]:
    """Gives a function that loads a name from a file of the folder. What it imports is forgotten afterwards."""
    folder = Path(file).parent
    # Absolute imports may start at the folder or at any parent within its repository.
    top = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
    roots = [folder, *folder.parents[: len(folder.relative_to(top).parts) if top else 2]]
    package = f"reviewed_{next(_serials)}"
    search_path, before = sys.path[:], set(sys.modules)
    for root in reversed(roots):
        package += "" if root == roots[-1] else ".inner"
        sys.modules[package] = types.ModuleType(package)
        sys.modules[package].__path__ = [str(root)]
    sys.path[:] = [str(folder), *search_path, *map(str, roots[1:])]
    importlib.invalidate_caches()

    def own_modules() -> dict[str, types.ModuleType]:
        new = {name: module for name, module in list(sys.modules.items()) if name not in before}
        return {name: module for name, module in new.items() if _lies_in(name, module, roots)}

    def load(path: str, name: str) -> Any:
        try:
            found = getattr(importlib.import_module(f"{package}.{Path(path).stem}"), name)
        except Exception as error:
            raise CannotRunError(f"importing {Path(path).name} raised {type(error).__name__}: {error}") from None
        for module in own_modules().values():
            _show_language(vars(module))
        return found

    try:
        yield load
    finally:
        for name in own_modules():
            del sys.modules[name]
        sys.path[:] = search_path


def _lies_in(name: str, module: types.ModuleType, roots: list[Path]) -> bool:
    members = getattr(module, "__dict__", {})
    places = [members["__file__"]] if members.get("__file__") else list(members.get("__path__", ()))
    top = name.partition(".")[0]
    return top.startswith("reviewed_") or any(
        Path(place).is_relative_to(root / top) or Path(place) == root / f"{top}.py"
        for place in places
        for root in roots
    )


def _show_language(names: dict[str, Any]) -> None:
    """The interpreter replaces the members of `triton.language`, which a name imported bare would not notice."""
    for name, value in list(names.items()):
        member = getattr(value, "__name__", "") if callable(value) else ""
        if getattr(tl, member, None) is value and member and (tl.core.is_builtin(value) or member in _LOOPS):
            names[name] = _looked_up_late(member)
    names["_triton_language"] = tl


def _looked_up_late(member: str) -> Callable[..., Any]:
    return lambda *arguments, **keywords: getattr(tl, member)(*arguments, **keywords)
