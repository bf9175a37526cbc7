"""The notes that the editor should show, gathered from every sheet."""

from __future__ import annotations

from ..render.alerts import UNREAD_FILE
from .messages import Lane, Note, Sheet
from .texts import moved


class Board:
    """Each change gives the files whose notes it may have changed."""

    def __init__(self) -> None:
        self._sheets: dict[tuple[Lane, str], Sheet] = {}

    def post(self, lane: Lane, sheet: Sheet) -> set[str]:
        earlier = self._sheets.get((lane, sheet.subject))
        old = earlier.notes if earlier else []
        notes = sheet.notes if sheet.settled is None else _carried_over(old, sheet.notes, sheet.settled)
        self._sheets[lane, sheet.subject] = sheet._replace(notes=notes)
        return {*sheet.files, *(note.path for note in (*old, *notes))}

    def keep(self, lane: Lane, names: frozenset[str]) -> set[str]:
        gone = [self._sheets.pop(key) for key in list(self._sheets) if key[0] == lane and key[1] not in names]
        return {note.path for sheet in gone for note in sheet.notes}

    def takes_queries(self, lane: Lane, path: str) -> bool:
        return any(own == lane and each.takes_queries and path in each.files for (own, _), each in self._sheets.items())

    def notes(self, path: str, text: str | None) -> list[Note]:
        """Placed in the file's present text, if it is open. What two sheets both say is said once."""
        own = (note for sheet in self._sheets.values() for note in sheet.notes if note.path == path)
        placed = (note if text is None else _followed(note, text) for note in own)
        return sorted(dict.fromkeys(placed), key=lambda note: (note.start, note.code, note.message))


def _followed(note: Note, text: str) -> Note:
    return note._replace(text=text, start=moved(note.start, note.text, text), end=moved(note.end, note.text, text))


def _carried_over(old: list[Note], new: list[Note], settled: frozenset[str]) -> list[Note]:
    """What the unfinished rules said last time stays until they have spoken, so that nothing flickers."""
    reaches = {(note.code, note.fingerprint): note.reach for note in old}
    kept = [note for note in old if note.code != UNREAD_FILE and (note.code not in settled or not note.fingerprint)]
    return [*kept, *(note._replace(reach=reaches.get((note.code, note.fingerprint), note.reach)) for note in new)]
