"""What a test tells the provider to answer, and how the answer travels."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Call:
    name: str
    arguments: dict = field(default_factory=dict)
    id: str | None = None
    extra: dict = field(default_factory=dict)
    """Further fields of the call, such as a `namespace`."""


@dataclass(frozen=True)
class Usage:
    input: int
    """Includes the cached tokens, whatever the protocol's own habit."""
    output: int
    cached: int = 0
    unasked: bool = False
    """Sent in a Chat Completions stream even without `include_usage`, as DeepSeek does."""


@dataclass(frozen=True, kw_only=True)
class Delivery:
    """Positions count a stream's events, from the end when negative. A plain body is two halves."""

    cut: int | Sequence[int] | None = None
    """Send chunks of this many bytes, or cut at these offsets. By default each event is a chunk."""
    delay: float = 0
    """Seconds before the status line."""
    pause: float = 0
    """Seconds between chunks."""
    hold: threading.Event | None = None
    """Stop at `hold_at` until this is set or the caller leaves. At 0 not even the status is sent."""
    hold_at: int = 1
    die_at: int | None = None
    """Drop the connection here. At 0 not even the status is sent."""
    end_at: int | None = None
    """End the HTTP response cleanly here, though the answer is unfinished."""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Reply(Delivery):
    text: str | Sequence[str] = ""
    """A list gives the exact deltas of a stream."""
    calls: Sequence[Call] = ()
    thinking: str = ""
    """Signed thinking, encrypted reasoning or `reasoning_content`."""
    usage: Usage | None = None
    """By default four characters are a token, and the prefix seen before is cached."""
    truncated: bool = False
    """Stopped by the token limit."""
    error_at: int | None = None
    """Put the protocol's error event here, and end the stream cleanly."""
    crlf: bool = False
    noise: bool = False
    """Add a comment and an event of an unknown kind to the stream."""

    @property
    def deltas(self):
        return slices(self.text) if isinstance(self.text, str) else list(self.text)


@dataclass(frozen=True)
class Raw(Delivery):
    """Exactly these bytes. A list is sent as a stream, one chunk each."""

    body: bytes | Sequence[bytes] = b""
    content_type: str = "application/json"


def slices(text, size=7):
    return [text[start : start + size] for start in range(0, len(text), size)]
