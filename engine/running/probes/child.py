"""One child process that serves the probes of one script."""

from __future__ import annotations

import contextlib
import json
import os
import queue
import signal
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import Any

from rulecheck.dsl import limits

from ...facts.probes import ProbeResult

_WORKER = Path(__file__).with_name("worker.py")
_GRACE_SECONDS = 10


class Child:
    def __init__(self, python: str, script: Path, environment: dict[str, str]) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="rulecheck-", ignore_cleanup_errors=True)
        self.log = tempfile.TemporaryFile()  # noqa: SIM115
        # The child watches this pipe, which closes however rulecheck ends.
        watched, self.lifeline = os.pipe()
        supervised = os.name == "posix"
        search_path = os.pathsep.join(
            os.path.abspath(each) for each in os.environ.get("PYTHONPATH", "").split(os.pathsep) if each
        )
        own = {"TMPDIR": self.scratch.name, "PYTHONDONTWRITEBYTECODE": "1", "PYTHONPATH": search_path}
        self.process = subprocess.Popen(
            [python, str(_WORKER), str(script.resolve()), str(watched if supervised else -1)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            cwd=self.scratch.name,
            env={**os.environ, **environment, **own},
            pass_fds=[watched] if supervised else [],
            start_new_session=supervised,
        )
        os.close(watched)
        self.lines: queue.Queue[bytes] = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()
        self.alive = True

    def _listen(self) -> None:
        assert self.process.stdout is not None
        with self.process.stdout as replies:
            while line := replies.readline(limits.FILE_BYTES):
                self.lines.put(line)
        self.lines.put(b"")

    def ask(self, name: str, facts: Any, seconds: float) -> ProbeResult:
        assert self.process.stdin is not None
        with contextlib.suppress(OSError):  # A child that has died shows as such below.
            self.process.stdin.write(json.dumps({"name": name, "facts": facts}).encode() + b"\n")
            self.process.stdin.flush()
        return self.reply(seconds)

    def reply(self, seconds: float) -> ProbeResult:
        try:
            answer = json.loads(self.lines.get(timeout=seconds))
        except queue.Empty:
            self.stop()
            return ProbeResult("timeout", None, f"it hung, and was stopped after {seconds:g} s")
        except ValueError:
            return ProbeResult("crashed", None, self._death())
        return (
            ProbeResult("raised", None, answer["error"])
            if "error" in answer
            else ProbeResult("ok", answer["value"], None)
        )

    def _death(self) -> str:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(_GRACE_SECONDS)
        self.log.seek(max(self.log.seek(0, os.SEEK_END) - 300, 0))
        last_words = self.log.read().decode("utf-8", "replace").strip().rpartition("\n")[2]
        self.stop()
        status = self.process.returncode
        number = status - 128 if status > 128 else -status
        if number in signal.Signals.__members__.values():
            return (
                f"the process crashed with {signal.Signals(number).name} ({(signal.strsignal(number) or '').lower()})"
            )
        return f"the process exited with status {status}" + (f" after printing `{last_words}`" if last_words else "")

    def stop(self) -> None:
        if not self.alive:
            return
        self.alive = False
        os.close(self.lifeline)
        try:
            self.process.wait(_GRACE_SECONDS if os.name == "posix" else 0)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        with contextlib.suppress(OSError):
            assert self.process.stdin is not None
            self.process.stdin.close()
        self.log.close()
        self.scratch.cleanup()
