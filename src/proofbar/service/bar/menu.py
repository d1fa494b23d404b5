"""The menu: a pack's catalogue, with the owner's own on top."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from typing import Annotated, Any

from pydantic import Field
from sqlalchemy import Connection

from proofbar.body.figures import Push
from proofbar.packs import pouring
from proofbar.packs.additions import with_changes
from proofbar.packs.model import DEFAULT, Drink, Ingredient, Item, Pack, fold, in_language
from proofbar.refusal import Refusal
from proofbar.service.access import owner
from proofbar.service.bar.forms import MethodField, PushForm, Recipe, lines_of
from proofbar.service.forms import AsTyped, Form, OneLine
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.vault import new_id
from proofbar.store.database import lock_name
from proofbar.store.tables import menu
from proofbar.store.tables.agents import Agent

MOST_SAVED = 500
HIDDEN_CHANCE = 0.05
_MOST_SEARCH_WORDS = 8


class DrinkForm(Form):
    """A new drink needs `name` and `recipe`. In an edit, only the fields given change."""

    name: Annotated[str, Field(min_length=1, max_length=40), OneLine] | None = None
    intro: Annotated[str, Field(max_length=200), OneLine] | None = None
    recipe: Recipe | None = None
    method: MethodField | None = None
    effects: PushForm | None = Field(None, description="Left out, it has the character of its ingredients.")
    half_life_minutes: Annotated[float, Field(ge=10, le=180), AsTyped] | None = None


def pack_of(ctx: Context, agent: Agent | None) -> Pack:
    """What the owner can pour from this agent's pack, or from the built-in one."""
    return pack_named(ctx, agent.pack if agent else DEFAULT)


def pack_named(ctx: Context, name: str) -> Pack:
    pack = ctx.packs.get(name)
    with ctx.store.read() as tx:
        changes = menu.changes(tx)
    return with_changes(pack, changes) if changes else pack


@contextmanager
def editing(ctx: Context, *, adding: bool = False) -> Iterator[Connection]:
    """Changes to the catalogue take turns here."""
    with ctx.store.write() as tx:
        lock_name(tx, "menu")
        if adding and len(menu.changes(tx)) >= MOST_SAVED:
            raise Refusal(
                "conflict",
                f"The bar holds {MOST_SAVED} drinks, dishes and ingredients of your own. Remove one first.",
                f"自己加的饮品、菜和原料最多存 {MOST_SAVED} 样，请先删掉一样。",
            )
        yield tx


def todays(ctx: Context, agent: Agent) -> Pack:
    """What the agent can order. A keyed hash is its draw, so it holds all day and in every process."""
    pack, day = pack_of(ctx, agent), ctx.now().astimezone(owner.time_zone(ctx)).date()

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


def add(ctx: Context, form: DrinkForm, agent: Agent | None = None) -> str:
    if form.name is None or form.recipe is None:
        field = "name" if form.name is None else "recipe"
        raise Refusal("invalid", "A drink needs a name and a recipe.", "一杯酒需要名字和配方。", field=field)
    with editing(ctx, adding=True) as tx:
        drink_id = new_id()
        menu.put(
            tx, Item("drinks", drink_id), _changed(pack_of(ctx, agent), drink_id, Drink({"en": ""}, {}), form)
        )
    return drink_id


def change(ctx: Context, name: str, form: DrinkForm, agent: Agent | None = None) -> str:
    with editing(ctx) as tx:
        pack = pack_of(ctx, agent)
        drink_id = pouring.drink_named(pack, name)
        menu.put(tx, Item("drinks", drink_id), _changed(pack, drink_id, pack.drinks[drink_id], form))
    return drink_id


def remove(ctx: Context, name: str, agent: Agent | None = None) -> None:
    with editing(ctx) as tx:
        drink_id = pouring.drink_named(pack_of(ctx, agent), name)
        if is_saved(ctx, drink_id, agent):
            menu.forget(tx, Item("drinks", drink_id))
        else:
            menu.put(tx, Item("drinks", drink_id), None)


def revert(ctx: Context, drink_id: str, agent: Agent | None = None) -> None:
    """Bring back a pack's own drink after it was edited or removed."""
    original = _untouched(ctx, agent)
    drink_id = pouring.drink_named(original, drink_id)
    with editing(ctx) as tx:
        pack = pack_of(ctx, agent)
        for name in original.drinks[drink_id].name.values():
            refuse_if_taken(pack, name, drink_id)
        menu.forget(tx, Item("drinks", drink_id))


def is_saved(ctx: Context, drink_id: str, agent: Agent | None) -> bool:
    pack = _untouched(ctx, agent)
    return drink_id not in pack.drinks and drink_id not in pack.foods


def is_own(ctx: Context, item: Item, agent: Agent | None) -> bool:
    return item.id not in _untouched(ctx, agent).section(item.section)


def _untouched(ctx: Context, agent: Agent | None) -> Pack:
    return ctx.packs.get(agent.pack if agent else DEFAULT)


def refuse_if_taken(pack: Pack, name: str, drink_id: str) -> None:
    other = pack.find_drink(name)
    if other and other != drink_id:
        taken = pack.drinks[other].name
        raise Refusal(
            "conflict",
            f"“{name}” already orders “{in_language(taken, 'en')}”. One of the two needs another name.",
            f"“{name}”这个名字已经属于“{in_language(taken, 'zh')}”，得有一个改名。",
            field="name",
        )


def _changed(pack: Pack, drink_id: str, drink: Drink, form: DrinkForm) -> Drink:
    values: dict[str, Any] = form.model_dump(
        include={"method", "half_life_minutes"}, exclude_none=True, by_alias=False
    )
    if form.name is not None and form.name not in drink.name.values():
        refuse_if_taken(pack, form.name, drink_id)
        values["name"] = {"en": form.name}
    if "intro" in form.model_fields_set and not (form.intro and form.intro in drink.intro.values()):
        values["intro"] = {"en": form.intro or ""}
    if form.recipe is not None:
        values["recipe"] = pouring.measured(pack, lines_of(form.recipe))
        # A character that nobody has shaped goes on following the recipe, as a mix's does.
        if drink.effects == pouring.inherited_character(pack, drink.recipe):
            values["effects"] = pouring.inherited_character(pack, values["recipe"])
    if form.effects is not None:
        values["effects"] = Push(**form.effects.model_dump())
    return replace(drink, **values)
