"""The entry point. It imports the rest of rulecheck only once Ctrl-C is taken care of."""

from __future__ import annotations

import gc
import os
import signal
import sys

_INTERRUPTED = 130


def run(arguments: list[str]) -> int:
    from .dispatch import dispatch

    try:
        return dispatch(arguments)
    except KeyboardInterrupt:
        return _INTERRUPTED


# CPython keeps frames in chunks of 16 KiB, and asks the system for one at each call that crosses the end of another.
# Deep evaluation does that thousands of times. A frame this large gets a chunk with room for all those above it.
run.__code__ = run.__code__.replace(co_stacksize=1 << 17)


def _end_at_once(*_: object) -> None:
    os._exit(_INTERRUPTED)


def main() -> None:
    # Before and after the command there is nothing to clean up, and an import may wrap or swallow a KeyboardInterrupt.
    usual = signal.getsignal(signal.SIGINT)
    abrupt = usual if usual == signal.SIG_IGN else _end_at_once
    signal.signal(signal.SIGINT, abrupt)
    # Imports and reviews make many objects and few cycles. The review of one file ends before the first collection.
    gc.set_threshold(600_000, 20, 20)
    from . import dispatch, streams  # noqa: F401

    streams.prepare_streams()
    gc.freeze()
    signal.signal(signal.SIGINT, usual)
    status = run(sys.argv[1:])
    signal.signal(signal.SIGINT, abrupt)
    # Nor is it worth freeing them one by one on the way out.
    gc.freeze()
    sys.exit(status)
