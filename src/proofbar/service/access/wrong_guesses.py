"""A limit on wrong guesses, counted per address and shared by every process."""

from datetime import timedelta
from typing import Literal

from proofbar.refusal import Refusal
from proofbar.service.runtime.context import Context
from proofbar.store.tables import access

Guess = Literal["owner", "link"]

WINDOW = timedelta(minutes=10)
MOST_MISSES: dict[Guess, int] = {"owner": 10, "link": 30}


def check(ctx: Context, guess: Guess, address: str) -> None:
    """Refuses an address that is over the limit, before its guess is looked at."""
    # A platform's last hop may be one of its own proxies, which the owner shares with every stranger.
    if ctx.settings.platform is None:
        _check_limit(ctx, guess, address)


def _check_limit(ctx: Context, guess: Guess, address: str) -> None:
    with ctx.store.read() as tx:
        misses = access.count_misses(tx, ctx.vault.digest(guess, address), ctx.now())
    if misses >= MOST_MISSES[guess]:
        raise Refusal(
            "rate_limited",
            "Too many wrong tries from this address. Wait ten minutes and try again.",
            "这个地址试错的次数太多了。请过十分钟再试。",
        )


def count(ctx: Context, guess: Guess, address: str) -> None:
    """Counts a wrong guess, or refuses it if the address is already over the limit."""
    _check_limit(ctx, guess, address)
    now = ctx.now()
    with ctx.store.write(flush=False) as tx:
        access.add_miss(tx, ctx.vault.digest(guess, address), now, now + WINDOW)
