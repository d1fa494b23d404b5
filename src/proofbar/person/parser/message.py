"""Reads a whole message."""

from unicodedata import normalize

from .distress import shows_distress
from .grammar import claims_in
from .grammar.mentions import may_mention
from .reading import DIMENSIONS, Reading, Report, Transition, transition_of
from .words import atoms_of, clauses_of
from .wrappers import own_words

# Longer than this, it is a pasted document.
OWN_WORDS_LIMIT = 10_000


def parse(text: str) -> Reading:
    """What the writer says of their own state now. Takes the message as it arrived, wrappers and all."""
    return _reading_of(own_words(text))


def read(text: str) -> Reading:
    """What `parse` finds, and after it the transition "distress" unless the message is plainly harmless."""
    own = own_words(text)
    reading = _reading_of(own)
    if shows_distress(folded(own[:OWN_WORDS_LIMIT]), reading):
        return Reading(reading.reports, (*reading.transitions, transition_of("distress")))
    return reading


def _reading_of(own: str) -> Reading:
    # Checked twice, because folding can turn one character into eighteen.
    if len(own) > OWN_WORDS_LIMIT or len(text := folded(own)) > OWN_WORDS_LIMIT:
        return Reading()
    atoms = atoms_of(text)
    # Most messages name no state, and skip the grammar.
    claims = claims_in(clauses_of(atoms)) if may_mention(atoms) else []
    if not claims:
        return Reading()
    named = {claim.dimension for claim in claims}
    settled = [
        _settled([claim for claim in claims if claim.dimension == name])
        for name in DIMENSIONS
        if name in named
    ]
    return Reading(
        tuple(claim for claim in settled if isinstance(claim, Report)),
        tuple(claim for claim in settled if isinstance(claim, Transition)),
    )


def normalise(text: str) -> str:
    """The form that every source hashes, so one message is known again however a host wrapped it."""
    own = own_words(text)[:OWN_WORDS_LIMIT]
    return " ".join(folded(own).split()).encode(errors="ignore").decode()


def folded(text: str) -> str:
    return normalize("NFKC", text).casefold()


def _settled(claims: list[Report | Transition]) -> Report | Transition | None:
    """A transition wipes what came before it. Reports since then must agree, and a number says most."""
    reports: list[Report] = []
    for claim in claims:
        if isinstance(claim, Transition):
            reports.clear()
        else:
            reports.append(claim)
    if not reports:
        return claims[-1] if claims else None
    if len({report.band for report in reports}) > 1:
        return None
    return next((report for report in reversed(reports) if report.value is not None), reports[0])
