"""Finds a pack's files, and turns them into a checked `Pack`."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from . import cache, drafts
from .builder import PackBuilder
from .decoding import decode, read_bytes, require_inside
from .documents import RULE_SUFFIXES, Mapping
from .errors import Place, RulecheckError
from .lint import lint_folders
from .locating import LIBRARIES, builtin_packs, copy_of, library_name, locate, manifests, packs_in, require_nearby
from .model import USUAL_SECTION, Pack, PackWarning, Providers, Syntax
from .reading import parse_document

__all__ = ["BASE_SUFFIX", "builtin_packs", "libraries_of", "load", "locate", "manifests"]

# Beside an included file, it marks the text that the file was edited from.
BASE_SUFFIX = ".base"
_CASELESS_KEYS = {"severity": str.lower, "expect": str.lower, "language": str.lower, "status": str.upper}


def load(
    folder: Path,
    verify: Callable[[Pack], tuple[Providers, list[PackWarning]]],
    use: Callable[[Providers], None],
    code_stamp: str,
) -> Pack:
    """`verify` runs the static checks. It gives warnings, and the providers that the pack needs, which are
    given to `use` when the checks are skipped. They are skipped for a pack, or a copy of one, that has passed them."""
    reader = _Reader()
    builder = PackBuilder(reader.syntax)
    folders = reader.lineage(folder, [])
    libraries = tuple(reader.libraries(folders).values())
    for each in libraries:
        reader.add_shared(each, builder.add_library, builder)
    for each in folders:
        reader.add_pack(each, builder)
    pack = builder.finish(tuple(folders), libraries)
    reader.remember_new_work()
    pack = replace(pack, documents=tuple(reader.documents))
    # A warning is cached with the number of its file, whose path depends on how the pack was named.
    paths = [document.place.path for document in pack.documents]
    contents = reader.contents(libraries, folders)
    key = f"{reader.key} {code_stamp}"
    if checked := cache.recall(contents, key):
        use(checked["providers"])
        warnings = [PackWarning(Place(paths[file], line), text) for file, line, text in checked["warnings"]]
    else:
        providers, warnings = verify(pack)
        numbered = [(paths.index(place.path), place.line, text) for place, text in warnings]
        cache.remember(contents, key, {"providers": providers, "warnings": numbered})
    return replace(pack, warnings=(*warnings, *lint_folders(pack)))


def libraries_of(folder: Path) -> dict[str, Path]:
    """The packs that one uses, directly or not, by name. Those of its base are left out."""
    return _Reader().libraries([folder])


@functools.cache
def _language_stamp() -> str:
    """Reading a file depends on this package and the schemas, and on no fact."""
    from rulecheck import schemas

    own = cache.code_stamp(Path(__file__).parent, "*.py", "*.lark")
    return f"{own} {cache.code_stamp(Path(schemas.__file__).parent, '*.json')}"


@dataclass
class _Parsed:
    """The work done on one file. It is cached by the file's bytes, so it serves every copy of the file, in any pack."""

    stamp: str
    document: Any
    syntax: dict[str, Syntax]
    is_cached: bool


