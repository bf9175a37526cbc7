"""The functions and methods that every pack has, whatever its subject."""

from __future__ import annotations

import math
import re
from functools import lru_cache
from typing import Any

from . import limits
from .errors import EvaluationError
from .lists import items_of
from .values import (
    Unknown,
    joined,
    require_length,
    show,
    takes_incomplete,
)
from .vocabulary import function, global_name, method_of

LAZY = frozenset({"any", "all", "first"})
ACCEPTS_UNKNOWN = frozenset({"known", "str"})
# For the load-time checks: these return an item of their list, or a list of the same items.
RETURNS_ITEM = frozenset({"first", "last", "most"})
RETURNS_SAME = frozenset({"unique", "sorted", "present"})


@global_name
def inf() -> float:
    """Infinity."""
    return math.inf


@function
def unknown(reason: str) -> Any:
    """The unknown value. The report shows the reason, so say what is missing and how to supply it."""
    return Unknown(show(reason))


@function
def range_(start: int, stop: int | None = None) -> list[int]:
    """Whole numbers from `start` up to `stop`, or from 0 up to `start`."""
    numbers = range(start) if stop is None else range(start, stop)
    require_length(numbers.stop - numbers.start)
    return list(numbers)


@function
def abs_(number: float | None) -> float | None:
    """The number without its sign."""
    return None if number is None else abs(number)


@function
def round_(number: float | None, digits: int = 0) -> float | None:
    """The number, rounded."""
    return None if number is None else round(number, max(-20, min(digits, 20)) or None)


@function
def number(value: Any) -> float | None:
    """The number that the value is or spells, or none."""
    if isinstance(value, int | float):
        return value
    try:
        return int(value) if re.fullmatch(r"-?\d{1,30}", value) else float(value)
    except (TypeError, ValueError):
        return None


@function
def str_(value: Any) -> str:
    """The value as evidence prints it."""
    return show(value)


@function
@takes_incomplete
def is_list(value: Any) -> bool:
    """Whether the value is a list."""
    return isinstance(value, list | tuple)


@function
@takes_incomplete
def is_record(value: Any) -> bool:
    """Whether the value is a record of keys and values."""
    return isinstance(value, dict)


@function
@takes_incomplete
def is_text(value: Any) -> bool:
    """Whether the value is text."""
    return isinstance(value, str)


@function
def version(value: Any) -> list[int] | None:
    """The numbers of the first version in the text, for comparing: `version("2.10") > version("2.9")`."""
    found = re.search(r"\d{1,9}(\.\d{1,9})*", show(value))
    return [int(part) for part in found[0].split(".")] if found else None


@function
def plural(count: Any, noun: str) -> str:
    """`3 tiles` or `1 tile`, from a number or a list."""
    count = count if isinstance(count, int) else len(count or ())
    return f"{count} {noun}{'' if count == 1 else 'es' if noun.endswith(('s', 'ch', 'x')) else 's'}"


@function
def listed(items: Any, limit: int = 6, quote: str = "`") -> str:
    """The items in backticks, as prose: `a`, `b` and 3 more."""
    every = list(items_of(items))
    words = [f"{quote}{show(item)}{quote}" for item in every[:limit]]
    words += [f"{len(every) - limit} more"] if len(every) > limit else []
    return joined(" and ", filter(None, [joined(", ", words[:-1]), *words[-1:]]))


@function
def size(count: float | None) -> str:
    """A number of bytes for people: `1.5 KiB`."""
    if count is None:
        return "an unknown size"
    scale, unit = (1 << 20, "MiB") if count >= 1 << 20 else (1 << 10, "KiB") if count >= 1 << 10 else (1, "bytes")
    return f"{round(count / scale, 2):g} {unit}"


@function
def brief(value: Any, width: int = 60) -> str:
    """The value on one line, cut to a width."""
    text = " ".join(show(value).split())
    return text if len(text) <= width else text[: width - 1] + "…"


