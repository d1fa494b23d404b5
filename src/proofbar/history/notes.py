"""When a turn gets a note, and what it says."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

import msgspec
from msgspec.structs import replace

from proofbar.history.prints import Printer
from proofbar.history.takes import Note, Told

FADING_PAUSE = timedelta(minutes=10)


@dataclass(frozen=True)
class News:
    """All that a note could say now. Each part has a key, which changes only with its meaning."""

    marker: str
    body_key: str
    body_change: Literal["none", "fading", "new", "over"]
    show_body: Callable[[], Sequence[str]]
    instruction: str
    events: Sequence[str]
    person_key: str
    show_person: Callable[[], str]
    voice_key: str
    voice: str
    """The prompt for asides, or the words that call them off."""
    cups: tuple[str, ...]
    show_cups: Callable[[Sequence[str]], Sequence[str]]
    """Words for the cups, given those that the model has been shown."""
    recalled: Mapping[str, str]
    """By window, the facts of blackouts whose turns the app no longer sends."""


def told_by(notes: Iterable[Note], earlier: Told) -> Told:
    """The latest note gives the state. What is said only once counts while any note shows it."""
    latest, instruction, voice, cups, recalled = (
        earlier,
        earlier.instruction,
        earlier.voice,
        earlier.cups,
        [*earlier.recalled],
    )
    for note in notes:
        latest = note.told
        instruction |= latest.instruction
        voice = voice if latest.voice is None else latest.voice
        cups = cups if latest.cups is None else latest.cups
        recalled += latest.recalled
    return Told(latest.at, latest.body, latest.person, instruction, voice, cups, tuple(recalled[-8:]))


def note_for(take: int, news: News, told: Told, now: datetime) -> Note | None:
    instruct = bool(news.body_key) and not told.instruction
    new_voice = news.voice_key != (told.voice or "")
    new_cups = news.cups != (told.cups or ())
    recalled = {window: facts for window, facts in news.recalled.items() if window not in told.recalled}
    just_told = told.at is not None and timedelta(0) <= now - told.at < FADING_PAUSE
    body_is_news = news.body_change != "none" and not (news.body_change == "fading" and just_told)
    if not (
        body_is_news
        or instruct
        or news.events
        or news.person_key != told.person
        or new_voice
        or new_cups
        or recalled
    ):
        return None
    opening = [*[news.instruction] * instruct, *news.events, *news.show_body(), *recalled.values()]
    closing = [*(news.show_cups(told.cups or ()) if new_cups else ()), *[news.voice] * new_voice]
    telling = Told(
        now,
        news.body_key,
        news.person_key,
        instruct,
        news.voice_key if new_voice else None,
        news.cups if new_cups else None,
        tuple(recalled),
    )
    return Note(take, telling, news.marker, "\n".join(opening), news.show_person(), "\n".join(closing))


def occasion_of(news: News, told: Told, printer: Printer) -> int:
    """Equal for two tries at a turn when, the body aside, they would be told the same."""
    keys = (told, news.marker, news.events, news.person_key, news.voice_key, news.cups, list(news.recalled))
    return printer.of(msgspec.msgpack.encode(keys))


def estimate_tokens(texts: Iterable[str]) -> int:
    """Four letters to a token, and about one Chinese character, which takes three bytes."""
    text = "".join(texts)
    wide = (len(text.encode(errors="surrogatepass")) - len(text)) // 2
    return round((len(text) - wide) / 4 + 0.9 * wide)


def without_person(note: Note) -> Note:
    return replace(note, told=replace(note.told, person=""), person="", erased=True)
