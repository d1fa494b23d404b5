"""The fixed wording in which the agent hears how its person is."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Len

_Line = Annotated[str, Len(1, 200)]


@dataclass(frozen=True)
class TopicWords:
    topic: _Line
    """What the person had spoken of, once it no longer holds."""


@dataclass(frozen=True)
class DimensionWords(TopicWords):
    low: _Line
    """The person reported little of it."""
    mid: _Line
    """The person gave a middling number."""
    high: _Line
    """The person reported a lot of it."""


@dataclass(frozen=True)
class StressWords(DimensionWords):
    anxious: _Line
    """The person is nervous or worried."""
    scared: _Line
    """The person is frightened."""


@dataclass(frozen=True)
class MoodWords(DimensionWords):
    angry: _Line
    """The person is angry."""
    annoyed: _Line
    """The person is irritated or frustrated."""
    lonely: _Line
    """The person is lonely."""


@dataclass(frozen=True)
class HealthWords(TopicWords):
    ill: _Line
    """The person is ill, or feels unwell."""
    pain: _Line
    """Some part of the person hurts."""


@dataclass(frozen=True)
class HungerWords(TopicWords):
    hungry: _Line
    """The person is hungry."""


@dataclass(frozen=True)
class SleepWords(TopicWords):
    sleepless: _Line
    """The person cannot get to sleep."""


@dataclass(frozen=True)
class DrinkWords(TopicWords):
    tipsy: _Line
    """The person feels what they have drunk."""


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
    stress: StressWords
    """Calm to anxious."""
    mood: MoodWords
    """Down to happy."""
    health: HealthWords
    """Illness and pain."""
    hunger: HungerWords
    """Hunger."""
    sleep: SleepWords
    """Lying awake."""
    drink: DrinkWords
    """The person's own drinking."""
