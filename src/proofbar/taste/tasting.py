"""One taster's mouthful of one glass, in figures and in prose."""

import re
from dataclasses import dataclass

from proofbar.taste.cues import capitalised, glass_cues, grade_of, holding, one_of, wording
from proofbar.taste.curves import reading_at
from proofbar.taste.figures import Levels, Stage, Taste, TasteFigures, Tastes
from proofbar.taste.glass import Glass
from proofbar.taste.notes import Recognised, recognise
from proofbar.taste.taster import Taster, noticed, sensitivity_to
from proofbar.taste.words import TasteWords

# A second taste is worth a mention from this share of the first.
_SECOND_FROM = 0.55
# A note outlasts the others only if it had this share of the loudest.
_LASTS_FROM = 0.4
_TELLS_FROM = 0.8
_DRAFTS = 3
# What is heard as an echo: a word of some weight, a sentence's first word, or two characters of a script
# that has no spaces. Counting "the" would favour the same few wordings in every drink.
_HEARD = re.compile(r"(?:^|(?<=\. )|\b(?=\w{4}))([^\W\u3040-\u9fff]+)|(?=([\u3040-\u9fff]{2}))")


@dataclass(frozen=True)
class Tasting:
    tastes: Tastes
    """Each taste at its peak, from 0 to 10."""
    readings: dict[Stage, Tastes]
    opening: str
    middle: str
    finish: str
    text: str
    """Holds no figures, so an agent may read it."""


@dataclass(frozen=True)
class _Impression:
    """What there is to say, before any wording is chosen."""

    glass: set[str]
    opening: set[str]
    finish: set[str]
    heard: Recognised
    fragrant: bool


def taste_of(glass: Glass, taster: Taster, figures: TasteFigures, words: TasteWords) -> Tasting:
    levels = figures.levels
    tastes = noticed(glass, taster, figures)
    readings = {stage: reading_at(second, glass, tastes) for stage, second in figures.read_at.items()}
    first = _leading(readings["opening"], tastes, levels.faint)
    # In a weak drink even a faint taste makes the finish, if it is about as strong as any.
    strongest = max(tastes[taste] for taste in tastes if taste != "aroma")
    telling = max(levels.faint, min(levels.mild, strongest * _TELLS_FROM))
    # Most drinks are gone before the finish. Then it tells of what stayed longest.
    lasting = (
        _leading(readings["finish"], tastes, telling)
        or _leading(readings["middle"], tastes, levels.full)
        or first
    )
    impression = _Impression(
        glass=glass_cues(glass, tastes["heat"], levels) | holding(muddle=glass.muddled),
        opening=_stage_cues(first, tastes, glass, levels),
        finish=_stage_cues(lasting, tastes, glass, levels),
        heard=recognise(glass, sensitivity_to("aroma", taster, figures), figures.naming, words.notes),
        fragrant=tastes["aroma"] >= max(tastes.values()),
    )
    # No amount enters the seed, so a few ml more or less do not reshuffle the wording.
    seed = " ".join(sorted(impression.glass | impression.opening | {each.layers[0] for each in glass.scents}))
    # Clauses are written apart and may echo each other. As a writer would, keep the draft that echoes least.
    drafts = (_draft(impression, words, f"{number} {seed}") for number in range(_DRAFTS))
    return Tasting(tastes, readings, **min(drafts, key=lambda draft: _echoes(draft["text"])))


def _leading(reading: Tastes, peaks: Tastes, least: float) -> list[Taste]:
    """The strongest taste at one moment, then the strongest of the rest. Aroma is left to the notes."""
    present = [taste for taste in reading if taste != "aroma" and reading[taste] and peaks[taste] >= least]
    if not present:
        return []
    lead = max(present, key=reading.__getitem__)
    close = [taste for taste in present if taste != lead and peaks[taste] >= peaks[lead] * _SECOND_FROM]
    return [lead, *sorted(close, key=peaks.__getitem__)[-1:]]


def _stage_cues(leading: list[Taste], peaks: Tastes, glass: Glass, levels: Levels) -> set[str]:
    if not leading:
        return set()
    lead, *second = ("spice" if taste == "heat" and glass.spicy else taste for taste in leading)
    grade = grade_of(peaks[leading[0]], levels)
    return {lead, grade, *(f"+{taste}" for taste in second if grade != "faint")}


def _draft(impression: _Impression, words: TasteWords, seed: str) -> dict[str, str]:
    heard = impression.heard
    cues = impression.glass | holding(flavoured=heard.named or heard.family)
    strong = (each for each in heard.named[1:] if each.loudness >= heard.named[0].loudness * _LASTS_FROM)
    last = next((words.notes[each.layers[0]] for each in strong if each.lingers), None)
    finish = wording(words.finish, cues | impression.finish | holding(last=last), seed)

    notes = [words.notes[each.layers[0]] for each in heard.named]
    names = (note.name for note in notes if note is not last or "{last}" not in finish)
    slots = dict(zip(("note", "second", "third"), names, strict=False))
    if heard.vivid and notes[0].vivid:
        slots["vivid"] = one_of(notes[0].vivid, seed)
    if heard.family:
        slots["family"] = words.notes[heard.family].name

    feel = wording(words.feel, cues, seed)
    stages = {
        "opening": wording(words.opening, cues | impression.opening, seed),
        "middle": wording(words.middle, cues | {*slots}, seed).format(**slots),
        "finish": finish.format(last=last and last.name),
    }
    shape = cues | holding(feel=feel, middle=slots, fragrant=impression.fragrant and "vivid" in slots)
    sentences = {stage: words.sentence.format(clause=clause) for stage, clause in stages.items()}
    sentences["text"] = wording(words.text, shape, seed).format(feel=feel, **stages)
    return {part: capitalised(sentence) for part, sentence in sentences.items()}


def _echoes(text: str) -> int:
    heard = _HEARD.findall(text.lower())
    return len(heard) - len(set(heard))
