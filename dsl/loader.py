"""Finds a pack's files, and turns them into a checked `Pack`."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import cache
from .builder import PackBuilder
from .confinement import builtin_root, may_extend
from .decoding import decode, read_bytes, require_inside
from .documents import RULE_SUFFIXES, Mapping, parse_document
from .errors import Place, RulecheckError, suggestion
from .model import Pack, Syntax
from .version import VERSION

_CASELESS_KEYS = {"severity": str.lower, "expect": str.lower, "language": str.lower, "status": str.upper}


def builtin_packs() -> dict[str, Path]:
    return {folder.name: folder for folder in sorted(builtin_root().iterdir()) if manifests(folder)}


def manifests(folder: Path) -> list[Path]:
    return [path for suffix in RULE_SUFFIXES if os.path.isfile(path := folder / f"pack{suffix}")]


def locate(name: str, relative_to: Path = Path(), place: Place | None = None) -> Path:
    """A bare built-in name means the built-in pack; anything else is a path."""
    builtin = builtin_packs()
    if name in builtin:
        return builtin[name]
    folder = Path(os.path.normpath(relative_to / (name if "\0" in name else os.path.expanduser(name))))
    if folder in manifests(folder.parent):
        return folder.parent
    if manifests(folder):
        return folder
    if os.path.isdir(folder):
        raise RulecheckError(f"{folder} is not a pack: it has no pack.yaml or pack.toml", place)
    raise RulecheckError(f"no pack `{name}`: it is neither built in nor a folder.{suggestion(name, builtin)}", place)


def load(folder: Path, verify: Callable[[Pack], list[str]], use: Callable[[list[str]], None], code_stamp: str) -> Pack:
    """`verify` runs the static checks. It names the providers that the pack needs, and those are
    given to `use` when the checks are skipped. Only a pack that passed them is cached."""
    reader = _Reader(folder, code_stamp)
    builder = PackBuilder(reader.syntax)
    folders = reader.lineage(folder, [])
    for each in folders:
        reader.add_pack(each, builder)
    pack = builder.finish(tuple(folders))
    if reader.stamps == reader.recalled["files"]:
        use(reader.recalled["providers"])
    else:
        cache.remember(folder, reader.key, {**reader.kept, "files": reader.stamps, "providers": verify(pack)})
    return pack


class _Reader:
    """Reads documents and expressions, from the cache where their text is unchanged."""

    def __init__(self, folder: Path, code_stamp: str) -> None:
        self.key = f"{VERSION} {code_stamp}"
        self.recalled = cache.recall(folder, self.key) or {"documents": {}, "syntax": {}, "files": []}
        self.kept: dict[str, dict[str, Any]] = {"documents": {}, "syntax": {}}
        self.stamps: list[str] = []
        self.manifests: dict[Path, Mapping] = {}
        self.offered_files: set[str] = set()

    def syntax(self, kind: str, text: str, place: Place) -> Syntax:
        key = f"{kind} {text}"
        tree: Syntax | None = self.kept["syntax"].get(key) or self.recalled["syntax"].get(key)
        if tree is None:
            from .parser import parse

            tree = parse(kind, text, place)
        self.kept["syntax"][key] = tree
        return tree

    def document(self, path: Path, schema: str, folder: Path) -> Mapping:
        # An error shows the line at its place, so the place must not be the file that is refused.
        require_inside(path, folder, Place(str(folder)))
        raw = read_bytes(path)
        stamp = cache.digest([schema.encode(), path.suffix.encode(), raw])
        self.stamps.append(stamp)
        if stamp in self.recalled["documents"]:
            self.kept["documents"][stamp] = self.recalled["documents"][stamp]
            thawed: Mapping = cache.thaw(self.kept["documents"][stamp], str(path))
            return thawed
        from .schema import validate

        document: Mapping = parse_document(decode(raw, path), str(path))
        if schema == "rule":
            _fold_case(document)
        validate(document, schema, str(path))
        self.kept["documents"][stamp] = cache.freeze(document)
        return document

    def lineage(self, folder: Path, children: list[Path]) -> list[Path]:
        """The pack that this one extends, if any, and then this one."""
        first, *others = manifests(folder)
        if others:
            raise RulecheckError(f"{folder} has both {first.name} and {others[0].name}; keep one")
        manifest = self.manifests[folder] = self.document(first, "pack", folder)
        if "extend" not in manifest:
            return [folder]
        base = locate(manifest["extend"], folder, manifest.at("extend"))
        if base.resolve() in [each.resolve() for each in (*children, folder)]:
            raise RulecheckError(f"packs extend each other in a cycle, through {base}", manifest.at("extend"))
        if not may_extend(folder, base) and base.resolve() not in map(Path.resolve, builtin_packs().values()):
            message = f"cannot extend {base}: a base is built in, or lies beside the pack or in its repository"
            raise RulecheckError(f"{message}. `rulecheck vendor` can copy it there.", manifest.at("extend"))
        return [*self.lineage(base, [*children, folder]), folder]

    def add_pack(self, folder: Path, builder: PackBuilder) -> None:
        manifest = self.manifests[folder]
        self.claim_files(manifest, folder)
        shared = []
        for name in manifest.get("include", []):
            paths = _rule_files(folder / name, folder, manifest.at("include")) if os.path.isdir(folder / name) else None
            shared += [self.document(path, "include", folder) for path in paths or [folder / name]]
        builder.add_manifest(manifest, shared)
        for section, spec in builder.sections.items():
            for path in _rule_files(folder / spec.get("folder", section), folder, spec.place):
                builder.add_rule_file(section, self.document(path, "rule", folder))

    def claim_files(self, manifest: Mapping, folder: Path) -> None:
        """Of a base's files, a pack may name only the templates and scripts that the base names too."""
        report = manifest.get("report", {})
        named = [spec["script"] for spec in manifest.get("probes", {}).values()]
        named += [spec["template"] for spec in report.get("files", ())]
        for name in [*named, report["markdown"]] if "markdown" in report else named:
            require_inside(folder / name, folder, manifest.place)
            if name not in self.offered_files and not os.path.isfile(folder / name):
                raise RulecheckError(f"the pack in {folder} names the file {name}, which it does not have")
            self.offered_files.add(name)


def _rule_files(directory: Path, folder: Path, place: Place) -> list[Path]:
    require_inside(directory, folder, place)
    try:
        names = sorted(os.listdir(directory)) if os.path.isdir(directory) else []
    except OSError as error:
        raise RulecheckError(f"cannot list {directory}: {error.strerror}", place) from None
    paths = [directory / name for name in names if name.lower().endswith(RULE_SUFFIXES) and not name.startswith(".")]
    return [path for path in paths if directory != folder or path.stem != "pack"]


def _fold_case(document: Any) -> None:
    """`FAIL` and `Fail` mean `fail`."""
    if not isinstance(document, dict):
        return
    for key, fold in _CASELESS_KEYS.items():
        if isinstance(document.get(key), str):
            document[key] = fold(document[key].strip())
    for key in ("checks", "tests"):
        for item in document[key] if isinstance(document.get(key), list) else ():
            _fold_case(item)
