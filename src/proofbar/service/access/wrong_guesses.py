"""A limit on wrong guesses, counted per address and shared by every process.

The owner may share an address with strangers: a carrier's, a tunnel's or a platform's. So the limit never
refuses what is right. Past it, what is wrong gets 429, and a key short enough to guess waits its turn.
"""

import asyncio
from datetime import timedelta
from typing import Literal

from starlette.requests import Request

from proofbar.refusal import Refusal
from proofbar.service.runtime.context import Context
from proofbar.store.tables import access

Guess = Literal["owner", "link"]

WINDOW = timedelta(minutes=10)
MOST_MISSES: dict[Guess, int] = {"owner": 10, "link": 30}
TURN_SECONDS = 0.2
_TOO_LONG_TO_GUESS = 32


def _is_over_limit(ctx: Context, guess: Guess, address: str) -> bool:
    with ctx.store.read() as tx:
        return access.count_misses(tx, ctx.vault.digest(guess, address), ctx.now()) >= MOST_MISSES[guess]


def count(ctx: Context, guess: Guess, address: str) -> None:
    """Counts a wrong guess, or refuses it if the address is already over the limit."""
    if _is_over_limit(ctx, guess, address):
        raise _too_many(guess)
    now = ctx.now()
    with ctx.store.write(flush=False) as tx:
        access.add_miss(tx, ctx.vault.digest(guess, address), now, now + WINDOW)


async def wait_turn(ctx: Context, request: Request, key: str) -> None:
    """Call it before checking an owner's key. The right one waits too, or its speed would give it away."""
    if not 0 < len(key.strip()) < _TOO_LONG_TO_GUESS:
        return
    address = request.client.host if request.client else ""
    if not await asyncio.to_thread(_is_over_limit, ctx, "owner", address):
        return
    # Asking whether the caller has left would otherwise swallow the body.
    await request.body()
    async with ctx.guess_queue:
        # Guesses that were sent and abandoned must not keep the owner waiting.
        if await request.is_disconnected():
            raise _too_many("owner")
        await asyncio.sleep(TURN_SECONDS)


def _too_many(guess: Guess) -> Refusal:
    if guess == "link":
        return Refusal(
            "rate_limited",
            "That link is unknown, and too many such links have come from this address. Copy it whole.",
            "没有这个链接，而且这个地址试错的次数太多了。请完整复制链接。",
        )
    return Refusal(
        "rate_limited",
        "That is wrong too, and too many wrong tries have come from this address. "
        "The right key or a new sign-in link still works.",
        "还是不对，这个地址试错的次数太多了。正确的密钥或新的登录链接仍然可以用。",
    )
