"""What the parser finds. Every field is a number or comes from a closed list, so none can carry text.

These are named tuples because importing `dataclasses` takes longer than importing the whole parser.
"""

from typing import Literal, NamedTuple

PARSER_VERSION = "1"

Dimension = Literal["energy", "focus", "stress", "mood"]
Band = Literal["low", "mid", "high"]
ValueKind = Literal["ordinal", "numeric"]
Direction = Literal["improved", "changed"]
TargetLabel = Literal[
    "not_tired",
    "recovered",
    "not_energetic",
    "not_distracted",
    "not_focused",
    "not_anxious",
    "not_calm",
    "not_sad",
    "not_happy",
]

DIMENSIONS: tuple[Dimension, ...] = ("energy", "focus", "stress", "mood")

TARGET_LABELS: dict[TargetLabel, tuple[Dimension, Direction]] = {
    "not_tired": ("energy", "improved"),
    "recovered": ("energy", "improved"),
    "not_energetic": ("energy", "changed"),
    "not_distracted": ("focus", "improved"),
    "not_focused": ("focus", "changed"),
    "not_anxious": ("stress", "improved"),
    "not_calm": ("stress", "changed"),
    "not_sad": ("mood", "improved"),
    "not_happy": ("mood", "changed"),
}


class Report(NamedTuple):
    """The writer says they are in this state now. Only a numeric report has a value, from 0 to 1."""

    dimension: Dimension
    band: Band
    value_kind: ValueKind = "ordinal"
    value: float | None = None
    confidence: float = 0.9


class Transition(NamedTuple):
    """The writer says an earlier state is over."""

    dimension: Dimension
    direction: Direction
    target_label: TargetLabel
    operation: Literal["supersede"] = "supersede"
    confidence: float = 0.9


class Reading(NamedTuple):
    """All that one message says. No dimension appears twice, so there are at most four items."""

    reports: tuple[Report, ...] = ()
    transitions: tuple[Transition, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.reports or self.transitions)
