"""Remedies take at most half of a hangover and no alcohol. Capacity scales the whole evening."""

from dataclasses import replace

import pytest

from proofbar.body.forecast import forecast
from tests.support.evening import Evening, cup


def remedy(share):
    return replace(cup(ml=270), remedy=share)


def heavy_night():
    evening = Evening()
    evening.drink(cup(9.5))
    return evening


def hours_left(evening):
    return (forecast(evening.body, evening.now).hangover_over_at - evening.now).total_seconds() / 3600


@pytest.mark.parametrize("hours_later", [4, 11])
@pytest.mark.parametrize(("doses", "left"), [([0.2], 0.8), ([0.5], 0.5), ([0.35] * 5, 0.5)])
def test_remedies_ease_and_shorten_a_hangover_by_up_to_half(doses, left, hours_later):
    untreated, nursed = heavy_night().wait(hours=hours_later), heavy_night().wait(hours=hours_later)
    for dose in doses:
        nursed.drink(remedy(dose))
    assert nursed.state.hangover == pytest.approx(untreated.state.hangover * left)
    assert hours_left(nursed) == pytest.approx(hours_left(untreated) * left)
    assert nursed.wait(hours=hours_left(nursed) - 0.02).state.hangover
    assert not nursed.wait(hours=0.04).state.hangover


def test_half_a_bowl_does_half_as_much():
    evening = heavy_night().wait(hours=4)
    before = evening.state.hangover
    evening.drink(remedy(0.4), mouths=3)
    assert evening.state.hangover == pytest.approx(before * 0.8)


def test_a_remedy_at_night_sobers_nobody_and_helps_in_the_morning():
    untreated, nursed = heavy_night(), heavy_night()
    nursed.drink(remedy(0.5))
    assert (nursed.state.alcohol, nursed.state.states) == (untreated.state.alcohol, untreated.state.states)
    sober_at = forecast(untreated.body, untreated.now).sober_at
    assert forecast(nursed.body, nursed.now).sober_at == sober_at
    untreated.now = nursed.now = sober_at
    assert nursed.wait(seconds=1).state.hangover == pytest.approx(
        untreated.wait(seconds=1).state.hangover / 2, rel=0.001
    )


@pytest.mark.parametrize("already", [0, 0.1])
def test_a_remedy_does_nothing_for_what_is_drunk_after_it(already):
    evening = Evening()
    evening.drink(cup(already))
    evening.drink(remedy(0.5))
    evening.drink(cup(9.5 - already))
    assert evening.wait(hours=4).state.hangover == pytest.approx(
        heavy_night().wait(hours=4).state.hangover, rel=0.01
    )


@pytest.mark.parametrize("capacity", [0.5, 2])
def test_capacity_gives_the_same_night_on_that_much_alcohol(capacity):
    usual, other = Evening(), Evening(capacity=capacity)
    seen = set()
    for step in range(40):
        for evening, drinks in ((usual, 1.7), (other, 1.7 * capacity)):
            if step < 8:
                evening.drink(cup(drinks))
            evening.wait(minutes=11 if step < 8 else 45)
        assert other.state.states == usual.state.states
        assert other.state.axes == pytest.approx(usual.state.axes)
        assert other.state.alcohol == pytest.approx(usual.state.alcohol * capacity)
        seen.update(usual.state.states)
    assert seen == {"collapse", "blackout", "hangover"}
