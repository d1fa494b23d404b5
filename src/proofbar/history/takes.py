"""What is remembered of turns. None of it is chat text."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import TypeVar

from msgspec import Struct, field

from proofbar.history.note import Note, Told
from proofbar.wire.tags import Choice, Marks

MOST_PRINTS = 512
"""How many lines, replies or tool calls a take remembers of each kind."""

_T = TypeVar("_T")


class Gap(Struct, frozen=True, array_like=True, gc=False):
    """A blackout as it stands at one moment."""

    window: str
    marker: str
    facts: str = ""
    has_fragments: bool = False


class Take(Struct, array_like=True, gc=False):
    """One try at answering a turn: its first request and its tool loop. A swipe or an edit is another."""

    id: int
    turn: int
    """The id of the turn's first take."""
    slot: int
    """Takes that share a slot replace each other, and the user keeps one."""
    at: datetime
    forebears: tuple[int, ...] = ()
    """The turns before it, the nearest first."""
    window: str = ""
    """The blackout window that hides the turn."""
    chat: int = 0
    before: int = 0
    message: int = 0
    said: tuple[int, ...] = ()
    sketch: bytes = b""
    opened_chat: bool = False
    alone: bool = True
    """No other turn's message stood in its exchange."""
    added: tuple[int, ...] = ()
    """Lines that turned up in a hidden turn later. They are its own unless they move on."""
    replies: tuple[int, ...] = ()
    heard: tuple[int, ...] = ()
    """The lines of its replies."""
    openings: tuple[int, ...] = ()
    """How its replies begin, for one that is cut short."""
    calls: tuple[int, ...] = ()
    marks: tuple[tuple[int, Marks], ...] = ()
    """What the tags said, by reply."""
    note: Note | None = None
    occasion: int = 0
    """1 once its note has been decided, and 0 while only other speakers have answered."""
    body_key: str = ""
    """Unused. It holds its place in stored rows."""
    told: Told | None = None
    """All that the model had been told, for a provider that holds the history."""
    gaps: tuple[Gap, ...] = ()
    """The blackouts at its first request, which hold through its tool loop."""
    view: int = 0
    """The print of every change made to its request, which its signed reasoning is bound to."""
    entries: tuple[int, ...] = ()
    """What it put in the ledger."""
    tagged: tuple[int, ...] = ()
    """Unused. It holds its place in stored rows."""
    owed: Choice | None = None
    """The choice of one among several replies to a request, made only if that reply is kept."""

    @property
    def parent(self) -> int:
        return self.forebears[0] if self.forebears else 0


class Stake(Struct, array_like=True):
    """The take whose choices stand in a slot."""

    take: int
    entries: tuple[int, ...] = ()
    awaited: int = 0
    """Drinking tools that it called, whose entries are yet to be claimed."""
    since: datetime | None = None
    after_entry: int = 0


class Memory(Struct):
    """What is remembered across one agent's requests. Each table keeps only its latest rows."""

    last_take: int = 0
    tips: dict[int, None] = field(default_factory=dict)
    """Turns that nothing has followed yet."""
    moving: dict[int, None] = field(default_factory=dict)
    """Lines that move along with the end of the chat, and so are the app's."""
    shed: dict[int, int] = field(default_factory=dict)
    """Lines that left a turn, each with one that stayed."""
    strays: dict[int, None] = field(default_factory=dict)
    """Lines of no turn that the model has seen outside a blackout, and so are no secret."""
    strangers: dict[int, None] = field(default_factory=dict)
    """Histories in which no turn is known, such as a chat from before Proofbar."""
    stakes: dict[int, Stake] = field(default_factory=dict)

    def trim(self) -> None:
        _keep_latest(self.tips, 64)
        _keep_latest(self.moving, 1024)
        _keep_latest(self.shed, 512)
        _keep_latest(self.strays, 1024)
        _keep_latest(self.strangers, 64)
        _keep_latest(self.stakes, 64)


Find = Callable[[Collection[int]], Mapping[int, Sequence[Take]]]
"""From clues to the takes filed under each, oldest first."""


def _keep_latest(table: dict[int, _T], size: int) -> None:
    if len(table) > size:
        for key in list(table)[:-size]:
            del table[key]


def bounded(prints: Iterable[int]) -> tuple[int, ...]:
    """Each print once, and of too many the first and the last."""
    unique = tuple(dict.fromkeys(prints))
    half = MOST_PRINTS // 2
    return unique if len(unique) <= MOST_PRINTS else unique[:half] + unique[-half:]
