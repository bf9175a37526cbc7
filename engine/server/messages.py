"""What the server and its workers tell each other. Paths are absolute, and lines and characters count from 0."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, NamedTuple

from ..options.request import Request

# One worker keeps up with typing. Another takes the packs that read a whole folder, so that they hold nothing up.
Lane = Literal["files", "folders"]


class Point(NamedTuple):
    line: int
    character: int


class Note(NamedTuple):
    """One diagnostic."""

    path: str
    # The file as it was reviewed, by which the note follows later edits.
    text: str
    start: Point
    end: Point
    severity: str
    code: str
    message: str
    # The other places and rules that it stands for. Only a finished review knows them.
    reach: str = ""
    # Empty for what is no finding.
    fingerprint: str = ""


class Snapshot(NamedTuple):
    """All that a worker needs to know of the editor. A later one makes it worthless."""

    serial: int
    request: Request
    roots: tuple[str, ...]
    # The open files, with the last to be edited at the end.
    texts: Mapping[str, str]
    # How often files have been saved.
    saves: int


class HoverQuery(NamedTuple):
    path: str
    point: Point


class ActionQuery(NamedTuple):
    path: str
    first_line: int
    last_line: int


class FixAllQuery(NamedTuple):
    path: str


Query = HoverQuery | ActionQuery | FixAllQuery


class Rewritten(NamedTuple):
    path: str
    # None for a new file.
    before: str | None
    after: str


class Action(NamedTuple):
    title: str
    files: list[Rewritten]
    note: Note
    is_cure: bool = False


class Answer(NamedTuple):
    paragraphs: tuple[str, ...] = ()
    actions: tuple[Action, ...] = ()
    # Whether any finding of the file's targets has a cure, and for a FixAllQuery what all of them make.
    can_fix: bool = False
    fixed: tuple[Rewritten, ...] = ()


class Sheet(NamedTuple):
    """All the notes of one subject: a target under a pack, a pack's own files, or a configuration."""

    subject: str
    serial: int
    notes: list[Note]
    # The open files that it speaks for, even if it has nothing to say of them.
    files: frozenset[str]
    # While the review goes on: the rules that have finished.
    settled: frozenset[str] | None = None
    # Whether there may be a hover or an action for its files, and soon.
    takes_queries: bool = False


class Subjects(NamedTuple):
    """The sheets that still count."""

    names: frozenset[str]
    needs_folders: bool


class Notice(NamedTuple):
    message: str
    is_error: bool = False


Update = Sheet | Subjects | Notice
