"""What holds for any recipe."""

import random
import re

import msgspec
import pytest

from proofbar.body.belief import Belief
from proofbar.notes.leaks import leak_in
from proofbar.packs.pouring import likeness_of
from proofbar.taste.cues import CUES
from proofbar.taste.curves import curves_of
from proofbar.taste.figures import TASTES
from proofbar.taste.glass import Glass, layers_of
from proofbar.taste.taster import Taster
from tests.support.tasting import PACK, look, menu, mixed, taste

LIQUIDS = [name for name, each in PACK.ingredients.items() if not each.ice]


def recipes(count, seed):
    chance = random.Random(seed)
    for _ in range(count):
        names = chance.sample(LIQUIDS, chance.choice([1, 2, 2, 3, 3, 4, 5, 8]))
        recipe = {name: chance.choice([1, 5, 15, 30, 45, 60, 120]) for name in names}
        yield recipe | chance.choice([{}, {"ice": 100}]), chance.choice(["build", "stir", "shake"])


def taking_it_for(about):
    belief = Belief(1, about=about if about == "alcohol" else likeness_of(PACK, about))
    return Taster(believed=PACK.expectations([belief]))


def notes_named(text, language):
    """Found by name, longest first, so that "orange peel" does not count as "orange" too."""
    names = {note: words.name for note, words in PACK.words_in(language).taste.notes.items()}
    # Chinese may leave the 香 or 味 off a name. A single character is too common to go by.
    stems = {
        note: name[:-1] if len(name) > 2 and name[-1] in "香味" else name for note, name in names.items()
    }
    stems = {note: stem.lower() for note, stem in stems.items()}
    text = text.lower()
    for note in sorted(stems, key=lambda note: -len(stems[note])):
        text, found = (
            re.subn(rf"(?<![a-z]){stems[note]}(?![a-z])", " ", text) if stems[note] in text else (text, 0)
        )
        if found:
            yield note


def test_more_of_an_ingredient_never_weakens_the_taste_that_it_leads_in():
    for recipe, method in recipes(300, seed=1):
        ice = {"ice": 100} if "ice" in recipe else {}
        alone = {name: mixed(method, **{name: 30}, **ice).tastes for name in recipe if name != "ice"}
        before = mixed(method, **recipe).tastes
        for each in TASTES:
            leader = max(alone, key=lambda name: alone[name][each])
            for more in (1, 200):
                after = mixed(method, **recipe | {leader: recipe[leader] + more}).tastes
                assert after[each] >= before[each], (recipe, leader, each)


def test_order_and_scale_do_not_matter():
    for recipe, method in recipes(300, seed=2):
        turned = {name: ml * 0.37 for name, ml in reversed(recipe.items())}
        assert mixed(method, **turned) == mixed(method, **recipe)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_note_appears_without_its_source_and_no_figure_at_all(language):
    for recipe, method in recipes(500, seed=3):
        carried = {
            layer
            for name in recipe
            for note in PACK.ingredients[name].notes
            for layer in layers_of(note, PACK.taste)
        }
        glass = mixed(method, **recipe)
        text = taste(glass, language=language).text
        assert set(notes_named(text, language)) <= carried, (recipe, text)
        assert 2 <= len(re.findall("[.。]", text)) <= 3
        assert not leak_in(text + look(glass, language).text)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_wording_slips_in_a_note_of_its_own(language):
    words = PACK.words_in(language).taste
    for note, each in words.notes.items():
        assert set(notes_named(" ".join(each.vivid), language)) <= set(layers_of(note, PACK.taste))
    for table in (getattr(words, name) for name in CUES):
        for cues, lines in table.items():
            assert set(notes_named(" ".join(lines), language)) <= set(cues.split())


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("about", ["whisky", "islay", "alcohol"])
def test_water_believed_to_be_whisky_burns_and_tastes_of_no_note(about, language):
    tasting = taste(menu("water"), taking_it_for(about), language)
    assert 1 < tasting.tastes["heat"] < menu("whisky").tastes["heat"] / 2
    assert tasting.opening != taste(menu("water"), language=language).opening
    assert not list(notes_named(tasting.text, language))


def test_believing_what_is_true_or_less_changes_no_taste():
    believer = taking_it_for("highball")
    assert taste(menu("whisky"), believer).tastes["heat"] == taste(menu("whisky")).tastes["heat"]


def test_water_half_believed_to_be_a_negroni_ends_bitter():
    doubter = Taster(believed=PACK.expectations([Belief(0.6, about=likeness_of(PACK, "negroni"))]))
    assert "bitter" in taste(menu("water"), doubter).finish


def test_a_believed_burn_reads_like_a_real_one_as_weak():
    believed = taste(menu("water"), Taster(believed=PACK.expectations([Belief(0.8, about="alcohol")])))
    assert believed.text == taste(mixed(vodka=10, water=90)).text


@pytest.mark.parametrize(("language", "cold"), [("en", r"\b(cold|icy|chill)"), ("zh", "冰|凉")])
def test_a_drink_that_is_not_cold_never_feels_cold(language, cold):
    for key, lines in PACK.words_in(language).taste.feel.items():
        if not {"icy", "cold", "cool"} & set(key.split()):
            assert not re.search(cold, " ".join(lines)), key


def test_full_tolerance_takes_two_fifths_off_heat_and_nothing_else():
    fresh, hardened = taste(menu("whisky")), taste(menu("whisky"), Taster(tolerance=1))
    assert hardened.tastes == pytest.approx(fresh.tastes | {"heat": fresh.tastes["heat"] * 0.6}, abs=0.01)
    assert hardened.opening != fresh.opening


def test_sensitivity_changes_what_is_noticed():
    keen, dull = (taste(menu("highball"), Taster({"aroma": each})).text.lower() for each in (2, 0.3))
    assert "oak" in keen
    assert "oak" not in dull
    assert "bitter" in taste(menu("gin_tonic"), Taster({"bitter": 2})).opening.lower()
    assert "bitter" not in taste(menu("gin_tonic"), Taster({"bitter": 0.3})).text.lower()


def test_each_taste_peaks_and_fades_on_time():
    glass = mixed(campari=30, whisky=30, sweet_vermouth=0.01, bitters=2, cinnamon=5, hot_sauce=2)
    seconds = {"heat": (1, 30), "sweet": (1, 15), "sour": (3, 25), "aroma": (8, 35), "bitter": (12, 70)}
    curves = curves_of(glass, dict.fromkeys(TASTES, 10))
    for each, (peak, gone) in (seconds | {"astringency": (20, 90)}).items():
        assert curves[each].index(max(curves[each])) == peak
        assert curves[each][0] == curves[each][gone] == 0 < curves[each][gone - 1]


def test_a_stored_glass_tastes_the_same():
    for recipe, method in recipes(50, seed=4):
        glass = mixed(method, **recipe)
        assert taste(msgspec.json.decode(msgspec.json.encode(glass), type=Glass)) == taste(glass)
