"""When a turn gets a note, and what the note says.

A turn gets a note when something differs from what the notes in its chat have told. Each part of a note has a
key that changes only with its meaning, so a countdown is no difference.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from msgspec.structs import replace

from proofbar.body.state import State
from proofbar.history.note import Note, Told
from proofbar.notes.body import agent_view, change
from proofbar.notes.words.body import BodyWords

FADING_PAUSE = timedelta(minutes=10)
"""Time alone brings at most one note in this long."""
INSTRUCTION_EDITION = 2
"""Raised when the standing instruction gains something that chats under way must hear too."""
_MOST_REMEMBERED = 16


@dataclass(frozen=True)
class Part:
    """One subject of a note. Its key is empty while there is nothing to say."""

    key: str = ""
    text: str = ""


_NOTHING = Part()


@dataclass(frozen=True)
class News:
    """All that a note could say now."""

    state: State
    words: BodyWords
    person: Part = _NOTHING
    voice: Part = _NOTHING
    open_bar: Part = _NOTHING
    outcome: Part = _NOTHING
    """What came of the last reply's tags."""
    cups: tuple[str, ...] = ()
    cup_lines: Callable[[], Sequence[str]] = tuple
    events: Mapping[str, str] = field(default_factory=dict)
    """By key, what has happened to the body. Each is told once, and one with no words is known already."""
    recalled: Mapping[str, str] = field(default_factory=dict)
    """By blackout, the facts of those whose turns the app no longer sends. Each is told once."""


def note_for(news: News, told: Told, attempt: int = 0, *, restate: bool = False) -> Note | None:
    """`restate` says again all that still stands, even where `told` has it."""
    state, words = news.state, news.words
    events = {key: text for key, text in news.events.items() if key not in told.events}
    happened, view = any(events.values()), agent_view(state, words, events)
    body_change = change(told.body, view.key)
    just_told = told.at is not None and timedelta(0) <= state.at - told.at < FADING_PAUSE
    new_voice = news.voice.key != (told.voice or "")
    new_bar = bool(news.open_bar.key) != bool(told.open_bar)
    new_outcome = news.outcome.key not in ("", told.outcome)
    new_cups = news.cups != (told.cups or ()) or (restate and bool(news.cups))
    new_person = news.person.key != told.person or (restate and bool(news.person.key))
    new_body = body_change != "none" and not (body_change == "fading" and just_told)
    instruct = bool(view.lines) and (restate or told.instruction < INSTRUCTION_EDITION)
    recalled = {key: text for key, text in news.recalled.items() if key not in told.recalled}
    is_news = (new_body, instruct, happened, recalled, new_person, new_voice, new_cups, new_bar, new_outcome)
    if not any(is_news):
        return None
    body = [
        *[words.space.join((words.instruction, words.care))] * instruct,
        *view.lines,
        *[words.closing] * (body_change == "over"),
        *recalled.values(),
    ]
    closing = [
        *[news.outcome.text] * new_outcome,
        *(news.cup_lines() if new_cups else ()),
        *[news.open_bar.text] * new_bar,
        *[news.voice.text] * new_voice,
    ]
    telling = Told(
        at=state.at,
        body=view.key,
        person=news.person.key,
        instruction=INSTRUCTION_EDITION * instruct,
        voice=news.voice.key if new_voice else None,
        cups=news.cups if new_cups else None,
        recalled=tuple(recalled),
        open_bar=bool(news.open_bar.key) if new_bar else None,
        outcome=news.outcome.key,
        events=tuple(events),
        lost=tuple(blackout.id for blackout in state.blackouts),
    )
    return Note(attempt, telling, words.marker, "\n".join(body), news.person.text, "\n".join(closing))


def fold(tolds: Iterable[Told]) -> Told:
    """What several notes, oldest first, have told. The latest gives the state; the rest counts from any."""
    so_far = Told()
    for told in tolds:
        so_far = replace(
            told,
            instruction=max(so_far.instruction, told.instruction),
            voice=so_far.voice if told.voice is None else told.voice,
            open_bar=so_far.open_bar if told.open_bar is None else told.open_bar,
            cups=so_far.cups if told.cups is None else told.cups,
            recalled=(so_far.recalled + told.recalled)[-_MOST_REMEMBERED:],
            events=(so_far.events + told.events)[-_MOST_REMEMBERED:],
        )
    return so_far


def says_the_same(earlier: Note, note: Note) -> bool:
    """Then a regenerate sends the earlier note again, and the provider's cache holds."""
    return (
        not earlier.erased
        and earlier.marker == note.marker
        and change(earlier.told.body, note.told.body) == "none"
        and replace(earlier.told, at=note.told.at, body=note.told.body) == note.told
    )
