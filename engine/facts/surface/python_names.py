"""Looks up a dotted name as Python would: through modules, then the members of classes, or among the operators."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

from ..python.uses.records import Reference
from .surface import Found, Surface

Kind = Literal["module", "name", "member", "operator"]
_PLAIN_BASES = ("object", "Generic", "Protocol", "ABC")
_ON_EVERY_OBJECT = frozenset(dir(object))
_ON_EVERY_CLASS = frozenset(dir(type)) | {"__weakref__"}


def look_up(surface: Surface, reference: Reference) -> tuple[Found, Kind]:
    """The last part of the name that the surface knows about, or the first that it lacks."""
    prefix = f"{surface.layout.python_operators}."
    if reference.dotted.startswith(prefix):
        base, *overload = reference.dotted.removeprefix(prefix).split(".")[:2]
        found = surface.operator(f"{base}.*").found._replace(name=prefix + base)
        if overload and found.details is not None:
            found = surface.operator(f"{base}.{overload[0]}").found._replace(name=f"{found.name}.{overload[0]}")
        return found, "operator"
    parts = reference.dotted.split(".")
    found = surface.find_module(".".join(parts[: reference.modules]))
    if found.details is not None:
        found = found._replace(details={**found.details, "module": found.name})
    kind: Kind = "module"
    for part in parts[reference.modules :]:
        details, name = found.details or {}, f"{found.name}.{part}"
        if part in _ON_EVERY_OBJECT:
            break
        if "module" in details:
            found, kind = surface.find_attribute(details["module"], part)._replace(name=name), "name"
        elif "home" in details and part not in _ON_EVERY_CLASS:
            found, kind = _member(surface, details, part)._replace(name=name), "member"
        else:
            break
    if found.details and "home" in found.details and "deprecated" not in found.details:
        module, path = found.details["home"]
        # A class is often deprecated through its constructor.
        constructor = surface.contents.group("modules", module).get(f"{path}.__init__", {})
        found = found._replace(details={**found.details, **constructor})
    return found, kind


def _member(surface: Surface, owner: dict[str, Any], name: str) -> Found:
    doubt = None
    for each in _lineage(surface, owner, []):
        if each is None:
            doubt = f"a base of `{owner['home'][1]}` could not be read"
            continue
        module, path = each["home"]
        if (details := surface.contents.group("modules", module).get(f"{path}.{name}")) is not None:
            return Found(name, details)
    return Found(name, doubt=doubt)


def _lineage(surface: Surface, details: dict[str, Any], seen: list[Any]) -> Iterator[dict[str, Any] | None]:
    """A class and its bases. None for a base that is not a class of the library's."""
    if "home" not in details:
        yield None
    elif details["home"] not in seen:
        seen.append(details["home"])
        yield details
        module = details["home"][0]
        for base in details["bases"]:
            if base.rpartition(".")[2] not in _PLAIN_BASES:
                found, _ = look_up(surface, Reference(f"{module}.{base.split('.')[0]}", module.count(".") + 1))
                for part in base.split(".")[1:]:
                    inside = (found.details or {}).get("module")
                    found = surface.find_attribute(inside, part) if inside else Found(base)
                yield from _lineage(surface, found.details or {}, seen)
