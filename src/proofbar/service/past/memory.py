"""What an agent remembers having, less what a blackout still hides."""

from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache, partial

from proofbar.body.cup import Cup
from proofbar.body.passing import advance
from proofbar.notes.memory import Had, Recollection
from proofbar.notes.quoting import filled, quote
from proofbar.packs import catalogue
from proofbar.packs.model import Item, Pack, in_language
from proofbar.packs.names import search_key
from proofbar.service import time_zone
from proofbar.service.bar import ledger, menu
from proofbar.service.past.evenings import day_of
from proofbar.service.runtime.context import Context
from proofbar.store.tables import ledger as entries
from proofbar.store.tables.agents import Agent

_A_GOOD_WHILE = timedelta(hours=1)


@dataclass(frozen=True)
class Past:
    cups: list[Had]
    """Newest first."""
    partly_lost: bool
    recollection: Recollection


def remarks_on(ctx: Context, agent: Agent, cup: Cup) -> list[str]:
    """What the agent knows of an untasted cup. It goes by the cup's name alone, so it gives no trick away."""
    pack = menu.pack_of(ctx, agent)
    words = pack.words_in(agent.language)
    lines = [words.table.round] if cup.is_round else []
    if cup.name == words.tools.unnamed_mix:
        return lines
    meaning = cache(partial(_meaning, pack))
    item = meaning(cup.name)
    if isinstance(item, Item) and (intro := in_language(pack.serving(item).intro, agent.language)):
        lines.append(filled(words.table.intro, intro=quote(intro, words.body)))
    past = _past(ctx, agent)
    return [*lines, past.recollection.familiarity([had for had in past.cups if meaning(had.name) == item])]


def remarks_on_handed(ctx: Context, agent: Agent, offer_id: str) -> str:
    """Whether a handed cup has stood a while or is a round, its intro, and how well the agent knows it."""
    handed = ledger.past_of(ctx, agent, offer_id)[0]
    assert handed.story
    words = ctx.words_for(agent)
    remarks = remarks_on(ctx, agent, handed.story.poured.cup_in(agent.language))
    if ctx.now() - handed.at >= _A_GOOD_WHILE:
        remarks.insert(0, words.table.waited)
    return words.body.space.join(remarks)


def evenings_in_words(ctx: Context, agent: Agent, about: str = "") -> list[str]:
    """`about` keeps to the days that had a cup of that name, or those words in a name or note."""
    past, meaning = _past(ctx, agent), cache(partial(_meaning, menu.pack_of(ctx, agent)))
    cups, wanted = past.cups, search_key(about)
    if about:
        days = {
            had.day
            for had in cups
            if meaning(had.name) == meaning(about) or wanted in search_key(f"{had.name} {had.note}")
        }
        cups = [had for had in cups if had.day in days]
    words = past.recollection.words
    lines = list(past.recollection.evenings(cups))
    if past.partly_lost:
        lines.append(words.partly_lost)
    return lines or [words.no_past]


def _meaning(pack: Pack, name: str) -> Item | str:
    found = catalogue.find_among(pack, name, (*catalogue.MENU, "ingredients", "pantry"))
    return found.item if found else search_key(name)


def _past(ctx: Context, agent: Agent) -> Past:
    now, zone = ctx.now(), time_zone.get(ctx)
    blackouts = advance(ledger.body_of(ctx, agent), now).blackouts
    with ctx.store.read() as tx:
        sips = entries.sips(tx, agent.id)
    cups: dict[str, Had] = {}
    for sip in sips:
        if any(each.holds(sip.at) for each in blackouts):
            continue
        had = cups.get(sip.offer_id) or Had(
            day_of(sip.at, zone), sip.cup.name, sip.cup.note, sip.cup.is_round, False
        )
        cups[sip.offer_id] = replace(had, sick=True) if "vomit" in sip.happenings else had
    words = ctx.words_for(agent)
    recollection = Recollection(day_of(now, zone), words.table, words.body, words.history)
    return Past(list(cups.values()), bool(blackouts), recollection)
