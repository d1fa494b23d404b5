"""What stands in the place of hidden turns, at each stage of recovery."""

from collections.abc import Sequence
from datetime import datetime

from proofbar.body.model import Blackout
from proofbar.history.takes import Gap
from proofbar.history.words import HistoryWords

MOST_SCRAPS = 3
_SCRAP_WIDTH = 24
_MOST_CUPS = 5


def gap_of(
    blackout: Blackout, now: datetime, opened_locally: datetime, cups: Sequence[str], words: HistoryWords
) -> Gap:
    """`cups` are the names of what the agent was handed, already quoted."""
    stage = blackout.stage(now)
    if stage in ("open", "gone"):
        return Gap(blackout.id, words.gap_open if stage == "open" else words.gap)
    # A weekday rather than "yesterday", which would change under the provider's cache.
    when = words.when.replace("{weekday}", words.weekdays[opened_locally.weekday()])
    facts = [
        words.outline.replace("{when}", when.replace("{part}", words.day_parts[opened_locally.hour // 6]))
    ]
    if cups:
        facts.append(
            words.outline_cups.replace("{cups}", words.comma.join(list(dict.fromkeys(cups))[:_MOST_CUPS]))
        )
    if blackout.sick:
        facts.append(words.outline_sick)
    return Gap(blackout.id, words.gap, _joined(facts), stage == "fragments")


def marker(gap: Gap, lines: Sequence[tuple[int, str]], words: HistoryWords) -> str:
    """`lines` are the hidden lines with their prints, which pick the same scraps in every request."""
    parts = [gap.marker, gap.facts]
    if gap.has_fragments:
        usable = sorted({line for line in lines if len(line[1].strip()) > 3})[:MOST_SCRAPS]
        if scraps := [words.quoted.replace("{text}", f"…{_scrap(text, print_)}…") for print_, text in usable]:
            parts.append(words.fragments.replace("{scraps}", words.comma.join(scraps)))
    return _joined(parts)


def _joined(sentences: Sequence[str]) -> str:
    """Chinese puts no space after a full stop."""
    return " ".join(filter(None, sentences)).replace("。 ", "。")


def _scrap(line: str, print_: int) -> str:
    """Never more than half of the line."""
    text = " ".join(line[:2000].translate(_INERT).split())
    # A Chinese character says about as much as three letters.
    width = min(_SCRAP_WIDTH if text[:40].isascii() else _SCRAP_WIDTH // 3, len(text) // 2)
    start = print_ % (len(text) - width + 1)
    scrap = text[start : start + width]
    whole_words = scrap.split(" ")[1:-1]
    return (" ".join(whole_words) or scrap).strip(" ,.，。、") or scrap


_INERT = str.maketrans("<>[]", "‹›()")
