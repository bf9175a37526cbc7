"""The server's end of one worker process."""

from __future__ import annotations

import asyncio
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from .messages import Answer, Lane, Notice, Query, Snapshot, Update


class Link:
    """Its methods and `hear` run on the event loop. Threads do the reading and writing, which may block."""

    def __init__(self, lane: Lane, first: Snapshot, hear: Callable[[Update], None]) -> None:
        self._hear = hear
        self._loop = asyncio.get_running_loop()
        # `-P` keeps the current folder, which may be a target, out of the search for modules.
        command = [sys.executable, "-P", "-m", f"{__package__}.worker", lane]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._writer = ThreadPoolExecutor(1)
        self._waiting: deque[asyncio.Future[Answer]] = deque()
        self.is_alive = True
        self.send(first)
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, message: Snapshot | Query) -> None:
        if self.is_alive:
            self._writer.submit(self._write, message)

    async def ask(self, query: Query) -> Answer:
        if not self.is_alive:
            return Answer()
        answer: asyncio.Future[Answer] = self._loop.create_future()
        self._waiting.append(answer)
        self.send(query)
        return await answer

    def close(self) -> None:
        self.is_alive = False
        self._process.kill()
        self._process.wait()

    def _write(self, message: Snapshot | Query) -> None:
        assert self._process.stdin is not None
        # If the worker has ended, the reader finds out.
        with suppress(OSError):
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()

    def _read(self) -> None:
        assert self._process.stdout is not None
        # The loop is closed once the server has ended.
        with suppress(RuntimeError), self._process.stdout as source:
            with suppress(EOFError, pickle.UnpicklingError):
                while True:
                    self._loop.call_soon_threadsafe(self._take, pickle.load(source))
            self._loop.call_soon_threadsafe(self._end, self._process.wait())

    def _take(self, message: Update | Answer) -> None:
        if not isinstance(message, Answer):
            self._hear(message)
        elif not (answer := self._waiting.popleft()).cancelled():
            answer.set_result(message)

    def _end(self, status: int) -> None:
        if status and self.is_alive:
            cause = f"The review stopped with status {status}, so findings may be out of date."
            self._hear(Notice(f"{cause} It starts again when a file is saved or edited.", is_error=True))
        self.is_alive = False
        self._writer.shutdown(wait=False)
        while self._waiting:
            self._take(Answer())
