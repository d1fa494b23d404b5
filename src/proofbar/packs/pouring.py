"""From an order, as people type it, to a cup."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import fsum, isfinite

from proofbar.body import cup
from proofbar.body.cup import LARGEST_CUP_ML, Base, Cup, Likeness, Measure
from proofbar.body.figures import Push
from proofbar.packs import catalogue
from proofbar.packs.catalogue import Found
from proofbar.packs.model import Drink, Food, Ingredient, Item, Pack, Section, in_language
from proofbar.packs.names import says_no_alcohol
from proofbar.refusal import Refusal
from proofbar.taste.figures import Method
from proofbar.taste.glass import Glass

SMALLEST_MEASURE_ML = 0.01
MOST_ICE_ML = 1000
_OWN_ID = re.compile("[bcdfghjkmnpqrstvwxz]{12}")
"""The id of something that the owner saved. It is never shown, so an error must not quote it."""


@dataclass(frozen=True)
class Order:
    """A drink or a dish from the menu, or a recipe. Both go by id, or by a name in any language."""

    drink: str | None = None
    recipe: Sequence[tuple[str, float]] = ()
    method: Method = "build"
    name: str = ""
    note: str = ""
    is_round: bool = False


@dataclass(frozen=True)
class Poured:
    """A cup and how it tastes, frozen. A link names no drinker, so the name is kept in every language."""

    cup: Cup
    glass: Glass
    names: dict[str, str]
    recipe: dict[str, float]
    host: str | None = None
    """The id of the agent that poured it for its person, if one did."""

    @property
    def named_by_owner(self) -> bool:
        """The owner's names are kept as typed, in one language."""
        return len(self.names) == 1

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
        poured = serve(pack, Found(menu_item(pack, order.drink)))
    else:
        recipe = measured(pack, order.recipe)
        names = {language: words.tools.unnamed_mix for language, words in pack.words.items()}
        mixed = cup.pour(_measures(pack, recipe, pack.ingredients), name=in_language(names, "en"))
        poured = Poured(mixed, pack.glass(recipe, order.method), names, recipe)
    poured = replace(poured, cup=replace(poured.cup, note=order.note, is_round=order.is_round))
    return _renamed(pack, poured, order.name) if order.name else poured


def ordered(pack: Pack, name: str) -> Poured:
    """One serving of whatever the catalogue has by that name, on the menu or not."""
    found = catalogue.find(pack, name)
    return serve(pack, found if found and found.item.section != "kinds" else Found(menu_item(pack, name)))


def inherited_character(pack: Pack, recipe: Mapping[str, float]) -> Push:
    """The character that these ingredients bring to a mix."""
    return cup.pour(_measures(pack, recipe, pack.ingredients), name="").character


def serve(pack: Pack, found: Found) -> Poured:
    """One serving of something from the catalogue, under the catalogue's name for it."""
    item, served, larder = found.item, pack.serving(found.item), pack.larder(found.item.section)
    ice = next((id_ for id_, each in larder.items() if each.ice), None)
    if found.iced and ice and not isinstance(served, Food):
        served = replace(served, recipe={ice: larder[ice].pour_ml} | served.recipe)
    poured = cup.pour(
        _measures(pack, served.recipe, larder),
        name=in_language(served.name, "en"),
        drink_id=item.key,
        # An ingredient has no character of its own, and inherits one as a mix does.
        character=served.effects if isinstance(pack.entry(item), Drink) else None,
        half_life_minutes=served.half_life_minutes,
    )
    if isinstance(served, Food):
        poured = replace(poured, verb=served.verb, remedy=served.remedy)
    return Poured(poured, pack.glass_for(served, larder), served.name, served.recipe)


