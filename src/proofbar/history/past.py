"""The past: the start of a chat, in which every turn was known at once and nothing is left to decide.

A request that begins with the same bytes has only its first exchange and its end read. That gives
the very result of reading it all, so long as all that the past was worked out from is unchanged.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from proofbar.history.exchanges import Exchange
from proofbar.history.note import Note
from proofbar.history.takes import Gap
from proofbar.history.words import Apps, HistoryWords
from proofbar.wire.requests import Stretch

RECENT_EXCHANGES = 3
"""Left out of a past: the open exchange, and two that vouch for each other."""


@dataclass(frozen=True)
class Terms:
    """All but the request and the stored takes that a past depends on."""

    gaps: tuple[Gap, ...]
    moving: frozenset[int]
    as_agent: bool
    words: HistoryWords
    apps: Apps


@dataclass(frozen=True)
class Progress:
    """Where an editor stands, between two exchanges and outside any gap."""

    view: int
    notes: Mapping[int, Note]
    hidden_turns: frozenset[int]
    added: tuple[str, ...]
    marked: frozenset[str]


@dataclass(frozen=True, eq=False)
class Past:
    terms: Terms
    stretch: Stretch
    progress: Progress
    head: Exchange
    head_take: int
    """0 if it is of no turn, as a greeting is."""
    head_items: int
    stranger: int | None
    """The key in `Memory.strangers` that excuses the unknown exchanges at its start."""
    turns: tuple[int, ...]
    wholes: tuple[int, ...]
    """One for each of its exchanges."""
    checksum: int
    """Of all that the store held under `wholes`."""
    before: int
    earlier: int
    """With `before`, what the next exchange takes over from it."""
