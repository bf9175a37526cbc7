"""The last line of defence against a pack or a target that takes too long or too much memory.

It counts processor time, so waiting for a probe is free. It needs the main thread of a POSIX process; elsewhere only
the limits on steps and sizes hold.
"""

from __future__ import annotations

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rulecheck.dsl import limits
from rulecheck.dsl.errors import EvaluationError

_INTERVAL_SECONDS = 0.05


def _peak_bytes() -> int:
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def has_grown_past(count: int) -> bool:
    """Whether the process has ever held so many bytes, where that can be told."""
    return hasattr(signal, "setitimer") and _peak_bytes() > count


@contextmanager
def watched(seconds: float) -> Iterator[None]:
    """Raises EvaluationError in the block once it passes a limit. An inner block is under the outer one's limits."""
    available = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    if not available or signal.getitimer(signal.ITIMER_VIRTUAL)[1]:
        yield
        return
    deadline, ceiling = time.thread_time() + seconds, _peak_bytes() + limits.MEMORY_BYTES

    def look(_signal: int, _frame: object) -> None:
        if time.thread_time() > deadline:
            raise EvaluationError(f"it passed the limit of {seconds:g} s")
        if _peak_bytes() > ceiling:
            raise EvaluationError(f"it passed the limit of {limits.MEMORY_BYTES >> 20:,} MiB of memory")

    previous = signal.signal(signal.SIGVTALRM, look)
    signal.setitimer(signal.ITIMER_VIRTUAL, _INTERVAL_SECONDS, _INTERVAL_SECONDS)
    try:
        yield
    except MemoryError:
        raise EvaluationError("it ran out of memory") from None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, signal.SIG_IGN if previous == signal.SIG_DFL else previous)
