"""Finds where a clause names a state. Whether it is the writer's, and true now, is for the grammar."""

from collections.abc import Iterator
from typing import NamedTuple

from . import vocabulary as v
from .reading import TARGET_LABELS, Band, Dimension, Report, TargetLabel, Transition

LOW_BELOW = 0.4
HIGH_ABOVE = 0.6
SCALES = (5, 10, 100)
NUMERIC_CONFIDENCE = 0.95
# How many words may stand between a measure and its level.
REACH = 6

ENDED: dict[tuple[Dimension, Band], TargetLabel] = {
    ("energy", "low"): "not_tired",
    ("energy", "high"): "not_energetic",
    ("focus", "low"): "not_distracted",
    ("focus", "high"): "not_focused",
    ("stress", "high"): "not_anxious",
    ("stress", "low"): "not_calm",
    ("mood", "low"): "not_sad",
    ("mood", "high"): "not_happy",
}

_BETWEEN = v.MEASURE_LINK | v.DEGREE | v.ADVERB | v.NOW | v.NOT
_AFTER_LEVEL = v.FILLER.union(v.OVER, v.RESULT, v.SO_THAT, v.RESUME, v.SELF, v.BUT, v.AFFIRMING)
_OPENING = frozenset().union(v.STATES, v.ENDINGS, v.MEASURES, v.AILMENTS)


def _by_longest_atom(words: frozenset[str]) -> dict[str, list[str]]:
    filed: dict[str, list[str]] = {}
    for word in words:
        atom = max(word.split("-"), key=len) if word.isascii() else word[0]
        filed.setdefault(atom, []).append(word.replace("-", ""))
    return filed


_OPENING_BY_ATOM = _by_longest_atom(_OPENING)


class Mention(NamedTuple):
    """Words `start` to `end` of a clause would mean `claim`, given the proof it `needs`."""

    start: int
    end: int
    claim: Report | Transition
    needs: str


def ending_of(claim: Report | Transition) -> Transition | None:
    """Only a state that was put in words can be said to be over."""
    if isinstance(claim, Transition) or claim.value is not None:
        return None
    return ending(ENDED[claim.dimension, claim.band])


def ending(label: TargetLabel) -> Transition:
    return Transition(*TARGET_LABELS[label], label)


def may_mention(atoms: list[str]) -> bool:
    """Every mention holds a state, an ending, a measure or an ailment, and so that word's atoms in a row."""
    joined = "".join(atoms)
    return any(word in joined for atom in _OPENING_BY_ATOM.keys() & atoms for word in _OPENING_BY_ATOM[atom])


def mentions_in(words: list[str]) -> Iterator[Mention]:
    taken = 0
    for at, word in enumerate(words):
        if at < taken or not (word in _OPENING or word[0].isdigit()):
            continue
        mention = _gone(words, at) or _measured(words, at) or _number_first(words, at) or _named(words, at)
        if mention:
            taken = mention.end
            yield mention


def _named(words: list[str], at: int) -> Mention | None:
    word = words[at]
    if word in v.ENDINGS:
        return Mention(at, at + 1, ending(v.ENDINGS[word]), "bare")
    if state := v.STATES.get(word):
        return Mention(at, at + 1, Report(state.dimension, state.band), state.needs)
    return None


def _past_links(words: list[str], at: int) -> int:
    end = at + 1
    while end < min(len(words), at + 1 + REACH) and words[end] in _BETWEEN:
        end += 1
    return end


def _gone(words: list[str], at: int) -> Mention | None:
    """As in "The tiredness is gone", 困意全无."""
    if words[at] not in v.AILMENTS:
        return None
    end = _past_links(words, at)
    if end == len(words) or words[end] not in v.GONE or not v.NOT.isdisjoint(words[at:end]):
        return None
    start = at - 1 if at and words[at - 1] in v.ARTICLE else at
    return Mention(start, end + 1, ending(v.AILMENTS[words[at]]), "measure")


def _measured(words: list[str], at: int) -> Mention | None:
    """As in "My energy is low", 心情不太好, "stress 8/10"."""
    dimension = v.MEASURES.get(words[at]) or v.RATED.get(words[at])
    if not dimension:
        return None
    end = _past_links(words, at)
    denials = sum(word in v.NOT for word in words[at:end])
    if not denials and (number := _number(words, end)):
        return Mention(at, number[1], _numeric(dimension, number[0]), "measure")
    if words[at] in v.RATED:
        return None
    # 好 is a level in 心情好啊, where it was passed as a link, and a degree in 心情好复杂.
    level_follows = end < len(words) and (dimension, words[end]) in v.LEVELS
    if not level_follows and end < len(words) and words[end] not in _AFTER_LEVEL:
        return None
    for last in range(end if level_follows else end - 1, at, -1):
        band = v.LEVELS.get((dimension, words[last]))
        if band and (not denials or (denials == 1 and band == "high" and dimension != "stress")):
            needs = "owned" if words[at].isascii() else "measure"
            return Mention(at, last + 1, Report(dimension, "low" if denials else band), needs)
        bad = "high" if dimension == "stress" else "low"
        if band == bad and denials == 1 and not v.OVER.isdisjoint(words[last + 1 : last + 2]):
            return Mention(at, last + 2, ending(ENDED[dimension, bad]), "measure")
    return None


def _number_first(words: list[str], at: int) -> Mention | None:
    """As in "At about 10% energy"."""
    number = _number(words, at)
    if not number or number[1] == len(words) or words[number[1]] not in v.MEASURES:
        return None
    start = at
    while start > max(0, at - REACH) and words[start - 1] in v.MEASURE_LINK:
        start -= 1
    return Mention(start, number[1] + 1, _numeric(v.MEASURES[words[number[1]]], number[0]), "owned")


def _number(words: list[str], at: int) -> tuple[float, int] | None:
    """A share from 0 to 1 and where it ends. A number with no scale means nothing."""
    amount, unit, scale = (*words[at : at + 3], "", "", "")[:3]
    amount = v.NUMERALS.get(amount, amount)
    if not _is_number(amount):
        return None
    if unit == "%" or unit in v.PERCENT:
        whole, end = 100.0, at + 2
    elif unit in v.POINTS:
        whole, end = (10.0 if float(amount) <= 10 else 100.0), at + 2
    elif (unit == "/" or unit in v.OUT_OF) and _is_number(scale) and float(scale) in SCALES:
        whole, end = float(scale), at + 3
    else:
        return None
    return (round(float(amount) / whole, 4), end) if float(amount) <= whole else None


def _is_number(word: str) -> bool:
    return word.isascii() and word[:1].isdigit()


def _numeric(dimension: Dimension, value: float) -> Report:
    band: Band = "low" if value < LOW_BELOW else "high" if value > HIGH_ABOVE else "mid"
    return Report(dimension, band, "numeric", value, NUMERIC_CONFIDENCE)
