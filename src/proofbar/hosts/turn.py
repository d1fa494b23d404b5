"""One turn in a host: report what the person said, and fetch the note if there is a new one.

Standard library and relative imports only: this file is copied into the Hermes plugin.
"""

import threading
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..person.parser import shows_a_group, voices_in
from ..person.parser.speakers import RECENT_VOICES
from .connection import OWN_FOLDER, Connection, load_record, save_record
from .courier import Courier, Message, Refused

TIMEOUT_SECONDS = 0.7
_CHATS_KEPT_SECONDS = 30 * 24 * 3600
_NOTES_WATCHED = 50
_VOICES_KEPT = 9


class Chat:
    """What one chat has been told: the server's token for it, and the notes that did the telling.

    It also keeps a checksum of who spoke last, to tell one speaker from a group, and keyed hashes of what was
    reported while only one had spoken.
    """

    def __init__(self, folder: Path, chat_id: str) -> None:
        name = chat_id.encode(errors="replace")[-100:].hex()
        self._file = folder / OWN_FOLDER / "chats" / f"chat-{name}.json"
        record = load_record(self._file)
        self.told: str = record.get("told", "")
        self._notes: list[str] = record.get("notes", [])
        self.voices: list[str] = record.get("voices", [])
        self.assumed: list[dict[str, str]] = record.get("assumed", [])

    def has_lost_notes(self, shows: Callable[[str], bool]) -> bool:
        return bool(self.told) and not (self._notes and all(shows(note) for note in self._notes))

    def lose_notes(self) -> None:
        if self.told:
            self._notes = []
            self._save()

    def hear(self, text: str, assumed: list[dict[str, str]]) -> None:
        heard = (voices_in(text) + self.voices)[:_VOICES_KEPT], assumed[-RECENT_VOICES:]
        if heard != (self.voices, self.assumed):
            self.voices, self.assumed = heard
            self._save()

    def remember(self, note: str, told: str, *, afresh: bool) -> None:
        notes = [*([] if afresh else self._notes), fingerprint(note)]
        # The first carries the standing instruction, and the last few what holds now.
        self.told, self._notes = told, notes[:1] + notes[1:][-_NOTES_WATCHED:]
        self._save()

    def _save(self) -> None:
        is_new = not self._file.exists()
        save_record(
            self._file,
            {"told": self.told, "notes": self._notes, "voices": self.voices, "assumed": self.assumed},
        )
        if is_new:
            for other in self._file.parent.iterdir():
                if other.stat().st_mtime < time.time() - _CHATS_KEPT_SECONDS:
                    other.unlink()


def fingerprint(note: str) -> str:
    """Its length and checksum, enough to find it again after its marker."""
    return f"{len(note)}:{zlib.crc32(note.encode(errors='replace')):x}"


def take_turn(
    connection: Connection,
    source: str,
    message: Message,
    chat: Chat,
    shows: Callable[[str], bool] = lambda _: True,
) -> str:
    """The note to add, or nothing. It never takes much longer than TIMEOUT_SECONDS."""
    lost, message = chat.has_lost_notes(shows), message._replace(earlier=chat.voices)
    answers: list[tuple[str, str]] = []
    courier, assumed = Courier(connection, TIMEOUT_SECONDS), list(chat.assumed)

    def call_server() -> None:
        # Nothing that goes wrong here may reach the host's chat or its logs.
        with suppress(Exception):
            with suppress(Refused):
                if assumed and shows_a_group(message.text, earlier=message.earlier):
                    courier.withdraw(assumed)
                    assumed.clear()
                courier.report(source, message)
            if connection.notes:
                answers.append(courier.note(chat.told, lost))

    # A socket's time-out covers neither a slow name lookup nor a trickling answer.
    runner = threading.Thread(target=call_server, daemon=True)
    runner.start()
    runner.join(TIMEOUT_SECONDS)
    note, told = answers[0] if answers else ("", "")
    with suppress(OSError):
        chat.hear(message.text, assumed + courier.assumed)
        if note:
            chat.remember(note, told, afresh=lost)
    return note
