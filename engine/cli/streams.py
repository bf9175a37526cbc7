"""Makes the standard streams safe to use, however the program was started and whoever reads them."""

from __future__ import annotations

import io
import os
import sys


class _Output(io.TextIOWrapper):
    def write(self, text: str) -> int:
        try:
            super().write(text)
            self.flush()
        except OSError as error:
            # Nothing more can be written, also not by Python's own flush at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            # A reader that has seen enough, such as `head`, does not change the result.
            if not isinstance(error, BrokenPipeError):
                raise
        return len(text)


def prepare_streams() -> None:
    """A closed stream becomes the null device. In this order each takes its own number, so that no later file does."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name)
        if stream is None:
            number = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(number, True)
            stream = os.fdopen(number, mode, closefd=False)
        if mode == "w" and isinstance(stream, io.TextIOWrapper):
            stream = _Output(open(stream.fileno(), "wb", closefd=False), encoding="utf-8", errors="replace")  # noqa: SIM115
        setattr(sys, name, stream)
