"""Cups that the owner hands over. Each waits until the agent has been shown it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from proofbar.body import actions
from proofbar.body.events import Shown, TakenBack
from proofbar.body.passing import advance
from proofbar.body.state import State
from proofbar.history.note import Note
from proofbar.notes.rule import fold
from proofbar.packs import pouring
from proofbar.packs.pouring import Order
from proofbar.refusal import Refusal
from proofbar.service.bar import drinking, ledger, menu
from proofbar.service.bar.ledger import Book
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.vault import new_id
from proofbar.store.tables import ledger as entries
from proofbar.store.tables.agents import Agent
from proofbar.store.tables.ledger import Entry, Source, Story


def hand(ctx: Context, agent: Agent, order: Order) -> str:
    poured, offer_id = pouring.pour(menu.pack_of(ctx, agent), order), new_id()
    with ledger.opened(ctx, agent) as book:
        handed = actions.hand(book.body, book.now, offer_id, poured.cup_in(agent.language))
        book.record(handed, "owner", Story(poured))
    return offer_id


def take_back(ctx: Context, agent: Agent, offer_id: str) -> None:
    with ledger.opened(ctx, agent) as book:
        body = advance(book.body, book.now)
        held = body.held(offer_id)
        if offer_id in body.emptied or (held and held.taken):
            raise Refusal(
                "already_tasted",
                "That has been tasted, so it is too late to take it back.",
                "已经动过了，收不回来了。",
            )
        if held is None:
            raise Refusal(
                "not_found", "Nothing with that id is waiting.", "没有这一份，或者它已经不在桌上了。"
            )
        book.record(TakenBack(book.now, offer_id), "owner", Story(drinking.poured_of(ctx, agent, offer_id)))


def offer_again(ctx: Context, agent: Agent, withdrawn: Sequence[int]) -> tuple[int, ...]:
    """The cups of a reply that was not kept are handed anew, if their time has run out since."""
    renewed = []
    with ledger.opened(ctx, agent) as book, suppress(actions.Refused):
        answers = (entries.numbered(book.tx, agent.id, seq) for seq in withdrawn)
        for offer_id in dict.fromkeys(answer.offer_id for answer in answers if answer and answer.offer_id):
            past = entries.of_cup(book.tx, agent.id, offer_id)
            gone = entries.withdrawn(book.tx, agent.id, [entry.seq for entry in past])
            left = [entry for entry in past if entry.seq not in gone]
            is_unanswered = left and all(entry.kind in ("handed", "shown") for entry in left)
            if (
                is_unanswered
                and not advance(book.body, book.now).held(offer_id)
                and not _reset_since(book, left[-1])
            ):
                poured = drinking.poured_of(ctx, agent, offer_id)
                handed = actions.hand(book.body, book.now, offer_id, poured.cup_in(agent.language))
                renewed.append(book.record(handed, "tag", Story(poured)))
    return tuple(renewed)


def _reset_since(book: Book, entry: Entry) -> bool:
    return any(reset.seq > entry.seq for reset in entries.newest(book.tx, book.agent.id, ("reset",), 1))


def waiting_in(state: State, notes: Iterable[Note]) -> str:
    """The id of the waiting cup that these notes show, if there is one. They show only the newest."""
    if not (state.offers and (newest := state.offers[-1]).waiting):
        return ""
    return newest.offer_id if newest.offer_id in (fold(note.told for note in notes).cups or ()) else ""


def mark_shown(ctx: Context, agent: Agent, offer_ids: Iterable[str], source: Source) -> tuple[int, ...]:
    """Starts the time to answer those of these cups that were waiting. Gives the entries that say so."""
    with ledger.opened(ctx, agent) as book:
        waiting = {held.offer_id for held in advance(book.body, book.now).cups if held.waiting}
        return tuple(book.record(Shown(book.now, id_), source) for id_ in offer_ids if id_ in waiting)


def show_all(ctx: Context, agent: Agent) -> None:
    """For an agent with tools, which is told of every cup at once."""
    if waiting := [held.offer_id for held in ledger.body_of(ctx, agent).cups if held.waiting]:
        # A full disk should not stop the tools that only read.
        with suppress(Refusal):
            mark_shown(ctx, agent, waiting, "tool")