def mouths_asked(pack: Pack, found: Found | None) -> int | None:
    """For "two sips of wine" and "half a glass". None for all of it."""
    if found and found.sips:
        return found.count
    return max(1, serve(pack, found).cup.mouths // 2) if found and found.half else None


def _renamed(pack: Pack, poured: Poured, name: str) -> Poured:
    borrowed = catalogue.find(pack, name, eating=poured.cup.eaten)
    own = borrowed is None or borrowed.item.key == poured.cup.drink_id
    named_after = likeness_of(pack, borrowed.item.key) if borrowed and not own else None
    return replace(poured, cup=replace(poured.cup, name=name, named_after=named_after), names={"en": name})


def as_named(pack: Pack, poured: Poured) -> Poured:
    """What a cup's name leads one to expect, if it is in disguise. Otherwise the pour itself."""
    cup, plain, item = poured.cup, not poured.glass.scents, None
    if cup.named_after:
        item = pack.item(cup.named_after.drink_id)
    elif poured.named_by_owner and (plain or not cup.alcohol) and not says_no_alcohol(cup.name):
        # An invented name is taken for a claim only on a glass that is plain, or lacks the alcohol.
        hints = catalogue.hints(pack, cup.name, anywhere=plain)
        hint = next((each for each in hints if each.key != cup.drink_id), None)
        item = hint if hint and (plain or catalogue.sort_of(pack, hint) == "alcohol") else None
    return serve(pack, Found(item)) if item else poured


def likeness_of(pack: Pack, key: str) -> Likeness:
    item = pack.item(key)
    assert item
    return cup.likeness(key, serve(pack, Found(item)).cup)


def drink_named(pack: Pack, text: str) -> str:
    return menu_item(pack, text, ("drinks",)).id


def menu_item(pack: Pack, text: str, sections: Sequence[Section] = catalogue.MENU) -> Item:
    """One drink or dish. "Two beers" is refused, since an order is for one cup."""
    if "drinks" in sections and (drink_id := pack.find_drink(text)):
        return Item("drinks", drink_id)
    if (found := catalogue.find_among(pack, text, sections)) and found.count == 1 and not found.iced:
        return found.item
    if _OWN_ID.fullmatch(text):
        raise Refusal("not_found", "That is no longer on the menu.", "酒单上已经没有它了。", field="drinkId")
    nearest = catalogue.suggestion(pack, text, sections)
    raise Refusal(
        "not_found",
        f"There is no “{text}” on the menu." + _suggest(" Did you mean “{}”?", nearest),
        f"酒单上没有“{text}”。" + _suggest("是想点“{}”吗？", nearest),
        field="drinkId",
    )


def measured(pack: Pack, lines: Iterable[tuple[str, float]], section: Section = "drinks") -> dict[str, float]:
    """Millilitres by ingredient id, within what a cup holds."""
    shelves: tuple[Section, ...] = ("ingredients",) if section == "drinks" else ("pantry", "ingredients")
    recipe = cup.totals((_ingredient_named(pack, name, shelves), _volume(name, ml)) for name, ml in lines)
    liquid = round(_liquid_ml(pack.larder(section), recipe), 6)
    if section == "foods" and not 0 < liquid <= LARGEST_CUP_ML:
        raise _bad_recipe(
            f"That is {liquid:g} g, and a serving is {LARGEST_CUP_ML} g at most.",
            f"一共 {liquid:g} 克，一份最多 {LARGEST_CUP_ML} 克。",
        )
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


def _ingredient_named(pack: Pack, text: str, shelves: Sequence[Section]) -> str:
    if "pantry" not in shelves and (exact := pack.find_ingredient(text)):
        return exact
    if found := catalogue.named(pack, text, shelves):
        return found.id
    if _OWN_ID.fullmatch(text):
        raise _bad_recipe("One of its ingredients is no longer on the shelf.", "有一样原料已经不在架子上了。")
    nearest = catalogue.suggestion(pack, text, shelves)
    raise _bad_recipe(
        f"There is no ingredient called “{text}”." + _suggest(" Did you mean “{}”?", nearest),
        f"没有“{text}”这种原料。" + _suggest("是想加“{}”吗？", nearest),
    )


def _bad_recipe(en: str, zh: str) -> Refusal:
    return Refusal("invalid", en, zh, field="recipe")


def _suggest(question: str, name: str | None) -> str:
    return question.format(name) if name else ""


def _measures(pack: Pack, recipe: Mapping[str, float], larder: Mapping[str, Ingredient]) -> list[Measure]:
    measures = []
    for name, ml in recipe.items():
        ingredient = larder[name]
        if not ingredient.ice:
            base = pack.drinks.get(ingredient.base_drink or "")
            compounds = {compound: amount * ml / 100 for compound, amount in ingredient.compounds.items()}
            inherited = Base(base.effects, _liquid_ml(pack.ingredients, base.recipe)) if base else None
            measures.append(Measure(name, ml, ingredient.abv, compounds, inherited))
    return measures


def _liquid_ml(larder: Mapping[str, Ingredient], recipe: Mapping[str, float]) -> float:
    return fsum(ml for name, ml in recipe.items() if not larder[name].ice)
