"""A limit on wrong guesses, counted per address and shared by every process."""

from datetime import timedelta
from typing import Literal

from proofbar.refusal import Refusal
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.program import program
from proofbar.store.tables import access

Guess = Literal["owner", "short key", "link"]

WINDOW = timedelta(minutes=10)
MOST_MISSES: dict[Guess, int] = {"owner": 10, "short key": 10, "link": 30}


def check(ctx: Context, guess: Guess, address: str) -> None:
    """Refuses an address that is over the limit, before its guess is looked at."""
    # A platform's last hop may be one of its own proxies, which the owner shares with every stranger.
    if ctx.settings.platform is None:
        _check_limit(ctx, guess, address)


def _check_limit(ctx: Context, guess: Guess, address: str) -> None:
    with ctx.store.read() as tx:
        misses = access.count_misses(tx, ctx.vault.digest(guess, address), ctx.now())
    if misses < MOST_MISSES[guess]:
        return
    english = "Too many wrong tries from this address. Wait ten minutes and try again."
    chinese = "这个地址试错的次数太多了。请过十分钟再试。"
    if guess != "link" and ctx.settings.platform is None:
        english += f" A new sign-in link works at once. For one, run: {program('unsaid')} owner link"
        chinese += f"新的登录链接马上就能用。要拿新链接，请运行：{program('unsaid')} owner link"
    raise Refusal("rate_limited", english, chinese)


def count(ctx: Context, guess: Guess, address: str) -> None:
    """Counts a wrong guess, or refuses it if the address is already over the limit."""
    _check_limit(ctx, guess, address)
    now = ctx.now()
    with ctx.store.write(flush=False) as tx:
        access.add_miss(tx, ctx.vault.digest(guess, address), now, now + WINDOW)


def count_once(ctx: Context, guess: Guess, address: str, tried: str) -> None:
    """Like `count`, but the same wrong value sent again is no further guess."""
    seen, now = ctx.vault.digest(guess, f"{address}\n{tried}"), ctx.now()
    with ctx.store.write(flush=False) as tx:
        if not access.count_misses(tx, seen, now):
            count(ctx, guess, address)
            access.add_miss(tx, seen, now, now + WINDOW)
