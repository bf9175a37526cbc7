"""Validates documents against the JSON Schemas, and words the first mistake for a person."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path
from typing import Any

from .documents import Mapping, place_of
from .errors import Place, RulecheckError, suggestion

FORMAT = 1
_TYPE_WORDS = {
    "object": "a mapping of keys to values",
    "array": "a list",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "null": "empty",
}
# What other rule engines call our keys.
_OUR_WORD = {"message": "evidence", "condition": "where", "description": "rationale"}


def schema_path(name: str) -> Path:
    from rulecheck import schemas

    return Path(schemas.__file__).with_name(f"{name}.schema.json")


@cache
def load_schema(name: str) -> dict[str, Any]:
    schema: dict[str, Any] = json.loads(schema_path(name).read_text("utf-8"))
    return schema


@cache
def _validator(name: str) -> Any:
    from jsonschema import Draft202012Validator, validators

    # JSON Schema takes `2.0` for a whole number, and Python does not.
    types = Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int)
    validator = validators.extend(Draft202012Validator, type_checker=types)  # type: ignore[no-untyped-call]
    return validator(load_schema(name))


def require_known_format(document: Any, path: str) -> None:
    written = document.get("format") if isinstance(document, dict) else None
    if isinstance(written, int) and written > FORMAT:
        message = f"this file has format {written}, and this rulecheck reads up to format {FORMAT}. Upgrade rulecheck."
        raise RulecheckError(message, place_of(document, ["format"], Place(path)))


def validate(document: Any, name: str, path: str) -> None:
    if document is None:
        raise RulecheckError(f"the file is empty, but should hold a {name}", Place(path))
    require_known_format(document, path)
    # A misspelt key also shows as a missing one; the misspelling is the cause.
    errors = sorted(_validator(name).iter_errors(document), key=lambda error: error.validator != "additionalProperties")
    if not errors:
        return
    error = errors[0]
    keys = list(error.absolute_path)
    place = place_of(document, keys, Place(path))
    named = [key for key in keys if isinstance(key, str)]
    subject = f"`{named[-1]}`" if named else "the file"
    if error.validator == "additionalProperties":
        known = error.schema.get("properties", {})
        key = next(key for key in error.instance if key not in known)
        place = error.instance.at(key) if isinstance(error.instance, Mapping) else place
        advice = f" Did you mean `{_OUR_WORD[key]}`?" if _OUR_WORD.get(key) in known else suggestion(key, known)
        message = f"unknown key `{key}`.{advice}"
    elif error.validator == "required":
        message = f"the key `{next(key for key in error.validator_value if key not in error.instance)}` is missing"
    elif error.validator == "enum":
        message = f"{subject} cannot be `{error.instance}`.{suggestion(error.instance, error.validator_value)}"
    elif error.validator == "type":
        wanted = error.validator_value if isinstance(error.validator_value, list) else [error.validator_value]
        message = f"{subject} must be {' or '.join(_TYPE_WORDS[word] for word in wanted)}"
        if "string" in wanted and isinstance(error.instance, dict | list):
            message += ". Text that starts with a bracket, or holds `: `, goes in quotes."
    elif error.validator == "pattern":
        message = f"`{error.instance}` is not allowed here: it must match {error.validator_value}"
    else:
        message = f"{subject}: {error.message}"
    raise RulecheckError(message, place)
