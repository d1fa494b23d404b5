"""What happens to a request before any door sees it."""

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from proofbar.refusal import Refusal
from proofbar.service.agents import key_in
from proofbar.service.settings import Settings

MOST_BODY_BYTES = 1 << 20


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


async def guarded(door: ASGIApp, settings: Settings, scope: Scope, receive: Receive, send: Send) -> None:
    headers = Headers(scope=scope)
    try:
        # DNS rebinding borrows a browser's cookies, never a key, and needs a domain name.
        if not key_in(headers):
            settings.check_host(headers.get("host", ""))
        pending = [await _read_body(headers, receive)]
    except Refusal as refusal:
        error = {"code": refusal.code, "message": refusal.message(headers.get("accept-language", "en"))}
        await JSONResponse({"error": error}, refusal.status)(scope, receive, send)
        return

    async def replay() -> Message:
        return pending.pop() if pending else await receive()

    await door(scope, replay, send)


async def _read_body(headers: Headers, receive: Receive) -> Message:
    body = bytearray()
    declared = int(headers.get("content-length", 0))
    while max(declared, len(body)) <= MOST_BODY_BYTES:
        message = await receive()
        if message["type"] != "http.request":
            return message
        body += message.get("body", b"")
        if not message.get("more_body") and len(body) <= MOST_BODY_BYTES:
            return {"type": "http.request", "body": bytes(body)}
    raise Refusal("too_large", "The request is over the limit of 1 MiB.", "请求超过了 1 MiB 的上限。")
