from dataclasses import replace

import pytest
from pytest import approx

from proofbar.body.cup import Measure, pour
from proofbar.body.figures import LIFELIKE_PACE, Reaction, Sensitivity, Tuning
from tests.support.evening import Evening, after, cup


def seasoned(lifetime, *, tolerance=True):
    evening = Evening(tolerance=tolerance)
    evening.body = replace(evening.body, lifetime_drinks=lifetime)
    return evening


def test_45_ml_of_vodka_is_1_42_standard_drinks():
    assert pour([Measure("vodka", 45, 40)], name="Vodka").alcohol == approx(1.42, abs=0.001)


def test_alcohol_is_absorbed_at_once_and_cleared_at_three_drinks_an_hour():
    evening = after(cup(4))
    assert evening.state.alcohol == 4
    assert evening.wait(minutes=40).state.alcohol == approx(2)


def test_clearance_stops_at_zero_between_drinks():
    evening = after(cup(1)).wait(hours=5)
    evening.drink(cup(2))
    assert evening.state.alcohol == 2


@pytest.mark.parametrize(
    ("drinks", "expected"),
    [
        (1, (1, 1.2, 0.9, -0.7, 1, -0.5)),
        (3, (3, 3.6, 2.7, -2.1, 3, -1.5)),
        (5, (1.4, 1.8, 4.5, -3.5, 5, -2.5)),
        (9, (-1.8, -1.8, 5, -5, 5, -4.5)),
    ],
)
def test_alcohol_follows_its_curves_within_the_limits_of_an_axis(drinks, expected):
    assert tuple(after(cup(drinks)).axes.values()) == approx(expected)


def test_an_axis_is_the_sum_of_its_sources_times_sensitivity():
    evening = after(cup(1, closeness=1), sensitivity=Sensitivity(closeness=2))
    assert evening.axes["closeness"] == approx(3.8)
    assert evening.axes["pleasure"] == approx(1)


def test_caffeine_halves_in_five_hours():
    assert after(cup(compounds={"caffeine": 200})).wait(hours=5).state.compounds == {"caffeine": approx(100)}


def test_caffeine_lifts_arousal_and_turns_unpleasant_at_high_doses():
    mild, harsh = (after(cup(compounds={"caffeine": mg})).axes for mg in (100, 600))
    assert 0.5 < mild["arousal"] < harsh["arousal"]
    assert harsh["pleasure"] < 0 < mild["pleasure"]


@pytest.mark.parametrize("mg", [60, 200, 900])
def test_caffeine_does_not_undo_the_loss_of_precision(mg):
    assert after(cup(4, compounds={"caffeine": mg})).axes["precision"] <= -2


def test_precision_is_never_above_zero():
    assert Reaction(precision=((1, -2), (2, -1))).at("precision", 10) == 0
    with pytest.raises(ValueError, match="above zero"):
        Reaction(precision=((1, 0.1),))


def test_a_curve_must_run_from_low_doses_to_high():
    with pytest.raises(ValueError, match="must rise"):
        Reaction(guard=((2, 1), (2, 3)))


def test_lifetime_drinks_counts_what_was_drunk_and_not_what_was_poured():
    evening = after(cup(4), mouths=1).wait(days=9)
    evening.drink(cup(1))
    assert evening.state.lifetime_drinks == 3


@pytest.mark.parametrize(("lifetime", "left"), [(98, 0.875), (198, 0.75), (5000, 0.75)])
def test_tolerance_grows_linearly_and_shrinks_three_terms_by_up_to_a_quarter(lifetime, left):
    evening = seasoned(lifetime)
    evening.drink(cup(2))
    assert tuple(evening.axes.values()) == approx((2 * left, 2.4 * left, 1.8, -1.4, 2, -left))


def test_tolerance_changes_no_amount_threshold_hangover_or_other_compound():
    fresh, hardened = seasoned(0, tolerance=False), seasoned(500)
    for evening in (fresh, hardened):
        evening.drink(cup(9, compounds={"caffeine": 200}))
    assert hardened.state.states == fresh.state.states == ("collapse", "blackout")
    assert hardened.wait(hours=1).state.alcohol == fresh.wait(hours=1).state.alcohol
    assert hardened.wait(hours=3).axes == fresh.wait(hours=3).axes


def test_the_owner_can_switch_tolerance_off():
    evening = seasoned(500, tolerance=False)
    evening.drink(cup(2))
    assert (evening.state.tolerance, evening.axes["pleasure"]) == (0, 2)


def test_a_new_pace_of_clearance_holds_from_then_on():
    evening = after(cup(5)).wait(hours=1)
    evening.retune(tuning=Tuning(clearance_pace=LIFELIKE_PACE))
    assert evening.state.alcohol == approx(2)
    assert evening.wait(hours=1).state.alcohol == approx(1)


def test_a_compound_that_the_pack_no_longer_has_leaves_the_body():
    evening = after(cup(compounds={"caffeine": 200}), mouths=1)
    evening.retune(compounds={})
    evening.sip()
    assert evening.wait(minutes=1).state.compounds == {}
