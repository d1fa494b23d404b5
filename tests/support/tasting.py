"""Short ways to taste from the built-in pack."""

from proofbar.packs import builtin_pack
from proofbar.taste.look import look_of
from proofbar.taste.taster import Taster
from proofbar.taste.tasting import taste_of

PACK = builtin_pack()
NEUTRAL = Taster()


def menu(drink_id):
    return PACK.glass(PACK.drinks[drink_id].recipe, PACK.drinks[drink_id].method)


def mixed(method="build", **recipe):
    return PACK.glass(recipe, method)


def taste(glass, taster=NEUTRAL, language="en"):
    return taste_of(glass, taster, PACK.taste, PACK.words_in(language).taste)


def look(glass, language="en"):
    return look_of(glass, PACK.taste, PACK.words_in(language).taste)
