"""The fixed wording in which the agent hears how its person is."""

from dataclasses import dataclass

from proofbar.views.wording import Line


@dataclass(frozen=True)
class TopicWords:
    topic: Line
    """What the person had spoken of, once it no longer holds."""


@dataclass(frozen=True)
class DimensionWords(TopicWords):
    low: Line
    """The person reported little of it."""
    mid: Line
    """The person gave a middling number."""
    high: Line
    """The person reported a lot of it."""


@dataclass(frozen=True)
class StressWords(DimensionWords):
    anxious: Line
    """The person is nervous or worried."""
    scared: Line
    """The person is frightened."""


@dataclass(frozen=True)
class MoodWords(DimensionWords):
    angry: Line
    """The person is angry."""
    annoyed: Line
    """The person is irritated or frustrated."""
    lonely: Line
    """The person is lonely."""


@dataclass(frozen=True)
class HealthWords(TopicWords):
    ill: Line
    """The person is ill, or feels unwell."""
    pain: Line
    """Some part of the person hurts."""


@dataclass(frozen=True)
class HungerWords(TopicWords):
    hungry: Line
    """The person is hungry."""


@dataclass(frozen=True)
class SleepWords(TopicWords):
    sleepless: Line
    """The person cannot get to sleep."""


@dataclass(frozen=True)
class DrinkWords(TopicWords):
    tipsy: Line
    """The person feels what they have drunk."""


@dataclass(frozen=True)
class PersonWords:
    reported: Line
    """Lists the `{reports}` in force."""
    report: Line
    """One `{state}`, and the time of day `{until}` which it counts."""
    ended: Line
    """Names the `{topics}` of earlier reports that expired or were taken back."""
    comma: Line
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