class _Reader:
    """Reads documents and expressions, from the cache where their text has been seen before."""

    def __init__(self) -> None:
        self.key = _language_stamp()
        self.parsed: dict[str, _Parsed] = {}
        self.outline: list[tuple[Path, str, str]] = []
        self.documents: list[Mapping] = []
        self.manifests: dict[Path, Mapping] = {}
        self.offered_files: set[str] = set()

    def syntax(self, kind: str, text: str, place: Place) -> Syntax:
        file, key = self.parsed[place.path], f"{kind} {text}"
        if key not in file.syntax:
            from .parser import parse

            file.syntax[key], file.is_cached = parse(kind, text, place), False
        return file.syntax[key]

    def document(self, path: Path, schema: str, folder: Path) -> Mapping:
        # A rule file comes from `_rule_files`, which has confined its folder, so only a link can lead out.
        if schema != "rule" or os.path.islink(path):
            # An error shows the line at its place, so the place must not be the file that is refused.
            require_inside(path, folder, Place(str(folder)))
        raw = read_bytes(path)
        stamp = cache.digest([schema.encode(), os.fsencode(path.suffix), raw])
        self.outline.append((folder, str(path).removeprefix(str(folder)), stamp))
        if entry := cache.recall(stamp, self.key):
            document: Mapping = cache.thaw(entry["document"], str(path))
            self.parsed[str(path)] = _Parsed(stamp, entry["document"], entry["syntax"], is_cached=True)
        else:
            from .schema import validate

            document = parse_document(decode(raw, path), str(path))
            if schema == "rule":
                _fold_case(document)
            if schema == "pack":
                _validate_manifest(document, path)
            else:
                validate(document, schema, str(path))
            self.parsed[str(path)] = _Parsed(stamp, cache.freeze(document), {}, is_cached=False)
        self.documents.append(document)
        return document

    def remember_new_work(self) -> None:
        for file in self.parsed.values():
            if not file.is_cached:
                cache.remember(file.stamp, self.key, {"document": file.document, "syntax": file.syntax})

    def contents(self, libraries: tuple[Path, ...], lineage: list[Path]) -> str:
        """A digest of all that the checks depend on: each file's bytes, its name, and its folder's part in the pack."""
        folders = [*libraries, *lineage]
        files = [(folders.index(at) if at in folders else None, name, stamp) for at, name, stamp in self.outline]
        return cache.digest([ascii([len(libraries), files]).encode()])

    def manifest(self, folder: Path) -> Mapping:
        if folder not in self.manifests:
            first, *others = manifests(folder)
            if others:
                raise RulecheckError(f"{folder} has both {first.name} and {others[0].name}; keep one")
            self.manifests[folder] = self.document(first, "pack", folder)
        return self.manifests[folder]

    def lineage(self, folder: Path, children: list[Path]) -> list[Path]:
        """The pack that this one extends, if any, and then this one."""
        manifest = self.manifest(folder)
        if "extend" not in manifest:
            return [folder]
        base = locate(manifest["extend"], folder, manifest.at("extend"))
        if base.resolve() in [each.resolve() for each in (*children, folder)]:
            raise RulecheckError(f"packs extend each other in a cycle, through {base}", manifest.at("extend"))
        require_nearby(base, folder, "extend", manifest.at("extend"))
        return [*self.lineage(base, [*children, folder]), folder]

    def uses(self, folder: Path, *, with_base: bool) -> list[tuple[str, Place]]:
        manifest = self.manifest(folder)
        base = [(manifest["extend"], manifest.at("extend"))] if with_base and "extend" in manifest else []
        if "use" in manifest:
            return [*base, *zip(manifest["use"], manifest["use"].places, strict=True)]
        # An update of a vendored copy may bring a library while it keeps an edited manifest.
        return [*base, *((f"{LIBRARIES}/{name}", manifest.place) for name in packs_in(folder / LIBRARIES))]

    def libraries(self, lineage: list[Path]) -> dict[str, Path]:
        """What some packs use, by name. Each comes once, after those that it uses."""
        found: dict[str, Path] = {}

        def visit(chain: list[Path]) -> None:
            for written, place in self.uses(chain[-1], with_base=len(chain) > 1):
                name = library_name(written, chain[-1])
                copy = copy_of(name, [*reversed(lineage), *chain[1:]], place)
                library = copy or locate(written, chain[-1], place)
                if library.resolve() in [each.resolve() for each in chain]:
                    raise RulecheckError(f"packs use each other in a cycle, through {library}", place)
                if copy is None:
                    require_nearby(library, chain[-1], "use", place)
                if name not in found:
                    visit([*chain, library])
                if found.setdefault(name, library).resolve() != library.resolve() and written != name:
                    message = f"two libraries are in folders named `{name}`: {found[name]} and {library}. Rename one."
                    raise RulecheckError(message, place)

        for folder in lineage:
            visit([folder])
        return found

    def add_shared(self, folder: Path, add: Callable[[Mapping, list[Mapping]], None], builder: PackBuilder) -> None:
        """The manifest, and the files that it includes."""
        manifest = self.manifest(folder)
        included, edits = [], []
        for name in manifest.get("include", []):
            paths = _rule_files(folder / name, folder, manifest.at("include")) if os.path.isdir(folder / name) else None
            for path in paths or [folder / name]:
                included.append(document := self.document(path, "include", folder))
                if os.path.lexists(base := Path(f"{path}{BASE_SUFFIX}")):
                    before, nothing = self.document(base, "include", folder), Mapping(document.place)
                    edits.append((before.get("tables", nothing), document.pop("tables", nothing)))
        add(manifest, included)
        for before, after in edits:
            builder.add_table_edits(before, after)

    def add_pack(self, folder: Path, builder: PackBuilder) -> None:
        manifest = self.manifest(folder)
        self.claim_files(manifest, folder)
        self.add_shared(folder, builder.add_manifest, builder)
        if not builder.sections and os.path.isdir(folder / USUAL_SECTION):
            builder.add_usual_section(manifest.place)
        for section, spec in builder.sections.items():
            for path in _rule_files(folder / spec.get("folder", section), folder, spec.place):
                builder.add_rule_file(section, self.document(path, "rule", folder))

    def claim_files(self, manifest: Mapping, folder: Path) -> None:
        """Of a base's files, a pack may name only the templates and scripts that the base names too."""
        report = manifest.get("report", {})
        named = [spec["script"] for spec in manifest.get("probes", {}).values()]
        named += manifest.get("scripts", {}).values()
        named += [spec["template"] for spec in report.get("files", ())]
        for name in [*named, report["markdown"]] if "markdown" in report else named:
            require_inside(folder / name, folder, manifest.place)
            if name not in self.offered_files and not os.path.isfile(folder / name):
                raise RulecheckError(f"the pack in {folder} names the file {name}, which it does not have")
            self.offered_files.add(name)


def _validate_manifest(manifest: Any, path: Path) -> None:
    from .engine_version import require_engine, require_engine_of_relatives
    from .schema import validate

    require_engine(manifest)
    try:
        validate(manifest, "pack", str(path))
    except RulecheckError:
        require_engine_of_relatives(manifest, path.parent)
        raise


def _rule_files(directory: Path, folder: Path, place: Place) -> list[Path]:
    require_inside(directory, folder, place)
    try:
        names = sorted({*os.listdir(directory), *drafts.names_in(directory)}) if os.path.isdir(directory) else []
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
