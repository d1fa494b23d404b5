"""Passes an answer on, whole or as a stream. Only JSON whose text changed is written anew."""

from collections.abc import Callable, Mapping

from proofbar.wire.protocol import Protocol
from proofbar.wire.replies.chat import ChatReading
from proofbar.wire.replies.messages import MessagesReading
from proofbar.wire.replies.reading import Reading
from proofbar.wire.replies.reply import Reply
from proofbar.wire.replies.responses import ResponsesReading
from proofbar.wire.replies.shapes import decode, encode
from proofbar.wire.sse import Event, EventSplitter, frame
from proofbar.wire.tags import Showing

_READINGS: Mapping[Protocol, Callable[[Showing | None], Reading]] = {
    "chat": ChatReading,
    "responses": ResponsesReading,
    "messages": MessagesReading,
}


def read_whole(protocol: Protocol, body: bytes, showing: Showing | None = None) -> tuple[bytes, Reply]:
    """The body for the client, and the reply in it."""
    answer = decode(body)
    if answer is None:
        return body, Reply("errored")
    reading = _READINGS[protocol](showing)
    reading.read_whole(answer)
    return encode(answer) if reading.edited else body, reading.reply()


class ReplyStream:
    """A streamed answer. With no `showing`, tags are not read and no byte changes.

    Each event passes as soon as it is whole. No client can use half of one, and after half of
    one it could not be told why the stream broke.
    """

    def __init__(self, protocol: Protocol, showing: Showing | None = None) -> None:
        self._splitter = EventSplitter()
        self._reading = _READINGS[protocol](showing)

    @property
    def closed(self) -> bool:
        """Whether the closing event has been read, so the reply is final."""
        return self._reading.outcome != "cut"

    def feed(self, chunk: bytes) -> bytes:
        """The bytes to pass on now."""
        return b"".join([self._read(event) for event in self._splitter.feed(chunk)])

    def end(self) -> bytes:
        """The bytes that were still held back when the stream stopped, for whatever reason."""
        unfinished = self._splitter.end()
        last = self._read(unfinished) if unfinished else b""
        if unfinished and self.reply().outcome == "cut":
            last = last + b"\n\n" if decode(unfinished.data or b"") else b""
        self._reading.release()
        return last + self._inserted()

    def reply(self) -> Reply:
        return self._reading.reply()

    def _read(self, event: Event) -> bytes:
        reading = self._reading
        if event.data is None:
            return event.raw
        reading.edited = False
        payload = decode(event.data)
        if payload is not None:
            reading.read_event(payload)
        elif event.data.strip() == b"[DONE]":
            reading.read_done()
        return self._inserted() + (event.with_data(encode(payload)) if reading.edited else event.raw)

    def _inserted(self) -> bytes:
        events, self._reading.inserted = self._reading.inserted, []
        return b"".join([frame(encode(event), event.get("type")) for event in events])
