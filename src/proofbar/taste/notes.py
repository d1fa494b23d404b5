"""Which flavour words a taster reaches for: a note, its family, or nothing."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from proofbar.taste.figures import Naming
from proofbar.taste.glass import Glass, Scent
from proofbar.taste.words import NoteWords

# A note this much quieter than the loudest is drowned by it.
_DROWNED_BELOW = 0.15
# A family speaks for a muddle when it holds this much of it. Otherwise a broader one does.
_SHARED_FROM = 0.3


@dataclass(frozen=True)
class Recognised:
    named: tuple[Scent, ...]
    """The loudest, then one for each ingredient, then the rest."""
    vivid: tuple[Scent, ...]
    """Those of them that are loud enough to dwell on."""
    family: str | None
    """What the notes that were noticed but not recognised have in common."""


def recognise(glass: Glass, keenness: float, naming: Naming, words: Mapping[str, NoteWords]) -> Recognised:
    loudest = glass.scents[0].loudness if glass.scents else 0
    audible = [scent for scent in glass.scents if scent.loudness >= loudest * _DROWNED_BELOW]
    named = [
        scent
        for scent in audible
        if scent.stands_out and scent.loudness * keenness >= naming.note_from and scent.layers[0] in words
    ]
    named[1:] = sorted(named[1:], key=lambda scent: not scent.signature)
    spoken_for = {family for scent in named for family in scent.layers[:2]}
    rest = [scent for scent in audible if spoken_for.isdisjoint(scent.layers[:2])]
    noticed = sum(scent.loudness for scent in rest) * keenness >= naming.family_from
    vivid = tuple(scent for scent in named if scent.loudness * keenness >= naming.vivid_from)
    return Recognised(tuple(named), vivid, _shared_family(rest, words) if noticed else None)


def _shared_family(scents: Sequence[Scent], words: Mapping[str, NoteWords]) -> str | None:
    whole = sum(scent.loudness for scent in scents)
    family = None
    for depth in range(1, max((len(scent.layers) for scent in scents), default=0)):
        loudness: dict[str, float] = defaultdict(float)
        for scent in scents:
            if depth < len(scent.layers) and scent.layers[depth] in words:
                loudness[scent.layers[depth]] += scent.loudness
        family = max(loudness, key=loudness.__getitem__, default=family)
        if family and loudness[family] >= whole * _SHARED_FROM:
            break
    return family
