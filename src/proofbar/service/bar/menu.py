"""The menu: a pack's catalogue, with the owner's own on top."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain

from proofbar.packs.additions import with_changes
from proofbar.packs.model import DEFAULT, Drink, Ingredient, Pack, fold
from proofbar.service import time_zone
from proofbar.service.runtime.context import Context
from proofbar.store.tables import menu
from proofbar.store.tables.agents import Agent

HIDDEN_CHANCE = 0.05
_MOST_SEARCH_WORDS = 8


def pack_of(ctx: Context, agent: Agent | None) -> Pack:
    """What the owner can pour from this agent's pack, or from the built-in one."""
    return pack_named(ctx, agent.pack if agent else DEFAULT)


def pack_named(ctx: Context, name: str) -> Pack:
    pack = ctx.packs.get(name)
    with ctx.store.read() as tx:
        changes = menu.changes(tx)
    return with_changes(pack, changes) if changes else pack


def todays(ctx: Context, agent: Agent) -> Pack:
    """What the agent can order today. Hidden drinks are drawn by a hash, so every process agrees all day."""
    pack, day = pack_of(ctx, agent), time_zone.today(ctx)

    def shows(drink_id: str) -> bool:
        return (
            int.from_bytes(ctx.vault.digest("hidden drink", f"{agent.id} {day} {drink_id}")[:4])
            < HIDDEN_CHANCE * 2**32
        )

    return replace(
        pack,
        drinks={id_: drink for id_, drink in pack.drinks.items() if not drink.hidden or shows(id_)},
        foods={id_: food for id_, food in pack.foods.items() if not food.hidden or shows(id_)},
    )


def search(pack: Pack, wanted: str) -> Mapping[str, Drink]:
    """The drinks that have every wanted word in their names or their ingredients', in any language."""
    found: Mapping[str, Drink] = pack.menu
    for word in map(fold, wanted.replace("，", " ").replace(",", " ").split()[:_MOST_SEARCH_WORDS]):
        terms = {drink_id: _terms_of(pack, drink) for drink_id, drink in found.items()}
        # "gin" means gin where there is some, and not ginger. Chinese has no spaces to go by.
        whole = [drink_id for drink_id in found if word.isascii() and word in terms[drink_id]]
        hits = whole or [drink_id for drink_id in found if any(word in term for term in terms[drink_id])]
        found = {drink_id: found[drink_id] for drink_id in hits}
    return found


def _terms_of(pack: Pack, drink: Drink) -> set[str]:
    larder = pack.pantry | pack.ingredients
    entries: list[Drink | Ingredient] = [drink, *(larder[name] for name in drink.recipe)]
    names = (name for entry in entries for name in chain(entry.name.values(), *entry.aliases.values()))
    return {fold(term) for name in names for term in (name, *name.split())}
