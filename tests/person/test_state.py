from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofbar.person.evidence import Evidence, echoes
from proofbar.person.parser import DIMENSIONS
from proofbar.person.state import state_at

START = datetime(2026, 7, 17, tzinfo=UTC)
MINUTES = {"energy": 120, "focus": 90, "stress": 240, "mood": 240}
MINUTES |= {"health": 720, "hunger": 120, "sleep": 240, "drink": 180}


def at(minute):
    return START + timedelta(minutes=minute)


def said(minute, dimension, band=None, until=None, source="a"):
    kind, declared = band and "ordinal", None if until is None else at(until)
    return Evidence(dimension, at(minute), source, "ref", band, kind, declared_expiry=declared)


def distress(minute, ref="another"):
    return Evidence("mood", at(minute), "a", ref, target_label="distress")


def mood(evidence, minute):
    known = state_at(evidence, at(minute)).get("mood")
    return known and (known.label or known.band)


histories = st.lists(
    st.builds(
        said,
        st.sampled_from([0, 1, 30, 90, 120, 200]),
        st.sampled_from(DIMENSIONS),
        st.sampled_from(["low", "high", None]),
        st.none() | st.integers(0, 900),
        st.sampled_from("ab"),
    )
    | st.builds(distress, st.sampled_from([0, 1, 30, 90])),
    max_size=8,
)


@pytest.mark.parametrize(("dimension", "minutes"), MINUTES.items())
def test_a_report_lives_exactly_its_lifetime(dimension, minutes):
    evidence = [said(0, dimension, "low")]
    assert dimension in state_at(evidence, at(minutes) - timedelta(microseconds=1))
    assert state_at(evidence, at(minutes)) == {}


def test_a_declared_expiry_only_shortens():
    assert state_at([said(0, "energy", "low", until=999)], at(1))["energy"].expires_at == at(120)
    assert state_at([said(0, "energy", "low", until=10)], at(1))["energy"].expires_at == at(10)


def test_an_older_report_does_not_return_when_a_newer_one_expires():
    assert state_at([said(0, "energy", "low"), said(5, "energy", "high", until=10)], at(11)) == {}


def test_on_a_tie_the_transition_applies_first():
    assert state_at([said(0, "energy", "high"), said(0, "energy")], at(1))["energy"].band == "high"


def test_the_newest_source_gives_the_mood_unless_there_is_a_direct_one():
    sources = [said(0, "stress", "high"), said(1, "energy", "low"), said(2, "focus", "high")]
    assert [mood(sources, minute) for minute in (3, 92, 121, 240)] == ["focused", "tired", "anxious", None]
    assert mood([said(0, "mood", "high"), *sources], 3) == "high"


def test_a_mood_transition_blocks_older_sources_only():
    evidence = [said(0, "stress", "high"), said(5, "mood")]
    assert mood(evidence, 6) is None
    assert mood([*evidence, said(6, "mood", "low", until=7)], 8) is None
    assert mood([*evidence, said(6, "energy", "low")], 8) == "tired"


@given(histories, st.sampled_from([0, 1, 30, 200]), st.integers(0, 300))
@settings(max_examples=100)
def test_distress_withdraws_earlier_good_states_and_nothing_else(history, minute, later):
    good = {("energy", "high"), ("focus", "high"), ("stress", "low"), ("mood", "high")}
    before, after = (
        {name: known for name, known in state_at(each, at(minute + later)).items() if known.band}
        for each in (history, [*history, distress(minute)])
    )
    assert after == {
        name: known
        for name, known in before.items()
        if (name, known.band) not in good or known.observed_at > at(minute)
    }


def test_a_good_state_stands_beside_distress_in_its_own_message():
    assert mood([said(0, "mood", "high"), distress(0, "ref")], 1) == "high"


def test_evidence_from_before_a_clock_stepped_back_does_not_count_early():
    assert state_at([said(60, "energy", "low")], at(0)) == {}


@given(histories, st.randoms(), st.integers(0, 950))
@settings(max_examples=150)
def test_order_and_repeats_change_nothing_and_no_mood_outlives_its_source(history, random, minute):
    state = state_at(history, at(minute))
    assert state_at(random.sample(history * 2, len(history) * 2), at(minute)) == state
    for dimension, known in state.items():
        lifetime = timedelta(minutes=MINUTES[known.derived_from or dimension])
        assert at(minute) < known.expires_at <= known.observed_at + lifetime
        if known.derived_from:
            assert known.expires_at == state[known.derived_from].expires_at


@pytest.mark.parametrize(
    ("sightings", "expected"),
    [
        ([(0, "a"), (2, "b")], {1}),
        ([(0, "a"), (2.01, "b")], set()),
        ([(0, "a"), (1, "a")], set()),
        ([(0, "a"), (0, "a")], {1}),
        ([(0, "a"), (1.5, "b"), (3, "c")], {1, 2}),
        ([(0, "a"), (0.1, "b"), (1, "a"), (1.1, "b")], {1, 3}),
    ],
)
def test_only_another_sources_sighting_within_two_minutes_is_an_echo(sightings, expected):
    seen = [(str(n), said(minute, "energy", "low", source=by)) for n, (minute, by) in enumerate(sightings)]
    assert echoes(seen) == echoes(reversed(seen)) == set(map(str, expected))
