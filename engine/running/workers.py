"""Reviews many targets in several processes. The results are those of one process, in the same order."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import Pack

from ..options.settings import Settings
from ..packs import load_pack
from ..report import Report
from ..source.targets import Location
from .reviewing import review_or_error

_LARGEST_BATCH = 8
_work: list[tuple[Pack, Settings]] = []


def _start(folder: Path, settings: Settings) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _work.append((load_pack(folder), settings))


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _review(batch: list[Location]) -> list[Report | RulecheckError]:
    pack, settings = _work[-1]
    return [review_or_error(pack, location, settings) for location in batch]


def review_in_parallel(
    pack: Pack, locations: list[Location], settings: Settings, processes: int
) -> Iterator[Report | RulecheckError]:
    size = max(1, min(_LARGEST_BATCH, len(locations) // (4 * processes)))
    batches = [locations[start : start + size] for start in range(0, len(locations), size)]
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(processes, initializer=_start, initargs=(pack.folder, settings))
    lost: list[Location] = []
    try:
        for batch, future in [(batch, pool.submit(_review, batch)) for batch in batches]:
            try:
                yield from future.result()
            except BrokenProcessPool:
                lost += batch
    except BrokenProcessPool:
        lost = locations
    finally:
        # After Ctrl-C, nobody waits for the batches in progress.
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        pool.shutdown(cancel_futures=True)
    for location in lost:
        yield review_or_error(pack, location._replace(unreadable="a worker process was killed"), settings)
    if lost:
        message = f"a worker process was killed, so {len(lost)} targets were not reviewed, from {lost[0].shown} on"
        yield RulecheckError(f"{message}. If memory is short, pass a lower --jobs.")
