"""Drinks and dishes as a shelf shows them.

Pouring and drawing them all would take most of the menu's time, so each is kept until it changes.
"""

from dataclasses import dataclass
from functools import cached_property

from proofbar import pictures
from proofbar.body.cup import standard_drinks
from proofbar.packs import pouring
from proofbar.packs.model import Pack, in_language
from proofbar.pictures.glass import draw
from proofbar.service.bar import tasting
from proofbar.taste.look import Look

_MOST_KEPT = 3000


@dataclass(frozen=True)
class Listed:
    id: str
    name: str
    look: Look
    ml: float
    abv: float

    @cached_property
    def picture(self) -> str:
        return pictures.inline(draw(self.look, self.ml), self.id)


# By id and language: all that the entry was made from, and the entry.
_kept: dict[tuple[str, str], tuple[object, Listed]] = {}


def listed(pack: Pack, drink_id: str, language: str) -> Listed:
    drink = pack.drinks.get(drink_id) or pack.foods[drink_id]
    ingredients = [(pack.ingredients.get(each), pack.pantry.get(each)) for each in drink.recipe]
    source = (drink, ingredients, pack.taste, pack.words_in(language).taste)
    kept = _kept.get((drink_id, language))
    if kept is None or kept[0] != source:
        if len(_kept) >= _MOST_KEPT:
            _kept.clear()
        kept = _kept[drink_id, language] = source, _pour(pack, drink_id, language)
    return kept[1]


def _pour(pack: Pack, drink_id: str, language: str) -> Listed:
    poured = pouring.pour(pack, pouring.Order(drink_id))
    name, cup = in_language(poured.names, language), poured.cup
    look = tasting.look_at(poured, pack, language)
    return Listed(drink_id, name, look, cup.ml, cup.alcohol / standard_drinks(cup.ml, 1))
