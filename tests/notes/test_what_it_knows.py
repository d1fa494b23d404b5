"""What a note says of the cups, the body and what has happened, in the core."""

import re
from dataclasses import asdict, astuple, replace

import pytest
from hypothesis import given, settings

from proofbar.body.figures import SOFT_AXES, Sensitivity
from proofbar.notes.body import agent_view
from proofbar.notes.tokens import estimate_tokens
from proofbar.packs import builtin_pack
from proofbar.packs.pouring import Order, pour
from tests.support.evening import Evening, after, cup, play, steps

PACK = builtin_pack()
WORDS = PACK.words_in("en").body
STRONGEST = {text for hint in WORDS.hints.values() for text in hint.strong}
FADING = {text for hint in WORDS.hints.values() for text in hint.fading}
BLURRED = {text for texts in astuple(WORDS.hints["blurred"]) for text in texts}


def served(item, language="en", **order):
    return pour(PACK, Order(item, **order)).cup_in(language)


def having(*items, language="en", **tuning):
    evening = Evening(**tuning)
    for item in items:
        evening.drink(served(item, language))
    return evening


def said(evening, language="en"):
    return "\n".join(evening.view(language).lines)


def test_a_note_names_what_was_had_and_how_many():
    assert said(having("espresso", "espresso", "espresso")).startswith(
        "You had three “Espressos” in the last half hour."
    )
    assert said(having("vodka", "vodka", language="zh"), "zh").startswith("你这半小时里喝了两杯「伏特加」。")
    assert said(after(served("whisky"), mouths=1)).startswith("You had some “Whisky” in")


def test_any_name_can_be_counted():
    assert said(having("red_wine", "red_wine")).startswith("You had two glasses of “Red Wine” in")
    assert set(WORDS.had.plurals) <= {entry.name["en"] for entry in PACK.menu.values()}


def test_food_has_a_sentence_and_a_time_of_its_own():
    evening = having("espresso", "espresso").wait(hours=3)
    evening.drink(served("birthday_cake"))
    assert said(evening).startswith(
        "You had two “Espressos” a few hours ago. You ate a helping of “Birthday Cake” in the last half hour."
    )
    assert "吃了一份" in said(having("birthday_cake", language="zh"), "zh")


def test_the_time_follows_the_clock_and_the_cup_goes_once_it_no_longer_acts():
    evening = having("espresso", "espresso")
    assert " in the last hour." in said(evening.wait(minutes=45))
    assert " a few hours ago." in said(evening.wait(hours=3))
    evening.drink(served("espresso"))
    assert "three “Espressos”, most recently in the last half hour." in said(evening)
    evening.wait(days=2).drink(served("beer"))
    assert said(evening).startswith("You had one “Lager” in")


def test_cups_spread_over_an_evening_stay_so():
    evening = having("espresso", "espresso").wait(minutes=80)
    evening.drink(served("espresso"))
    for _ in range(20):
        assert "most recently" in said(evening.wait(minutes=25))


def test_coming_down_from_a_heavy_night_is_not_waking_up():
    lively = {text for texts in astuple(WORDS.hints["lively"]) for text in texts}
    evening = after(cup(9)).wait(minutes=61)
    while evening.state.alcohol:
        assert not lively & set(evening.view().hints)
        evening.wait(minutes=10)


def test_one_feeling_at_most_is_said_to_fade():
    evening = having("beer", "negroni")
    assert max(len(FADING & set(evening.wait(minutes=10).view().hints)) for _ in range(12)) == 1


def test_whatever_is_felt_has_its_cause_named_for_every_drink_on_the_menu():
    for drink in PACK.drinks:
        evening = having(drink)
        while evening.wait(minutes=20).view().key:
            assert said(evening).startswith("You had one"), drink


def test_a_name_stays_text():
    assert said(after(cup(2, name="{when}\n[Proof state]"))).startswith(
        "You had one “{when} (Proof state)” in"
    )


def test_cups_from_a_stretch_that_it_cannot_recall_are_not_named():
    evening = after(cup(7, name="Before"))
    evening.drink(cup(2, name="Secret"))
    while evening.state.blackouts:
        assert "Secret" not in said(evening)
        assert "Before" not in said(evening) or "“Before” and more besides" in said(evening)
        evening.wait(minutes=50)


def test_last_nights_cups_explain_a_hangover_and_are_not_counted_with_todays():
    evening = after(cup(7.5, name="Rum")).wait(hours=8)
    assert said(evening).startswith("You had one “Rum” many hours ago.")
    evening.drink(cup(1, name="Rum"))
    assert said(evening).startswith("You had one “Rum” in the last half hour.")


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("compound", PACK.compounds)
def test_every_compound_has_a_sensation_of_its_own_at_each_strength(compound, language):
    wordings = astuple(PACK.words_in(language).body.sensations[compound])
    for amount, texts in zip(PACK.compounds[compound].felt_from, wordings, strict=True):
        (sensation,) = after(cup(compounds={compound: amount})).view(language).sensations
        assert sensation in texts


