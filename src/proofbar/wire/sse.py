"""Server-sent events, split without losing a byte.

Everything here works on bytes, so a character may be cut anywhere and U+2028 ends no line.
"""

import re
from codecs import BOM_UTF8
from typing import NamedTuple

from proofbar.refusal import Refusal

MAX_EVENT_BYTES = 64 * 2**20
_LINE_ENDS = (b"\n", b"\r")
_WHOLE_DATA = re.compile(rb"data: ?\{.*\}\r?\n")
_EVENT_START = re.compile(rb"data: ?(?:\{|\[DONE\])|event:")


class Event(NamedTuple):
    raw: bytes
    """As it arrived. The events of a stream add up to the stream."""
    data: bytes | None
    """None for a comment or a keep-alive."""

    def with_data(self, data: bytes) -> bytes:
        """This event around other data, with its name, id and line ends as they were."""
        lines = self.raw.splitlines(keepends=True)
        first = next(at for at, line in enumerate(lines) if _data_in(line) is not None)
        line_end = lines[first][len(lines[first].rstrip(b"\r\n")) :]
        rest = [line for line in lines[first:] if _data_in(line) is None]
        return b"".join([*lines[:first], b"data: ", data, line_end, *rest])


def frame(data: bytes, name: str | None = None) -> bytes:
    """A new event around one line of data."""
    heading = f"event: {name}\n".encode() if name else b""
    return heading + b"data: " + data + b"\n\n"


class EventSplitter:
    """Gives each event as soon as its blank line has come."""

    def __init__(self) -> None:
        self._raw = bytearray()
        self._line_start = 0
        self._after_cr = False

    def feed(self, chunk: bytes) -> list[Event]:
        events = []
        for piece in chunk.splitlines(keepends=True):
            completes_crlf = self._after_cr and piece == b"\n"
            self._after_cr = piece.endswith(b"\r")
            self._raw += piece
            if not piece.endswith(_LINE_ENDS):
                continue
            if self._starts_another():
                line = self._raw[self._line_start :]
                del self._raw[self._line_start :]
                events.append(self._take())
                self._raw += line
            blank = self._raw.startswith(_LINE_ENDS, self._line_start)
            if completes_crlf:
                blank = self._line_start == 0
            # A keep-alive comment often comes with no blank line, and is useless if it waits.
            if blank or self._raw.startswith(b":"):
                events.append(self._take())
            self._line_start = len(self._raw)
        if len(self._raw) > MAX_EVENT_BYTES:
            limit = MAX_EVENT_BYTES // 2**20
            raise Refusal(
                "upstream_failed",
                f"The provider sent a stream event of more than {limit} MiB.",
                f"服务商发来的单个流式事件超过了 {limit} MiB。",
            )
        return events

    def end(self) -> Event | None:
        """What the stream left without a blank line after it."""
        return self._take() if self._raw else None

    def _starts_another(self) -> bool:
        """Some relays leave out the blank line between events, and apps that read by the line do not mind."""
        raw, start = self._raw, self._line_start
        if not start or not _EVENT_START.match(raw, start):
            return False
        return _WHOLE_DATA.fullmatch(raw, raw.rfind(b"\n", 0, start - 1) + 1, start) is not None

    def _take(self) -> Event:
        raw = bytes(self._raw)
        self._raw.clear()
        self._line_start = 0
        data = [value for line in raw.splitlines() if (value := _data_in(line)) is not None]
        return Event(raw, b"\n".join(data) if data else None)


def _data_in(line: bytes) -> bytes | None:
    field, _, value = line.removeprefix(BOM_UTF8).rstrip(b"\r\n").partition(b":")
    return value.removeprefix(b" ") if field == b"data" else None
