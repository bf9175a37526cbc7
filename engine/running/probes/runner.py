"""Shares children among a pack's probes, and restarts one after a crash."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rulecheck.dsl.errors import RulecheckError
from rulecheck.dsl.model import Pack

from ...facts.probes import ProbeResult
from .child import Child

_DEFAULT_SECONDS = 60
_START_SECONDS = 300
_FIND_MISSING = "import importlib.util as u, sys; print(*[n for n in sys.argv[1:] if not u.find_spec(n)])"


class ProcessRunner:
    def __init__(self, pack: Pack, python: str | None, seconds: float | None, progress: Callable[[str], None]) -> None:
        found = shutil.which(python or sys.executable)
        if found is None:
            raise RulecheckError(f"--python names {python}, which is not a program")
        # Not resolved: a virtual environment is known by the path of its link.
        self.python = os.path.abspath(found)
        self.pack, self.seconds, self.progress = pack, seconds, progress
        self.specs: dict[str, dict[str, Any]] = pack.settings.get("probes", {})
        self.children: dict[str, Child] = {}
        self.failed_starts: dict[str, ProbeResult] = {}
        self.target: str | None = None
        for spec in self.specs.values():
            self._require_installed(spec)

    def _require_installed(self, spec: dict[str, Any]) -> None:
        command = [self.python, "-c", _FIND_MISSING, *spec.get("needs", ())]
        try:
            run = subprocess.run(
                command, capture_output=True, text=True, timeout=_START_SECONDS, cwd=Path(__file__).parent
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise RulecheckError(f"cannot run {self.python}: {error}") from None
        if run.returncode:
            raise RulecheckError(f"{self.python} does not work as Python: {run.stderr.strip()[-200:]}")
        if missing := run.stdout.split():
            install = f"{self.python} -m pip install {spec.get('install') or ' '.join(missing)}"
            message = (
                f"--run needs {' and '.join(missing)}. Install with `{install}`, or name another Python with --python."
            )
            raise RulecheckError(message)

    def run(self, target: str, script: str, name: str, facts: Any, label: str) -> ProbeResult:
        if target != self.target:
            self.target = target
            for each in [each for each, spec in self.specs.items() if spec.get("fresh_for_each_target")]:
                self._stop(each)
        self.progress(label)
        failure = self._start(script)
        if failure:
            return failure
        result = self.children[script].ask(
            name, facts, self.seconds or self.specs[script].get("seconds", _DEFAULT_SECONDS)
        )
        if isinstance(result.value, dict) and result.value.get("restart"):
            self._stop(script)
        return result

    def _start(self, script: str) -> ProbeResult | None:
        """A script that cannot be loaded is tried once."""
        if script not in self.failed_starts and not (script in self.children and self.children[script].alive):
            spec = self.specs[script]
            environment = {name: str(value) for name, value in spec.get("env", {}).items()}
            child = self.children[script] = Child(self.python, self.pack.own_file(spec["script"]), environment)
            if (ready := child.reply(_START_SECONDS)).status != "ok":
                self.failed_starts[script] = ProbeResult(
                    ready.status, None, f"the probes could not start: {ready.message}"
                )
                child.stop()
        return self.failed_starts.get(script)

    def _stop(self, script: str) -> None:
        if script in self.children:
            self.children.pop(script).stop()

    def close(self) -> None:
        for script in list(self.children):
            self._stop(script)
