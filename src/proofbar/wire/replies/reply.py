"""What a provider answered, in no protocol's terms."""

from dataclasses import dataclass, field
from typing import Literal

from proofbar.wire.tags import Choice, Marks

Outcome = Literal["complete", "errored", "cut", "stopped"]
"""`errored`: the answer itself holds an error. `cut`: the stream stopped before its closing event.
`stopped`: the person stopped it."""


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: str = ""


@dataclass(frozen=True, slots=True)
class Usage:
    input_tokens: int
    """Cached ones included, in every protocol."""
    output_tokens: int
    cached_tokens: int


@dataclass(frozen=True, slots=True)
class Reply:
    outcome: Outcome
    texts: tuple[str, ...] = ()
    """Each text block as the client saw it."""
    tool_calls: tuple[ToolCall, ...] = ()
    marks: Marks = field(default_factory=Marks)
    usage: Usage | None = None
    id: str = ""
    others: tuple["Reply", ...] = ()
    """The further choices of a request that asked for several."""

    @property
    def text(self) -> str:
        return "".join(self.texts)

    @property
    def failed(self) -> bool:
        return self.outcome in ("errored", "cut")

    @property
    def choices(self) -> tuple[Choice, ...]:
        """A reply that failed midway drinks nothing."""
        return () if self.failed else self.marks.choices
