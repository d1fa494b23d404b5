"""What the parser finds. Every field is a number or comes from a closed list, so none can carry text.

These are named tuples because importing `dataclasses` takes longer than importing the whole parser.
"""

from typing import Literal, NamedTuple, get_args

PARSER_VERSION = "2"

Dimension = Literal["energy", "focus", "stress", "mood", "health", "hunger", "sleep", "drink"]
Band = Literal["low", "mid", "high"]
ValueKind = Literal["ordinal", "numeric"]
Direction = Literal["improved", "changed"]
Label = Literal[
    "tired",
    "energetic",
    "distracted",
    "focused",
    "stressed",
    "anxious",
    "scared",
    "calm",
    "sad",
    "angry",
    "annoyed",
    "lonely",
    "happy",
    "ill",
    "pain",
    "hungry",
    "sleepless",
    "tipsy",
    "middling",
]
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
    "not_ill",
    "not_in_pain",
    "not_hungry",
    "not_sleepless",
    "not_tipsy",
    "distress",
]

DIMENSIONS: tuple[Dimension, ...] = get_args(Dimension)


class Meaning(NamedTuple):
    dimension: Dimension
    band: Band
    ended_by: TargetLabel


# The first label of each band is its general one. A number in the middle of any scale is "middling".
LABELS: dict[Label, Meaning] = {
    "tired": Meaning("energy", "low", "not_tired"),
    "energetic": Meaning("energy", "high", "not_energetic"),
    "distracted": Meaning("focus", "low", "not_distracted"),
    "focused": Meaning("focus", "high", "not_focused"),
    "calm": Meaning("stress", "low", "not_calm"),
    "stressed": Meaning("stress", "high", "not_anxious"),
    "anxious": Meaning("stress", "high", "not_anxious"),
    "scared": Meaning("stress", "high", "not_anxious"),
    "sad": Meaning("mood", "low", "not_sad"),
    "angry": Meaning("mood", "low", "not_sad"),
    "annoyed": Meaning("mood", "low", "not_sad"),
    "lonely": Meaning("mood", "low", "not_sad"),
    "happy": Meaning("mood", "high", "not_happy"),
    "ill": Meaning("health", "low", "not_ill"),
    "pain": Meaning("health", "low", "not_in_pain"),
    "hungry": Meaning("hunger", "high", "not_hungry"),
    "sleepless": Meaning("sleep", "low", "not_sleepless"),
    "tipsy": Meaning("drink", "high", "not_tipsy"),
}
# Only these take a number, and so only these can be middling.
SCALED: tuple[Dimension, ...] = ("energy", "focus", "stress", "mood")
# What any sign of distress withdraws.
GOOD_STATES = frozenset({("energy", "high"), ("focus", "high"), ("stress", "low"), ("mood", "high")})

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
    "not_ill": ("health", "improved"),
    "not_in_pain": ("health", "improved"),
    "not_hungry": ("hunger", "improved"),
    "not_sleepless": ("sleep", "improved"),
    "not_tipsy": ("drink", "improved"),
    "distress": ("mood", "changed"),
}


class Report(NamedTuple):
    """The writer says they are in this state now. Only a numeric report has a value, from 0 to 1."""

    dimension: Dimension
    band: Band
    value_kind: ValueKind = "ordinal"
    value: float | None = None
    confidence: float = 0.9
    label: Label | None = None


class Transition(NamedTuple):
    """The writer says an earlier state is over."""

    dimension: Dimension
    direction: Direction
    target_label: TargetLabel
    operation: Literal["supersede"] = "supersede"
    confidence: float = 0.9


class Reading(NamedTuple):
    """All that one message says. No dimension appears twice."""

    reports: tuple[Report, ...] = ()
    transitions: tuple[Transition, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.reports or self.transitions)

    @property
    def says_how(self) -> bool:
        """It holds more than a sign of distress."""
        return bool(self.reports) or any(each.target_label != "distress" for each in self.transitions)


def labels_for(dimension: Dimension, band: Band) -> list[Label]:
    """The general label first. Empty if the dimension has no such band."""
    if band == "mid":
        return ["middling"] if dimension in SCALED else []
    return [label for label, meaning in LABELS.items() if meaning[:2] == (dimension, band)]


def report_of(label: Label) -> Report:
    dimension, band, _ = LABELS[label]
    return Report(dimension, band, label=label)


def transition_of(label: TargetLabel) -> Transition:
    return Transition(*TARGET_LABELS[label], label)
