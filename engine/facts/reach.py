"""What a function calls, through its helpers, and which results flow into which calls. The same for every language."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Any

from rulecheck.dsl.vocabulary import fact_method, fact_type

from ..source.nodes import Span
from ..source.targets import as_words


@fact_type
@dataclass(eq=False)
class ReachedCall:
    """A call that a function makes, itself or in a helper."""

    name: Annotated[str, "The name, without qualifiers."]
    args: Annotated[list[str], "The arguments as text."]
    words: Annotated[list[str], "The identifiers in its arguments, and the words of their strings."]
    always: Annotated[bool, "Whether every path that does any work makes it. A loop is taken to run."]
    inputs: Annotated[list[ReachedCall], "The calls whose results flow into its receiver or its arguments."]
    first_inputs: Annotated[list[ReachedCall], "Those that flow into its receiver or its first argument."]


@fact_type
@dataclass(eq=False)
class Reach:
    """What one function does, with the helpers that it calls."""

    node: Annotated[Span, "Where the function is."]
    calls: Annotated[list[ReachedCall], "Its calls and its helpers', in order."] = field(default_factory=list)
    result: Annotated[list[ReachedCall], "The calls that flow into what it returns."] = field(default_factory=list)
    throws: Annotated[bool, "Whether it throws, whatever it is given."] = False

    @fact_method
    def named(self, names: Any) -> list[ReachedCall]:
        """Those of its calls that have one of the names."""
        wanted = as_words(names)
        return [call for call in self.calls if call.name in wanted]


def merged(groups: Iterable[Iterable[ReachedCall]]) -> list[ReachedCall]:
    return list(dict.fromkeys(call for group in groups for call in group))
