"""Shares a list of work with a forked copy of this process."""

from __future__ import annotations

import gc
import mmap
import os
import pickle
import select
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, BinaryIO, NoReturn, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# How long to wait for the copy's last item. One that takes longer is likely to need what this process already has.
_PATIENCE_SECONDS = 0.2


def from_both_ends(items: Sequence[T], here: Callable[[T], object], there: Callable[[T], R], kept: int = 0) -> list[R]:
    """This process works from the first item on, and the copy from the last one back, until they meet.

    The copy leaves the first `kept` items alone. Returns what `there` made of those that it finished. The caller must
    be ready to do any item that is left over, as after the copy's death.
    """
    taken = mmap.mmap(-1, len(items) + 1)

    def claimed(numbers: Iterable[int]) -> Iterator[T]:
        # Both may take the item at which they meet, which costs only time.
        for number in numbers:
            if taken[number]:
                return
            taken[number] = 1
            yield items[number]

    # Nothing is sent through the pipe: it closes when the copy is done.
    ended, alive = os.pipe()
    with taken, open(ended, "rb"), _collector_paused(), ExitStack() as files:
        with open(alive, "wb") as sign_of_life:
            try:
                results = files.enter_context(open(os.memfd_create("results"), "w+b"))
                copy = os.fork()
            except OSError:
                return []
            if not copy:
                _deliver_and_exit(map(there, claimed(reversed(range(kept, len(items))))), results, sign_of_life)
        try:
            for item in claimed(range(len(items))):
                here(item)
            select.select([ended], [], [], _PATIENCE_SECONDS)
        finally:
            with suppress(OSError):  # Where SIGCHLD is ignored, the copy may be gone already.
                os.kill(copy, signal.SIGKILL)
                os.waitpid(copy, 0)
        return _delivered(results)


def _deliver_and_exit(work: Iterator[object], results: BinaryIO, sign_of_life: BinaryIO) -> NoReturn:
    """Whatever goes wrong here, the parent meets it again when it does the work itself."""
    parent = os.getppid()
    try:
        for result in work:
            pickle.dump(result, results)
            results.flush()
            if os.getppid() != parent:
                break
        sign_of_life.close()
    finally:
        os._exit(0)


def _delivered(results: BinaryIO) -> list[Any]:
    """The last may be cut short."""
    found = []
    results.seek(0)
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            found.append(pickle.load(results))
    return found


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Nearly all that such work makes is kept, and a collection would also copy the pages that the processes share."""
    gc.disable()
    try:
        yield
    finally:
        # This moves everything to the oldest generation, so that the next collection does not make up for the pause.
        gc.freeze()
        gc.unfreeze()
        gc.enable()
