"""A request's history, and the changes made to it, in no protocol's terms."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Raw, Struct, field

Role = Literal["system", "user", "assistant", "tool"]


class Item(Struct, gc=False):
    """One message. A message that holds both tool results and other blocks is two items."""

    at: int
    """Its place in the request's own list."""
    role: Role
    texts: Sequence[str] = ()
    files: Sequence[bytes] = ()
    """A sample of each block that is not text, enough to tell it from another."""
    calls: Sequence[str] = ()
    """The ids of the tool calls that it makes or answers."""
    has_signed_reasoning: bool = False
    """It holds signed or encrypted reasoning."""
    name: str = ""
    """Who wrote it, where the app says so in a field of its own."""


class Edit(Struct):
    """What happens to one item. Numbers count the item's `texts` and `files`."""

    drop: bool = False
    texts: dict[int, str] = field(default_factory=dict)
    """New texts. A blank one removes its block."""
    dropped_files: set[int] = field(default_factory=set)
    added: str = ""
    """A further text block, for an item that has none to write in."""
    drop_reasoning: bool = False
    results: list[tuple[bytes, bytes]] = field(default_factory=list)
    """Tool results to change: the JSON of each as it came, and as it is to go."""


class Request(Struct):
    format: "RequestFormat"
    body: bytes
    fields: dict[str, Raw]
    messages: list[Raw]
    items: list[Item]
    surrogates_disguised: bool
    """Lone surrogates are in disguise, and must be put back on the way out."""
    instructions: str = ""
    """A system prompt that stands outside the messages."""
    structured: bool = False
    follows: str = ""
    """The id of the response, held by the provider, that this request continues."""
    conversation: str = ""
    """The id of a conversation that the provider holds."""
    held: bool = False
    """Some of the history is at the provider, out of reach."""


Placed = list[tuple[int, Raw]]
"""Messages to send, each with its place in the request."""


class RequestFormat(ABC):
    """How one protocol lays out a request."""

    history_field: str
    system_field = ""
    """Where the system prompt stands, if not among the messages."""
    format_paths: tuple[tuple[str, ...], ...]
    """Where a request asks for its answer in JSON."""
    may_hold_history = False
    """Whether a later request can continue this one by its id, without sending it again."""

    @abstractmethod
    def read(self, history: Raw) -> list[Item]: ...

    @abstractmethod
    def rewrite(self, message: Raw, edits: Sequence[tuple[Item, Edit]]) -> Raw | None:
        """The message after the edits to its items, or None when nothing is left of it."""

    @abstractmethod
    def tool_names(self, message: Raw) -> dict[str, str]:
        """The tools that a message calls, by the ids in its item's `calls`."""

    @abstractmethod
    def tool_results(self, message: Raw) -> list[tuple[str, Raw]]:
        """Each result in a message: the id of its call, and the JSON of what the tool gave."""

    @abstractmethod
    def instructions(self, system: Raw) -> str:
        """The text of the `system_field`."""

    @abstractmethod
    def joined(self, first: Raw, second: Raw) -> Raw:
        """Two messages of the human's as one, for models whose template insists on taking turns."""

    def normalised(self, fields: dict[str, Raw]) -> dict[str, Raw]:
        """The request's fields in one spelling, where the protocol allows several."""
        return fields

    def as_list(self, history: Raw) -> Raw:
        """For a history that is no list. Whether that is a mistake is for the provider to say."""
        return Raw(b"[]")

    def read_held(self, request: Request, history: Raw) -> None:
        """Fill in what the request says of history that the provider holds."""
        return

    def reordered(self, kept: Placed, roles: Mapping[int, Role]) -> Placed:
        """What is left after a cut, in an order that the provider accepts."""
        return kept
