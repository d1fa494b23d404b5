"""The name of each direction in which an axis can move."""

from typing import Literal

from proofbar.body.figures import Axis
from proofbar.body.model import Level

Feeling = Literal[
    "glad", "low", "lively", "sleepy", "warm", "distant", "wary", "open", "wanting", "sated", "blurred"
]
_FEELINGS: dict[tuple[Axis, bool], Feeling] = {
    ("pleasure", True): "glad",
    ("pleasure", False): "low",
    ("arousal", True): "lively",
    ("arousal", False): "sleepy",
    ("closeness", True): "warm",
    ("closeness", False): "distant",
    ("guard", True): "wary",
    ("guard", False): "open",
    ("desire", True): "wanting",
    ("desire", False): "sated",
    ("precision", False): "blurred",
}


def feeling_of(axis: Axis, level: Level) -> Feeling:
    return _FEELINGS[axis, level.positive]
