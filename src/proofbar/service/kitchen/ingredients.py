"""The owner's own ingredients. Each starts as a copy of a similar one."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from proofbar.packs import catalogue, likings
from proofbar.packs.model import Drink, Ingredient, Item, Pack, Section, in_language
from proofbar.refusal import Refusal
from proofbar.service.bar import menu
from proofbar.service.bar.forms import Name
from proofbar.service.forms import (
    AsTyped,
    Folded,
    Form,
    MlOrGrams,
    OneLine,
    at_most,
    measured_in,
    words_up_to,
)
from proofbar.service.kitchen import own
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.vault import new_id
from proofbar.store.tables import menu as stored
from proofbar.store.tables.agents import Agent
from proofbar.taste.figures import STRONGEST, TASTES, Taste

SHELVES: tuple[Section, ...] = ("ingredients", "pantry")
TOP_LEVEL = 9
_SPIRIT_ABV = 20
_PLAIN = Ingredient({"en": ""}, "soft", pour_ml=100)
# Of the first flavour that the owner names, the second, and so on. The juniper in gin is 9.
_LOUDNESS = (8.0, 4.0, 3.0, 2.0)

Level = Annotated[float, Field(ge=0, le=TOP_LEVEL), AsTyped]


class IngredientForm(Form):
    """A new ingredient needs a `name`. Whatever is left out stays as in `like`, or as it was."""

    name: Name | None = None
    like: Annotated[str, Field(max_length=80), OneLine] | None = Field(
        None, description="For a new one: the ingredient to start from. One from the pantry makes food."
    )
    abv: Annotated[float, Field(ge=0, le=100), measured_in("%", "% ?vol", "% ?abv", "度", "°")] | None = None
    caffeine: Annotated[float, Field(ge=0, le=1000), measured_in("mg", "毫克")] | None = Field(
        None, description="mg in 100 ml"
    )
    tastes: Annotated[dict[Annotated[Taste, Folded], Level], at_most(50)] | None = Field(
        None, description="How strong each is on its own, from 0 to 9. With alcohol, `abv` sets `heat`."
    )
    flavours: (
        Annotated[list[Annotated[str, Field(min_length=1, max_length=20), OneLine]], *words_up_to(4)] | None
    ) = Field(None, description="What it tastes of, the strongest first. Any word will do.")
    colour: Annotated[str, Field(pattern="^#[0-9a-f]{6}$"), Folded] | None = None
    pour_ml: Annotated[float, Field(ge=1, le=500), MlOrGrams] | None = None


def add(ctx: Context, form: IngredientForm, agent: Agent | None) -> Item:
    if form.name is None:
        raise Refusal("invalid", "An ingredient needs a name.", "给这样原料起个名字吧。", field="name")
    with own.editing(ctx, adding=True) as tx:
        pack = menu.pack_of(ctx, agent)
        section, model = model_named(pack, form.like or "")
        if not form.like and form.abv:
            strong = form.abv >= _SPIRIT_ABV
            model = replace(model, category="spirit" if strong else "wine", pour_ml=45 if strong else 120)
        item = Item(section, new_id())
        stored.put(tx, item, _changed(pack, item, replace(model, aliases={}), form))
    return item


def change(ctx: Context, name: str, form: IngredientForm, agent: Agent | None) -> Item:
    with own.editing(ctx) as tx:
        item, pack = own.named(ctx, agent, name, SHELVES), menu.pack_of(ctx, agent)
        stored.put(tx, item, _changed(pack, item, pack.larder("foods")[item.id], form))
    return item


def remove(ctx: Context, name: str, agent: Agent | None) -> None:
    with own.editing(ctx) as tx:
        item = own.named(ctx, agent, name, SHELVES)
        for entry in stored.changes(tx).values():
            if isinstance(entry, Drink) and item.id in entry.recipe:
                raise Refusal(
                    "conflict",
                    f"“{in_language(entry.name, 'en')}” is made with it. Change or remove that first.",
                    f"“{in_language(entry.name, 'zh')}”里用到了它，请先改掉或删掉那一样。",
                )
        stored.forget(tx, item)


def model_named(pack: Pack, name: str) -> tuple[Section, Ingredient]:
    """What a new ingredient starts from, and where it belongs. With no name, it is as plain as water."""
    if not name:
        return "ingredients", _PLAIN
    item = catalogue.named(pack, name, SHELVES)
    if item and not (model := pack.larder(item.section)[item.id]).ice:
        return item.section, model
    nearest = None if item else catalogue.suggestion(pack, name, SHELVES)
    raise Refusal(
        "invalid",
        f"There is no ingredient “{name}” to start from."
        + (f" Did you mean “{nearest}”?" if nearest else ""),
        f"没有“{name}”这种原料可以参照。" + (f"是想写“{nearest}”吗？" if nearest else ""),
        field="like",
    )


def levels_of(pack: Pack, ingredient: Ingredient) -> dict[Taste, float]:
    """Each taste as the form gives it, to the nearest half."""
    amounts = {taste: ingredient.tastes.get(taste, 0) for taste in TASTES}
    amounts["heat"] *= not ingredient.abv
    return {
        taste: min(TOP_LEVEL, round(2 * STRONGEST * amount / (amount + pack.taste.senses[taste].half_at)) / 2)
        for taste, amount in amounts.items()
    }


def flavours_of(ingredient: Ingredient) -> list[str]:
    return sorted(ingredient.notes, key=lambda note: -ingredient.notes[note])[: len(_LOUDNESS)]


def _changed(pack: Pack, item: Item, ingredient: Ingredient, form: IngredientForm) -> Ingredient:
    """A value that comes back as it was shown changes nothing, so the finer figures behind it stay."""
    values: dict[str, Any] = form.model_dump(
        include={"abv", "colour", "pour_ml"}, exclude_none=True, by_alias=False
    )
    if form.name is not None:
        own.refuse_if_taken(pack, form.name, item.id, [item.section])
        values["name"] = {"en": form.name}

    tastes, compounds, shown = (
        dict(ingredient.tastes),
        dict(ingredient.compounds),
        levels_of(pack, ingredient),
    )
    abv = values.get("abv", ingredient.abv)
    if abv != ingredient.abv:
        # A spirit burns about as much as its strength, and anything weaker a good deal less.
        tastes["heat"] = abv * min(1, 0.25 + abv / 50)
    for taste, level in (form.tastes or {}).items():
        if level != shown[taste] and not (abv and taste == "heat"):
            tastes[taste] = pack.taste.senses[taste].half_at * level / (STRONGEST - level)
    if tastes.get("sweet") != ingredient.tastes.get("sweet"):
        compounds["sugar"] = tastes["sweet"]
    if form.caffeine is not None:
        compounds["caffeine"] = form.caffeine

    if "flavours" in form.model_fields_set:
        flavours = list(dict.fromkeys(likings.note_named(pack, name) or name for name in form.flavours or ()))
        if flavours != flavours_of(ingredient):
            values["notes"] = dict(zip(flavours, _LOUDNESS, strict=False))
    if values.get("notes") and not tastes.get("aroma"):
        tastes["aroma"] = _LOUDNESS[0]
    return replace(ingredient, tastes=tastes, compounds=compounds, **values)
