"""Facts about a target as a project: its submodules, its commit and its requirements."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from rulecheck.dsl.confinement import is_inside
from rulecheck.dsl.decoding import UnreadableError, read_text
from rulecheck.dsl.values import UndecidedError, show
from rulecheck.dsl.vocabulary import fact, fact_method, fact_type, function, global_name

from ...source.files import File
from ...source.nodes import Span, span_of

if TYPE_CHECKING:
    from ...evaluate.review import Review


@global_name
def absent_submodules(context: Review) -> list[Span]:
    """The paths in `.gitmodules` whose folders are missing or empty."""
    listing = context.target.file(".gitmodules")
    paths = listing.search(r"^\s*path\s*=\s*(.*\S)") if listing else []
    folders = {each[: each.rfind("/") + 1] for each in context.target.listing} if paths else set()
    wanted = ((path, f"{path.text}/") for path in paths)
    return [path for path, prefix in wanted if not any(each.startswith(prefix) for each in folders)]


@global_name
def commit(context: Review) -> str | None:
    """The commit that the target's repository has checked out. It is read from `.git`; git is not run."""
    store = context.target.repository / ".git"

    def read(name: str) -> str:
        """Rules cannot open these files, and only a hash leaves this function."""
        try:
            return read_text(store / name).strip() if is_inside(store / name, store) else ""
        except UnreadableError:
            return ""

    head = read("HEAD") if context.target.has_source and not store.is_symlink() else ""
    if reference := re.fullmatch(r"ref: (refs/[\w./-]+)", head):
        packed = re.search(rf"(?m)^(\w+) {re.escape(reference[1])}$", read("packed-refs"))
        head = read(reference[1]) or (packed[1] if packed else "")
    return head if re.fullmatch(r"[0-9a-f]{40,64}", head) else None


@fact_type
@dataclass(eq=False)
class Requirement:
    """A Python requirement, such as `numpy>=2,<3`."""

    name: Annotated[str, "The project's name, in lower case and with dashes."]
    exact: Annotated[str | None, "The version under `==`, as written."]
    lower: Annotated[str | None, "The version under `>=`, `>` or `~=`."]
    text: Annotated[str, "The requirement as written."]
    node: Annotated[Span | None, "Where it is."] = None

    def __str__(self) -> str:
        return self.text

    @fact
    def place(self) -> str | None:
        """`path:line`."""
        return self.node.place if self.node else None

    @fact_method
    def allows(self, version: str) -> bool:
        """Whether the version is within its bounds."""
        from packaging.requirements import Requirement as Parsed

        return Parsed(self.text).specifier.contains(version, prereleases=True)

    @fact_method
    def holds_on(self, platform: dict[str, str]) -> bool:
        """Whether its marker is true with these values, such as `sys_platform`, and with no extra."""
        from packaging.markers import UndefinedComparison, UndefinedEnvironmentName
        from packaging.requirements import Requirement as Parsed

        marker = Parsed(self.text).marker
        try:
            return marker is None or marker.evaluate({**platform, "extra": ""})
        except (UndefinedComparison, UndefinedEnvironmentName) as error:
            raise UndecidedError(f"the marker of `{self.text}` cannot be evaluated: {error}") from error


@function
def requirement(text: Any, at: Any = None) -> Requirement | None:
    """The requirement that text spells, placed `at` something; or none."""
    from packaging.requirements import InvalidRequirement
    from packaging.requirements import Requirement as Parsed
    from packaging.utils import canonicalize_name

    written = re.split(r"\s+(?:#|--|\\$)", show(text).strip())[0]
    try:
        parsed = Parsed(written)
    except InvalidRequirement:
        return None
    versions = {each.operator: each.version.removesuffix(".*") for each in sorted(parsed.specifier, key=str)}
    lower = versions.get(">=") or versions.get("~=") or versions.get(">")
    return Requirement(
        canonicalize_name(parsed.name), versions.get("==") or versions.get("==="), lower, written, span_of(at)
    )


@function
def requirements(file: File) -> list[Requirement]:
    """The requirements in a requirements file, or in the `Requires-Dist` lines of package metadata."""
    lines = file.search(r"^Requires-Dist:\s*(.+)") or file.search(r"^[ \t]*([A-Za-z].*)")
    return [found for line in lines if (found := requirement(line.text, line))]
