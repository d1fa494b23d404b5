"""One-time links. A link names a cup, and whoever first drinks or declines it has it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from proofbar.body import actions
from proofbar.body.belief import Belief
from proofbar.body.cup import Cup
from proofbar.body.events import Declined
from proofbar.packs import pouring
from proofbar.packs.model import DEFAULT
from proofbar.packs.pouring import Order, Poured
from proofbar.refusal import Refusal
from proofbar.service.bar import drinking, ledger, menu, tasting
from proofbar.service.bar.ledger import Book
from proofbar.service.bar.results import DrinkResult
from proofbar.service.forms import Shape
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.vault import new_id
from proofbar.store.tables import agents
from proofbar.store.tables import ledger as entries
from proofbar.store.tables import links as stored
from proofbar.store.tables.agents import Agent
from proofbar.store.tables.ledger import Entry, Story
from proofbar.store.tables.links import Link
from proofbar.taste.look import Look

DEFAULT_MINUTES = 30
MOST_MINUTES = 7 * 24 * 60
MOST_LISTED = 200
_OWNER = "the owner"
_TOKEN = re.compile(r"(?:#|%23|^\W*)([0-9a-f]{32})(?![0-9a-f])")


class NewLink(Shape):
    id: str
    url: str
    expires_at: datetime


@dataclass(frozen=True)
class Waiting:
    """A cup behind a link, as far as it can be known before drinking."""

    id: str
    name: str
    note: str
    look: Look
    ml: float
    expires_at: datetime
    contents: Cup
    """Not for whoever holds the link."""
    host: str | None
    """The name of the agent that poured it, if one did."""


def make(ctx: Context, order: Order, minutes: float = DEFAULT_MINUTES, agent: Agent | None = None) -> NewLink:
    link_id, poured = new_id(), pouring.pour(menu.pack_of(ctx, agent), order)
    made = NewLink(id=link_id, url=url_of(ctx, link_id), expires_at=ctx.now() + timedelta(minutes=minutes))
    add(ctx, link_id, poured, agent.pack if agent else DEFAULT, made.expires_at)
    return made


def add(ctx: Context, link_id: str, poured: Poured, pack: str, expires_at: datetime) -> None:
    digest = ctx.vault.digest("link", _token_of(ctx, link_id))
    with ctx.store.write() as tx:
        stored.add(tx, digest, Link(link_id, pack, expires_at, None, poured))


def url_of(ctx: Context, link_id: str) -> str:
    return f"{ctx.settings.url}/drink#{_token_of(ctx, link_id)}"


def show_again(ctx: Context, link_id: str) -> NewLink:
    """The address of a link that is still waiting. Version 0.1 drew its tokens at random, and kept none."""
    try:
        link = find(ctx, _token_of(ctx, link_id))
    except Refusal:
        raise Refusal(
            "not_found",
            "This link cannot be shown again. Take it back and make a new one.",
            "这条链接没法再显示了。可以把它收回，再做一条新的。",
        ) from None
    check_unused(ctx, link)
    return NewLink(id=link.id, url=url_of(ctx, link.id), expires_at=link.expires_at)


def _token_of(ctx: Context, link_id: str) -> str:
    """Made from the id, so that it is never stored, and can be shown before the cup is, or again later."""
    return ctx.vault.digest("link token", link_id)[:16].hex()


def unused(ctx: Context, language: str) -> list[Waiting]:
    with ctx.store.read() as tx:
        found = stored.unused(tx, ctx.now(), MOST_LISTED)
        return [cup_behind(ctx, link, language) for link in found if not _was_swiped_away(ctx, link)]


def withdraw(ctx: Context, link_id: str) -> None:
    with ctx.store.write() as tx:
        if not (link_id.isalnum() and stored.claim(tx, link_id, _OWNER)):
            raise Refusal("not_found", "There is no such unused link.", "没有这条链接，或者它已经被用掉了。")


def look(ctx: Context, pasted: str, language: str, agent: Agent | None = None) -> Waiting:
    link = find(ctx, pasted)
    if agent is None or link.claimed_by != agent.id:
        check_unused(ctx, link)
    return cup_behind(ctx, link, language)


def drink(
    ctx: Context, agent: Agent, pasted: str, mouths: int | None, beliefs: Sequence[Belief]
) -> DrinkResult:
    """A refusal rolls the claim back, so an agent that cannot drink leaves the link unused."""
    with ledger.opened(ctx, agent) as book:
        link, earlier = _claim_for(ctx, book, pasted)
        if earlier is None:
            return drinking.start(ctx, book, link.id, link.poured, mouths, beliefs)
        if earlier.story and earlier.story.result:
            return DrinkResult.model_validate(earlier.story.result)
        raise _used()


def decline(ctx: Context, agent: Agent, pasted: str) -> None:
    with ledger.opened(ctx, agent) as book:
        link, earlier = _claim_for(ctx, book, pasted)
        if earlier is None:
            book.record(
                Declined(book.now, link.id, link.poured.cup_in(agent.language)), "tool", Story(link.poured)
            )
        elif earlier.kind == "drank":
            raise actions.Refused("already_tasted")


def find(ctx: Context, pasted: str) -> Link:
    tokens = set(_TOKEN.findall(unicodedata.normalize("NFKC", pasted).lower()))
    if len(tokens) > 1:
        raise Refusal(
            "invalid", "That holds several links. Give one at a time.", "这里有不止一条链接，请一次给一条。"
        )
    with ctx.store.read() as tx:
        link = stored.find(tx, ctx.vault.digest("link", tokens.pop())) if tokens else None
    if link is None:
        raise Refusal(
            "not_found",
            "Nothing is behind that link. Check that it was copied whole, with the part after the #.",
            "这条链接上什么也没有。请确认复制完整了，包括 # 后面的部分。",
        )
    return link


def _claim_for(ctx: Context, book: Book, pasted: str) -> tuple[Link, Entry | None]:
    """The link, and this agent's earlier answer to it unless that went with a discarded reply."""
    link = find(ctx, pasted)
    if link.claimed_by != book.agent.id:
        claim(ctx, link, book.agent.id)
        return link, None
    answers = [entry for entry in entries.of_cup(book.tx, book.agent.id, link.id) if entry.event]
    gone = entries.withdrawn(book.tx, book.agent.id, [entry.seq for entry in answers])
    return link, next((entry for entry in answers if entry.seq not in gone), None)


