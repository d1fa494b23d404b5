"""What stands in the place of hidden turns, at each stage of recovery."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from zlib import crc32

from proofbar.body.model import Blackout
from proofbar.history.attempt import Gap
from proofbar.history.parse.letters import clauses_in, unstyled
from proofbar.history.words import HistoryWords

MOST_SCRAPS = 3
_SCRAP_BYTES = range(6, 37)
"""Two to twelve Chinese characters, or a few English words."""
_MOST_CUPS = 5
_NEXT_PHRASE = re.compile(
    r"\s+(?=(?:and|but|or|so|because|when|if|before|after|under|behind|by|about|at|in|with|from)\s)"
    r"|(?<=[^\x00-\x7f])\s+|(?=但是|可是|因为|所以|然后|而且|不过|如果)"
)
_INERT = str.maketrans("", "", "\0*_`")


def gap_of(blackout: Blackout, now: datetime, outline: str, words: HistoryWords) -> Gap:
    stage = blackout.stage(now)
    if stage in ("open", "gone"):
        return Gap(blackout.id, words.gap_open if stage == "open" else words.gap)
    return Gap(blackout.id, words.gap, outline, stage == "fragments")


def outline_of(blackout: Blackout, opened_locally: datetime, cups: Sequence[str], words: HistoryWords) -> str:
    """Proofbar's own facts about a blackout. `cups` are the names of what was handed, already quoted."""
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
    return _joined(facts)


def marker(gap: Gap, lines: Iterable[str], words: HistoryWords) -> str:
    """`lines` are the hidden ones. They give the same scraps in every request."""
    parts = [gap.marker, gap.facts]
    if gap.has_fragments and (scraps := _scraps(lines)):
        quoted = [words.quoted.replace("{text}", f"…{scrap}…") for scrap in scraps]
        parts.append(words.fragments.replace("{scraps}", words.comma.join(quoted)))
    return _joined(parts)


def _joined(sentences: Sequence[str]) -> str:
    """Chinese puts no space after a full stop."""
    return " ".join(filter(None, sentences)).replace("。 ", "。")


def _scraps(lines: Iterable[str]) -> list[str]:
    """A whole phrase from each of a few lines, under half of it. Failing that, one short phrase."""
    parts, wholes = set(), set()
    for line in sorted(set(lines), key=_shuffled)[: 8 * MOST_SCRAPS]:
        plain = unstyled(line[:2000])
        clauses = (plain[start:end].translate(_INERT) for start, end, _ in clauses_in(plain))
        phrases = [phrase.strip() for clause in clauses for phrase in _NEXT_PHRASE.split(clause)]
        phrases = [each for each in phrases if len(each.encode(errors="replace")) in _SCRAP_BYTES]
        wholes.update(phrases)
        if short := [each for each in phrases if 2 * len(each) < len(line) and not _is_one_word(each)]:
            parts.add(min(short, key=_shuffled))
    return sorted(parts, key=_shuffled)[:MOST_SCRAPS] or sorted(wholes, key=_shuffled)[:1]


def _is_one_word(phrase: str) -> bool:
    return phrase.isascii() and " " not in phrase


def _shuffled(text: str) -> tuple[int, str]:
    return crc32(text.encode(errors="replace")), text
