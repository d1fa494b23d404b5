"""What an agent was handed, drank and declined, entry by entry, for the owner."""

from datetime import datetime

from pydantic import ConfigDict, Field

from proofbar.body.events import Drank
from proofbar.packs.model import in_language
from proofbar.service.forms import Shape
from proofbar.service.runtime.context import Context
from proofbar.store.tables import ledger
from proofbar.store.tables.agents import Agent
from proofbar.store.tables.ledger import Entry, Kind, Source

MOST_PER_PAGE = 200
_SHOWN: tuple[Kind, ...] = ("handed", "taken_back", "drank", "declined", "poured", "reset")


class Item(Shape):
    """`withdrawn` means that it came with a reply that was not kept, and so has no effect."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    seq: int
    at: datetime
    kind: str
    source: Source
    withdrawn: bool
    offer_id: str | None = None
    name: str | None = None
    note: str | None = None
    drink_id: str | None = None
    recipe: dict[str, float] = Field(default_factory=dict)
    mouths: int = 0
    remaining_mouths: int | None = None
    standard_drinks: float = 0
    taste: str | None = None
    effect: str | None = None
    events: list[str] = Field(default_factory=list)


class History(Shape):
    """Newest first. `next` is the `before` of the following page."""

    items: list[Item]
    next: int | None


def page_of(ctx: Context, agent: Agent, limit: int = 50, before: int | None = None) -> History:
    with ctx.store.read() as tx:
        found = ledger.newest(tx, agent.id, _SHOWN, limit + 1, before)
        gone = ledger.withdrawn(tx, agent.id, [entry.seq for entry in found])
    items = [_item(entry, entry.seq in gone, agent.language) for entry in found[:limit]]
    return History(items=items, next=items[-1].seq if len(found) > limit else None)


def _item(entry: Entry, withdrawn: bool, language: str) -> Item:
    item = Item(**vars(entry), withdrawn=withdrawn)
    if story := entry.story:
        item.name = in_language(story.poured.names, language)
        item.note = story.poured.cup.note or None
        item.drink_id = story.poured.cup.drink_id
        item.recipe = story.poured.recipe
    if story and story.result and isinstance(drank := entry.event, Drank):
        item.mouths = drank.mouths
        item.remaining_mouths = drank.remaining
        item.standard_drinks = drank.alcohol
        item.taste = story.result["projection"]["flavorDescription"]
        item.effect = story.effect
        item.events = list(drank.happenings)
    return item
