"""The menu, the ingredients, and tasting without drinking."""

from dataclasses import asdict
from typing import Annotated

from fastapi import Depends, Query
from pydantic import Field

from proofbar.api.routing import Ctx, Items, Language, owner_router
from proofbar.packs.model import Drink, Food, Ingredient, Item, in_language
from proofbar.service import agents
from proofbar.service.bar import menu, tasting
from proofbar.service.bar.forms import PourForm
from proofbar.service.forms import Folded, Shape
from proofbar.service.kitchen import drinks, own
from proofbar.service.kitchen.drinks import DrinkForm
from proofbar.service.runtime.context import Context
from proofbar.store.tables.agents import Agent

router = owner_router("drinks")


def _agent(
    ctx: Ctx,
    agent_id: Annotated[str | None, Query(alias="agentId", description="Use this companion's pack.")] = None,
) -> Agent | None:
    return agents.get(ctx, agent_id) if agent_id else None


PackOf = Annotated[Agent | None, Depends(_agent)]


class TasteForm(PourForm):
    language: Annotated[str, Field(max_length=20), Folded] | None = None
    agent_id: str | None = Field(
        None, description="Taste it with this companion's pack, palate and tolerance."
    )


class RecipeLine(Shape):
    ingredient: str
    ml: float


class DrinkShown(Shape):
    id: str
    name: str
    intro: str
    recipe: list[RecipeLine]
    method: str
    effects: dict[str, float]
    half_life_minutes: float
    hidden: bool
    saved: bool = Field(description="Whether it is the owner's own rather than the pack's.")


class IngredientShown(Shape):
    id: str
    name: str
    category: str
    abv: float


class Look(Shape):
    text: str
    colour: str
    opacity: float
    bubbles: float
    foam: float
    ice: bool
    steam: bool
    picture: str = Field(description="How a dish is drawn, or `glass`.")


class Sensed(Shape):
    """What the senses can tell of a cup."""

    name: str
    ml: float
    mouths: int
    look: Look
    tastes: dict[str, float]
    readings: dict[str, dict[str, float]] = Field(description="The tastes at each of the three stages.")
    curves: dict[str, list[float]] = Field(description="Each taste, second by second after a mouthful.")
    opening: str
    middle: str
    finish: str
    text: str


class Tasting(Sensed):
    abv: float
    standard_drinks: float
    compounds: dict[str, float]


@router.get("/drinks")
def list_drinks(ctx: Ctx, agent: PackOf, language: Language) -> Items[DrinkShown]:
    listed = menu.pack_of(ctx, agent).drinks
    return Items(
        items=[drink_shown(ctx, agent, drink_id, drink, language) for drink_id, drink in listed.items()]
    )


@router.post("/drinks", status_code=201)
def add_drink(ctx: Ctx, agent: PackOf, language: Language, form: DrinkForm) -> DrinkShown:
    return _current(ctx, agent, drinks.add(ctx, form, agent), language)


@router.patch("/drinks/{drink_id}")
def change_drink(ctx: Ctx, agent: PackOf, language: Language, drink_id: str, form: DrinkForm) -> DrinkShown:
    """Cups already poured stay as they were."""
    return _current(ctx, agent, drinks.change(ctx, drink_id, form, agent), language)


@router.delete("/drinks/{drink_id}", status_code=204)
def remove_drink(ctx: Ctx, agent: PackOf, drink_id: str) -> None:
    drinks.remove(ctx, drink_id, agent)


@router.post("/drinks/{drink_id}/revert", status_code=204)
def revert_drink(ctx: Ctx, agent: PackOf, drink_id: str) -> None:
    """Bring back a pack's own drink after it was edited or removed."""
    drinks.revert(ctx, drink_id, agent)


@router.get("/ingredients")
def list_ingredients(ctx: Ctx, agent: PackOf, language: Language) -> Items[IngredientShown]:
    stocked = menu.pack_of(ctx, agent).ingredients
    return Items(items=[ingredient_shown(id_, each, language) for id_, each in stocked.items()])


@router.post("/taste")
def taste(ctx: Ctx, language: Language, form: TasteForm) -> Tasting:
    agent = _agent(ctx, form.agent_id)
    language = form.language or (agent.language if agent else language)
    return Tasting.model_validate(tasting.preview(ctx, form.order(), language, agent))


def _current(ctx: Context, agent: Agent | None, drink_id: str, language: str) -> DrinkShown:
    return drink_shown(ctx, agent, drink_id, menu.pack_of(ctx, agent).drinks[drink_id], language)


def drink_shown(ctx: Context, agent: Agent | None, drink_id: str, drink: Drink, language: str) -> DrinkShown:
    return DrinkShown(
        id=drink_id,
        name=in_language(drink.name, language),
        intro=in_language(drink.intro, language),
        recipe=[RecipeLine(ingredient=ingredient, ml=ml) for ingredient, ml in drink.recipe.items()],
        method=drink.method,
        effects={axis: push for axis, push in asdict(drink.effects).items() if push},
        half_life_minutes=drink.half_life_minutes,
        hidden=drink.hidden,
        saved=own.is_own(ctx, Item("foods" if isinstance(drink, Food) else "drinks", drink_id), agent),
    )


def ingredient_shown(id_: str, ingredient: Ingredient, language: str) -> IngredientShown:
    name = in_language(ingredient.name, language)
    return IngredientShown(id=id_, name=name, category=ingredient.category, abv=ingredient.abv)
