"""What happens to a request before any door but the gateway sees it."""

import asyncio
import contextlib

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from proofbar.refusal import Refusal
from proofbar.service.agents import key_in
from proofbar.service.runtime import faults
from proofbar.service.runtime.settings import Settings

MOST_BODY_BYTES = 1 << 20
BODY_SECONDS = 60.0
SMALL_BODY_BYTES = 1 << 16
MOST_LARGE_BODIES = 8
"""Read at once. Parsed JSON can take thirty times its size, and anyone may send some."""


def route_of(scope: Scope, base_path: str) -> str:
    """The path below the public URL's own. A proxy may or may not have stripped that prefix."""
    path: str = scope["path"]
    if not base_path:
        return path
    if path != base_path and not path.startswith(base_path + "/"):
        scope["path"] = base_path + path
        scope["raw_path"] = base_path.encode() + scope["raw_path"]
    scope["root_path"] = base_path
    return scope["path"][len(base_path) :] or "/"


class Guard:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._large = asyncio.Semaphore(MOST_LARGE_BODIES)

    async def admit(self, door: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
        headers, answered = Headers(scope=scope), False
        pending: list[Message] = []

        async def replay() -> Message:
            return pending.pop() if pending else await receive()

        async def answer(message: Message) -> None:
            nonlocal answered
            answered = True
            await send(message)

        try:
            # DNS rebinding borrows a browser's cookies, never a key, and needs a domain name.
            if not key_in(headers) and scope["method"] != "OPTIONS":
                self._settings.check_host(headers.get("host", ""))
            async with contextlib.AsyncExitStack() as held:
                pending.append(await self._read_body(headers, receive, held))
                await door(scope, replay, answer)
        except Exception as error:
            refusal = faults.refusal_for(error)
            if not answered:
                problem = refusal.problem(headers.get("accept-language", "en"))
                refused = JSONResponse({"error": problem}, refusal.status)
                await refused(scope, receive, send)

    async def _read_body(
        self, headers: Headers, receive: Receive, held: contextlib.AsyncExitStack
    ) -> Message:
        body, declared, is_large = bytearray(), int(headers.get("content-length", 0)), False
        try:
            async with asyncio.timeout(BODY_SECONDS):
                while (size := max(declared, len(body))) <= MOST_BODY_BYTES:
                    if size > SMALL_BODY_BYTES and not is_large:
                        await held.enter_async_context(self._large)
                        is_large = True
                    message = await receive()
                    if message["type"] != "http.request":
                        return message
                    body += message.get("body", b"")
                    if not message.get("more_body") and len(body) <= MOST_BODY_BYTES:
                        return {"type": "http.request", "body": bytes(body)}
        except TimeoutError:
            raise Refusal(
                "too_slow", "The request did not arrive in time. Try again.", "请求没能及时传完，请重试。"
            ) from None
        raise Refusal("too_large", "The request is over the limit of 1 MiB.", "请求超过了 1 MiB 的上限。")
