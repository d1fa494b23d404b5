"""What is remembered of a chat. None of it is chat text."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from proofbar.history.note import Note, Told
from proofbar.wire.tags import Choice, Marks

Fingerprints = tuple[int, ...]

NO_ONE_VIEW = -1
"""Parts of an attempt were written under different views, so none of its signed reasoning is kept."""


class Gap(Struct, frozen=True, array_like=True, gc=False):
    """A blackout as it stands at one moment."""

    blackout_id: str
    marker: str
    facts: str = ""
    has_fragments: bool = False


class Attempt(Struct, frozen=True, omit_defaults=True, gc=False):
    """One try at a reply: its first request and its tool loop. A regenerate or a Continue is another."""

    id: int
    turn: int
    """The id of the first attempt at the same words in the same place."""
    swipe_group: int
    """Attempts in one group replace each other, and the person keeps one."""
    at: datetime
    blackout_id: str = ""
    """The blackout that it was made in, which hides it."""

    # Where it stood.
    parent: int = 0
    """The attempt before it in its request."""
    before: int = 0
    """The last line of the reply before it, recorded or not."""
    place: int = 0
    chat: int = 0
    """The app's conversation id."""
    head: int = 0
    """The first line of its request."""
    template: int = 0
    """The first line of its message, if that came with no history. An app that flattens a chat repeats it."""
    structured: bool = False
    flattened: bool = False
    held_keys: Fingerprints = ()
    """The ids by which a later request can continue history that the provider holds."""

    # Its message.
    user_lines: Fingerprints = ()
    user_clauses: tuple[Fingerprints, ...] = ()
    """For each of `user_lines`."""
    sober_lines: Fingerprints = ()
    """Those of `user_lines` that an earlier try gave the model sober."""
    quoting_lines: Fingerprints = ()
    """Those of `user_lines` in which the app quotes hidden words. These are masked, and were not said."""
    injected_lines: Fingerprints = ()
    """The app's lines that stood in the message."""
    is_mixed: bool = False
    """Its `user_lines` may include a character card."""
    has_unsure_card: bool = False
    """What was left standing ahead of it as a card may be the person's own."""

    # Its replies.
    replies: Fingerprints = ()
    openings: Fingerprints = ()
    reply_lines: Fingerprints = ()
    reply_clauses: Fingerprints = ()
    """The long ones."""
    reply_scraps: Fingerprints = ()
    """The short clauses and, if it is hidden, the edges of the long ones and what it gave to tools."""
    calls: Fingerprints = ()
    marks: tuple[tuple[int, Marks], ...] = ()
    """What the tags said, by reply."""
    stopped: bool = False

    # What its request showed of other text.
    removed_lines: tuple[tuple[int, int], ...] = ()
    """Turns and lines: the app has taken the line out of that message, so it was not the person's."""
    unowned_lines: tuple[tuple[int, int], ...] = ()
    """Hidden attempts and lines that turned up in them. Each counts as an edit until it moves on."""
    open_lines: Fingerprints = ()
    """Lines of no attempt that the model was given outside any hidden one, such as an author's note."""

    # What the model was told.
    sent: bool = True
    for_agent: bool = True
    """False when another speaker of a group chat was asked."""
    note: Note | None = None
    notes_from: int = 0
    """The notes of attempts before this id have been dropped from its chat."""
    had_notes: bool = False
    markers: Fingerprints = ()
    """The gap markers in its request."""
    new_markers: tuple[str, ...] = ()
    """Those that its parent's request lacked, without their scraps."""
    told: Told | None = None
    """The events and blackouts that the chat knows of. All the rest too, if the provider holds the chat."""
    gaps: tuple[Gap, ...] = ()
    """The blackouts at its first request, which hold through its tool loop."""
    view: int = 0
    """The fingerprint of all that was changed in its request. Its signed reasoning is bound to that."""

    # What it did to the body.
    entries: tuple[int, ...] = ()
    owed: tuple[Choice, ...] = ()
    """Choices that are made only if this reply is kept: it broke off, or was one of several."""


def bounded(fingerprints: Iterable[int], most: int = 512) -> Fingerprints:
    """Each fingerprint once, and of too many the first and the last."""
    unique = tuple(dict.fromkeys(fingerprints))
    return unique if len(unique) <= most else unique[: most // 2] + unique[-most // 2 :]
