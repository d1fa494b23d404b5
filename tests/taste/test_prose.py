"""The prose lasts: across the menu, from day to day, and through an evening."""

import re
from collections import Counter, defaultdict
from itertools import combinations

import pytest

from proofbar.taste.look import look_of
from proofbar.taste.occasion import Occasion
from proofbar.taste.tasting import taste_of
from proofbar.taste.waiting import after
from tests.support.tasting import NEUTRAL, PACK

GLASSES = {id_: PACK.glass_of(PACK.item(id_)) for id_ in PACK.menu}
A_DAY = 740_000
both_languages = pytest.mark.parametrize("language", ["en", "zh"])


def told(id_, language="en", minutes=0, **occasion):
    words = PACK.words_in(language).taste
    return taste_of(after(GLASSES[id_], minutes), NEUTRAL, PACK.taste, words, Occasion(**occasion)).text


def openings(text, language):
    """With and without punctuation."""
    if language == "zh":
        return {text[:6], re.sub(r"\W", "", text)[:6]}
    return {" ".join(text.lower().split()[:4]), " ".join(re.findall(r"[\w'-]+", text.lower())[:4])}


@both_languages
@pytest.mark.parametrize("days", [7, pytest.param(420, marks=pytest.mark.slow)])
def test_on_no_day_do_more_than_three_drinks_open_alike(days, language):
    crowded = {}
    for day in (0, *range(A_DAY, A_DAY + days)):
        sharing = defaultdict(list)
        for id_ in PACK.drinks:
            for opening in openings(told(id_, language, day=day), language):
                sharing[opening].append(id_)
        crowded |= {opening: ids for opening, ids in sharing.items() if len(ids) > 3}
    assert crowded == {}


@both_languages
def test_a_drink_reads_differently_on_each_day_of_a_week_and_a_dish_on_three_days_running(language):
    for ids, days in ((PACK.drinks, 7), (PACK.foods, 3)):
        week = range(A_DAY, A_DAY + days)
        assert [id_ for id_ in ids if len({told(id_, language, day=day) for day in week}) < days] == []


@both_languages
def test_the_shape_varies_across_the_menu(language):
    texts = [told(id_, language, day=A_DAY) for id_ in PACK.drinks]
    sentences = Counter(len(re.findall("[.。]", text)) for text in texts)
    assert min(sentences[2], sentences[3]) > len(texts) / 4
    assert sum(text.startswith("It ") for text in texts) <= 3


@both_languages
@pytest.mark.parametrize("id_", ["whisky", "gin_tonic", "cola", "water", "birthday_cake", "congee"])
def test_the_third_glass_the_last_mouthful_and_a_drunk_tongue_each_get_their_own_remark(id_, language):
    lines = PACK.words_in(language).taste.occasion

    def remarked(**occasion):
        text = told(id_, language, **occasion).lower()
        return {key.split()[0] for key in lines for line in lines[key] if line and line in text}

    assert remarked() == remarked(serving=2) == remarked(finishes=True) == set()
    assert remarked(serving=3) == {"encore"}
    assert remarked(taken=1, finishes=True) == {"dregs"}
    assert remarked(drunkenness=0.9) == {"drunk"}


def test_a_drunk_tongue_loses_the_burn_and_the_lesser_notes():
    words = PACK.words_in("en").taste
    sober, drunk = (
        taste_of(GLASSES["whisky"], NEUTRAL, PACK.taste, words, Occasion(drunkenness=each)) for each in (0, 1)
    )
    assert drunk.tastes["heat"] < sober.tastes["heat"] / 2
    assert "malt" in sober.text.lower()
    assert "malt" not in drunk.text.lower()


@pytest.mark.parametrize(
    ("language", "warm", "cold"),
    [("en", r"\b(warm|hot\b|scald|steaming)", "cold|no heat"), ("zh", "烫|暖|温|热乎乎", "凉|没剩下")],
)
@pytest.mark.parametrize("id_", ["latte", "hot_chocolate", "green_tea", "espresso", "congee", "chicken_soup"])
def test_what_was_hot_is_cold_after_an_hour(id_, language, warm, cold):
    for day in range(7):
        text = told(id_, language, minutes=60, day=day).lower()
        assert re.search(f"{cold}|heat left|散尽", text)
        assert not re.search(warm, text)
    assert look_of(GLASSES[id_], PACK.taste, PACK.words_in(language).taste).steam
    assert not look_of(after(GLASSES[id_], 60), PACK.taste, PACK.words_in(language).taste).steam


@pytest.mark.parametrize(
    ("id_", "minutes", "changes"),
    [
        ("latte", 5, ()),
        ("beer", 10, ()),
        ("beer", 60, ("warmed", "flat")),
        ("gin_tonic", 60, ("flat", "watered")),
        ("martini", 90, ("warmed",)),
        ("ice_cream", 30, ("thawed",)),
        ("whisky", 1440, ()),
        ("red_wine", 1440, ()),
    ],
)
def test_standing_changes_what_it_would(id_, minutes, changes):
    assert after(GLASSES[id_], minutes).changes == changes


def test_nothing_gets_fizzier_stronger_or_further_from_the_room_by_standing():
    for glass in GLASSES.values():
        for sooner, later in combinations([after(glass, each) for each in (0, 1, 20, 46, 1440)], 2):
            assert later.texture["fizz"] <= sooner.texture["fizz"]
            assert abs(later.temperature - 20) <= abs(sooner.temperature - 20)
            assert all(later.tastes[taste] <= sooner.tastes[taste] for taste in later.tastes)


@pytest.mark.parametrize("minutes", [30, 90, 1440])
def test_ice_cream_that_waited_has_melted(minutes):
    assert re.search("melted|more soup", told("ice_cream", minutes=minutes))
