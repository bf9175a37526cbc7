"""The process that reviews. It reads snapshots and queries from stdin, and writes updates and answers to stdout.

Reviews run on its main thread, where the watchdog can stop them. If one brings the process down, the server goes on.
"""

from __future__ import annotations

import gc
import os
import pickle
import sys
import threading
from contextlib import chdir, suppress
from importlib import import_module
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import BinaryIO

from rulecheck.dsl.errors import Place, RulecheckError

from ..evaluate.watchdog import has_grown_past
from ..source.languages import language_for
from .actions import actions_at, fixed_files, has_cures
from .hovering import paragraphs_at
from .loading import CheckedPack, Home, Project, Texts, check_pack, drafts_among, home_of, pack_holding
from .messages import (
    Action,
    ActionQuery,
    Answer,
    HoverQuery,
    Notice,
    Query,
    Rewritten,
    Sheet,
    Snapshot,
    Subjects,
    Update,
)
from .notes import LOAD_ERROR, LOAD_WARNING, NOT_REVIEWED, Notes
from .subjects import OvertakenError, Subject, cause_of_failure, locations_of

_IDLE_SECONDS = 1.0
# The watchdog's limit on memory starts from the process's peak. One that has grown gives way to a fresh one.
_RETIRING_BYTES = 1 << 30
_USED_LATE = ("rulecheck.facts.kernels.program", "rulecheck.facts.kernels.replay.study", "rulecheck.rewrite.cures")


