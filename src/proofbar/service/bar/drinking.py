"""Drinking and declining cups."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from proofbar.body import actions
from proofbar.body.belief import Belief
from proofbar.body.events import Drank, Reset
from proofbar.body.ledger import apply
from proofbar.body.state import state_at
from proofbar.notes.body import agent_view, event_facts
from proofbar.notes.cups import OfferWords
from proofbar.packs import catalogue, pouring
from proofbar.packs.pouring import Poured
from proofbar.service.bar import ledger, menu, tasting
from proofbar.service.bar.ledger import Book
from proofbar.service.bar.reach import cup_meant
from proofbar.service.bar.results import DrinkResult
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.vault import new_id
from proofbar.store.tables.agents import Agent
from proofbar.store.tables.ledger import Source, Story
from proofbar.views.owner import effect_line


def order(ctx: Context, agent: Agent, drink: str, mouths: int | None) -> DrinkResult:
    """A handed cup that the name fits is taken before another is poured, so a placebo stays one."""
    pack = menu.todays(ctx, agent)
    found = catalogue.find(pack, drink)
    mouths = pouring.mouths_asked(pack, found) if mouths is None else mouths
    with ledger.opened(ctx, agent) as book:
        if held := cup_meant(pack, state_at(book.body, book.now).offers, drink, found):
            drank = actions.sip(book.body, book.now, held.offer_id, mouths=mouths, chance=ctx.chance())
            return swallow(ctx, book, drank, poured_of(ctx, agent, held.offer_id), "tool")
        return start(ctx, book, new_id(), pouring.ordered(pack, drink), mouths, ())


def start(
    ctx: Context,
    book: Book,
    offer_id: str,
    poured: Poured,
    mouths: int | None,
    beliefs: Sequence[Belief],
    source: Source = "tool",
) -> DrinkResult:
    """Drink from a cup that was not within reach until now."""
    cup = poured.cup_in(book.agent.language)
    drank = actions.drink(
        book.body, book.now, offer_id, cup, mouths=mouths, beliefs=beliefs, chance=ctx.chance()
    )
    return swallow(ctx, book, drank, poured, source)


def sip(
    ctx: Context, agent: Agent, offer_id: str | None, mouths: int | None, beliefs: Sequence[Belief]
) -> DrinkResult:
    with ledger.opened(ctx, agent) as book:
        drank = actions.sip(
            book.body, book.now, offer_id, mouths=mouths, beliefs=beliefs, chance=ctx.chance()
        )
        return swallow(ctx, book, drank, poured_of(ctx, agent, drank.offer_id), "tool")


def decline(ctx: Context, agent: Agent, offer_id: str | None) -> None:
    with ledger.opened(ctx, agent) as book:
        turn_down(ctx, book, offer_id, "tool")


def reset(ctx: Context, agent: Agent, source: Source) -> None:
    with ledger.opened(ctx, agent) as book:
        book.record(Reset(book.now), source)


def offer_words(ctx: Context, agent: Agent, offer_id: str) -> OfferWords:
    """An untasted cup. One in disguise is said to taste of what its name says."""
    pack, body, poured = menu.pack_of(ctx, agent), ledger.body_of(ctx, agent), poured_of(ctx, agent, offer_id)
    minutes = tasting.minutes_stood(ctx, agent, offer_id)
    return OfferWords(
        note=poured.cup.note,
        look=tasting.look_at(poured, pack, agent.language, minutes).text,
        taste=tasting.mouthful(ctx, agent, pack, body, offer_id, pouring.as_named(pack, poured)).text,
    )


def poured_of(ctx: Context, agent: Agent, offer_id: str) -> Poured:
    return next(entry.story.poured for entry in ledger.past_of(ctx, agent, offer_id) if entry.story)


def turn_down(ctx: Context, book: Book, offer_id: str | None, source: Source) -> None:
    declined = actions.decline(book.body, book.now, offer_id)
    book.record(declined, source, Story(poured_of(ctx, book.agent, declined.offer_id)))


def swallow(ctx: Context, book: Book, drank: Drank, poured: Poured, source: Source) -> DrinkResult:
    agent, pack = book.agent, menu.pack_of(ctx, book.agent)
    words = pack.words_in(agent.language).body
    mouthful = tasting.mouthful(ctx, agent, pack, book.body, drank.offer_id, poured, drank)
    drank = msgspec.structs.replace(drank, cup=replace(drank.cup, liking=mouthful.liking))
    after = state_at(apply(book.body, drank), book.now)
    view = agent_view(after, words)
    result = DrinkResult.model_validate(
        {
            "offer_id": drank.offer_id,
            "partial": drank.remaining > 0,
            "remaining_mouths": drank.remaining,
            "put_down": next((cup for cup in view.cups_on_bar if cup.offer_id == drank.put_down), None),
            "projection": {
                "flavor_description": mouthful.text,
                "state_hints": view.hints,
                "sensations": view.sensations,
            },
            "events": event_facts(drank, words),
            "states": view.states,
        }
    )
    book.record(drank, source, Story(poured, result.model_dump(), effect_line(after, words)))
    return result