def claim(ctx: Context, link: Link, by: str) -> None:
    check_unused(ctx, link)
    with ctx.store.write() as tx:
        if not stored.claim(tx, link.id, by):
            raise _used()


def check_unused(ctx: Context, link: Link) -> None:
    if link.claimed_by == _OWNER:
        raise Refusal(
            "link_expired",
            "This was taken back. Ask for a new link.",
            "这一份已经被收回了，请再要一条链接。",
        )
    if link.claimed_by:
        raise _used()
    if link.expires_at <= ctx.now():
        raise Refusal(
            "link_expired", "This link has expired. Ask for a new one.", "这条链接已经过期，请再要一条。"
        )
    if _was_swiped_away(ctx, link):
        raise Refusal(
            "link_expired",
            "This went with a reply that was not kept. Go back to that reply and write on, and it returns.",
            "端来它的那条回复被换掉了。切回那条回复，接着说句话，它就回来了。",
        )


def _was_swiped_away(ctx: Context, link: Link) -> bool:
    if not (host := link.poured.host):
        return False
    with ctx.store.read() as tx:
        poured = [entry.seq for entry in entries.of_cup(tx, host, link.id) if entry.kind == "poured"]
        return bool(entries.withdrawn(tx, host, poured))


def _used() -> Refusal:
    return Refusal(
        "link_used",
        "This has already been tasted or declined. Ask for a new link.",
        "这一份已经被尝过或谢绝了，请再要一条链接。",
    )


def cup_behind(ctx: Context, link: Link, language: str) -> Waiting:
    poured = link.poured
    seen = tasting.look_at(poured, menu.pack_named(ctx, link.pack), language)
    with ctx.store.read() as tx:
        host = agents.by_id(tx, poured.host) if poured.host else None
    cup = poured.cup_in(language)
    return Waiting(
        link.id, cup.name, cup.note, seen, cup.ml, link.expires_at, cup, host.name if host else None
    )
