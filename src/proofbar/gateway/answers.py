"""An upstream's answer on its way back to the client."""

import codecs
import dataclasses
import io
import re
from collections.abc import Awaitable, Callable
from functools import partial

import aiohttp

from proofbar.gateway import caller as callers
from proofbar.gateway.caller import Caller
from proofbar.gateway.headers import RawHeaders, passed_back
from proofbar.refusal import Refusal
from proofbar.service.upstream import failures
from proofbar.service.upstream.calls import MOST_ANSWER_BYTES
from proofbar.wire.errors import reason_in, without_key, without_long_key
from proofbar.wire.protocol import Protocol
from proofbar.wire.replies import Reply, ReplyStream, read_whole
from proofbar.wire.replies.shapes import decode_any
from proofbar.wire.tags import Showing

Record = Callable[[Reply], Awaitable[None]]

_EVENTS, _JSON = b"text/event-stream", b"application/json"
_EVENT_START = re.compile(rb"(?:data|event|id|retry)?:")
_LONGEST_START = len(b"event:")
_LONGEST_ERROR = 4096
_UNBUFFERED = (b"x-accel-buffering", b"no")
_BLANK = codecs.BOM_UTF8 + b" \t\r\n"


class Answer:
    def __init__(self, response: aiohttp.ClientResponse, caller: Caller, key: str | None) -> None:
        """`key` is the stored one, which the client must not learn from an error."""
        self._response, self._caller, self._key = response, caller, key
        self._silent = partial(failures.silent, response.url, callers.SILENCE_SECONDS)
        self._unrecorded: tuple[ReplyStream, Record] | None = None
        self.headers = passed_back(response.raw_headers)
        if not response.ok:
            self.headers = [(name, without_key(value, key)) for name, value in self.headers]
        self.takes_error_event = False

    async def pass_error(self, explain: Callable[[int, str], Refusal | None]) -> None:
        """`explain` gets the status and the provider's words, and may have a better error."""
        response, body = self._response, without_key(await self._read_rest(io.BytesIO()), self._key)
        is_page = response.content_type == "text/html" and body.lstrip(_BLANK).startswith(b"<")
        said = response.reason if is_page else reason_in(decode_any(body) or body.decode(errors="replace"))
        if refusal := explain(response.status, said or ""):
            raise refusal
        if is_page:
            raise failures.not_an_api(response.url, response.status)
        await self._pass_whole(body)

    async def pass_plainly(self) -> None:
        response, headers = self._response, self.headers
        is_a_file = response.url.path.endswith("/content")
        chunk = await self._read() if response.content_type == "text/html" and not is_a_file else b""
        if chunk.lstrip(_BLANK).startswith(b"<"):
            raise failures.not_an_api(response.url, response.status)
        if response.content_type == _JSON.decode() and not is_a_file:
            # It may be an error with a 200, and those are short.
            while len(chunk) < _LONGEST_ERROR and (more := await self._read()):
                chunk += more
            if chunk and response.content.at_eof():
                await self._pass_whole(without_long_key(chunk, self._key))
                return
        if response.content_length is not None and "content-encoding" not in response.headers:
            headers = [*headers, (b"content-length", b"%d" % response.content_length)]
        await self._caller.start(response.status, [*headers, _UNBUFFERED])
        while chunk := chunk or await self._read():
            await self._caller.write(chunk)
            chunk = b""
        await self._caller.write(b"", last=True)

    async def pass_reply(self, protocol: Protocol, tags: Showing | None, record: Record) -> None:
        """The reply is recorded before the client has its end, so the next request finds it.

        Relays mislabel their answers, so the first bytes tell a stream from a whole answer.
        """
        body, opening = io.BytesIO(), b""
        while _is_undecided(opening) and (chunk := await self._read_into(body)):
            opening = (opening + chunk).lstrip(_BLANK)[:_LONGEST_START]
            if not opening and self._response.content_type == _EVENTS.decode():
                # Blank lines keep the client's connection alive while the model thinks.
                await self._start_stream()
                await self._caller.write(chunk)
                body = io.BytesIO()
        if _EVENT_START.match(opening):
            return await self._pass_stream(ReplyStream(protocol.reply, tags), record, body.getvalue())
        if opening[:1] in (b"", b"<"):
            raise failures.not_an_api(self._response.url, self._response.status)
        shown, reply = read_whole(protocol.reply, await self._read_rest(body), tags)
        await record(reply)
        return await self._pass_whole(self._without_key(shown, failed=reply.failed))

    def _without_key(self, body: bytes, *, failed: bool) -> bytes:
        """Relays send errors with a 200, in more shapes than can be known for one."""
        return (without_key if failed else without_long_key)(body, self._key)

    async def _pass_whole(self, body: bytes) -> None:
        if self._caller.answered:
            return await self._caller.write(body, last=True)
        headers = self._labelled(_JSON) if body.lstrip(_BLANK)[:1] in (b"{", b"[") else self.headers
        return await self._caller.answer(self._response.status, headers, body)

    async def _start_stream(self) -> None:
        if not self._caller.answered:
            await self._caller.start(self._response.status, [*self._labelled(_EVENTS), _UNBUFFERED])
            self.takes_error_event = True

    def _labelled(self, kind: bytes) -> RawHeaders:
        if self._response.content_type == kind.decode():
            return self.headers
        return [*(pair for pair in self.headers if pair[0] != b"content-type"), (b"content-type", kind)]

    async def break_off(self) -> bytes:
        """Record a stream that did not end, and give the text that was still held back from the client."""
        if self._unrecorded is None:
            return b""
        stream, _ = self._unrecorded
        rest = stream.end()
        broken = dataclasses.replace(stream.reply(), outcome="stopped" if self._caller.left else "cut")
        await self._record(stream.reply() if stream.seems_whole else broken)
        return rest

    async def _pass_stream(self, stream: ReplyStream, record: Record, chunk: bytes) -> None:
        self._unrecorded = stream, record
        await self._start_stream()
        while chunk:
            passed = self._without_key(stream.feed(chunk), failed=stream.errored)
            if stream.closed:
                await self._record(stream.reply())
            if passed:
                await self._caller.write(passed)
            chunk = await self._read(may_break=stream.seems_whole)
        rest, reply = stream.end(), stream.reply()
        rest = self._without_key(rest, failed=stream.errored)
        await self._record(reply)
        if reply.outcome == "cut":
            await self._caller.write(rest)
            raise failures.broken(self._response.url)
        await self._caller.write(rest, last=True)

    async def _record(self, reply: Reply) -> None:
        if self._unrecorded:
            (_, record), self._unrecorded = self._unrecorded, None
            await record(reply)

    async def _read_rest(self, body: io.BytesIO) -> bytes:
        while await self._read_into(body):
            pass
        return body.getvalue()

    async def _read_into(self, body: io.BytesIO) -> bytes:
        chunk = await self._read()
        if body.tell() + len(chunk) > MOST_ANSWER_BYTES:
            raise failures.too_long(self._response.url, MOST_ANSWER_BYTES)
        body.write(chunk)
        return chunk

    async def _read(self, *, may_break: bool = False) -> bytes:
        content = self._response.content
        if content.at_eof():
            return b""
        self._caller.wait_at_most(callers.SILENCE_SECONDS, self._silent)
        try:
            return await content.readany()
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError) as error:
            # aiohttp raises as soon as the connection is lost, ahead of what had already arrived.
            arrived = content._read_nowait(-1)
            if arrived or may_break:
                return arrived
            raise failures.broken(self._response.url, error) from None


def _is_undecided(opening: bytes) -> bool:
    return len(opening) < _LONGEST_START and not _EVENT_START.match(opening)