def _written_out(pattern: str) -> int:
    """About how long the pattern is once each `{n}` is n copies, which is how the regex module compiles it."""
    lengths, latest = [0], 0
    for token in re.finditer(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{(\d{1,12})(?:,\d*)?\}|\S", pattern, re.DOTALL):
        if token[1]:
            lengths[-1] += latest * max(int(token[1]) - 1, 0)
        elif token[0] == "(":
            lengths.append(0)
        else:
            latest = lengths.pop() if token[0] == ")" and len(lengths) > 1 else 1
            lengths[-1] += latest
    return sum(lengths)


@lru_cache(maxsize=512)
def compile_pattern(pattern: str) -> Any:
    import regex

    if "{" in pattern and _written_out(pattern) > limits.REGEX_LENGTH:
        raise EvaluationError(f"the repeats in `{pattern}` pass the limit of {limits.REGEX_LENGTH:,} characters")
    try:
        return regex.compile(pattern, regex.MULTILINE)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        raise EvaluationError(f"bad regular expression `{pattern}`: {error}") from None


def search_all(pattern: str, text: str, *, once: bool = False) -> list[Any]:
    """Match objects, under the time limit."""
    compiled = compile_pattern(pattern)
    try:
        if once:
            return [found] if (found := compiled.search(text, timeout=limits.REGEX_SECONDS)) else []
        return list(compiled.finditer(text, timeout=limits.REGEX_SECONDS))
    except TimeoutError:
        raise EvaluationError(f"`{pattern}` passed the limit of {limits.REGEX_SECONDS:g} s for a pattern") from None


@method_of("str")
def matches(text: str, pattern: str) -> bool:
    """Whether the regular expression is found anywhere in the text."""
    return bool(search_all(pattern, text, once=True))


@method_of("str")
def find_all(text: str, pattern: str) -> list[str]:
    """Every match of the regular expression, or of its first group if it has one."""
    return [found[1 if found.re.groups else 0] for found in search_all(pattern, text)]


@method_of("str")
def lower(text: str) -> str:
    """In lower case."""
    return text.lower()


@method_of("str")
def upper(text: str) -> str:
    """In upper case."""
    return text.upper()


@method_of("str")
def strip(text: str, characters: str | None = None) -> str:
    """Without spaces, or the given characters, at either end."""
    return text.strip(characters)


@method_of("str")
def startswith(text: str, prefix: Any) -> bool:
    """Whether it starts with the prefix, or with one of a list."""
    return text.startswith(prefix if isinstance(prefix, str) else tuple(items_of(prefix)))


@method_of("str")
def endswith(text: str, suffix: Any) -> bool:
    """Whether it ends with the suffix, or with one of a list."""
    return text.endswith(suffix if isinstance(suffix, str) else tuple(items_of(suffix)))


@method_of("str")
def removeprefix(text: str, prefix: str) -> str:
    """Without the prefix."""
    return text.removeprefix(prefix)


@method_of("str")
def removesuffix(text: str, suffix: str) -> str:
    """Without the suffix."""
    return text.removesuffix(suffix)


@method_of("str")
def split(text: str, separator: str | None = None) -> list[str]:
    """The parts between separators, or between spaces."""
    return text.split(separator)


@method_of("str")
def replace(text: str, old: str, new: str) -> str:
    """With every `old` replaced."""
    require_length(len(text) + text.count(old) * len(new))
    return text.replace(old, new)


@method_of("str")
def join(text: str, items: Any) -> str:
    """The items that are not none, with this text between them."""
    return joined(text, (item for item in items_of(items) if item is not None))


@method_of("dict")
def keys(record: dict[Any, Any]) -> list[str]:
    """The keys, in order."""
    return list(record)


@method_of("dict")
def values(record: dict[Any, Any]) -> list[Any]:
    """The values, in order."""
    return list(record.values())


@method_of("dict")
def items_(record: dict[Any, Any]) -> list[Any]:
    """Pairs of key and value, for `for key, value in record.items()`."""
    return [list(pair) for pair in record.items()]


@method_of("dict")
@takes_incomplete
def get(record: dict[Any, Any], key: Any, default: Any = None) -> Any:
    """The value under a key, or the default."""
    return record.get(key, default)