class Worker:
    def __init__(self, takes_folders: bool, inbox: SimpleQueue[Snapshot | Query], output: BinaryIO) -> None:
        self.takes_folders, self.inbox, self.output = takes_folders, inbox, output
        first = inbox.get()
        assert isinstance(first, Snapshot)
        self.now, self.saves = first, first.saves
        self.queries: list[Query] = []
        self.homes: dict[Path, Home] = {}
        self.projects: dict[tuple[str, str | None], Project] = {}
        self.packs: dict[Path, CheckedPack] = {}
        self.subjects: dict[str, Subject] = {}
        # For each open file: what its targets were worked out from, and those targets.
        self.placed: dict[str, tuple[object, list[Subject]]] = {}
        self.sent: dict[str, Sheet] = {}
        self.last_failure = ""

    def run(self) -> None:
        self._warm_up()
        has_garbage = True
        while has_garbage or not has_grown_past(_RETIRING_BYTES):
            with suppress(OvertakenError):
                self._catch_up_and_answer()
                if self._receive(_IDLE_SECONDS):
                    has_garbage = True
                elif has_garbage:
                    gc.collect()
                    has_garbage = False

    def _warm_up(self) -> None:
        """So that no edit waits for an import, and the first file need not wait for its packs."""
        if not self.takes_folders:
            for module in _USED_LATE:
                import_module(module)
        gc.freeze()
        gc.set_threshold(100_000, 20, 20)
        self._receive(0)
        for root in () if self.now.texts else self.now.roots[:1]:
            with suppress(OSError):
                self._project_of(Path(root), {}).refresh({})

    def _send(self, message: Update | Answer) -> None:
        pickle.dump(message, self.output)
        self.output.flush()

    def _publish(self, sheet: Sheet, *, is_news: bool = False) -> None:
        earlier = self.sent.get(sheet.subject)
        if is_news or earlier is None or earlier._replace(serial=sheet.serial) != sheet:
            self.sent[sheet.subject] = sheet
            self._send(sheet)

    def _receive(self, seconds: float) -> bool:
        """Takes all that has come. Only the last snapshot counts."""
        has_news = False
        with suppress(Empty):
            while True:
                message = self.inbox.get(timeout=0 if has_news else seconds)
                has_news = True
                if isinstance(message, Snapshot):
                    self.now = message
                else:
                    self.queries.append(message)
        return has_news

    def _catch_up_and_answer(self) -> None:
        try:
            self._catch_up()
        except OvertakenError:
            raise
        except Exception as error:
            # The next look at the disk would meet it again.
            if self.last_failure != (cause := cause_of_failure(error)):
                self.last_failure = cause
                self._send(Notice(cause, is_error=True))
        while self.queries:
            try:
                answer = self._answer(self.queries.pop(0))
            except Exception as error:
                self._send(Notice(cause_of_failure(error)))
                answer = Answer()
            self._send(answer)

    def _catch_up(self) -> None:
        now = self.now
        # A keystroke in a rule or in the configuration must not set off a long review either.
        waits_for_saves = self.takes_folders and not all(each.keeps_up for each in self.subjects.values())
        unsaved = {} if waits_for_saves else drafts_among(now.texts)
        names = set() if self.takes_folders else self._check_packs(unsaved)
        members: dict[Project, list[str]] = {}
        for path in now.texts:
            members.setdefault(self._project_of(Path(path).parent, unsaved), []).append(path)
        for project, paths in members.items():
            if not self.placed.keys() >= set(paths) or now.saves != self.saves:
                project.look_for_new_paths()
            project.refresh(unsaved)
            if not self.takes_folders:
                names.add(self._check_project(project, paths))
        self.saves = now.saves
        self._find_subjects(members)
        jobs = (job for project in members if project.plan for job in project.plan.jobs)
        names |= self.subjects.keys()
        self.sent = {name: sheet for name, sheet in self.sent.items() if name in names}
        self._send(Subjects(frozenset(names), any(not job.pack.layouts for job in jobs)))
        latest = next(reversed(list(now.texts)), "")
        for subject in sorted(self.subjects.values(), key=lambda each: not each.reads(latest)):
            self._review(subject, now)
        if self.now is not now:
            raise OvertakenError

    def _review(self, subject: Subject, now: Snapshot) -> None:
        def is_overtaken() -> bool:
            self._receive(0)
            # A folder takes long, and its review is still worth having after a keystroke.
            return self.now.saves != now.saves if subject.is_folder else self.now is not now

        with chdir(subject.project.folder):
            if is_due := subject.is_due(now):
                subject.run(now, self._publish, is_overtaken)
            earlier = self.sent.get(subject.name)
            # A folder's notes follow the edits that it is not reviewed for.
            own = {path: text for path, text in now.texts.items() if subject.reads(path)}
            if is_due or earlier is None or earlier.settled is not None or own != subject.shown_for:
                subject.shown_for = own
                self._publish(subject.sheet(now), is_news=True)

    def _check_packs(self, unsaved: Texts) -> set[str]:
        members: dict[Path, list[str]] = {}
        for path in self.now.texts:
            if folder := pack_holding(path):
                members.setdefault(folder, []).append(path)
        self.packs = {folder: each for folder, each in self.packs.items() if folder in members}
        for folder, paths in members.items():
            if is_due := folder not in self.packs or self.packs[folder].watch.has_changed(unsaved):
                self.packs[folder] = check_pack(folder, unsaved)
            checked, notes = self.packs[folder], Notes(self.now.texts, paths[-1])
            found = [notes.on_line(place, "warn", LOAD_WARNING, message) for place, message in checked.warnings]
            if error := checked.error:
                found.append(notes.on_line(error.place, "fail", LOAD_ERROR, error.message))
            self._publish(Sheet(f"pack {folder}", self.now.serial, found, frozenset(paths)), is_news=is_due)
        return {f"pack {folder}" for folder in members}

    def _project_of(self, folder: Path, unsaved: Texts) -> Project:
        if folder not in self.homes or self.homes[folder].watch.has_changed(unsaved):
            self.homes[folder] = home_of(folder, self.now.request, self.now.roots, unsaved)
        home = self.homes[folder]
        return self.projects.setdefault((home.folder, home.configuration), Project(home, self.now.request))

    def _check_project(self, project: Project, paths: list[str]) -> str:
        """Shows why the configuration or its packs do not load. Source that goes unreviewed must not look clean."""
        name, found = f"project {project.folder} {project.configuration}", []
        if error := project.error:
            notes = Notes(self.now.texts, project.configuration or paths[-1])
            found.append(notes.on_line(error.place, "fail", LOAD_ERROR, error.message))
            for path in filter(language_for, paths) if project.plan is None else ():
                found.append(notes.on_line(Place(path), "fail", NOT_REVIEWED, f"Not reviewed: {error}"))
        files = frozenset(path for path in paths if path == project.configuration)
        self._publish(Sheet(name, self.now.serial, found, files))
        return name

    def _find_subjects(self, members: dict[Project, list[str]]) -> None:
        texts, placed = self.now.texts, {}
        for project, paths in members.items():
            for path in paths:
                folder = os.path.dirname(path)
                beside = {each for each in texts if os.path.dirname(each) == folder}
                listing = os.stat(folder).st_mtime_ns if os.path.isdir(folder) else None
                grounds = (project.watch, texts[path], beside, listing)
                is_known = path in self.placed and self.placed[path][0] == grounds
                placed[path] = self.placed[path] if is_known else (grounds, self._subjects_of(project, path))
        self.placed = placed
        self.subjects = {subject.name: subject for _, found in placed.values() for subject in found}
        for subject in self.subjects.values():
            subject.files = [path for path, (_, found) in placed.items() if subject in found]

    def _subjects_of(self, project: Project, path: str) -> list[Subject]:
        plan, found = project.plan, []
        if plan is None:
            return []
        with chdir(project.folder):
            for number, job in enumerate(plan.jobs):
                if bool(job.pack.layouts) == self.takes_folders:
                    continue
                try:
                    locations = locations_of(job, path, self.now.texts)
                except RulecheckError as error:
                    self._send(Notice(f"{path}: {error}"))
                    continue
                for location in locations:
                    name = f"{project.folder} {number} {job.pack.name} {location.shown}"
                    known = self.subjects.get(name)
                    if known is None or known.plan is not plan or known.location != location:
                        self.subjects[name] = Subject(name, project, plan, job, location)
                    found.append(self.subjects[name])
        return found

    def _answer(self, query: Query) -> Answer:
        texts = self.now.texts
        paragraphs: list[str] = []
        actions: list[Action] = []
        fixed: dict[str, Rewritten] = {}
        can_fix = False
        for subject in (each for each in self.subjects.values() if each.reads(query.path)):
            with chdir(subject.project.folder):
                # A folder's review may be older than the text.
                is_current = not subject.is_folder or subject.has_seen(texts)
                if isinstance(query, HoverQuery):
                    if subject.review and is_current:
                        paragraphs += paragraphs_at(subject.review, query.path, query.point)
                elif isinstance(query, ActionQuery):
                    actions += actions_at(subject, query, texts) if is_current else ()
                    can_fix = can_fix or has_cures(subject)
                elif has_cures(subject):
                    files, remarks = fixed_files(subject, texts, fixed)
                    fixed |= {each.path: each for each in files}
                    for remark in remarks:
                        self._send(Notice(remark))
        return Answer(tuple(dict.fromkeys(paragraphs)), tuple(actions), can_fix, tuple(fixed.values()))


def _listen(source: BinaryIO, inbox: SimpleQueue[Snapshot | Query]) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(source))
    # The server has gone, so nobody waits for the review in hand.
    os._exit(0)


def main() -> None:
    source, output = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    # Nothing that is printed by the way may get among the messages.
    os.dup2(2, 1)
    inbox: SimpleQueue[Snapshot | Query] = SimpleQueue()
    threading.Thread(target=_listen, args=(source, inbox), daemon=True).start()
    with suppress(BrokenPipeError, KeyboardInterrupt):
        Worker(sys.argv[1] == "folders", inbox, output).run()
    os._exit(0)


if __name__ == "__main__":
    main()
