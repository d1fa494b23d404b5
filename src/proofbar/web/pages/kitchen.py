"""Adding dishes and ingredients of one's own."""

from dataclasses import asdict, replace
from typing import get_args

from starlette.responses import Response

from proofbar.packs import pouring
from proofbar.packs.model import Food, Ingredient, Item, in_language
from proofbar.service.bar import tasting
from proofbar.service.kitchen import dishes, ingredients, own
from proofbar.service.kitchen.dishes import DishForm
from proofbar.service.kitchen.ingredients import SHELVES, IngredientForm
from proofbar.taste.figures import Picture
from proofbar.taste.look import Look
from proofbar.web.visit import Visit, route

_FEWEST_ROWS = 5
_SPARE_ROWS = 2
_ANY_DISH = Look("", "#e8c078", opacity=1, bubbles=0, foam=0, ice=False, steam=False)


def new_dish_page(visit: Visit) -> Response:
    like = visit.request.query_params.get("like", "")[:80]
    dish = visit.pack.foods[pouring.menu_item(visit.pack, like, ["foods"]).id] if like else dishes.BLANK
    return _dish_form(visit, None, replace(dish, name={"en": ""}, intro={"en": ""}))


def edit_dish_page(visit: Visit) -> Response:
    item = own.named(visit.ctx, visit.favourite, visit.request.path_params["dish"], ["foods"])
    return _dish_form(visit, item.id, visit.pack.foods[item.id])


def _dish_form(visit: Visit, dish_id: str | None, dish: Food) -> Response:
    rows = [(id_, f"{grams:g}") for id_, grams in dish.recipe.items()]
    return visit.render(
        "dish_form.html",
        dish_id=dish_id,
        dish=dish,
        rows=rows + [("", "")] * max(_SPARE_ROWS, _FEWEST_ROWS - len(rows)),
        shelves=_shelves(visit),
        pictures={name: replace(_ANY_DISH, picture=name) for name in get_args(Picture)},
        character=asdict(dish.effects),
    )


def _shelves(visit: Visit) -> dict[str, dict[str, Ingredient]]:
    """The pantry's, then the bar's, each under its heading."""
    titles, shelves = visit.words.taste.categories, dict[str, dict[str, Ingredient]]()
    for id_, each in (*visit.pack.pantry.items(), *visit.pack.ingredients.items()):
        if not each.ice:
            shelves.setdefault(titles.get(each.category, each.category), {})[id_] = each
    return shelves


def taste_dish(visit: Visit) -> Response:
    poured = dishes.tried(visit.pack, visit.form(DishForm))
    return visit.render(
        "parts/sip.html", sip=tasting.described(visit.ctx, poured, visit.pack, visit.language)
    )


def save_dish(visit: Visit) -> Response:
    return visit.go_next(f"/drinks/{dishes.add(visit.ctx, visit.form(DishForm), visit.favourite)}")


def change_dish(visit: Visit) -> Response:
    dish_id = dishes.change(
        visit.ctx, visit.request.path_params["dish"], visit.form(DishForm), visit.favourite
    )
    return visit.go_next(f"/drinks/{dish_id}")


def remove_dish(visit: Visit) -> Response:
    dishes.remove(visit.ctx, visit.request.path_params["dish"], visit.favourite)
    return visit.go_next("/")


def ingredients_page(visit: Visit) -> Response:
    like = visit.request.query_params.get("like", "")[:80]
    _, model = ingredients.model_named(visit.pack, like)
    return _ingredient_form(visit, None, replace(model, name={"en": ""}), like)


def edit_ingredient_page(visit: Visit) -> Response:
    item = own.named(visit.ctx, visit.favourite, visit.request.path_params["ingredient"], SHELVES)
    return _ingredient_form(visit, item.id, visit.pack.larder(item.section)[item.id], "")


def _ingredient_form(visit: Visit, id_: str | None, ingredient: Ingredient, like: str) -> Response:
    pack, notes = visit.pack, visit.words.taste.notes
    items = (Item(section, each) for section in SHELVES for each in pack.section(section))
    return visit.render(
        "ingredient_form.html",
        ingredient_id=id_,
        ingredient=ingredient,
        like=like,
        shelves=_shelves(visit),
        levels=ingredients.levels_of(pack, ingredient),
        top_level=ingredients.TOP_LEVEL,
        flavours=[
            notes[each].name if each in notes else each for each in ingredients.flavours_of(ingredient)
        ],
        own={
            item: in_language(pack.entry(item).name, visit.language)
            for item in items
            if own.is_own(visit.ctx, item, visit.favourite)
        },
    )


def save_ingredient(visit: Visit) -> Response:
    ingredients.add(visit.ctx, visit.form(IngredientForm), visit.favourite)
    return visit.go_next("/ingredients")


def change_ingredient(visit: Visit) -> Response:
    name = visit.request.path_params["ingredient"]
    ingredients.change(visit.ctx, name, visit.form(IngredientForm), visit.favourite)
    return visit.go_next("/ingredients")


def remove_ingredient(visit: Visit) -> Response:
    ingredients.remove(visit.ctx, visit.request.path_params["ingredient"], visit.favourite)
    return visit.go_next("/ingredients")


ROUTES = [
    route("GET", "/dishes", new_dish_page),
    route("POST", "/dishes", save_dish),
    route("POST", "/dishes/taste", taste_dish, once=False),
    route("GET", "/dishes/{dish}", edit_dish_page),
    route("PATCH", "/dishes/{dish}", change_dish),
    route("DELETE", "/dishes/{dish}", remove_dish),
    route("GET", "/ingredients", ingredients_page),
    route("POST", "/ingredients", save_ingredient),
    route("GET", "/ingredients/{ingredient}", edit_ingredient_page),
    route("PATCH", "/ingredients/{ingredient}", change_ingredient),
    route("DELETE", "/ingredients/{ingredient}", remove_ingredient),
]