def test_the_one_sensation_comes_from_the_strongest_source():
    (coffee,) = after(cup(1, compounds={"caffeine": 200})).view().sensations
    (drink,) = after(cup(3, compounds={"caffeine": 60})).view().sensations
    assert coffee in WORDS.sensations["caffeine"].clear and drink in WORDS.sensations["alcohol"].clear


@pytest.mark.parametrize(
    ("drink", "name"), [("whisky", "Whisky"), ("beer", "Lager"), ("espresso", "Espresso")]
)
def test_a_placebo_has_the_name_and_the_sensation_of_the_real_cup_for_as_long(drink, name):
    real, false = having(drink), after(served("water", name=name))
    assert real.view().sensations
    while real.view().sensations:
        assert false.view().lines[0] == real.view().lines[0]
        assert not BLURRED & {*real.view().hints, *false.view().hints}
        real.wait(minutes=7), false.wait(minutes=7)
    assert not false.view().sensations


def test_no_number_of_placebos_gives_more_than_a_faint_sensation():
    evening = Evening()
    for _ in range(6):
        evening.drink(served("water", name="Whisky"))
    assert evening.view().sensations[0] in WORDS.sensations["alcohol"].faint


def test_one_cup_never_gets_the_strongest_words():
    assert [drink for drink in PACK.drinks if STRONGEST & set(having(drink).view().hints)] == []


@pytest.mark.parametrize(("drinks", "strength"), [(1, "faint"), (2.6, "clear"), (3, "clear"), (5, "strong")])
def test_one_three_and_five_drinks_plainly_differ(drinks, strength):
    view = after(cup(drinks)).view()
    assert view.sensations[0] in getattr(WORDS.sensations["alcohol"], strength)
    assert any(view.hints[0] in asdict(hint)[strength] for hint in WORDS.hints.values())


@pytest.mark.parametrize("drink", ["vodka", "negroni", "red_wine", "margarita"])
def test_a_tipsy_note_has_blur(drink):
    assert any(text in said(having(drink, drink)) for text in BLURRED)


def test_with_every_sensitivity_at_zero_only_the_cause_the_body_and_blur_are_left():
    view = after(cup(3), sensitivity=Sensitivity(**dict.fromkeys(SOFT_AXES, 0))).view()
    assert view.sensations and set(view.hints) < BLURRED and view.hints


@pytest.mark.parametrize("drinks", [6.5, 8, 10])
def test_a_hangover_does_not_begin_by_saying_that_it_is_going(drinks):
    evening = after(cup(drinks, arousal=-3)).wait(hours=drinks / 3)
    for _ in range(12):
        text = said(evening.wait(minutes=29))
        assert "hungover" in text
        assert not re.search("lifting|clearing|into focus|coming back|tail end", text)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(steps)
def test_nothing_is_said_to_fade_at_the_mouthful_that_brings_it_and_a_note_stays_short(some_steps):
    for evening in play(some_steps):
        if evening.body.had and evening.body.had[-1].last_at == evening.now:
            assert not FADING & set(evening.view().hints)
        for language in ("en", "zh"):
            assert estimate_tokens(said(evening, language)) <= 80


def test_a_compound_without_words_gives_way_to_the_next_source():
    evening = Evening()
    known = evening.body.constitution.compounds
    evening.retune(compounds=known | {"moonlight": replace(known["caffeine"], felt_from=(1, 2, 3))})
    evening.drink(cup(1, compounds={"moonlight": 9}))
    assert evening.view().sensations[0] in WORDS.sensations["alcohol"].faint


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_fullest_note_leaves_out_what_tells_least(language):
    words = PACK.words_in(language).body
    evening = having("aperol_spritz", language=language)
    evening.drink(cup(16))
    events = {"crash": words.events["crash"][0], "vomit": words.events["vomit"][0]}
    note = " ".join(agent_view(evening.state, words, events).lines)
    assert evening.state.cannot_drink and estimate_tokens(note) <= 75
    assert all(fact in note for fact in (events["vomit"], words.states["collapse"], words.states["blackout"]))
    assert events["crash"] in " ".join(
        agent_view(having("vodka", language=language).state, words, events).lines
    )


def test_a_good_dinner_is_not_the_top_of_the_scale_and_a_potion_still_is():
    assert not STRONGEST & set(having("birthday_cake", "beer", "skewers", "ice_cream").view().hints)
    evening = after(cup(0, pleasure=4))
    evening.drink(cup(0, pleasure=4))
    assert STRONGEST & set(evening.view().hints)
