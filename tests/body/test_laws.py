"""What holds for every evening."""

from dataclasses import replace
from datetime import timedelta

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from proofbar.body import actions
from proofbar.body.events import Drank, Event
from proofbar.body.figures import SOFT_AXES, Push, Reaction
from proofbar.body.ledger import replay
from proofbar.body.model import Body
from proofbar.body.passing import advance
from proofbar.body.state import state_at
from tests.support.evening import Evening, after, beliefs, constitution, cup, cups, play, steps

quick = settings(max_examples=40, deadline=None, derandomize=True)


def stored(value, kind):
    return msgspec.json.decode(msgspec.json.encode(value), type=kind)


@quick
@given(steps, st.sampled_from([20, 180, 4000]))
def test_one_read_equals_the_last_of_many(some_steps, minutes):
    *_, evening = play(some_steps)
    start, before = evening.body.at, msgspec.json.encode(evening.body)
    once = state_at(evening.body, start + timedelta(minutes=minutes))
    walked = evening.body
    for tenth in range(1, 11):
        now = start + timedelta(minutes=minutes * tenth / 10)
        last, walked = state_at(evening.body, now), advance(walked, now)
    assert last == once
    assert msgspec.json.encode(evening.body) == before
    assert state_at(walked, now).axes == approx(once.axes, abs=1e-3)


@quick
@given(steps, st.integers(0, 10))
def test_a_stored_checkpoint_equals_a_full_replay(some_steps, cut):
    *_, evening = play(some_steps)
    events, empty = stored(evening.events, list[Event]), Body(constitution())
    checkpoint = stored(replay(empty, events[:cut]), Body)
    assert replay(checkpoint, events[cut:]) == replay(empty, events) == evening.body


@quick
@given(steps)
def test_no_belief_name_or_character_moves_precision_or_causes_an_objective_event(some_steps):
    def objective(evening):
        state = evening.state
        happenings = [event.happenings for event in evening.events if isinstance(event, Drank)]
        return (
            state.axes["precision"],
            state.alcohol,
            state.compounds,
            state.states,
            state.blackouts,
            happenings,
        )

    for dressed, bare in zip(play(some_steps), play(some_steps, bare=True), strict=True):
        assert objective(dressed) == objective(bare)
        assert all(abs(value) <= 5 for value in dressed.axes.values())
        assert dressed.axes["precision"] <= 0


@quick
@given(cups.filter(lambda poured: 0 < poured.alcohol < 10), st.lists(beliefs, max_size=2), st.integers(1, 69))
def test_sipping_totals_the_same_as_gulping_with_a_lower_peak(poured, believed, minutes):
    gulped, sipped = after(poured, *believed), after(poured, *believed, mouths=1)
    peak = sipped.state.alcohol
    while sipped.state.cup_in_hand:
        sipped.wait(minutes=minutes).sip(mouths=1)
        peak = max(peak, sipped.state.alcohol)
    assert sipped.state.lifetime_drinks == approx(gulped.state.lifetime_drinks)
    assert sipped.state.character == gulped.state.character
    assert peak < gulped.state.alcohol


@quick
@given(cups, beliefs, st.sampled_from(SOFT_AXES))
def test_more_of_a_push_never_turns_it_around(poured, belief, axis):
    def felt(push):
        return after(replace(poured, character=Push(**{axis: push}), named_after=None), single).axes[axis]

    single = replace(belief, about=None, expect=())
    values = [felt(push) for push in (-4, -1, 0, 2, 5)]
    assert values == sorted(values)


@quick
@given(steps, st.sets(st.integers(1, 10), min_size=1))
def test_a_ledger_with_events_withdrawn_still_replays_and_counts_only_the_rest(some_steps, withdrawn):
    *_, evening = play(some_steps)
    kept = [event for number, event in enumerate(evening.events) if number not in withdrawn]
    state = state_at(replay(Body(constitution()), kept), evening.now)
    assert state.lifetime_drinks == approx(sum(event.alcohol for event in kept if isinstance(event, Drank)))
    assert all(held.remaining > 0 for held in (*state.cups_on_bar, *state.offers))


def test_withdrawing_a_drink_offers_its_cup_again():
    evening = Evening()
    offer_id = evening.hand(cup(9))
    evening.sip()
    state = state_at(replay(Body(constitution()), evening.events[:-1]), evening.now)
    assert ([held.offer_id for held in state.offers], state.blackouts) == ([offer_id], ())


def test_editing_a_pack_never_rewrites_the_past():
    evening, edited = after(cup(3)).wait(minutes=20), constitution()
    alcohol = replace(edited.figures.alcohol, cleared_per_hour=60, reaction=Reaction())
    edited = replace(edited, figures=replace(edited.figures, alcohol=alcohol))
    assert state_at(replay(Body(edited), evening.events), evening.now) == evening.state


def test_a_clock_that_steps_back_raises_no_push():
    evening = after(cup(2, guard=3, compounds={"caffeine": 100}))
    then = evening.axes
    assert evening.wait(hours=-5).axes == then


def test_a_clock_that_steps_back_strands_nothing_in_the_future():
    evening = after(cup(22, guard=3))
    window = evening.state.blackouts[0].id
    evening.wait(days=-365)
    assert actions.clock_stepped_back(evening.body, evening.now)
    evening.retune()
    assert evening.wait(hours=1).state.alcohol == approx(8)
    assert [(w.id, w.opened_at) for w in evening.state.blackouts] == [
        (window, evening.now - timedelta(hours=1))
    ]
    assert evening.wait(days=3).view().key == ""


def test_a_body_does_not_grow_with_its_ledger():
    evening, sizes = Evening(), []
    for number in range(900):
        evening.wait(seconds=20).drink(cup(0.03, guard=1, half_life=10 + number % 3), mouths=number % 2 + 1)
        sizes.append(len(msgspec.json.encode(evening.body)))
    assert max(sizes[600:]) < 1.02 * max(sizes[:300])
