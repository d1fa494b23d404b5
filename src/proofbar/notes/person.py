"""The person's part of a note: what they reported and until when. It quotes and prescribes nothing."""

from collections.abc import Collection
from datetime import UTC, datetime, tzinfo

from proofbar.notes.words.person import PersonWords
from proofbar.person.parser import DIMENSIONS, SCALED, Dimension, labels_for
from proofbar.person.state import Known, PersonState


def person_key(state: PersonState) -> str:
    """Equal for two states when a note would say the same of both. Empty when nothing is known."""
    return " ".join(
        f"{dimension}:{_word_for(dimension, known)}:{known.expires_at.timestamp() // 60:.0f}"
        for dimension, known in state.items()
        if known.band
    )


def dimensions_in(key: str) -> list[Dimension]:
    return [dimension for dimension in DIMENSIONS if f"{dimension}:" in key]


def told_until(key: str, dimensions: Collection[Dimension]) -> list[datetime]:
    """When each report of these dimensions in a key stops counting, to the minute."""
    parts = (part.split(":") for part in key.split())
    return [datetime.fromtimestamp(60 * int(part[-1]), UTC) for part in parts if part[0] in dimensions]


def person_text(state: PersonState, earlier: Collection[Dimension], words: PersonWords, zone: tzinfo) -> str:
    """`earlier` is what the agent may still believe. A derived mood is left out: nobody said it."""
    reports = {
        dimension: words.report.replace(
            "{state}", getattr(getattr(words, dimension), _word_for(dimension, known))
        ).replace("{until}", f"{known.expires_at.astimezone(zone):%H:%M}")
        for dimension, known in state.items()
        if known.band
    }
    ended = [getattr(words, dimension).topic for dimension in earlier if dimension not in reports]
    lines = (
        reports and words.reported.replace("{reports}", words.comma.join(reports.values())),
        ended and words.ended.replace("{topics}", words.comma.join(ended)),
    )
    return "\n".join(line for line in lines if isinstance(line, str))


def _word_for(dimension: Dimension, known: Known) -> str:
    """Its key in a pack. On a scale, the wording of a band serves for the band's general label."""
    general = (
        known.band and dimension in SCALED and known.label in (None, labels_for(dimension, known.band)[0])
    )
    return str(known.band if general else known.label)
