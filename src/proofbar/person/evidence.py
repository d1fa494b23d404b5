"""One thing that the person said of themselves, and how long it counts."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from proofbar.person.parser import Band, Dimension, Label, Reading, TargetLabel, ValueKind

LIFETIMES: dict[Dimension, timedelta] = {
    "energy": timedelta(hours=2),
    "focus": timedelta(minutes=90),
    "stress": timedelta(hours=4),
    "mood": timedelta(hours=4),
    "health": timedelta(hours=12),
    "hunger": timedelta(hours=2),
    "sleep": timedelta(hours=4),
    "drink": timedelta(hours=3),
}
# These are read only with the person's consent, and deleted when they expire.
SENSITIVE: tuple[Dimension, ...] = ("health", "drink")
CLOCK_SKEW = timedelta(minutes=2)
ECHO_WINDOW = timedelta(seconds=120)


@dataclass(frozen=True)
class Evidence:
    """A report, or with no band a transition. `source_ref` is a keyed hash of the message."""

    dimension: Dimension
    observed_at: datetime
    source: str
    source_ref: str
    band: Band | None = None
    value_kind: ValueKind | None = None
    value: float | None = None
    target_label: TargetLabel | None = None
    confidence: float = 1.0
    declared_expiry: datetime | None = None
    label: Label | None = None
    """Version 0.1 stored reports without one."""
    assumed_name: str | None = None
    """A keyed hash of a name that the person has not marked, read as theirs because it spoke alone."""

    @property
    def is_transition(self) -> bool:
        return self.band is None

    @property
    def is_distress(self) -> bool:
        """A transition that ends every good state, and no other."""
        return self.target_label == "distress"


def expiry(evidence: Evidence) -> datetime:
    """The one rule of time. It does not take the present, so nothing that happens later can move it."""
    natural = evidence.observed_at + LIFETIMES[evidence.dimension]
    return min(natural, evidence.declared_expiry or natural)


def evidence_in(reading: Reading, observed_at: datetime, source: str, source_ref: str) -> list[Evidence]:
    origin = (observed_at, source, source_ref)
    return [
        Evidence(
            each.dimension,
            *origin,
            each.band,
            each.value_kind,
            each.value,
            confidence=each.confidence,
            label=each.label,
        )
        for each in reading.reports
    ] + [
        Evidence(each.dimension, *origin, target_label=each.target_label, confidence=each.confidence)
        for each in reading.transitions
    ]


def echoes(sightings: Iterable[tuple[str, Evidence]]) -> set[str]:
    """Among sightings of the same words, the ids of those that repeat what another source saw first.

    A source sees each message once, so a later sighting of its own is a second message. The answer depends
    only on the set of sightings, never on the order in which they arrived.
    """
    found: set[str] = set()
    messages: list[dict[str, datetime]] = []
    for id_, seen in sorted(sightings, key=lambda pair: (pair[1].observed_at, pair[1].source, pair[0])):
        messages = [each for each in messages if seen.observed_at - max(each.values()) <= ECHO_WINDOW]
        fitting = (
            each for each in messages[::-1] if each.get(seen.source, seen.observed_at) == seen.observed_at
        )
        if message := next(fitting, None):
            message[seen.source] = seen.observed_at
            found.add(id_)
        else:
            messages.append({seen.source: seen.observed_at})
    return found
