"""Shares a list of work with a forked copy of this process."""

from __future__ import annotations

import gc
import mmap
import os
import pickle
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import BinaryIO, NoReturn, TypeVar

T = TypeVar("T")
R = TypeVar("R")


def from_both_ends(items: Sequence[T], here: Callable[[T], object], there: Callable[[Iterator[T]], R]) -> R | None:
    """This process works from the first item on, and the copy from the last one back, until they meet.

    Returns what `there` made of the copy's items. None if the copy failed: its items are then still to do.
    """
    taken = mmap.mmap(-1, len(items) + 1)

    def claimed(numbers: Iterable[int]) -> Iterator[T]:
        # Both may take the item at which they meet, which costs only time.
        for number in numbers:
            if taken[number]:
                return
            taken[number] = 1
            yield items[number]

    reading, writing = os.pipe()
    with taken, open(reading, "rb") as receiver, _collector_paused():
        with open(writing, "wb") as sender:
            try:
                copy = os.fork()
            except OSError:
                return None
            if not copy:
                receiver.close()
                _send_and_exit(sender, lambda: there(claimed(reversed(range(len(items))))))
        try:
            for item in claimed(range(len(items))):
                here(item)
            return _received(receiver)
        finally:
            with suppress(OSError):  # Where SIGCHLD is ignored, the copy may be gone already.
                os.kill(copy, signal.SIGKILL)
                os.waitpid(copy, 0)


def _send_and_exit(sender: BinaryIO, work: Callable[[], object]) -> NoReturn:
    """Whatever goes wrong here, the parent meets it again when it does the work itself."""
    try:
        pickle.dump(work(), sender)
        sender.flush()
    finally:
        os._exit(0)


def _received(receiver: BinaryIO) -> R | None:
    try:
        result: R = pickle.load(receiver)
    except (EOFError, pickle.UnpicklingError):
        return None
    return result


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
