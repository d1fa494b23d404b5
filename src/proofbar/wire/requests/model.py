"""A request's history, and the changes made to it, in no protocol's terms."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Raw, Struct, field

from proofbar.wire.protocol import Protocol
from proofbar.wire.requests.stretches import Stretch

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
    sealed: bool = False
    """It holds signed or encrypted reasoning."""


class Edit(Struct):
    """What happens to one item. Numbers count the item's `texts` and `files`."""

    drop: bool = False
    texts: dict[int, str] = field(default_factory=dict)
    """New texts. A blank one removes its block."""
    dropped_files: set[int] = field(default_factory=set)
    added: str = ""
    """A further text block, for an item that has none to write in."""
    unseal: bool = False


class Request(Struct):
    protocol: Protocol
    body: bytes
    fields: dict[str, Raw]
    messages: list[Raw]
    items: list[Item]
    masked: bool
    """Lone surrogates are in disguise, and must be put back on the way out."""
    instructions: str = ""
    """A system prompt that stands outside the messages."""
    structured: bool = False
    stream: bool = False
    follows: str = ""
    """The id of the response, held by the provider, that this request continues."""
    conversation: str = ""
    """The id of a conversation that the provider holds."""
    held: bool = False
    """Some of the history is at the provider, out of reach."""
    stretch: Stretch | None = None
    """The start of the history. But for its head, it is in neither `messages` nor `items`."""
