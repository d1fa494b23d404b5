"""A provider that costs as little as it can, and counts what it was shown. Run as a process."""

import asyncio
import json
import sys

import httptools
import uvloop

from benchmarks.gateway.chats import NOTE, SECRET, STREAM_EVENTS, answer_to

TICK_SECONDS = 0.01
_HEAD = {"id": "chatcmpl-1", "created": 1, "model": "bench"}
_USAGE = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}
_STREAM_START = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"
_DELTA = json.dumps(
    _HEAD
    | {"object": "chat.completion.chunk"}
    | {"choices": [{"index": 0, "delta": {"content": "%s"}, "finish_reason": None}]}
)
_FINISH = _DELTA.replace('{"content": "%s"}', "{}").replace("null", '"stop"')
seen = []
"""For each request: whether it held a note, the secret and a shown aside."""


def _event(data):
    event = f"data: {data}\n\n".encode()
    return b"%x\r\n%s\r\n" % (len(event), event)


class Connection(asyncio.Protocol):
    def connection_made(self, transport):
        self.transport, self.parser = transport, httptools.HttpRequestParser(self)

    def data_received(self, data):
        self.parser.feed_data(data)

    def on_message_begin(self):
        self.url, self.parts = b"", []

    def on_url(self, url):
        self.url += url

    def on_body(self, part):
        self.parts.append(part)

    def on_message_complete(self):
        body, self.parts = b"".join(self.parts), []
        if self.url == b"/seen":
            self._answer(seen)
            seen.clear()
            return
        if self.url.endswith((b"?hold", b"?tick")):
            self.transport.write(_STREAM_START)
            self._tick()
        else:
            self._reply(body)
        seen.append([sign.encode() in body for sign in (NOTE, SECRET, "<details>")])

    def _reply(self, body):
        text = answer_to(body)
        if len(body) > 20_000 or b'"stream":true' not in body.replace(b" ", b""):
            choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
            self._answer(_HEAD | {"object": "chat.completion", "choices": [choice], "usage": _USAGE})
            return
        self.transport.write(_STREAM_START)
        # One character an event, padded with the spaces that apps trim.
        for character in text.ljust(STREAM_EVENTS):
            self.transport.write(_event(_DELTA % character))
        self.transport.write(_event(_FINISH) + _event("[DONE]") + b"0\r\n\r\n")

    def _tick(self):
        if not self.transport.is_closing():
            self.transport.write(_event(_DELTA % "la "))
            if self.url.endswith(b"?tick"):
                asyncio.get_running_loop().call_later(TICK_SECONDS, self._tick)

    def _answer(self, value):
        body = json.dumps(value).encode()
        head = b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: %d\r\n\r\n" % len(body)
        self.transport.write(head + body)


async def serve(port):
    server = await asyncio.get_running_loop().create_server(Connection, "127.0.0.1", port, backlog=2048)
    await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(serve(int(sys.argv[1])))
