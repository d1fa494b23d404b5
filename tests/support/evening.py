"""A body, its ledger and a clock, for testing the core without a server."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from hypothesis import strategies as st

from proofbar.body import actions
from proofbar.body.belief import Belief
from proofbar.body.cup import Cup, Likeness
from proofbar.body.events import Reset
from proofbar.body.figures import NO_PUSH, Push, Sensitivity, Tuning
from proofbar.body.ledger import apply
from proofbar.body.model import Body
from proofbar.body.state import state_at
from proofbar.notes.body import agent_view
from proofbar.packs import builtin_pack

START = datetime(2026, 3, 6, 20, tzinfo=UTC)
WHISKY = Likeness("whisky", Push(closeness=2), 1.0, {})


def cup(
    drinks=0.0, *, ml=45, name="Cup", half_life=30.0, compounds=None, sources=None, like=None, **character
):
    sources = sources or ({"vodka": drinks} if drinks else {})
    return Cup(name, "", ml, sources, compounds or {}, Push(**character), half_life, named_after=like)


def constitution(*, tolerance=False, **tuning):
    """Tolerance is off unless asked for: it starts with the first drink, and would blur exact figures."""
    return builtin_pack().constitution(Tuning(tolerance=tolerance, **tuning))


class Evening:
    def __init__(self, **tuning):
        self.now = START
        self.body = Body(constitution(**tuning))
        self.events = []
        self.record(actions.retune(self.body, self.now, self.body.constitution))

    def record(self, event):
        if event:
            self.events.append(event)
            self.body = apply(self.body, event)
        return event

    def wait(self, **span):
        self.now += timedelta(**span)
        return self

    def drink(self, poured, *beliefs, mouths=None, chance=0.99):
        offer_id = f"cup{len(self.events)}"
        return self.record(
            actions.drink(
                self.body, self.now, offer_id, poured, mouths=mouths, beliefs=beliefs, chance=chance
            )
        )

    def sip(self, offer_id=None, *beliefs, mouths=None, chance=0.99):
        return self.record(
            actions.sip(self.body, self.now, offer_id, mouths=mouths, beliefs=beliefs, chance=chance)
        )

    def hand(self, poured):
        return self.record(actions.hand(self.body, self.now, f"cup{len(self.events)}", poured)).offer_id

    def decline(self, offer_id=None):
        return self.record(actions.decline(self.body, self.now, offer_id))

    def reset(self):
        self.record(Reset(self.now))

    def retune(self, **changes):
        self.record(actions.retune(self.body, self.now, replace(self.body.constitution, **changes)))

    @property
    def state(self):
        return state_at(self.body, self.now)

    @property
    def axes(self):
        return self.state.axes

    def view(self, language="en"):
        return agent_view(self.state, builtin_pack().words_in(language).body)


def after(poured, *beliefs, mouths=None, **tuning):
    evening = Evening(**tuning)
    evening.drink(poured, *beliefs, mouths=mouths)
    return evening


_strengths = st.integers(-10, 10).map(lambda halves: halves / 2)
pushes = st.builds(Push, _strengths, _strengths, _strengths, _strengths, _strengths)
beliefs = st.builds(
    Belief,
    st.sampled_from([0.0, 0.4, 1.0]),
    st.sampled_from([None, "alcohol", "caffeine", WHISKY]),
    st.sampled_from([(), ("bolder",), ("sleepy", "gloomy")]),
    st.none() | pushes,
    st.sampled_from(["", "a warm chest"]),
)
cups = st.builds(
    Cup,
    name=st.just("Cup"),
    note=st.just(""),
    ml=st.sampled_from([10, 45, 135, 500]),
    sources=st.dictionaries(st.sampled_from("abcdef"), st.sampled_from([0.3, 0.5, 1.42, 4.0])),
    compounds=st.sampled_from([{}, {"caffeine": 90.0}, {"caffeine": 600.0, "sugar": 40.0}]),
    character=pushes,
    half_life_minutes=st.sampled_from([10.0, 30.0, 180.0]),
    named_after=st.sampled_from([None, WHISKY]),
)
_mouths = st.sampled_from([None, 1, 2])
_tunings = st.builds(
    Tuning,
    st.builds(Sensitivity, guard=st.sampled_from([0.3, 2.0])),
    st.sampled_from([1 / 3, 1.0, 4.0]),
    st.sampled_from([0.5, 1.0, 12.0]),
    st.booleans(),
)
steps = st.lists(
    st.tuples(
        st.sampled_from([0, 0, 1, 7, 25, 80, 400, 2500, -90]),
        st.sampled_from(["drink"] * 6 + ["sip"] * 3 + ["hand", "hand", "decline", "reset", "retune"]),
        cups,
        st.lists(beliefs, max_size=2),
        _mouths,
        st.sampled_from([0.1, 0.9]),
        _tunings,
    ),
    min_size=3,
    max_size=10,
)


def play(some_steps, *, bare=False):
    """Yields the evening after each step. `bare` strips every character, name and belief."""
    evening = Evening(tolerance=True)
    for minutes, action, poured, believed, mouths, chance, tuning in some_steps:
        if bare:
            poured, believed = replace(poured, character=NO_PUSH, named_after=None), []
        evening.wait(minutes=minutes)
        try:
            match action:
                case "drink":
                    evening.drink(poured, *believed, mouths=mouths, chance=chance)
                case "sip":
                    evening.sip(mouths=mouths, chance=chance)
                case "hand":
                    evening.hand(poured)
                case "decline":
                    evening.decline()
                case "reset":
                    evening.reset()
                case "retune":
                    evening.retune(tuning=tuning)
        except actions.Refused:
            pass
        yield evening
