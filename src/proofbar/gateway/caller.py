"""The client's end of an exchange, and the one deadline that ends whatever is being waited for."""

import asyncio
import math
from collections.abc import Callable

from starlette.types import Receive, Scope, Send

from proofbar.gateway.headers import CORS, RawHeaders
from proofbar.refusal import Refusal

SILENCE_SECONDS = 600
# Shorter, because a body that has stopped arriving holds memory that others wait for.
UPLOAD_SILENCE_SECONDS = 60


class Caller:
    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.scope, self._receive, self._send = scope, receive, send
        self.method: str = scope["method"]
        self.headers: dict[str, str] = {}
        for raw_name, raw_value in scope["headers"]:
            name, value = raw_name.decode("latin-1"), raw_value.decode(errors="replace")
            self.headers[name] = f"{self.headers[name]}, {value}" if name in self.headers else value
        self.answered = False
        """Whether the status line has gone out."""
        self.left = False
        self.deadline = asyncio.timeout(None)
        """Entered around the exchange. It also runs out at once when the client leaves."""
        self.overdue: Callable[[], Refusal] = _stalled
        """What it means if the deadline runs out now."""
        self._more_body = True
        self._watcher: asyncio.Task[None] | None = None
        self._loop = asyncio.get_running_loop()
        self._timed, self._due = True, 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._rings_at = math.inf

    def wait_at_most(self, seconds: float, overdue: Callable[[], Refusal]) -> None:
        """Called for every chunk of a stream, so the timer is set anew only when it rings too early."""
        if self._timed and not self.left:
            self.overdue, self._due = overdue, self._loop.time() + seconds
            if self._due < self._rings_at:
                self._set_timer()

    def _set_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._rings_at = self._loop.call_at(self._due, self._ring), self._due

    def _ring(self) -> None:
        if self._rings_at < self._due:
            self._set_timer()
        else:
            self._timed = False
            self.deadline.reschedule(self._due)

    async def read(self) -> bytes:
        """The next part of the body, or nothing at its end."""
        while self._more_body:
            self.wait_at_most(UPLOAD_SILENCE_SECONDS, _stalled)
            message = await self._receive()
            if message["type"] == "http.disconnect":
                self.left = True
                raise _stalled()
            self._more_body = message.get("more_body", False)
            if chunk := message.get("body"):
                return bytes(chunk)
        return b""

    def watch_for_leaving(self) -> None:
        """Once the body is read, the only thing left to receive is that the client has gone."""
        self._watcher = asyncio.create_task(self._watch())

    async def _watch(self) -> None:
        await self._receive()
        self.wait_at_most(0, _stalled)
        self.left = True

    def stop_waiting(self) -> None:
        self._timed = False
        for pending in (self._timer, self._watcher):
            if pending:
                pending.cancel()

    async def answer(self, status: int, headers: RawHeaders, body: bytes) -> None:
        length = [] if status == 204 else [(b"content-length", b"%d" % len(body))]
        await self.start(status, headers + length)
        await self.write(body, last=True)

    async def start(self, status: int, headers: RawHeaders) -> None:
        await self._send({"type": "http.response.start", "status": status, "headers": headers + CORS})
        self.answered = True

    async def write(self, chunk: bytes, *, last: bool = False) -> None:
        """Waits while the client is behind, which in turn stops the reading of its upstream."""
        await self._send({"type": "http.response.body", "body": chunk, "more_body": not last})


def _stalled() -> Refusal:
    return Refusal(
        "too_slow",
        f"The request stopped arriving for {UPLOAD_SILENCE_SECONDS:g} seconds. Check the network.",
        f"请求传到一半，停了 {UPLOAD_SILENCE_SECONDS:g} 秒。请检查网络后重试。",
    )
