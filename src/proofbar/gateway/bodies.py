"""Reading a request's body within its limits."""

import asyncio
import gzip
import io
import sys
import zlib
from collections.abc import Awaitable, Callable, Mapping

from proofbar.gateway import budget
from proofbar.gateway.budget import FREE_BYTES, MOST_BODY_BYTES, Claim
from proofbar.gateway.caller import Caller
from proofbar.refusal import Refusal

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_OPENERS: Mapping[str, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    "gzip": lambda packed: gzip.GzipFile(fileobj=packed),
    "x-gzip": lambda packed: gzip.GzipFile(fileobj=packed),
    "zstd": zstd.ZstdFile,
}


async def read_body(caller: Caller, claim: Claim, admit: Callable[[], Awaitable[object]]) -> bytes:
    """The decoded body. `admit` checks the key, before a stranger can take any of the budget."""
    encoding = caller.headers.get("content-encoding", "").strip().lower() or "identity"
    declared = int(caller.headers.get("content-length", 0))

    async def make_room(size: int, final: bool = False) -> None:
        if claim.covers(size):
            return
        await admit()
        if size > MOST_BODY_BYTES:
            raise _too_large()
        caller.wait_at_most(budget.WAIT_SECONDS, budget.crowded)
        await claim.grow(size, final=final)

    async def gather(read: Callable[[], Awaitable[bytes]]) -> bytes:
        # Unlike a list to join, this gives up its bytes without a second copy.
        body = io.BytesIO()
        while chunk := await read():
            await make_room(body.tell() + len(chunk))
            body.write(chunk)
        return body.getvalue()

    if encoding != "identity":
        await admit()
        if encoding not in _OPENERS:
            raise Refusal(
                "unsupported",
                "The request's Content-Encoding is not supported. Send it plain, or as gzip or zstd.",
                "不支持这个请求的压缩方式（Content-Encoding）。请不要压缩，或改用 gzip、zstd。",
            )
    await make_room(declared, final=encoding == "identity")
    body = await gather(caller.read)
    if encoding != "identity":
        try:
            with _OPENERS[encoding](io.BytesIO(body)) as packed:
                body = await gather(lambda: asyncio.to_thread(packed.read, FREE_BYTES))
        except (OSError, EOFError, zlib.error, zstd.ZstdError):
            raise Refusal(
                "bad_request",
                f"The request's body is not valid {encoding}.",
                f"请求的内容不是有效的 {encoding} 数据。",
            ) from None
    claim.shrink(len(body))
    return body


def _too_large() -> Refusal:
    return Refusal(
        "too_large",
        f"The request is over the limit of {MOST_BODY_BYTES >> 20} MiB. "
        "Delete some pictures or files from the chat, or start a new one.",
        f"请求超过了 {MOST_BODY_BYTES >> 20} MiB 的上限。请删掉对话里的一些图片或文件，或者新开一个对话。",
    )
