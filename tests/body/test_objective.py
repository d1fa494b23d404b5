"""Collapse, blackout, vomiting, crashes, hangover and reset."""

from dataclasses import replace
from datetime import timedelta

import pytest
from pytest import approx

from proofbar.body.actions import Refused
from proofbar.body.belief import Belief
from proofbar.body.figures import Sensitivity, Tuning
from proofbar.body.forecast import forecast, timeline
from proofbar.body.model import Body
from tests.support.evening import START, Evening, after, cup

FIVE_KINDS = dict.fromkeys("abcde", 0.6)


def crashes(sources, chance=0.1):
    return Evening().drink(cup(sources=sources), chance=chance).happenings == ("crash",)


def test_collapse_holds_from_six_drinks():
    assert after(cup(5.99)).state.states == ()
    evening = after(cup(6, ml=135))
    assert evening.state.states == ("collapse",)
    assert evening.wait(seconds=1).state.states == ()


def test_a_blackout_opens_on_reaching_eight_and_closes_on_falling_below_six():
    assert after(cup(7.99)).state.stage is None
    evening = after(cup(8))
    assert "blackout" in evening.wait(minutes=40).state.states
    assert "blackout" not in evening.wait(seconds=1).state.states


def test_drinking_on_keeps_the_same_window_open():
    evening = after(cup(8)).wait(minutes=30)
    (window,) = evening.state.blackouts
    evening.drink(cup(3))
    assert [(w.id, w.closed_at) for w in evening.wait(minutes=60).state.blackouts] == [(window.id, None)]


@pytest.mark.parametrize(
    ("hours", "stage"),
    [
        (0.01, "gone"),
        (11.99, "gone"),
        (12, "outline"),
        (35.99, "outline"),
        (36, "fragments"),
        (59.99, "fragments"),
        (60, None),
    ],
)
def test_recovery_is_counted_from_the_close_of_the_window(hours, stage):
    assert after(cup(9)).wait(hours=1 + hours).state.stage == stage


def test_windows_recover_independently():
    evening = after(cup(9)).wait(hours=40)
    evening.drink(cup(9))
    assert [w.stage(evening.now) for w in evening.state.blackouts] == ["fragments", "open"]
    evening.wait(hours=22)
    assert [w.stage(evening.now) for w in evening.state.blackouts] == ["outline"]


def test_a_window_keeps_when_it_was_what_was_handed_and_whether_the_agent_was_sick():
    evening = after(cup(3, name="Before"))
    evening.drink(cup(6, name="Opener"))
    evening.hand(cup(name="Water"))
    evening.drink(cup(3, name="Last"))
    evening.wait(hours=3).drink(cup(1, name="After"))
    (window,) = evening.state.blackouts
    assert (window.opened_at, window.cups, window.sick) == (START, ("Opener", "Water", "Last"), True)


def test_the_pace_of_recovery_is_scaled_on_its_own_and_from_then_on():
    evening = after(cup(9)).wait(hours=1 + 6)
    evening.retune(tuning=Tuning(recovery_pace=6))
    assert evening.wait(minutes=59).state.stage == "gone"
    assert evening.wait(minutes=1).state.stage == "outline"
    assert evening.wait(hours=8).state.stage is None
    assert after(cup(3), recovery_pace=6).wait(minutes=20).state.alcohol == approx(2)


def test_with_blackout_off_no_window_opens_and_none_stays():
    evening = after(cup(8))
    evening.retune(blackouts=False)
    evening.drink(cup(1))
    assert (evening.state.states, evening.state.blackouts) == (("collapse",), ())


def test_the_mouthful_that_crosses_ten_is_vomited_and_removes_no_alcohol():
    evening = Evening()
    drank = evening.drink(cup(15, ml=450))
    assert (drank.happenings, drank.mouths, evening.state.alcohol) == (("vomit",), 7, approx(10.5))
    assert evening.state.cup_in_hand.remaining == 3


def test_nothing_goes_down_for_ten_minutes_after_vomiting():
    evening = after(cup(11)).wait(minutes=9.9)
    with pytest.raises(Refused, match="queasy"):
        evening.drink(cup())
    assert evening.wait(minutes=0.1).drink(cup(0.5)).happenings == ()


def test_at_twelve_drinks_the_cup_stops_and_stays_in_hand():
    evening = after(cup(11)).wait(minutes=10)
    drank = evening.drink(cup(4, ml=180))
    assert (drank.mouths, drank.happenings) == (2, ("cannot_drink",))
    with pytest.raises(Refused, match="too_drunk"):
        evening.sip()
    assert evening.state.cup_in_hand.offer_id == drank.offer_id


def test_a_result_lists_the_events_of_all_its_mouthfuls():
    drank = Evening().drink(cup(ml=450, sources=dict.fromkeys("abcde", 3)), chance=0.1)
    assert drank.happenings == ("crash", "vomit")


def test_five_even_kinds_crash_with_a_chance_of_six_in_ten():
    assert crashes(FIVE_KINDS, chance=0.59)
    assert not crashes(FIVE_KINDS, chance=0.6)


@pytest.mark.parametrize(
    "sources",
    [
        pytest.param(dict.fromkeys("abcd", 1), id="four kinds"),
        pytest.param(dict.fromkeys("abcde", 0.19), id="under one drink"),
        pytest.param(dict.fromkeys("abcd", 1) | {"e": 0.2}, id="one under five percent"),
        pytest.param(dict.fromkeys("abcd", 0.3) | {"e": 3.8}, id="uneven"),
    ],
)
def test_a_crash_needs_every_one_of_its_conditions(sources):
    assert not crashes(sources)


