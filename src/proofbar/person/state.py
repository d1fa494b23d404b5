"""How the person is now: a pure function of the evidence and the time."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from proofbar.person.evidence import CLOCK_SKEW, Evidence, expiry
from proofbar.person.parser import DIMENSIONS, GOOD_STATES, Band, Dimension, ValueKind

DERIVED_MOODS: dict[tuple[Dimension, Band | None], str] = {
    ("energy", "low"): "tired",
    ("stress", "high"): "anxious",
    ("focus", "high"): "focused",
}


@dataclass(frozen=True)
class Known:
    """A report in force. A derived mood has a label of its own and its source's times, and no band."""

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
    distress = [each for each in ordered if each.is_distress]
    ordered = [each for each in ordered if not each.is_distress]
    # The winner is chosen before expiry is looked at, so an older report never comes back.
    latest = {each.dimension: each for each in ordered}
    state = {
        dimension: _known(last)
        for dimension in DIMENSIONS
        if (last := latest.get(dimension)) and not last.is_transition
        if now < expiry(last) and not any(_withdraws(sign, last) for sign in distress)
    }
    if "mood" not in state and (mood := _derived_mood(state, ordered)):
        state["mood"] = mood
    return state


def has_good_state(state: PersonState) -> bool:
    """Whether distress has anything to withdraw."""
    return any((dimension, known.band) in GOOD_STATES for dimension, known in state.items())


def _known(report: Evidence) -> Known:
    times = (report.observed_at, expiry(report))
    return Known(report.band, report.value_kind, report.value, *times, report.source, report.label)


def _withdraws(distress: Evidence, report: Evidence) -> bool:
    """Distress ends a good state, unless one message holds both: "nervous but so happy"."""
    same_message = (distress.observed_at, distress.source_ref) == (report.observed_at, report.source_ref)
    is_good = (report.dimension, report.band) in GOOD_STATES
    return is_good and report.observed_at <= distress.observed_at and not same_message


def _precedence(each: Evidence) -> tuple[object, ...]:
    """Past the first two terms it only has to be the same whatever the order of arrival."""
    return (
        each.observed_at,
        not each.is_transition,
        each.observed_at - expiry(each),
        each.band or "",
        -1 if each.value is None else each.value,
        each.source,
        each.label or "",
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
