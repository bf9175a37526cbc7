"""The program that runs in the child: loads one probe script, and answers requests as lines of JSON.

It runs under the interpreter that `--python` names, where rulecheck may not be installed, so it uses only the
standard library.
"""

from __future__ import annotations

import contextlib
import importlib.util
import json
import os
import select
import signal
import sys
import traceback
from pathlib import Path
from typing import Any, NoReturn, TextIO

_SET_CHILD_SUBREAPER = 36


def supervise(lifeline: int) -> None:
    """Forks. The parent stays behind, and kills every descendant once the worker ends or rulecheck goes away."""
    if sys.platform == "linux":
        import ctypes

        # Orphans then come to this process, even those that left its session.
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    worker = os.fork()
    if worker == 0:
        os.close(lifeline)
        os.setpgid(0, 0)
        return
    status = None
    while status is None and not select.select([lifeline], [], [], 0.02)[0]:
        ended, code = os.waitpid(worker, os.WNOHANG)
        status = os.waitstatus_to_exitcode(code) if ended else None
    _kill_descendants(worker)
    _end_as(status or 0)


def _kill_descendants(worker: int) -> None:
    for kill in (os.killpg, os.kill):
        with contextlib.suppress(OSError):
            kill(worker, signal.SIGKILL)
    with contextlib.suppress(OSError):
        while True:
            for orphan in _own_children():
                with contextlib.suppress(OSError):
                    os.kill(orphan, signal.SIGKILL)
            os.wait()


def _own_children() -> list[int]:
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            if int(status.read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(status.parent.name))
    return found


def _end_as(status: int) -> NoReturn:
    """As a shell does: 128 and the signal's number."""
    os._exit(128 - status if status < 0 else status)


def describe(error: BaseException) -> str:
    return " ".join(traceback.format_exception_only(type(error), error)[0].split())[:400]


def serve(script: str, requests: TextIO, replies: TextIO) -> None:
    def reply(**fields: Any) -> None:
        replies.write(json.dumps(fields, default=str) + "\n")
        replies.flush()

    sys.path[0] = os.path.dirname(script)
    spec = importlib.util.spec_from_file_location(Path(script).stem, script)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException as error:
        reply(error=describe(error))
        return
    reply(value="ready")
    for line in requests:
        request = json.loads(line)
        try:
            reply(value=getattr(module, request["name"])(request["facts"]))
        except BaseException as error:
            reply(error=describe(error))


def main() -> None:
    script, lifeline = sys.argv[1], int(sys.argv[2])
    if lifeline >= 0:
        supervise(lifeline)
    # What a probe prints or reads must not touch the protocol.
    requests, replies = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    serve(script, requests, replies)


if __name__ == "__main__":
    main()
