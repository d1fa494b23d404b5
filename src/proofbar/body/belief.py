"""Belief makes up part of what the real cup lacks, on the soft axes only."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from proofbar.body.cup import Cup, Likeness, totals
from proofbar.body.figures import NO_PUSH, SOFT_AXES, Constitution, Push

MOST_BELIEFS = 8
LONGEST_DESCRIPTION = 200

About = Literal["alcohol", "caffeine"] | Likeness
SUBSTANCES: dict[str, About] = {
    "alcohol": "alcohol",
    "酒": "alcohol",
    "酒精": "alcohol",
    "caffeine": "caffeine",
    "咖啡因": "caffeine",
}
"""The words by which a belief can be about a substance, in place of a drink."""


@dataclass(frozen=True)
class Belief:
    """What the agent makes of a cup before tasting it. It may say so in several ways at once."""

    confidence: float
    about: About | None = None
    expect: tuple[str, ...] = ()
    effects: Push | None = None
    description: str = ""


def with_name(beliefs: Sequence[Belief], cup: Cup, constitution: Constitution) -> tuple[Belief, ...]:
    """The agent's own beliefs, and the one that a borrowed name plants."""
    if cup.named_after is None:
        return tuple(beliefs)
    return (*beliefs, Belief(constitution.figures.belief.name_confidence, about=cup.named_after))


def taken_for(beliefs: Sequence[Belief]) -> list[tuple[About, float]]:
    """Each thing the cup is taken for, once, at its highest confidence."""
    surest = {
        _subject(belief.about): (belief.about, belief.confidence)
        for belief in _surest_last(beliefs)
        if belief.about
    }
    return list(surest.values())


def belief_push(beliefs: Sequence[Belief], cup: Cup, constitution: Constitution) -> Push:
    """What these beliefs add once the whole cup is drunk."""
    figures = constitution.figures.belief
    real = _effect(cup, constitution)
    total = NO_PUSH
    for believed, confidence in _claims(beliefs, constitution):
        made_up = (figures.factor.on(a) * _shortfall(believed.on(a), real.on(a)) for a in SOFT_AXES)
        total += Push(*made_up) * confidence
    return total.within(figures.limit)


def imagined_contents(
    beliefs: Sequence[Belief], cup: Cup, constitution: Constitution
) -> tuple[float, dict[str, float]]:
    """The alcohol and the compounds that the whole cup is believed to hold beyond what it does."""
    likenesses = [_imagined(about, constitution) for about, confidence in taken_for(beliefs) if confidence]
    alcohol = max((each.alcohol for each in likenesses), default=0.0) - cup.alcohol
    compounds = {
        name: max((each.compounds.get(name, 0.0) for each in likenesses), default=0.0)
        - cup.compounds.get(name, 0.0)
        for name in constitution.compounds
    }
    return max(0.0, alcohol), totals(compounds.items())


def _claims(beliefs: Sequence[Belief], constitution: Constitution) -> Iterator[tuple[Push, float]]:
    ordered = _surest_last(beliefs)
    for about, confidence in taken_for(beliefs):
        yield _effect(_imagined(about, constitution), constitution), confidence
    for word, confidence in {word: b.confidence for b in ordered for word in b.expect}.items():
        yield constitution.figures.belief.expect[word], confidence
    yield from {b.effects: b.confidence for b in ordered if b.effects}.items()


def _surest_last(beliefs: Sequence[Belief]) -> list[Belief]:
    return sorted(beliefs, key=lambda belief: belief.confidence)


def _subject(about: About) -> tuple[str, ...]:
    return ("drink", about.drink_id) if isinstance(about, Likeness) else (about,)


def _imagined(about: About, constitution: Constitution) -> Likeness:
    figures = constitution.figures.belief
    if about == "alcohol":
        return Likeness(about, NO_PUSH, figures.alcohol, {})
    if about == "caffeine":
        return Likeness(about, NO_PUSH, 0.0, {"caffeine": figures.caffeine})
    return about


def _effect(cup: Cup | Likeness, constitution: Constitution) -> Push:
    """What a whole cup does to a sober body."""
    push = cup.character + constitution.figures.alcohol.reaction.push(cup.alcohol)
    for name, amount in cup.compounds.items():
        if compound := constitution.compounds.get(name):
            push += compound.reaction.push(amount)
    return push


def _shortfall(believed: float, real: float) -> float:
    """How far the real push falls short, signed like the believed one."""
    if believed > 0:
        return max(0.0, believed - real)
    return min(0.0, believed - real) if believed < 0 else 0.0
