"""Lines of wording, and lists of them that take turns."""

from typing import Annotated

from annotated_types import Len

Line = Annotated[str, Len(1, 200)]
Wordings = Annotated[tuple[Line, ...], Len(1, 20)]


def in_turn(wordings: tuple[str, ...], turn: int) -> str:
    """The same words for as long as nothing is drunk, and other words after the next drink."""
    return wordings[turn % len(wordings)]
