"""Facts that a bartender would agree with."""

import re

import pytest

from tests.support.tasting import PACK, look, menu, mixed, taste

EIGHT_SPIRITS = ["vodka", "gin", "whisky", "rum", "tequila", "brandy", "baijiu", "islay_whisky"]


def ranked(drink, stage):
    reading = taste(menu(drink)).readings[stage]
    return sorted((each for each in reading if each != "aroma"), key=reading.get, reverse=True)


@pytest.mark.parametrize(
    ("drink", "stage", "leader"),
    [
        ("negroni", "opening", "sweet"),
        ("negroni", "middle", "bitter"),
        ("negroni", "finish", "bitter"),
        ("gin_tonic", "finish", "bitter"),
        ("ipa", "finish", "bitter"),
        ("espresso", "opening", "bitter"),
        ("espresso", "finish", "bitter"),
        ("red_wine", "finish", "astringency"),
        ("green_tea", "finish", "astringency"),
        ("whisky", "opening", "heat"),
        ("martini", "opening", "heat"),
        ("old_fashioned", "opening", "heat"),
        ("margarita", "opening", "sour"),
        ("champagne", "opening", "sour"),
        ("cola", "opening", "sweet"),
        ("pina_colada", "opening", "sweet"),
    ],
)
def test_a_stage_is_led_by_the_taste_the_drink_is_known_for(drink, stage, leader):
    assert ranked(drink, stage)[0] == leader


@pytest.mark.parametrize(
    ("quality", "more", "less"),
    [
        ("heat", "whisky", "highball"),
        ("heat", "erguotou", "vodka"),
        ("heat", "martini", "gin_tonic"),
        ("heat", "red_wine", "beer"),
        ("heat", "old_fashioned", "white_russian"),
        ("bitter", "ipa", "beer"),
        ("bitter", "negroni", "aperol_spritz"),
        ("bitter", "espresso", "latte"),
        ("sweet", "plum_wine", "sake"),
        ("sweet", "kir_royale", "champagne"),
        ("sweet", "manhattan", "martini"),
        ("sour", "whisky_sour", "old_fashioned"),
        ("astringency", "red_wine", "white_wine"),
        ("aroma", "gin", "vodka"),
        ("aroma", "islay", "whisky"),
    ],
)
def test_one_drink_has_plainly_more_of_a_taste_than_another(quality, more, less):
    assert menu(more).tastes[quality] > menu(less).tastes[quality] + 0.5


@pytest.mark.parametrize(
    ("drink", "english", "chinese"),
    [
        ("gin_tonic", "juniper", "杜松子"),
        ("martini", "juniper", "杜松子"),
        ("negroni", "gentian", "龙胆"),
        ("negroni", "orange peel", "橙皮"),
        ("penicillin", "peat", "泥煤"),
        ("mojito", "mint", "薄荷"),
        ("islay", "peat", "泥煤"),
        ("whisky", "oak", "橡木"),
        ("margarita", "agave", "龙舌兰"),
        ("moscow_mule", "ginger", "姜"),
        ("pina_colada", "pineapple", "菠萝"),
        ("absinthe", "anise", "茴香"),
        ("baijiu", "cellar", "窖香"),
    ],
)
def test_a_drink_names_its_signature_note(drink, english, chinese):
    assert english in taste(menu(drink)).text.lower()
    assert chinese in taste(menu(drink), language="zh").text


def test_a_negroni_is_bitter_into_the_finish():
    assert "bitter" in taste(menu("negroni")).finish


def test_a_daiquiri_opens_sour_and_sweet():
    assert ranked("daiquiri", "opening")[:2] == ["sour", "sweet"]
    assert {"酸", "甜"} <= set(taste(menu("daiquiri"), language="zh").opening)


def test_water_tastes_of_almost_nothing():
    assert max(menu("water").tastes.values()) == 0


@pytest.mark.parametrize("mixer", [{}, {"soda": 250}])
def test_eight_spirits_in_one_glass_name_no_single_one(mixer):
    glass = mixed(**dict.fromkeys(EIGHT_SPIRITS, 20), **mixer)
    middle = taste(glass).middle
    assert "something" in middle
    assert not [scent for scent in glass.scents if scent.layers[0] in middle.lower()]


