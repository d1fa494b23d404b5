"""One taster's mouthful of one glass: its figures, and what there is to say about it."""

from dataclasses import dataclass, replace

from proofbar.taste.cues import glass_cues, grade_of, holding
from proofbar.taste.curves import reading_at
from proofbar.taste.figures import Levels, Stage, Taste, TasteFigures, Tastes
from proofbar.taste.glass import Glass
from proofbar.taste.notes import recognise
from proofbar.taste.occasion import Occasion
from proofbar.taste.prose import Impression, Verdict, tell
from proofbar.taste.taster import Taster, noticed, sensitivity_to
from proofbar.taste.words import TasteWords

# A second taste is worth a mention from this share of the first.
_SECOND_FROM = 0.55
_TELLS_FROM = 0.8
_DULLED: tuple[Taste, ...] = ("heat", "aroma")
_FIRST_TASTE, _NO_VERDICT = Occasion(), Verdict()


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


def taste_of(
    glass: Glass,
    taster: Taster,
    figures: TasteFigures,
    words: TasteWords,
    occasion: Occasion = _FIRST_TASTE,
    verdict: Verdict = _NO_VERDICT,
) -> Tasting:
    levels = figures.levels
    tastes = noticed(glass, taster, figures)
    tastes |= {dulled: round(tastes[dulled] * occasion.keenness, 2) for dulled in _DULLED}
    readings = {stage: reading_at(second, glass, tastes) for stage, second in figures.read_at.items()}
    first = _leading(readings["opening"], tastes, levels.faint)
    # In a weak drink even a faint taste makes the finish, if it is about as strong as any.
    strongest = max(tastes[taste] for taste in tastes if taste != "aroma")
    telling = max(levels.faint, min(levels.mild, strongest * _TELLS_FROM))
    outlasting = _leading(readings["finish"], tastes, telling)
    # Most drinks are gone before the finish. Then it tells of what stayed longest.
    lasting = outlasting or _leading(readings["middle"], tastes, levels.full) or first

    keenness = sensitivity_to("aroma", taster, figures) * occasion.keenness
    heard = recognise(glass, keenness, figures.naming, words.notes)
    if occasion.cue == "drunk":
        heard = replace(heard, named=heard.named[:1], vivid=(), family=None if heard.named else heard.family)
    impression = Impression(
        glass=glass_cues(glass, tastes["heat"], levels) | holding(muddle=glass.muddled),
        opening=_stage_cues(first, tastes, glass, levels),
        finish=_stage_cues(lasting, tastes, glass, levels),
        heard=heard,
        fragrant=tastes["aroma"] >= max(tastes.values()),
        long=bool(outlasting) and tastes[outlasting[0]] >= levels.full,
        scents=frozenset(scent.layers[0] for scent in glass.scents),
    )
    return Tasting(tastes, readings, **tell(impression, words, occasion, verdict))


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
