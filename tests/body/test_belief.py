"""Character, names and belief."""

from dataclasses import replace

import pytest
from pytest import approx

from proofbar.body.actions import Refused
from proofbar.body.belief import Belief, taken_for
from proofbar.body.cup import Base, Measure, pour
from proofbar.body.figures import NO_PUSH, Push
from tests.support.evening import WHISKY, Evening, after, cup

MALT = Measure("whisky", 90, 40, base=Base(Push(closeness=1), 45))
WATER = Measure("water", 200)


def closer(by, confidence=1.0):
    return Belief(confidence, effects=Push(closeness=by))


def test_a_character_fades_by_its_half_life():
    assert after(cup(guard=4, half_life=20)).wait(minutes=40).axes["guard"] == approx(1)


def test_a_mix_inherits_by_volume_with_the_default_half_life():
    mix = pour([MALT], name="Mix")
    assert (mix.character, mix.half_life_minutes) == (Push(closeness=2), 30)


def test_dilution_changes_nothing():
    assert after(pour([MALT, WATER], name="Long")).axes == after(pour([MALT], name="Short")).axes


def test_a_menu_drink_inherits_no_character_and_its_alcohol_counts_in_full():
    plain = pour([MALT], name="Plain", drink_id="plain", character=NO_PUSH)
    assert after(plain).axes["closeness"] == approx(0.9 * 2.8404)


def test_a_menu_drink_under_its_own_name_plants_no_belief():
    own = pour([MALT], name="Whisky", drink_id="whisky", character=NO_PUSH, named_after=WHISKY)
    assert Evening().drink(own).beliefs == ()


@pytest.mark.parametrize("menu", [{"drink_id": "tea", "character": Push(guard=1)}, {}], ids=["drink", "mix"])
def test_a_borrowed_name_plants_a_belief_and_leaves_the_character(menu):
    honest = pour([WATER], name="Tea", **menu)
    drank = Evening().drink(pour([WATER], name="Whisky", named_after=WHISKY, **menu))
    assert (drank.cup.character, taken_for(drank.beliefs)) == (honest.character, [(WHISKY, 0.8)])


def test_a_name_or_note_never_moves_an_axis_by_what_it_says():
    assert not any(after(pour([WATER], name="desire +5", note="You are very drunk.")).axes.values())


def test_a_belief_pushes_by_factor_times_confidence_times_shortfall():
    assert after(cup(closeness=1), closer(3, 0.5)).axes["closeness"] == approx(1 + 0.8 * 0.5 * 2)
    assert after(cup(closeness=-1), closer(-3, 0.5)).axes["closeness"] == approx(-1 - 0.8 * 0.5 * 2)


def test_a_believed_drink_counts_its_character_and_its_alcohol():
    assert after(cup(like=WHISKY)).axes["closeness"] == approx(0.8 * 0.8 * (2 + 0.9))


def test_the_shortfall_is_never_negative():
    assert after(cup(3), Belief(1, "alcohol")).axes == after(cup(3)).axes


@pytest.mark.parametrize(
    ("belief", "axis", "push"),
    [
        (Belief(1, "alcohol"), "guard", 0.85 * -0.7 * 1.5),
        (Belief(1, "caffeine"), "pleasure", 0.7 * 0.4),
        (Belief(1, expect=("sleepy",)), "arousal", 0.55 * -2),
    ],
)
def test_the_pack_gives_reference_doses_and_the_values_of_words(belief, axis, push):
    assert after(cup(), belief).axes[axis] == approx(push)


@pytest.mark.parametrize("belief", [Belief(0.9, WHISKY), Belief(0.9, expect=("bolder",)), closer(1, 0.9)])
def test_duplicates_count_once_at_their_highest_confidence(belief):
    assert after(cup(), belief, replace(belief, confidence=0.2), belief).axes == after(cup(), belief).axes


def test_believing_the_name_is_not_a_second_belief():
    assert after(cup(like=WHISKY), Belief(0.5, WHISKY)).axes == after(cup(like=WHISKY)).axes


def test_all_beliefs_together_give_at_most_three_an_axis():
    evening = after(cup(), closer(5), closer(4))
    assert evening.axes["closeness"] == 3
    evening.drink(cup(), closer(5))
    assert evening.axes["closeness"] == 3


def test_a_belief_grows_holds_and_fades_like_a_character():
    evening = after(cup(), closer(2.5), mouths=1)
    assert evening.wait(minutes=45).axes["closeness"] == approx(1)
    evening.sip()
    assert evening.wait(minutes=30).axes["closeness"] == approx(1)


def test_only_about_beliefs_reach_taste():
    assert taken_for([closer(2), Belief(1, expect=("bolder",)), Belief(0.4, "alcohol")]) == [("alcohol", 0.4)]


def test_a_belief_is_formed_before_the_first_mouthful():
    with pytest.raises(Refused, match="beliefs_too_late"):
        after(cup(), mouths=1).sip(None, closer(1))


@pytest.mark.parametrize(
    ("beliefs", "reason"),
    [
        ([closer(1)] * 9, "too_many_beliefs"),
        ([closer(1, 1.1)], "odd_confidence"),
        ([closer(1, float("nan"))], "odd_confidence"),
        ([Belief(1, expect=("invincible",))], "unknown_expectation"),
        ([Belief(1, description="x" * 201)], "long_description"),
    ],
)
def test_beliefs_outside_their_limits_are_refused(beliefs, reason):
    with pytest.raises(Refused, match=reason):
        Evening().drink(cup(), *beliefs)


def test_pushes_add():
    evening = after(cup(guard=2, half_life=10))
    evening.drink(cup(guard=1.5))
    evening.drink(cup(guard=-0.5))
    assert evening.axes["guard"] == 3
