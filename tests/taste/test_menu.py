"""The menu, read as a whole."""

import re
import subprocess
import sys
from collections import Counter
from itertools import combinations

import pytest

from tests.support.tasting import PACK, menu, taste

# An ingredient is a main one when it is this much of the liquid.
MAIN_SHARE = 0.2


def clauses_of(text):
    return set(re.split(r"(?:, and|[,;.，。]) ?", text.lower())) - {""}


def swaps(step):
    """Each drink with each main ingredient replaced by every `step`-th one of another category."""
    liquids = [name for name, each in PACK.ingredients.items() if not each.ice]
    for number, (drink_id, drink) in enumerate(PACK.drinks.items()):
        poured = {name: ml for name, ml in drink.recipe.items() if name in liquids}
        for main in (name for name, ml in poured.items() if ml >= MAIN_SHARE * sum(poured.values())):
            for other in liquids[number % step :: step]:
                if PACK.ingredients[other].category != PACK.ingredients[main].category:
                    recipe = {name: ml for name, ml in drink.recipe.items() if name != main}
                    recipe[other] = recipe.get(other, 0) + drink.recipe[main]
                    yield drink_id, main, other, PACK.glass(recipe, drink.method)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_two_menu_drinks_read_the_same_or_nearly(language):
    clauses = {each: clauses_of(taste(menu(each), language=language).text) for each in PACK.drinks}
    for one, other in combinations(clauses, 2):
        assert len(clauses[one] & clauses[other]) <= len(clauses[one] | clauses[other]) / 2, (one, other)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_opening_or_finish_serves_a_tenth_of_the_menu(language):
    tastings = [taste(menu(each), language=language) for each in PACK.drinks]
    used = Counter(sentence for each in tastings for sentence in (each.opening, each.finish))
    assert not [sentence for sentence, times in used.items() if times > len(tastings) / 10]


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("step", [8, pytest.param(1, marks=pytest.mark.slow)])
def test_swapping_a_main_ingredient_for_one_of_another_kind_changes_the_text(step, language):
    texts = {each: taste(menu(each), language=language).text for each in PACK.drinks}
    same = [swap for *swap, glass in swaps(step) if taste(glass, language=language).text == texts[swap[0]]]
    assert same == []


def test_another_process_tells_the_same_text():
    program = "from tests.support.tasting import *; print([taste(menu(each)).text for each in PACK.drinks])"
    told = subprocess.check_output([sys.executable, "-X", "utf8", "-c", program], encoding="utf-8")
    assert told.strip() == str([taste(menu(each)).text for each in PACK.drinks])
