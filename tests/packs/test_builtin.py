"""The built-in pack is whole, in both languages, and passes the checks that it sets for others."""

from pathlib import Path

import pytest

from proofbar.packs.model import fold
from proofbar.packs.reading.checks import mistakes_in
from proofbar.packs.reading.wording import wording_mistakes
from proofbar.packs.reference import reference
from tests.support.tasting import PACK


def test_it_has_no_mistake():
    assert [*mistakes_in(PACK, PACK), *wording_mistakes(PACK, PACK)] == []


def test_the_bar_is_stocked():
    dry = [
        each for each in PACK.drinks.values() if not any(PACK.ingredients[name].abv for name in each.recipe)
    ]
    assert len(PACK.ingredients) >= 60
    assert len(PACK.drinks) >= 40
    assert len(dry) >= 8
    assert sum(each.hidden for each in PACK.drinks.values()) >= 3
    assert {name for each in PACK.ingredients.values() for name in each.compounds} == set(PACK.compounds)
    assert {each.base_drink for each in PACK.ingredients.values()} <= {*PACK.drinks, None}


def test_the_stable_ids_stand():
    stable = "vodka gin whisky rum tequila brandy beer water ice tonic espresso lemon_juice sugar_syrup"
    assert set(stable.split()) <= set(PACK.ingredients)
    assert {"whisky", "gin_tonic", "negroni"} <= set(PACK.drinks)
    assert PACK.ingredients["vodka"].abv == 40
    assert PACK.drinks["whisky"].recipe == {"whisky": 45}
    assert PACK.drinks["whisky"].name == {"en": "Whisky", "zh": "威士忌"}


def test_every_drink_has_a_character_of_its_own():
    assert len({each.effects for each in PACK.drinks.values()}) == len(PACK.drinks)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_nothing_lacks_words(language):
    assert all(each.name[language] for each in PACK.ingredients.values())
    assert all(each.name[language] and each.intro[language] for each in PACK.drinks.values())
    assert set(PACK.words[language].taste.notes) == set(PACK.taste.notes)


@pytest.mark.parametrize("entries", [PACK.drinks, PACK.ingredients], ids=["drinks", "ingredients"])
def test_no_name_or_alias_means_two_things(entries):
    meanings = {}
    for id_, entry in entries.items():
        for name in (
            id_,
            *entry.name.values(),
            *(alias for each in entry.aliases.values() for alias in each),
        ):
            assert meanings.setdefault(fold(name), id_) == id_, name


@pytest.mark.parametrize("typed", ["Gin & Tonic", " gin-tonic ", "ＧＩＮ　ＴＯＮＩＣ", "G&T", "金汤力。"])
def test_a_drink_is_found_as_people_type_it(typed):
    assert PACK.find_drink(typed) == "gin_tonic"


def test_the_reference_is_current():
    page = Path(__file__).parents[2] / "docs" / "pack-reference.md"
    assert page.read_text(encoding="utf-8") == reference(), (
        "Run: proofbar pack reference > docs/pack-reference.md"
    )
