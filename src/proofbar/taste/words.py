"""The wording of taste and look in one language."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Len, MaxLen

from proofbar.taste.figures import Method, Taste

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


@dataclass(frozen=True)
class TasteWords:
    """Taste and look. Clauses start in lower case and have no full stop."""

    text: Lines
    """Puts the clauses together as two or three sentences."""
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
