"""A cup that the agent pours for its person. They get it as a link."""

from dataclasses import replace
from datetime import timedelta

from proofbar.body.events import Answered
from proofbar.body.model import Fate, Treat
from proofbar.packs import pouring
from proofbar.packs.pouring import Poured
from proofbar.service.bar import ledger, links, menu
from proofbar.service.bar.ledger import Book
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.vault import new_id
from proofbar.store.tables import agents
from proofbar.store.tables.agents import Agent
from proofbar.store.tables.ledger import Source, Story
from proofbar.store.tables.links import Link

_KEEPS_FOR = timedelta(days=1)


def order(ctx: Context, agent: Agent, name: str) -> tuple[str, str]:
    """The cup's name, and its link."""
    poured, link_id = pouring.ordered(menu.todays(ctx, agent), name), new_id()
    with ledger.opened(ctx, agent) as book:
        pour(ctx, book, link_id, poured, "tool")
    return poured.cup_in(agent.language).name, links.url_of(ctx, link_id)


def pour(ctx: Context, book: Book, link_id: str, poured: Poured, source: Source) -> int:
    poured = replace(poured, host=book.agent.id)
    links.add(ctx, link_id, poured, book.agent.pack, book.now + _KEEPS_FOR)
    return book.remark("poured", source, link_id, Story(poured))


def tell_host(ctx: Context, link: Link, *, declined: bool) -> None:
    """The person has answered a link. If an agent poured it, its next note says how."""
    with ctx.store.read() as tx:
        host = agents.by_id(tx, link.poured.host) if link.poured.host else None
    if host:
        cup = link.poured.cup_in(host.language)
        fate: Fate = "declined" if declined else "ate" if cup.eaten else "drank"
        with ledger.opened(ctx, host) as book:
            book.record(
                Answered(book.now, Treat(book.now, link.expires_at - _KEEPS_FOR, cup.name, fate)), "owner"
            )
