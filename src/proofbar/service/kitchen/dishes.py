"""The owner's own dishes. Like any other, they taste of their recipes."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from proofbar.body.cup import MOST_RELIEF
from proofbar.body.figures import Push
from proofbar.notes.words.tools import FoodVerb
from proofbar.packs import pouring
from proofbar.packs.catalogue import MENU, Found
from proofbar.packs.model import Course, Food, Item, Pack
from proofbar.packs.pouring import Poured
from proofbar.refusal import Refusal
from proofbar.service.bar import menu
from proofbar.service.bar.forms import HalfLife, Intro, Name, PushForm, Recipe, lines_of
from proofbar.service.forms import AsTyped, Folded, Form
from proofbar.service.kitchen import drinks, own
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.vault import new_id
from proofbar.store.tables import menu as stored
from proofbar.store.tables.agents import Agent
from proofbar.taste.figures import Picture

BLANK = Food({"en": ""}, {}, effects=Push(pleasure=0.8, closeness=0.5))


def _without_blank_rows(rows: Any) -> Any:
    if not isinstance(rows, list):
        return rows
    return [row for row in rows if not isinstance(row, dict) or any(row.values())] or None


class DishForm(Form):
    """A new dish needs `name` and `recipe`. In an edit, only the fields given change."""

    name: Name | None = None
    intro: Intro | None = None
    recipe: Annotated[Recipe | None, BeforeValidator(_without_blank_rows)] = Field(
        None, description="From the pantry and the bar. A gram counts as a millilitre."
    )
    course: Annotated[Course, Folded] | None = None
    verb: Annotated[FoodVerb, Folded] | None = None
    picture: Annotated[Picture, Folded] | None = None
    remedy: Annotated[float, Field(ge=0, le=MOST_RELIEF), AsTyped] | None = Field(
        None, description="The share of a hangover that a serving takes away."
    )
    effects: PushForm | None = None
    half_life_minutes: HalfLife | None = None


def add(ctx: Context, form: DishForm, agent: Agent | None) -> str:
    item = Item("foods", new_id())
    with own.editing(ctx, adding=True) as tx:
        stored.put(tx, item, _changed(menu.pack_of(ctx, agent), item.id, BLANK, form))
    return item.id


def change(ctx: Context, name: str, form: DishForm, agent: Agent | None) -> str:
    with own.editing(ctx) as tx:
        item, pack = own.named(ctx, agent, name, ["foods"]), menu.pack_of(ctx, agent)
        stored.put(tx, item, _changed(pack, item.id, pack.foods[item.id], form))
    return item.id


def remove(ctx: Context, name: str, agent: Agent | None) -> None:
    with own.editing(ctx) as tx:
        stored.forget(tx, own.named(ctx, agent, name, ["foods"]))


def tried(pack: Pack, form: DishForm) -> Poured:
    """A serving of a dish that has not been saved, and need have no name yet."""
    unnamed, item = form.model_copy(update={"name": None}), Item("foods", new_id())
    dish = _changed(pack, item.id, replace(BLANK, name={"en": form.name or "?"}), unnamed)
    return pouring.serve(replace(pack, foods={item.id: dish}), Found(item))


def _changed(pack: Pack, id_: str, dish: Food, form: DishForm) -> Food:
    values: dict[str, Any] = form.model_dump(
        exclude={"name", "intro", "recipe", "effects"}, exclude_none=True, by_alias=False
    )
    if form.name is not None:
        # A drink's alias would still order the drink.
        drinks.refuse_if_taken(pack, form.name, id_)
        own.refuse_if_taken(pack, form.name, id_, MENU)
        values["name"] = {"en": form.name}
    if "intro" in form.model_fields_set:
        values["intro"] = {"en": form.intro or ""}
    if "recipe" in form.model_fields_set:
        values["recipe"] = pouring.measured(pack, lines_of(form.recipe), "foods") if form.recipe else {}
    if form.effects is not None:
        values["effects"] = Push(**form.effects.model_dump())
    dish = replace(dish, **values)
    if not dish.name["en"]:
        raise Refusal("invalid", "A dish needs a name.", "给这道菜起个名字吧。", field="name")
    if not dish.recipe:
        raise Refusal("invalid", "A dish needs something in it.", "至少要放一样东西。", field="recipe")
    return dish
