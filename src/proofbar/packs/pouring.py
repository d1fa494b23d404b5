"""From an order, as people type it, to a cup."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import fsum, isfinite

from proofbar.body import cup
from proofbar.body.cup import LARGEST_CUP_ML, Base, Cup, Likeness, Measure
from proofbar.packs.model import Drink, Ingredient, Pack, fold, in_language
from proofbar.refusal import Refusal
from proofbar.taste.figures import Method
from proofbar.taste.glass import Glass

SMALLEST_MEASURE_ML = 0.01
MOST_ICE_ML = 1000


@dataclass(frozen=True)
class Order:
    """A menu drink or a recipe. Both go by id, or by a name in any language."""

    drink: str | None = None
    recipe: Sequence[tuple[str, float]] = ()
    method: Method = "build"
    name: str = ""
    note: str = ""


@dataclass(frozen=True)
class Poured:
    """A cup and how it tastes, frozen. A link names no drinker, so the name is kept in every language."""

    cup: Cup
    glass: Glass
    names: dict[str, str]
    recipe: dict[str, float]

    def cup_in(self, language: str) -> Cup:
        return replace(self.cup, name=in_language(self.names, language))


def pour(pack: Pack, order: Order) -> Poured:
    if bool(order.drink) == bool(order.recipe):
        raise Refusal(
            "invalid",
            "Name a drink from the menu or give a recipe, one or the other.",
            "请从酒单里点一杯，或者给出配方，二选一。",
            field="recipe",
        )
    if order.drink:
        drink_id = drink_named(pack, order.drink)
        drink = pack.drinks[drink_id]
        recipe, method, names, poured = drink.recipe, drink.method, drink.name, _from_menu(pack, drink_id)
    else:
        recipe, method = measured(pack, order.recipe), order.method
        names = {language: words.tools.unnamed_mix for language, words in pack.words.items()}
        poured = cup.pour(_measures(pack, recipe), name="")
    names = {"en": order.name} if order.name else names
    borrowed = pack.find_drink(order.name) if order.name else None
    named_after = likeness_of(pack, borrowed) if borrowed and borrowed != poured.drink_id else None
    poured = replace(poured, name=in_language(names, "en"), note=order.note, named_after=named_after)
    return Poured(poured, pack.glass(recipe, method), names, recipe)


def likeness_of(pack: Pack, drink_id: str) -> Likeness:
    return cup.likeness(drink_id, _from_menu(pack, drink_id))


def drink_named(pack: Pack, text: str) -> str:
    if found := pack.find_drink(text):
        return found
    nearest = _nearest(text, pack.drinks)
    raise Refusal(
        "not_found",
        f"There is no “{text}” on the menu." + _suggest(" Did you mean “{}”?", nearest),
        f"酒单上没有“{text}”。" + _suggest("是想点“{}”吗？", nearest),
        field="drinkId",
    )


def measured(pack: Pack, lines: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Millilitres by ingredient id, within what a cup holds."""
    recipe = cup.totals((_ingredient_named(pack, name), _volume(name, ml)) for name, ml in lines)
    liquid = round(_liquid_ml(pack, recipe), 6)
    if not liquid:
        raise _bad_recipe("Ice alone is not a drink. Add something liquid.", "只有冰不算一杯，请再加点喝的。")
    if liquid > LARGEST_CUP_ML:
        raise _bad_recipe(
            f"That is {liquid:g} ml, and a cup holds {LARGEST_CUP_ML} ml, not counting ice.",
            f"一共 {liquid:g} 毫升，一杯最多装 {LARGEST_CUP_ML} 毫升（不算冰）。",
        )
    if fsum(recipe.values()) - liquid > MOST_ICE_ML:
        raise _bad_recipe(f"A cup takes at most {MOST_ICE_ML} ml of ice.", f"冰最多加 {MOST_ICE_ML} 毫升。")
    return recipe


def _volume(name: str, ml: float) -> float:
    if not isfinite(ml) or ml < SMALLEST_MEASURE_ML:
        raise _bad_recipe(
            f"The amount of “{name}” must be more than 0: at least {SMALLEST_MEASURE_ML} ml.",
            f"“{name}”的用量必须大于 0，至少 {SMALLEST_MEASURE_ML} 毫升。",
        )
    return ml


def _ingredient_named(pack: Pack, text: str) -> str:
    if found := pack.find_ingredient(text):
        return found
    nearest = _nearest(text, pack.ingredients)
    raise _bad_recipe(
        f"There is no ingredient called “{text}”." + _suggest(" Did you mean “{}”?", nearest),
        f"没有“{text}”这种原料。" + _suggest("是想加“{}”吗？", nearest),
    )


def _bad_recipe(en: str, zh: str) -> Refusal:
    return Refusal("invalid", en, zh, field="recipe")


def _nearest(text: str, entries: Mapping[str, Drink] | Mapping[str, Ingredient]) -> str | None:
    names = {fold(name): name for id_, entry in entries.items() for name in (id_, *entry.name.values())}
    return next((names[match] for match in difflib.get_close_matches(fold(text), names, 1, 0.3)), None)


def _suggest(question: str, name: str | None) -> str:
    return question.format(name) if name else ""


def _from_menu(pack: Pack, drink_id: str) -> Cup:
    drink = pack.drinks[drink_id]
    return cup.pour(
        _measures(pack, drink.recipe),
        name=in_language(drink.name, "en"),
        drink_id=drink_id,
        character=drink.effects,
        half_life_minutes=drink.half_life_minutes,
    )


def _measures(pack: Pack, recipe: Mapping[str, float]) -> list[Measure]:
    measures = []
    for name, ml in recipe.items():
        ingredient = pack.ingredients[name]
        if not ingredient.ice:
            base = pack.drinks.get(ingredient.base_drink or "")
            compounds = {compound: amount * ml / 100 for compound, amount in ingredient.compounds.items()}
            inherited = Base(base.effects, _liquid_ml(pack, base.recipe)) if base else None
            measures.append(Measure(name, ml, ingredient.abv, compounds, inherited))
    return measures


def _liquid_ml(pack: Pack, recipe: Mapping[str, float]) -> float:
    return fsum(ml for name, ml in recipe.items() if not pack.ingredients[name].ice)