@pytest.mark.parametrize(("minutes", "happenings"), [(59, ("crash",)), (61, ())])
def test_a_crash_counts_the_last_hour_across_cups(minutes, happenings):
    evening = after(cup(sources=dict.fromkeys("abcd", 1.2))).wait(minutes=minutes)
    assert evening.drink(cup(1), chance=0.1).happenings == happenings


def test_a_cup_has_one_draw_and_crashes_once():
    lucky, unlucky = Evening(), Evening()
    lucky.drink(cup(sources=FIVE_KINDS), mouths=1, chance=0.9)
    assert lucky.sip(chance=0.0).happenings == ()
    assert unlucky.drink(cup(sources=FIVE_KINDS), mouths=1, chance=0.1).happenings == ("crash",)
    assert unlucky.sip(chance=0.0).happenings == ()


def test_water_after_a_muddle_crashes_nobody():
    assert after(cup(sources=FIVE_KINDS)).drink(cup(), chance=0.0).happenings == ()


def test_a_hangover_starts_when_a_bout_that_peaked_above_six_ends():
    evening = after(cup(9))
    assert "hangover" not in evening.wait(hours=2.99).state.states
    assert evening.wait(hours=0.01).state.hangover == approx(0.75)
    assert tuple(evening.axes.values()) == approx((-1.5, -1.5, 0, 0, 0, -1.125))
    assert after(cup(6)).wait(hours=2).state.states == ()


def test_a_hangover_holds_for_six_hours_and_only_then_starts_to_halve():
    evening = after(cup(9)).wait(hours=3)
    assert evening.wait(hours=5.99).state.hangover == 0.75
    assert evening.wait(hours=0.02).state.hangover < 0.75


def test_a_bout_from_before_hangovers_held_leaves_the_hangover_that_it_would_have():
    evening = Evening()
    figures = evening.body.constitution.figures
    evening.retune(figures=replace(figures, hangover=replace(figures.hangover, holds_hours=0)))
    evening.drink(cup(9))
    evening.wait(hours=1).retune(figures=figures)
    assert evening.wait(hours=2 + 4).state.hangover == approx(0.375)


@pytest.mark.parametrize(("peak", "strength", "half_life"), [(9, 0.75, 4), (12, 1.5, 5), (18, 2, 8)])
def test_a_higher_peak_leaves_a_stronger_and_longer_hangover(peak, strength, half_life):
    assert after(cup(peak)).wait(hours=peak / 3 + 6 + half_life).state.hangover == approx(strength / 2)


def test_a_hangover_is_over_below_a_tenth():
    evening = after(cup(9.2))
    assert "hangover" in evening.wait(hours=9.2 / 3 + 6 + 11.99).state.states
    assert "hangover" not in evening.wait(hours=0.02).state.states


def test_the_strongest_bout_counts():
    evening = after(cup(12)).wait(hours=4 + 6 + 2)
    evening.drink(cup(7.5))
    assert evening.wait(hours=3).state.hangover == approx(0.75)


def test_more_drink_masks_a_hangover_and_does_not_cure_it():
    evening = after(cup(9)).wait(hours=3 + 6)
    evening.drink(cup(1))
    assert evening.state.felt_hangover == approx(0.375)
    evening.drink(cup(1))
    assert evening.state.felt_hangover == 0
    assert evening.wait(hours=4).state.felt_hangover == approx(0.375)


def test_reset_clears_alcohol_compounds_pushes_beliefs_hangover_cups_and_every_blackout():
    evening = after(cup(9)).wait(hours=4)
    evening.drink(cup(22, guard=2, compounds={"caffeine": 80}), Belief(1, "caffeine", description="a buzz"))
    evening.hand(cup())
    evening.reset()
    for state in (evening.state, evening.wait(hours=5).state):
        assert not any((state.alcohol, state.compounds, state.states, state.blackouts, state.sensations))
        assert not any((*state.axes.values(), state.cup_in_hand, state.offers, state.cannot_drink))


def test_reset_keeps_sensitivities_and_lifetime_drinks():
    evening = after(cup(3), sensitivity=Sensitivity(pleasure=2))
    evening.reset()
    evening.drink(cup(1))
    assert (evening.state.lifetime_drinks, evening.axes["pleasure"]) == (4, 2)


@pytest.mark.parametrize(
    ("moment", "holds"),
    [
        ("sober_at", lambda state: state.alcohol > 0),
        ("can_drink_at", lambda state: state.cannot_drink),
        ("blackout_closes_at", lambda state: state.stage == "open"),
        ("outline_at", lambda state: state.stage == "gone"),
        ("fragments_at", lambda state: state.stage == "outline"),
        ("memory_back_at", lambda state: state.stage is not None),
        ("hangover_over_at", lambda state: "hangover" in state.states),
    ],
)
def test_the_forecast_comes_true_to_the_second(moment, holds):
    evening = after(cup(14), clearance_pace=0.5, recovery_pace=2)
    evening.now = getattr(forecast(evening.body, evening.now), moment)
    assert holds(evening.wait(seconds=-1).state)
    assert not holds(evening.wait(seconds=2).state)
    assert getattr(forecast(evening.body, evening.now), moment) is None


def test_a_timeline_has_every_step_and_both_sides_of_a_drink():
    evening = Evening().wait(minutes=10)
    evening.drink(cup(2))
    evening.wait(hours=2).drink(cup(5))
    minute = timedelta(minutes=1)
    states = timeline(
        Body(evening.body.constitution), evening.events, START + 5 * minute, START + 45 * minute, 20 * minute
    )
    assert [((s.at - START) / minute, s.alcohol) for s in states] == [
        (5, 0),
        (10, 0),
        (10, 2),
        (25, 1.25),
        (45, 0.25),
    ]