def test_no_spirit_stands_out_even_from_the_seven_quietest():
    spirits = [name for name, each in PACK.ingredients.items() if each.category == "spirit"]
    spirits.sort(key=lambda name: sum(PACK.ingredients[name].notes.values()))
    for loud in spirits[7:]:
        glass = mixed(**dict.fromkeys([*spirits[:7], loud], 20))
        assert not any(scent.stands_out for scent in glass.scents), loud


def test_brine_is_not_said_to_taste_of_nothing():
    brine, water = taste(mixed(saline=50)), taste(mixed(water=50))
    assert "salt" in brine.text
    assert brine.opening.lower()[:-1] not in PACK.words_in("en").taste.opening["any"]
    assert water.opening.lower()[:-1] in PACK.words_in("en").taste.opening["any"]


def test_hot_sauce_stings_before_it_is_sour():
    first = taste(mixed(hot_sauce=30)).readings["opening"]
    assert first["heat"] > first["sour"]


def test_red_wine_is_deep_in_colour_but_not_cloudy():
    assert "ruby" in look(menu("red_wine")).text.lower()
    assert not re.search("hazy|cloudy", look(menu("red_wine")).text)


def test_a_note_too_faint_to_name_goes_by_its_family():
    text = taste(mixed(gin=10, water=250)).text
    assert "herbal" in text
    assert "juniper" not in text.lower()


def test_ice_waters_a_shaken_drink_most_and_a_built_one_least():
    heats = [mixed(method, vodka=60, ice=100).tastes["heat"] for method in ("shake", "stir", "build")]
    assert heats[0] < heats[1] < heats[2] < mixed(vodka=60).tastes["heat"]


@pytest.mark.parametrize(("method", "water"), [("stir", 15), ("shake", 18)])
def test_ice_adds_a_set_share_of_water(method, water):
    assert mixed(method, vodka=60, ice=100).tastes["heat"] == mixed(vodka=60, water=water).tastes["heat"]


@pytest.mark.parametrize(
    ("masked", "base", "masker"),
    [
        ("sour", "lemon_juice", "sugar_syrup"),
        ("sweet", "sugar_syrup", "lemon_juice"),
        ("bitter", "espresso", "sugar_syrup"),
        ("heat", "vodka", "sugar_syrup"),
        ("astringency", "black_tea", "milk"),
    ],
)
def test_masking_does_more_than_water_would(masked, base, masker):
    watered = mixed(**{base: 40, "water": 60}).tastes[masked]
    assert mixed(**{base: 40, masker: 30, "water": 30}).tastes[masked] < watered - 0.3


@pytest.mark.parametrize("dulled", ["sweet", "aroma"])
def test_cold_dulls_sweetness_and_aroma(dulled):
    chilled, watered = mixed("stir", amaretto=60, ice=100), mixed(amaretto=60, water=15)
    assert chilled.tastes[dulled] < watered.tastes[dulled]


def test_cold_slows_a_taste_and_shaking_hurries_it():
    def fades(glass):
        return glass.seconds["bitter"][1]

    assert fades(mixed(campari=30, ice=50)) > fades(mixed(campari=30)) > fades(mixed("shake", campari=30))


def test_egg_white_foams_only_when_shaken_and_soda_goes_flat():
    sour = {"whisky": 45, "lemon_juice": 25, "egg_white": 20}
    assert look(mixed("shake", **sour)).foam > 0.8 > 0.3 > look(mixed(**sour)).foam
    assert look(mixed("shake", soda=100)).bubbles < 0.3 < look(mixed(soda=100)).bubbles


def test_a_martini_is_strained_and_a_negroni_keeps_its_ice():
    assert [look(menu(drink)).ice for drink in ("martini", "negroni", "highball")] == [False, True, True]


@pytest.mark.parametrize(
    ("drink", "seen"),
    [("whisky", "amber"), ("negroni", "red"), ("blue_lagoon", "blue"), ("beer", "foam"), ("latte", "steam")],
)
def test_a_drink_looks_as_it_should(drink, seen):
    assert seen in look(menu(drink)).text.lower()


def test_vodka_and_water_look_alike_until_you_smell_them():
    vodka, water = (look(mixed(**{each: 45})).text.split(". ") for each in ("vodka", "water"))
    assert vodka[0] == water[0]
    assert vodka[1] != water[1]
