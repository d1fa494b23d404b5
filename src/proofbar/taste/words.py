"""The wording of taste and look in one language."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Len, MaxLen

from proofbar.taste.figures import Method, Picture, Quality, Taste
from proofbar.taste.ingredient import Name

Clause = Annotated[str, MaxLen(300)]
Lines = Annotated[dict[str, Annotated[tuple[Clause, ...], Len(1, 40)]], MaxLen(500)]
"""Wordings, keyed by the cues that must all hold. The key with most cues wins, and of equals the first."""


@dataclass(frozen=True)
class NoteWords:
    """How a note or a family is spoken of."""

    name: Clause
    """A noun that can stand anywhere in a sentence."""
    vivid: Annotated[tuple[Clause, ...], MaxLen(40)] = ()
    """Clauses for when it leads the drink. They must name no other note."""
    aliases: Annotated[tuple[Name, ...], MaxLen(20)] = ()
    """Other words for it in a companion's likes and dislikes."""


@dataclass(frozen=True)
class TasteWords:
    """Taste and look. Clauses start in lower case and have no full stop."""

    text: Lines
    """Shapes that put the clauses together as two or three sentences. They take turns from day to day."""
    sentence: Clause
    """Turns one `{clause}` into a sentence."""
    feel: Lines
    """A clause on temperature and texture."""
    opening: Lines
    """A clause on the first seconds."""
    middle: Lines
    """A clause on the notes."""
    finish: Lines
    """A clause on what stays."""
    chew: Lines
    """For a dish, in place of `feel`."""
    dish_opening: Lines
    """For a dish, in place of `opening`."""
    dish_finish: Lines
    """For a dish, in place of `finish`."""
    stale: Lines
    """In place of `feel` or `chew`, for what has stood too long. Empty while it is fresh."""
    occasion: Lines
    """A closing remark on the last mouthful, the third glass or a drunk tongue. Empty otherwise."""
    liking: Lines
    """A closing remark on what the companion likes or dislikes in it. Empty otherwise."""
    dish_look: Lines
    """Puts `{served}` and `{nose}` together."""
    served: dict[Picture, Clause]
    """A phrase on how a dish with this picture is served."""
    qualities: dict[Quality, Annotated[tuple[Name, ...], Len(1, 20)]]
    """The broad tastes that can be liked: a noun for the companion, then other words that people use."""
    look: Lines
    """Puts `{liquid}` and `{nose}` together, with ice, frost or steam."""
    liquid: Lines
    """A phrase on colour, clarity and bubbles."""
    nose: Lines
    """A clause on the smell."""
    notes: dict[str, NoteWords]
    """Words for each note. One without any goes by its family."""
    colours: dict[str, str]
    """A word for each colour of the palette."""
    tastes: dict[Taste, str]
    """Labels for the owner's charts."""
    methods: dict[Method, str]
    """Labels for the mixing page."""
    categories: dict[str, str]
    """The shelves of the mixing page, in order."""
