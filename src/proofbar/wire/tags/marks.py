"""What the tags of a reply said, in a form that may be stored: it holds no chat text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Choice:
    """The agent's answer to a cup."""

    kind: Literal["drink", "decline"]
    mouths: int | None = None

    @property
    def tag(self) -> str:
        amount = f' mouths="{self.mouths}"' if self.mouths else ""
        return f"<proof_{self.kind}{amount}/>"


@dataclass(frozen=True, slots=True)
class Marks:
    """What cannot be read back from the shown reply alone."""

    choice: Choice | None = None
    quotes: int = 0
    """Asides shown as quotes, which look like any other quote."""
    stand_ins: tuple[str, ...] = ()
    """The pack's lines that were shown where the model wrote nothing but tags."""

    def __bool__(self) -> bool:
        return bool(self.choice or self.quotes or self.stand_ins)


def one_choice(choices: Sequence[Choice]) -> Choice | None:
    """A repeated tag counts once, and a reply that both drinks and declines has not decided."""
    return choices[0] if len({choice.kind for choice in choices}) == 1 else None


def merge_marks(choices: Sequence[Choice], blocks: Sequence[Marks]) -> Marks:
    """The marks of a reply, from every choice in it and the marks of each text block."""
    return Marks(
        one_choice(choices),
        sum(marks.quotes for marks in blocks),
        tuple(line for marks in blocks for line in marks.stand_ins),
    )
