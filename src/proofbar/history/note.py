"""A note as it is stored with its turn. `notes/` writes it, and `history/` only places its text."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace


class Told(Struct, frozen=True, array_like=True, gc=False):
    """What notes have told the agent, as keys to compare. None means that a note says nothing of it."""

    at: datetime | None = None
    body: str = ""
    person: str = ""
    instruction: bool | int = False
    """Which edition of the standing instruction was given, if any. Version 0.1 wrote True for the first."""
    voice: str | None = None
    cups: tuple[str, ...] | None = None
    recalled: tuple[str, ...] = ()
    events: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    """The blackouts that stood, so that the end of each can be marked."""
    open_bar: bool | None = None
    outcome: str = ""

    @property
    def teaches_a_tag(self) -> bool:
        return bool(self.voice or self.cups or self.open_bar)


class Note(Struct, frozen=True, array_like=True, gc=False):
    """The person's part stands apart so that it can be erased."""

    attempt: int
    """The attempt that it was written for. Regenerates that are told the same share it."""
    told: Told
    marker: str
    body: str
    person: str
    closing: str
    erased: bool = False

    @property
    def text(self) -> str:
        parts = [part for part in (self.body, self.person, self.closing) if part]
        return "\n".join([self.marker, *parts]) if parts else ""

    def without_person(self) -> "Note":
        return replace(self, told=replace(self.told, person=""), person="", erased=True)
