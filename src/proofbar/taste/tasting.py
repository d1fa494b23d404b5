"""One taster's mouthful of one glass, in figures and in prose."""

from collections.abc import Mapping
from dataclasses import dataclass

from proofbar.taste.cues import capitalised, glass_cues, grade_of, holding, one_of, wording
from proofbar.taste.curves import reading_at
from proofbar.taste.figures import Levels, Stage, Taste, TasteFigures, Tastes
from proofbar.taste.glass import Glass
from proofbar.taste.notes import recognise
from proofbar.taste.taster import Taster, noticed, sensitivity_to
from proofbar.taste.words import TasteWords

# A second taste is worth a mention from this share of the first.
_SECOND_FROM = 0.55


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


def taste_of(glass: Glass, taster: Taster, figures: TasteFigures, words: TasteWords) -> Tasting:
    levels = figures.levels
    tastes = noticed(glass, taster, figures)
    readings = {stage: reading_at(second, glass, tastes) for stage, second in figures.read_at.items()}
    keenness = sensitivity_to("aroma", taster, figures)
    heard = recognise(glass, keenness, figures.naming, words.notes)

    cues = glass_cues(glass, tastes["heat"], levels)
    first = _leading(readings["opening"], tastes, levels.faint)
    # Most drinks are gone before the finish. Then it tells of what stayed longest.
    lasting = (
        _leading(readings["finish"], tastes, levels.mild)
        or _leading(readings["middle"], tastes, levels.full)
        or first
    )
    opening_cues = cues | _stage_cues(first, tastes, glass, levels)
    # No amount enters the seed, so a few ml more or less do not reshuffle the wording.
    seed = " ".join(sorted(opening_cues | {scent.layers[0] for scent in glass.scents}))

    last = next((scent for scent in heard.named[1:] if scent.lingers), None)
    finish_cues = cues | _stage_cues(lasting, tastes, glass, levels) | holding(last=last)
    finish = wording(words.finish, finish_cues, seed)
    named = [scent for scent in heard.named if scent is not last or "{last}" not in finish]

    notes = [words.notes[scent.layers[0]] for scent in named]
    slots = dict(zip(("note", "second", "third"), (note.name for note in notes), strict=False))
    if notes and notes[0].vivid and named[0].loudness * keenness >= figures.naming.vivid_from:
        slots["vivid"] = one_of(notes[0].vivid, seed)
    if heard.family:
        slots["family"] = words.notes[heard.family].name

    clauses = {
        "feel": wording(words.feel, cues, seed),
        "opening": wording(words.opening, opening_cues, seed),
        "middle": wording(words.middle, cues | {*slots} | holding(muddle=glass.muddled), seed).format(
            **slots
        ),
        "finish": finish.format(last=last and words.notes[last.layers[0]].name),
    }
    fragrant = "vivid" in slots and tastes["aroma"] >= max(tastes.values())
    shape = cues | holding(feel=clauses["feel"], middle=slots, fragrant=fragrant)
    return Tasting(
        tastes,
        readings,
        opening=_sentence(clauses, "opening", words),
        middle=_sentence(clauses, "middle", words),
        finish=_sentence(clauses, "finish", words),
        text=capitalised(wording(words.text, shape, seed).format(**clauses)),
    )


def _leading(reading: Tastes, peaks: Tastes, least: float) -> list[Taste]:
    """The strongest taste at one moment, and a close second. Aroma is left to the notes."""
    present = [taste for taste in reading if taste != "aroma" and reading[taste] and peaks[taste] >= least]
    ranked = sorted(present, key=reading.__getitem__, reverse=True)[:2]
    return [taste for taste in ranked if reading[taste] >= reading[ranked[0]] * _SECOND_FROM]


def _stage_cues(leading: list[Taste], peaks: Tastes, glass: Glass, levels: Levels) -> set[str]:
    if not leading:
        return set()
    lead, *second = ("spice" if taste == "heat" and glass.spicy else taste for taste in leading)
    grade = grade_of(peaks[leading[0]], levels)
    return {lead, grade, *(f"+{taste}" for taste in second if grade != "faint")}


def _sentence(clauses: Mapping[str, str], stage: Stage, words: TasteWords) -> str:
    return capitalised(words.sentence.format(clause=clauses[stage]))
