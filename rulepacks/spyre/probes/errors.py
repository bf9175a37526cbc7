"""What the probes share."""

from typing import Any

Facts = dict[str, Any]


class CannotRunError(Exception):
    """Says why an experiment cannot be made. It is no verdict on the kernel."""


def in_words(error: BaseException) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:200]}".strip(": ")
