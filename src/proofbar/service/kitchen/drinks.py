"""The owner's changes to the drinks: their own, and edits to those of a pack."""

from dataclasses import replace
from typing import Any

from pydantic import Field

from proofbar.body.figures import Push
from proofbar.packs import pouring
from proofbar.packs.model import Drink, Item, Pack, in_language
from proofbar.refusal import Refusal
from proofbar.service.bar import menu
from proofbar.service.bar.forms import HalfLife, Intro, MethodField, Name, PushForm, Recipe, lines_of
from proofbar.service.forms import Form
from proofbar.service.kitchen import own
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.vault import new_id
from proofbar.store.tables import menu as stored
from proofbar.store.tables.agents import Agent


class DrinkForm(Form):
    """A new drink needs `name` and `recipe`. In an edit, only the fields given change."""

    name: Name | None = None
    intro: Intro | None = None
    recipe: Recipe | None = None
    method: MethodField | None = None
    effects: PushForm | None = Field(None, description="Left out, it has the character of its ingredients.")
    half_life_minutes: HalfLife | None = None


def add(ctx: Context, form: DrinkForm, agent: Agent | None) -> str:
    if form.name is None or form.recipe is None:
        field = "name" if form.name is None else "recipe"
        raise Refusal("invalid", "A drink needs a name and a recipe.", "一杯酒需要名字和配方。", field=field)
    with own.editing(ctx, adding=True) as tx:
        drink_id = new_id()
        drink = _changed(ctx, agent, menu.pack_of(ctx, agent), drink_id, Drink({"en": ""}, {}), form)
        stored.put(tx, Item("drinks", drink_id), drink)
    return drink_id


def change(ctx: Context, name: str, form: DrinkForm, agent: Agent | None) -> str:
    with own.editing(ctx) as tx:
        pack = menu.pack_of(ctx, agent)
        drink_id = pouring.drink_named(pack, name)
        stored.put(
            tx, Item("drinks", drink_id), _changed(ctx, agent, pack, drink_id, pack.drinks[drink_id], form)
        )
    return drink_id


def remove(ctx: Context, name: str, agent: Agent | None) -> None:
    with own.editing(ctx) as tx:
        drink_id = pouring.drink_named(menu.pack_of(ctx, agent), name)
        if own.is_own(ctx, Item("drinks", drink_id), agent):
            stored.forget(tx, Item("drinks", drink_id))
        else:
            stored.put(tx, Item("drinks", drink_id), None)


def revert(ctx: Context, drink_id: str, agent: Agent | None) -> None:
    """Bring back a pack's own drink after it was edited or removed."""
    original = own.original_pack(ctx, agent)
    drink_id = pouring.drink_named(original, drink_id)
    with own.editing(ctx) as tx:
        pack = menu.pack_of(ctx, agent)
        for name in original.drinks[drink_id].name.values():
            _check_name(ctx, agent, pack, name, drink_id)
        stored.forget(tx, Item("drinks", drink_id))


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


def _check_name(ctx: Context, agent: Agent | None, pack: Pack, name: str, drink_id: str) -> None:
    """A drink may take the name of a pack's dish, but not of one that the owner added."""
    refuse_if_taken(pack, name, drink_id)
    added = {id_: dish for id_, dish in pack.foods.items() if own.is_own(ctx, Item("foods", id_), agent)}
    own.refuse_if_taken(replace(pack, foods=added), name, drink_id, ["foods"])


def _changed(
    ctx: Context, agent: Agent | None, pack: Pack, drink_id: str, drink: Drink, form: DrinkForm
) -> Drink:
    values: dict[str, Any] = form.model_dump(
        include={"method", "half_life_minutes"}, exclude_none=True, by_alias=False
    )
    if form.name is not None and form.name not in drink.name.values():
        _check_name(ctx, agent, pack, form.name, drink_id)
        values["name"] = {"en": form.name}
    if "intro" in form.model_fields_set and not (form.intro and form.intro in drink.intro.values()):
        values["intro"] = {"en": form.intro or ""}
    if form.recipe is not None:
        values["recipe"] = pouring.measured(pack, lines_of(form.recipe))
        # Unless the owner has set its character, that follows the recipe, as a mix's does.
        if drink.effects == pouring.inherited_character(pack, drink.recipe):
            values["effects"] = pouring.inherited_character(pack, values["recipe"])
    if form.effects is not None:
        values["effects"] = Push(**form.effects.model_dump())
    return replace(drink, **values)
