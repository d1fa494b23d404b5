"""Food, and the dishes and ingredients that the owner adds."""

from pydantic import Field

from proofbar.api.drinks import DrinkShown, IngredientShown, PackOf, drink_shown, ingredient_shown
from proofbar.api.routing import Ctx, Items, Language, owner_router
from proofbar.packs.model import Food, Item
from proofbar.service.bar import menu
from proofbar.service.kitchen import dishes, ingredients
from proofbar.service.kitchen.dishes import DishForm
from proofbar.service.kitchen.ingredients import IngredientForm
from proofbar.service.runtime.context import Context
from proofbar.store.tables.agents import Agent

router = owner_router("food")


class FoodShown(DrinkShown):
    course: str
    verb: str
    picture: str
    remedy: float = Field(description="The share of a hangover that a serving takes away.")


@router.get("/foods")
def list_foods(ctx: Ctx, agent: PackOf, language: Language) -> Items[FoodShown]:
    """Serve one as a drink is poured, with its id or name as `drinkId`."""
    foods = menu.pack_of(ctx, agent).foods
    return Items(items=[_shown(ctx, agent, id_, food, language) for id_, food in foods.items()])


@router.post("/foods", status_code=201)
def add_food(ctx: Ctx, agent: PackOf, language: Language, form: DishForm) -> FoodShown:
    return _current(ctx, agent, dishes.add(ctx, form, agent), language)


@router.patch("/foods/{food_id}")
def change_food(ctx: Ctx, agent: PackOf, language: Language, food_id: str, form: DishForm) -> FoodShown:
    return _current(ctx, agent, dishes.change(ctx, food_id, form, agent), language)


@router.delete("/foods/{food_id}", status_code=204)
def remove_food(ctx: Ctx, agent: PackOf, food_id: str) -> None:
    dishes.remove(ctx, food_id, agent)


@router.get("/pantry")
def list_pantry(ctx: Ctx, agent: PackOf, language: Language) -> Items[IngredientShown]:
    """What can go in a dish but not in a glass."""
    pantry = menu.pack_of(ctx, agent).pantry
    return Items(items=[ingredient_shown(id_, each, language) for id_, each in pantry.items()])


@router.post("/ingredients", status_code=201)
def add_ingredient(ctx: Ctx, agent: PackOf, language: Language, form: IngredientForm) -> IngredientShown:
    return _stocked(ctx, agent, ingredients.add(ctx, form, agent), language)


@router.patch("/ingredients/{ingredient_id}")
def change_ingredient(
    ctx: Ctx, agent: PackOf, language: Language, ingredient_id: str, form: IngredientForm
) -> IngredientShown:
    return _stocked(ctx, agent, ingredients.change(ctx, ingredient_id, form, agent), language)


@router.delete("/ingredients/{ingredient_id}", status_code=204)
def remove_ingredient(ctx: Ctx, agent: PackOf, ingredient_id: str) -> None:
    ingredients.remove(ctx, ingredient_id, agent)


def _stocked(ctx: Context, agent: Agent | None, item: Item, language: str) -> IngredientShown:
    return ingredient_shown(item.id, menu.pack_of(ctx, agent).larder(item.section)[item.id], language)


def _current(ctx: Context, agent: Agent | None, id_: str, language: str) -> FoodShown:
    return _shown(ctx, agent, id_, menu.pack_of(ctx, agent).foods[id_], language)


def _shown(ctx: Context, agent: Agent | None, id_: str, food: Food, language: str) -> FoodShown:
    return FoodShown.model_validate(vars(food) | vars(drink_shown(ctx, agent, id_, food, language)))
