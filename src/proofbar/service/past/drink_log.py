"""An agent's past, for the owner."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from proofbar.body.events import Drank
from proofbar.packs.model import in_language
from proofbar.service.runtime.context import Context
from proofbar.store.tables import ledger
from proofbar.store.tables.agents import Agent
from proofbar.store.tables.ledger import Entry, Kind, Source

MOST_PER_PAGE = 200
_SHOWN: tuple[Kind, ...] = ("handed", "taken_back", "drank", "declined", "poured", "reset")


@dataclass(frozen=True)
class Item:
    """`withdrawn` means that it came with a reply that was not kept, and so has no effect."""

    seq: int
    at: datetime
    kind: Kind
    source: Source
    withdrawn: bool
    offer_id: str | None = None
    name: str | None = None
    note: str | None = None
    drink_id: str | None = None
    recipe: dict[str, float] = field(default_factory=dict)
    colour: str | None = None
    mouths: int = 0
    remaining_mouths: int | None = None
    standard_drinks: float = 0
    taste: str | None = None
    effect: str | None = None
    events: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Page:
    """Newest first. `next` is the `before` of the following page."""

    items: list[Item]
    next: int | None


def page_of(ctx: Context, agent: Agent, limit: int = 50, before: int | None = None) -> Page:
    with ctx.store.read() as tx:
        found = ledger.newest(tx, agent.id, _SHOWN, limit + 1, before)
        gone = ledger.withdrawn(tx, agent.id, [entry.seq for entry in found])
    items = [_item(entry, entry.seq in gone, agent.language) for entry in found[:limit]]
    return Page(items, items[-1].seq if len(found) > limit else None)


def _item(entry: Entry, withdrawn: bool, language: str) -> Item:
    item = Item(entry.seq, entry.at, entry.kind, entry.source, withdrawn, entry.offer_id)
    if (story := entry.story) is None:
        return item
    poured = story.poured
    item = replace(
        item,
        name=in_language(poured.names, language),
        note=poured.cup.note or None,
        drink_id=poured.cup.drink_id,
        recipe=poured.recipe,
        colour=poured.glass.colour,
    )
    if not isinstance(drank := entry.event, Drank) or story.result is None:
        return item
    return replace(
        item,
        mouths=drank.mouths,
        remaining_mouths=drank.remaining,
        standard_drinks=drank.alcohol,
        taste=story.result["projection"]["flavorDescription"],
        effect=story.effect,
        events=list(drank.happenings),
    )
