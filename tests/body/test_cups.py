import pytest
from pytest import approx

from proofbar.body import actions
from proofbar.body.actions import MOST_OFFERS, Refused
from proofbar.body.belief import Belief
from proofbar.body.cup import Measure, pour
from proofbar.body.events import Shown
from tests.support.evening import Evening, after, cup


@pytest.mark.parametrize(("ml", "mouths"), [(1, 2), (90, 2), (90.5, 3), (135, 3), (500, 12)])
def test_a_cup_is_at_least_two_mouthfuls_of_at_most_45_ml(ml, mouths):
    assert pour([Measure("water", ml)], name="Water").mouths == mouths


def test_mouths_takes_that_many_equal_mouthfuls():
    evening = after(cup(4, ml=180), mouths=3)
    assert (evening.state.alcohol, evening.state.cup_in_hand.remaining) == (3, 1)


@pytest.mark.parametrize("mouths", [None, 99])
def test_without_mouths_or_with_too_many_the_agent_drinks_what_is_left(mouths):
    evening = after(cup(4, ml=180), mouths=1)
    assert evening.sip(mouths=mouths).mouths == 3
    assert (evening.state.alcohol, evening.state.cup_in_hand) == (4, None)


@pytest.mark.parametrize("mouths", [0, -1])
def test_no_mouthfuls_is_no_drink(mouths):
    with pytest.raises(Refused, match="no_mouths"):
        Evening().drink(cup(), mouths=mouths)


def test_character_grows_with_the_share_drunk_and_holds_while_the_cup_is_in_hand():
    evening = after(cup(ml=180, guard=4), mouths=1)
    assert evening.wait(minutes=60).axes["guard"] == 1
    evening.sip(mouths=2)
    assert evening.wait(minutes=60).axes["guard"] == 3


def test_character_starts_to_fade_when_the_cup_is_finished():
    evening = after(cup(guard=4), mouths=1).wait(minutes=60)
    evening.sip()
    assert evening.wait(minutes=30).axes["guard"] == approx(2)


def test_starting_another_cup_puts_the_first_on_the_bar_where_it_fades():
    evening = Evening()
    first = evening.drink(cup(guard=4), mouths=1).offer_id
    assert evening.wait(minutes=20).drink(cup()).put_down == first
    assert [held.offer_id for held in evening.state.cups_on_bar] == [first]
    assert evening.wait(minutes=30).axes["guard"] == approx(1)


def test_picking_a_cup_up_swaps_the_cups_and_the_new_part_holds_on_its_own():
    evening = Evening()
    first = evening.drink(cup(ml=180, guard=4), mouths=1).offer_id
    second = evening.drink(cup(), mouths=1).offer_id
    assert evening.sip(first, mouths=2).put_down == second
    assert evening.wait(minutes=30).axes["guard"] == approx(0.5 + 2)


def test_seventy_minutes_after_its_last_mouthful_a_cup_is_taken_away_and_fades():
    evening = after(cup(ml=135, guard=3), mouths=1).wait(minutes=69)
    offer_id = evening.sip(mouths=1).offer_id
    assert evening.wait(minutes=69).state.cup_in_hand
    with pytest.raises(Refused, match="no_such_cup"):
        evening.wait(minutes=1).sip(offer_id)
    assert evening.wait(minutes=30).axes["guard"] == approx(1)


def test_a_cup_on_the_bar_is_taken_away_too():
    evening = after(cup(), mouths=1).wait(minutes=30)
    evening.drink(cup())
    assert evening.wait(minutes=40).state.cups_on_bar == ()


def test_a_handed_cup_does_nothing_and_is_taken_away_thirty_minutes_after_it_is_shown():
    evening = Evening()
    offer_id = evening.hand(cup(3, guard=2))
    evening.wait(hours=5).record(Shown(evening.now, offer_id))
    assert evening.wait(minutes=29).state.offers
    assert not any(evening.axes.values())
    with pytest.raises(Refused, match="nothing_in_reach"):
        evening.wait(minutes=1).sip()


def test_declining_takes_the_cup_away_and_records_no_drinking():
    evening = Evening()
    evening.decline(evening.hand(cup(3)))
    assert (evening.state.offers, evening.state.lifetime_drinks) == ((), 0)


@pytest.mark.parametrize("mouths", [1, None])
def test_a_cup_that_has_been_tasted_cannot_be_declined(mouths):
    evening = Evening()
    offer_id = evening.hand(cup())
    evening.sip(mouths=mouths)
    with pytest.raises(Refused, match="already_tasted"):
        evening.decline(offer_id)


def test_with_no_cup_named_a_sip_means_the_one_in_hand_and_a_decline_the_newest_offer():
    evening = after(cup(name="Held"), mouths=1)
    evening.hand(cup(name="Older"))
    evening.hand(cup(name="Newer"))
    assert [evening.decline().cup.name, evening.sip().cup.name, evening.sip().cup.name] == [
        "Newer",
        "Held",
        "Older",
    ]


def test_only_so_many_untasted_cups_can_wait():
    evening = Evening()
    for _ in range(MOST_OFFERS):
        evening.hand(cup())
    with pytest.raises(Refused, match="too_many_offers"):
        evening.hand(cup())


def test_a_sip_with_beliefs_means_the_cup_not_yet_tasted():
    evening = after(cup(name="Held"), mouths=1)
    evening.hand(cup(name="Offered"))
    believed = [Belief(1, about="alcohol")]
    assert actions.sip(evening.body, evening.now, beliefs=believed, chance=1).cup.name == "Offered"
