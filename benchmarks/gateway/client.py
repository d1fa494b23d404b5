"""A kept HTTP connection that adds almost nothing to what it measures."""

import asyncio
import time
from dataclasses import dataclass, field

import httptools


@dataclass(frozen=True)
class Target:
    name: str
    port: int
    headers: dict = field(default_factory=dict)


class Connection(asyncio.Protocol):
    def __init__(self, target):
        self.target, self.transport, self.done = target, None, None

    async def open(self):
        if self.transport is None:
            await asyncio.get_running_loop().create_connection(lambda: self, "127.0.0.1", self.target.port)

    def close(self):
        if self.transport:
            self.done = None
            self.transport.close()

    async def start(self, body, query=""):
        """Send a chat. `arrivals` gets the time of each part of the answer."""
        await self.open()
        headers = self.target.headers | {"content-type": "application/json", "content-length": len(body)}
        lines = [f"POST /v1/chat/completions{query} HTTP/1.1", f"host: 127.0.0.1:{self.target.port}"]
        head = "\r\n".join([*lines, *(f"{name}: {value}" for name, value in headers.items()), "", ""])
        self.parts, self.arrivals = [], []
        self.done = asyncio.get_running_loop().create_future()
        self.started = time.perf_counter()
        self.transport.writelines([head.encode(), body])

    async def time(self, body):
        """Seconds to the last byte of a good answer."""
        await self.start(body)
        status, ended = await self.done
        answer = b"".join(self.parts)
        if status != 200 or not (b"Reply " in answer or answer.rstrip().endswith(b"[DONE]")):
            raise RuntimeError(f"{self.target.name} answered {status}: {answer[-500:]!r}")
        return ended - self.started

    def connection_made(self, transport):
        self.transport, self.parser = transport, httptools.HttpResponseParser(self)

    def connection_lost(self, error):
        self.transport = None
        if self.done and not self.done.done():
            self.done.set_exception(ConnectionError(f"{self.target.name} hung up"))

    def data_received(self, data):
        self.parser.feed_data(data)

    def on_body(self, part):
        self.parts.append(part)
        self.arrivals.append(time.perf_counter())

    def on_message_complete(self):
        self.done.set_result((self.parser.get_status_code(), time.perf_counter()))
