"""Putting an impression into sentences.

A text is a shape, filled with clauses that are chosen by their cues. The shape and its first clause take
turns from day to day, each glass starting at its own place in the round. So a drink reads differently
from one day to the next, and drinks that share a cue seldom open alike on the same day. The other clauses are
drawn a few times over, and the draft that repeats itself least is kept.
"""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import count
from math import gcd

from proofbar.taste.cues import capitalised, fitting, holding, number_for, one_of
from proofbar.taste.notes import Recognised
from proofbar.taste.occasion import Occasion
from proofbar.taste.words import Lines, TasteWords

# A note outlasts the others only if it had this share of the loudest.
_LASTS_FROM = 0.4
_DRAFTS = 4
_PART = re.compile(r"\{(\w+)\}")
# What is heard as an echo: a word of some weight, a sentence's first word, or two characters of a script
# that has no spaces. Counting "the" would favour the same few wordings in every drink. Joins count too,
# and so does 像, "like".
_HEARD = re.compile(
    r"(?:^|(?<=\. )|\b(?=\w{4}))([^\W\u3040-\u9fff]+)|(像|;|\band\b)|(?=([\u3040-\u9fff]{2}))"
)


@dataclass(frozen=True)
class Impression:
    """What there is to say, before any wording is chosen. The sets hold cues."""

    glass: set[str]
    opening: set[str]
    finish: set[str]
    heard: Recognised
    fragrant: bool
    long: bool
    """The finish is too strong to leave out."""
    scents: frozenset[str]


@dataclass(frozen=True)
class Verdict:
    """What the taster's own tastes make of it. `liked` and `disliked` name something in the glass."""

    liked: str = ""
    disliked: str = ""
    favourite: bool = False
    """The taster likes this very drink or dish."""
    aversion: bool = False


@dataclass(frozen=True)
class _Chooser:
    seed: str
    turn: int
    shapes: int
    """How many take turns."""
    first: str
    """The part that opens the text."""
    draft: str

    def among(self, part: str, wordings: Sequence[str]) -> str:
        if part == self.first:
            # Skipping some after each round of the shapes lets every shape meet every wording.
            skipped = next(each for each in count() if gcd(self.shapes + each, len(wordings)) == 1)
            return _in_turn(wordings, f"{part} {self.seed}", self.turn + self.turn // self.shapes * skipped)
        return one_of(wordings, f"{self.draft} {self.seed}")

    def line(self, part: str, lines: Lines, cues: Set[str]) -> str:
        return self.among(part, fitting(lines, cues))


def tell(impression: Impression, words: TasteWords, occasion: Occasion, verdict: Verdict) -> dict[str, str]:
    """A sentence for each of `opening`, `middle` and `finish`, and the whole `text`."""
    # No amount enters the seed, so a few ml more or less do not reshuffle the wording.
    seed = " ".join(sorted(impression.glass | impression.opening | impression.scents))
    turn = occasion.day + occasion.serving - 1 + occasion.taken
    moment = f"{occasion.day} {occasion.serving} {occasion.taken}"
    remarks = _remarks(impression, words, occasion, verdict, f"{moment} {seed}")
    shapes = _shapes(impression, words, brief=bool(remarks))
    shape = _in_turn(shapes, seed, turn)
    first = next(iter(_PART.findall(shape)), "")
    drafts = (
        _draft(
            impression, words, shape, remarks, _Chooser(seed, turn, len(shapes), first, f"{moment} {number}")
        )
        for number in range(_DRAFTS)
    )
    return min(drafts, key=lambda draft: _echoes(draft["text"]))


def _in_turn(wordings: Sequence[str], seed: str, turn: int) -> str:
    return wordings[(number_for(seed) + turn) % len(wordings)]


def _feels(impression: Impression, words: TasteWords) -> Sequence[str]:
    """What waiting has done to a glass matters more than how it would have felt."""
    stale = fitting(words.stale, impression.glass)
    return (
        stale
        if any(stale)
        else fitting(words.chew if "dish" in impression.glass else words.feel, impression.glass)
    )


def _shapes(impression: Impression, words: TasteWords, *, brief: bool) -> Sequence[str]:
    heard, feel = impression.heard, any(_feels(impression, words))
    cues = holding(
        feel=feel, middle=heard.named or heard.family, fragrant=impression.fragrant and heard.vivid
    )
    shapes = fitting(words.text, impression.glass | cues)
    told_by_feel = not impression.glass.isdisjoint(("hot", "dish", "stale"))
    needed = holding(feel=told_by_feel, finish=impression.long)
    parts = {shape: set(_PART.findall(shape)) for shape in shapes}
    whole = [shape for shape in shapes if needed <= parts[shape]] or shapes
    return [shape for shape in whole if not (brief and parts[shape] >= {"feel", "finish"})] or whole


def _remarks(
    impression: Impression, words: TasteWords, occasion: Occasion, verdict: Verdict, seed: str
) -> list[str]:
    cues = impression.glass | impression.opening | {occasion.cue or ""}
    of_occasion = one_of(fitting(words.occasion, cues), seed)
    of_liking = one_of(fitting(words.liking, impression.glass | holding(**vars(verdict))), seed)
    return list(filter(None, (of_liking.format(liked=verdict.liked, disliked=verdict.disliked), of_occasion)))


def _draft(
    impression: Impression, words: TasteWords, shape: str, remarks: Sequence[str], choose: _Chooser
) -> dict[str, str]:
    heard, dish = impression.heard, "dish" in impression.glass
    cues = impression.glass | holding(flavoured=heard.named or heard.family)
    strong = (each for each in heard.named[1:] if each.loudness >= heard.named[0].loudness * _LASTS_FROM)
    last = next((words.notes[each.layers[0]] for each in strong if each.lingers), None)
    finishes = words.dish_finish if dish else words.finish
    finish = choose.line("finish", finishes, cues | impression.finish | holding(last=last))

    saved_for_last = last if "{last}" in finish and "{finish}" in shape else None
    ranked = [(words.notes[each.layers[0]], each in heard.vivid) for each in heard.named]
    notes = [(note, vivid) for note, vivid in ranked if note is not saved_for_last]
    slots = dict(zip(("note", "second", "third"), (note.name for note, _ in notes), strict=False))
    for slot, part, (note, vivid) in zip(("vivid", "more"), ("middle", ""), notes, strict=False):
        if vivid and note.vivid:
            slots[slot] = choose.among(part or slot, note.vivid)
    if heard.family:
        slots["family"] = words.notes[heard.family].name

    stages = {
        "opening": choose.line(
            "opening", words.dish_opening if dish else words.opening, cues | impression.opening
        ),
        "middle": choose.line("middle", words.middle, cues | {*slots}).format(**slots),
        "finish": finish.format(last=last and last.name),
    }
    sentences = {stage: words.sentence.format(clause=clause) for stage, clause in stages.items()}
    body = shape.format(feel=choose.among("feel", _feels(impression, words)), **stages)
    space = " " if words.sentence[-1:].isascii() else ""
    sentences["text"] = space.join((body, *(words.sentence.format(clause=each) for each in remarks)))
    return {part: capitalised(sentence) for part, sentence in sentences.items()}


def _echoes(text: str) -> int:
    heard = _HEARD.findall(text.lower())
    return len(heard) - len(set(heard))
