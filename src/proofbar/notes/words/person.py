"""The fixed wording in which the agent hears how its person is."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Len

_Line = Annotated[str, Len(1, 200)]


@dataclass(frozen=True)
class DimensionWords:
    topic: _Line
    """What the person had spoken of, once it no longer holds."""
    low: _Line
    """The person reported little of it."""
    mid: _Line
    """The person gave a middling number."""
    high: _Line
    """The person reported a lot of it."""


@dataclass(frozen=True)
class PersonWords:
    reported: _Line
    """Lists the `{reports}` in force."""
    report: _Line
    """One `{state}`, and the time of day `{until}` which it counts."""
    ended: _Line
    """Names the `{topics}` of earlier reports that expired or were taken back."""
    comma: _Line
    """Stands between the things in a list."""
    energy: DimensionWords
    """Tired to lively."""
    focus: DimensionWords
    """Distracted to focused."""
    stress: DimensionWords
    """Calm to anxious."""
    mood: DimensionWords
    """Down to happy."""
