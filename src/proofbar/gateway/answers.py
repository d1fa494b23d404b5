"""An upstream's answer on its way back to the client."""

import codecs
import dataclasses
import io
from collections.abc import Awaitable, Callable
from functools import partial

import aiohttp

from proofbar.gateway import caller as callers
from proofbar.gateway.caller import Caller
from proofbar.gateway.headers import passed_back
from proofbar.service.upstream import failures
from proofbar.service.upstream.calls import MOST_ANSWER_BYTES
from proofbar.wire.protocol import Protocol
from proofbar.wire.replies import Reply, ReplyStream, read_whole
from proofbar.wire.tags import Showing

Record = Callable[[Reply], Awaitable[None]]

_EVENTS = "text/event-stream"
_BLANK = codecs.BOM_UTF8 + b" \t\r\n"


class Answer:
    def __init__(self, response: aiohttp.ClientResponse, caller: Caller) -> None:
        self._response, self._caller = response, caller
        self._silent = partial(failures.silent, response.url, callers.SILENCE_SECONDS)
        self._unrecorded: tuple[ReplyStream, Record] | None = None
        self.headers = passed_back(response.raw_headers)
        self.takes_error_event = False

    async def pass_plainly(self) -> None:
        response, headers = self._response, self.headers
        if response.content_length is not None and "content-encoding" not in response.headers:
            headers = [*headers, (b"content-length", b"%d" % response.content_length)]
        is_a_file = response.ok and response.url.path.endswith("/content")
        chunk = await self._read() if response.content_type == "text/html" and not is_a_file else b""
        if chunk.lstrip(_BLANK).startswith(b"<"):
            raise failures.not_an_api(response.url, response.status)
        await self._caller.start(response.status, [*headers, (b"x-accel-buffering", b"no")])
        while chunk := chunk or await self._read():
            await self._caller.write(chunk)
            chunk = b""
        await self._caller.write(b"", last=True)

    async def pass_reply(
        self, protocol: Protocol, tags: Showing | None, streams: bool, record: Record
    ) -> None:
        """The reply is recorded before the client has its end, so the next request finds it."""
        if self._response.content_type == _EVENTS:
            return await self._pass_stream(ReplyStream(protocol.reply, tags), record, b"")
        # Some servers label everything JSON, and some label nothing.
        body = io.BytesIO()
        opening = b""
        while not opening and (chunk := await self._read_into(body)):
            opening = chunk.lstrip(_BLANK)[:1]
        if streams and opening in (b"d", b"e", b":"):
            return await self._pass_stream(ReplyStream(protocol.reply, tags), record, body.getvalue())
        if opening != b"{":
            raise failures.not_an_api(self._response.url, self._response.status)
        while await self._read_into(body):
            pass
        shown, reply = read_whole(protocol.reply, body.getvalue(), tags)
        await record(reply)
        return await self._caller.answer(self._response.status, self.headers, shown)

    async def break_off(self) -> bytes:
        """Record a stream that did not end, and give the text that was still held back from the client."""
        if self._unrecorded is None:
            return b""
        stream, _ = self._unrecorded
        rest = stream.end()
        await self._record(dataclasses.replace(stream.reply(), outcome="cut"))
        return rest

    async def _pass_stream(self, stream: ReplyStream, record: Record, first: bytes) -> None:
        self._unrecorded = stream, record
        await self._caller.start(self._response.status, [*self.headers, (b"x-accel-buffering", b"no")])
        self.takes_error_event = True
        chunk = first or await self._read()
        while chunk:
            passed = stream.feed(chunk)
            if stream.closed:
                await self._record(stream.reply())
            if passed:
                await self._caller.write(passed)
            # After the closing event the reply is whole, however the connection ends.
            chunk = await self._read(may_break=stream.closed)
        rest, reply = stream.end(), stream.reply()
        await self._record(reply)
        if reply.outcome == "cut":
            await self._caller.write(rest)
            raise failures.broken(self._response.url)
        await self._caller.write(rest, last=True)

    async def _record(self, reply: Reply) -> None:
        if self._unrecorded:
            (_, record), self._unrecorded = self._unrecorded, None
            await record(reply)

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
