"""The start of a history that was edited before, and how to edit it again without reading it.

A stretch holds offsets, a hash and Proofbar's own insertions. It holds no word of the chat.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from zlib import crc32

import msgspec
from msgspec import Raw, Struct

_ENDING_BYTES = 2048
_BLANK_LINE = rb"\n\n"


class Part(Struct, frozen=True, gc=False):
    """Messages that pass as they are, or one message and what it becomes."""

    start: int
    end: int
    pieces: tuple[slice | bytes, ...] = ()
    """Slices of the message in compact JSON, and the insertions between them."""


class Stretch(Struct, frozen=True, eq=False):
    size: int
    """Its bytes, from the list's opening bracket up to the next message."""
    ending: int
    """A checksum of its last bytes, which tells most chats apart without hashing them."""
    digest: bytes
    count: int
    head_size: int
    head_count: int
    """The messages at its start that are read all the same."""
    parts: tuple[Part, ...]
    is_edited: bool

    def begins(self, history: memoryview) -> bool:
        return (
            self.size < len(history)
            and _ending(history, self.size) == self.ending
            and sha256(history[: self.size]).digest() == self.digest
        )

    def left_out_of(self, history: memoryview) -> Raw:
        return Raw(b"".join((history[: self.head_size], history[self.size :])))

    def written(self, history: memoryview) -> Iterator[Raw]:
        for part in self.parts:
            if part.pieces:
                source = _compact(history[part.start : part.end])
                yield Raw(b"".join([source[p] if isinstance(p, slice) else p for p in part.pieces]))
            else:
                yield Raw(history[part.start : part.end])


def extended(
    earlier: Stretch | None,
    history: memoryview,
    messages: Sequence[Raw],
    written: Iterable[tuple[int, Raw]],
    insertions: Iterable[str],
    head_count: int,
) -> Stretch | None:
    """`earlier` and the `messages` after it, of which `written` are those that are sent, by their place.

    None if an edit is more than the `insertions`, since to repeat it would take some of the chat's text.
    """
    starts = [_next_message(history, earlier.size if earlier else 0)]
    for message in messages:
        starts.append(_next_message(history, starts[-1] + len(message)))
    parts, unchanged = list(earlier.parts if earlier else ()), 0
    waiting = deque(msgspec.json.encode(text)[1:-1] for text in insertions)
    for at, message in written:
        start, end = starts[at], starts[at] + len(messages[at])
        if message is messages[at]:
            unchanged += 1
            follows = parts and not parts[-1].pieces and parts[-1].end + 1 == start
            parts.append(Part(parts.pop().start if follows else start, end))
        elif pieces := _pieces(history[start:end], bytes(message), waiting):
            parts.append(Part(start, end, pieces))
        else:
            return None
    size = starts[-1]
    return Stretch(
        size,
        _ending(history, size),
        sha256(history[:size]).digest(),
        len(messages) + (earlier.count if earlier else 0),
        earlier.head_size if earlier else starts[head_count],
        head_count,
        tuple(parts),
        unchanged < len(messages) or bool(earlier and earlier.is_edited),
    )


def _next_message(history: memoryview, at: int) -> int:
    while history[at] != ord("{"):
        at += 1
    return at


def _ending(history: memoryview, size: int) -> int:
    return crc32(history[max(0, size - _ENDING_BYTES) : size])


def _compact(message: memoryview) -> bytes:
    return msgspec.json.encode(msgspec.json.decode(message))


def _pieces(message: memoryview, written: bytes, insertions: deque[bytes]) -> tuple[slice | bytes, ...]:
    try:
        source = _compact(message)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return ()
    pieces: list[slice | bytes] = []
    while written:
        inserted = insertions.popleft() if insertions and insertions[0] in written else b""
        start = written.find(inserted) if inserted else len(written)
        end = start + len(inserted)
        if inserted and written.endswith(_BLANK_LINE, 0, start):
            start -= len(_BLANK_LINE)
        if written.startswith(_BLANK_LINE, end):
            end += len(_BLANK_LINE)
        if (found := source.find(written[:start])) < 0:
            return ()
        pieces += [slice(found, found + start), written[start:end]]
        written = written[end:]
    return tuple(pieces)
