"""Our quicker `dataclass` behaves as the standard one does."""

import dataclasses

import pytest

from rulecheck.dsl.classes import dataclass

BODIES = {
    "no fields": dict,
    "one field": lambda: {"a": 1},
    "hidden fields": lambda: {
        "a": 1,
        "b": dataclasses.field(default=2, compare=False),
        "c": dataclasses.field(default=3, repr=False),
        "d": dataclasses.field(default=4, hash=False),
    },
    "own equality": lambda: {"a": 1, "__eq__": lambda self, other: True},
    "own hash and repr": lambda: {"a": 1, "__hash__": lambda self: 7, "__repr__": lambda self: "own"},
}


def behaviour(decorator, body):
    names = [name for name in body if len(name) == 1]
    cls = decorator(type("Sample", (), {**body, "__annotations__": dict.fromkeys(names, int)}))
    samples = [cls(), cls(), *(cls(**{name: 9}) for name in names)]
    hashing = cls.__hash__
    return (
        cls.__repr__ is object.__repr__ or [repr(each) for each in samples],
        [samples[0] == other for other in (*samples, 1, (1,))],
        hashing if hashing in (None, object.__hash__) else [hash(each) for each in samples],
        "__setattr__" in vars(cls),
    )


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize(
    "options", [{}, {"frozen": True}, {"eq": False}, {"eq": False, "repr": False}, {"frozen": True, "slots": True}]
)
def test_it_behaves_as_the_standard_one(body, options):
    assert behaviour(dataclass(**options), BODIES[body]()) == behaviour(
        dataclasses.dataclass(**options), BODIES[body]()
    )
