"""What the tags of a reply said, in a form that may be stored: it holds no chat text."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal

MOST_CHOICES = 3
_SUBJECT = attrgetter("cup", "item", "variant", "unknown")

Action = Literal["drink", "eat", "pour", "decline"]


@dataclass(frozen=True, slots=True)
class Choice:
    """What one tag asks for. With no `cup` and no `item`, it answers the cup that the note showed."""

    kind: Action
    mouths: int | None = None
    cup: str = ""
    """The id of the cup in reach that the tag named, or of the link that it pours."""
    item: str = ""
    """The catalogue's key for what the tag named."""
    name: str = ""
    """The cup's or the catalogue's own name for it, which stands in the tag when the reply is resent."""
    sort: str = ""
    """The catalogue's id for the tag's `kind`."""
    count: int = 1
    iced: bool = False
    unknown: bool = False
    """The tag named something that is neither in reach nor in the catalogue."""
    variant: int = 0
    """Tells apart the different names in one reply that the same kind stands in for."""

    @property
    def tag(self) -> str:
        given = {"name": self.name, "kind": self.sort, "mouths": self.mouths}
        attributes = "".join(f' {key}="{value}"' for key, value in given.items() if value)
        return "" if self.unknown else f"<proof_{self.kind}{attributes}/>"

    @property
    def answers_a_cup(self) -> bool:
        return not (self.item or self.unknown)

    def repeats(self, other: "Choice") -> bool:
        same_act = self.kind == other.kind or {self.kind, other.kind} == {"drink", "eat"}
        return same_act and _SUBJECT(self) == _SUBJECT(other)


@dataclass(frozen=True, slots=True)
class Marks:
    """What cannot be read back from the shown reply alone."""

    choice: Choice | None = None
    quotes: int = 0
    """Asides shown as quotes, which look like any other quote."""
    stand_ins: tuple[str, ...] = ()
    """The pack's lines that were shown where the model wrote nothing but tags."""
    further: tuple[Choice, ...] = ()
    """The choices after the first."""

    @property
    def choices(self) -> tuple[Choice, ...]:
        return (self.choice, *self.further) if self.choice else ()

    def __bool__(self) -> bool:
        return bool(self.choice or self.quotes or self.stand_ins)


def counted(choices: Sequence[Choice]) -> tuple[Choice, ...]:
    """A repeated tag counts once, and a reply that both drinks and declines a cup has not decided."""
    answers = [choice for choice in choices if choice.answers_a_cup]
    declined = {choice.cup for choice in answers if choice.kind == "decline"}
    undecided = [choice for choice in answers if choice.kind != "decline" and choice.cup in declined]
    undecided += [Choice("decline", cup=choice.cup) for choice in undecided]
    kept: list[Choice] = []
    for choice in choices:
        if not any(map(choice.repeats, (*kept, *undecided))):
            kept.append(choice)
    return tuple(kept[:MOST_CHOICES])


def marks_of(choices: Sequence[Choice], quotes: int, stand_ins: tuple[str, ...]) -> Marks:
    kept = counted(choices)
    return Marks(kept[0] if kept else None, quotes, stand_ins, kept[1:])


def merge_marks(choices: Sequence[Choice], blocks: Sequence[Marks]) -> Marks:
    """The marks of a reply, from every choice in it and the marks of each text block."""
    stand_ins = tuple(line for marks in blocks for line in marks.stand_ins)
    return marks_of(choices, sum(marks.quotes for marks in blocks), stand_ins)
