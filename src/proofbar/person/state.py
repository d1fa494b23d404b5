"""How the person is now: a pure function of the evidence and the time."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from proofbar.person.evidence import CLOCK_SKEW, Evidence, expiry
from proofbar.person.parser import DIMENSIONS, Band, Dimension, ValueKind

DERIVED_MOODS: dict[tuple[Dimension, Band | None], str] = {
    ("energy", "low"): "tired",
    ("stress", "high"): "anxious",
    ("focus", "high"): "focused",
}


@dataclass(frozen=True)
class Known:
    """A report in force. A derived mood has a label and its source's times, and no band of its own."""

    band: Band | None
    value_kind: ValueKind | None
    value: float | None
    observed_at: datetime
    expires_at: datetime
    source: str
    label: str | None = None
    derived_from: Dimension | None = None


PersonState = dict[Dimension, Known]
"""A dimension that is unknown has no entry."""


def state_at(evidence: Iterable[Evidence], now: datetime) -> PersonState:
    # Evidence from the future means that a clock stepped back; it would outlive its lifetime.
    ordered = sorted((each for each in evidence if each.observed_at <= now + CLOCK_SKEW), key=_precedence)
    # The winner is chosen before expiry is looked at, so an older report never comes back.
    latest = {each.dimension: each for each in ordered}
    state = {
        dimension: Known(last.band, last.value_kind, last.value, last.observed_at, expiry(last), last.source)
        for dimension in DIMENSIONS
        if (last := latest.get(dimension)) and not last.is_transition and now < expiry(last)
    }
    if "mood" not in state and (mood := _derived_mood(state, ordered)):
        state["mood"] = mood
    return state


def _precedence(each: Evidence) -> tuple[object, ...]:
    """Past the first two terms it only has to be the same whatever the order of arrival."""
    return (
        each.observed_at,
        not each.is_transition,
        each.observed_at - expiry(each),
        each.band or "",
        -1 if each.value is None else each.value,
        each.source,
    )


def _derived_mood(state: PersonState, evidence: list[Evidence]) -> Known | None:
    ended = [each.observed_at for each in evidence if each.dimension == "mood" and each.is_transition]
    moods = [
        replace(known, band=None, value_kind=None, value=None, label=label, derived_from=dimension)
        for dimension, known in state.items()
        if (label := DERIVED_MOODS.get((dimension, known.band)))
        and all(known.observed_at >= end for end in ended)
    ]
    return max(moods, key=lambda mood: mood.observed_at, default=None)
