"""Passes an answer on, whole or as a stream. Only JSON whose text changed is written anew."""

from proofbar.wire.replies.reader import ReaderFactory
from proofbar.wire.replies.reply import Reply
from proofbar.wire.replies.shapes import decode, decode_any, encode
from proofbar.wire.sse import Event, EventSplitter, frame
from proofbar.wire.tags import Showing


def read_whole(new_reader: ReaderFactory, body: bytes, showing: Showing | None = None) -> tuple[bytes, Reply]:
    """The body for the client, and the reply in it."""
    answer, reader = decode_any(body), new_reader(showing)
    if isinstance(answer, dict):
        reader.streamed = False
        reader.read_whole(answer)
    elif isinstance(answer, list):
        # Gemini's stream is one array, unless events were asked for.
        for event in answer:
            if isinstance(event, dict):
                reader.read_event(event)
        reader.release()
        answer += reader.inserted
    else:
        return body, Reply("errored")
    return encode(answer) if reader.edited or reader.inserted else body, reader.reply()


class ReplyStream:
    """A streamed answer. With no `showing`, tags are not read and no byte changes.

    Each event passes as soon as it is whole. No client can use half of one, and after half of
    one it could not be told why the stream broke.
    """

    def __init__(self, new_reader: ReaderFactory, showing: Showing | None = None) -> None:
        self._splitter = EventSplitter()
        self._reader = new_reader(showing)

    @property
    def closed(self) -> bool:
        """Whether the closing event has been read, so the reply is final."""
        return self._reader.outcome != "cut"

    @property
    def seems_whole(self) -> bool:
        return self._reader.seems_whole

    @property
    def errored(self) -> bool:
        return self._reader.outcome == "errored"

    def feed(self, chunk: bytes) -> bytes:
        """The bytes to pass on now."""
        return b"".join([self._read(event) for event in self._splitter.feed(chunk)])

    def end(self) -> bytes:
        """The bytes that were still held back when the stream stopped, for whatever reason."""
        unfinished = self._splitter.end()
        last = self._read(unfinished) if unfinished else b""
        if unfinished and self.reply().outcome == "cut":
            last = last + b"\n\n" if decode(unfinished.data or b"") else b""
        self._reader.release()
        return last + self._inserted()

    def reply(self) -> Reply:
        return self._reader.reply()

    def _read(self, event: Event) -> bytes:
        reader = self._reader
        reader.edited = False
        if event.data is None:
            return self._read_bare(event.raw)
        payload = decode(event.data)
        if payload is not None:
            reader.read_event(payload)
        elif event.data.strip() == b"[DONE]":
            reader.read_done()
        return self._inserted() + (event.with_data(encode(payload)) if reader.edited else event.raw)

    def _read_bare(self, raw: bytes) -> bytes:
        """Some providers drop the framing for an error, or send a whole answer after their keep-alives."""
        if self.closed or not raw.lstrip().startswith(b"{") or (answer := decode(raw)) is None:
            return raw
        self._reader.release()
        self._reader.read_whole(answer)
        return self._inserted() + (encode(answer) if self._reader.edited else raw)

    def _inserted(self) -> bytes:
        events, self._reader.inserted = self._reader.inserted, []
        return b"".join([frame(encode(event), event.get("type")) for event in events])
