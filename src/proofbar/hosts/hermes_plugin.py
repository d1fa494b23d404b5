"""The Hermes plugin. Hermes pins its own libraries, so `connect` copies this and all that it imports."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from ..marker import MARKERS
from .connection import connection_in, is_person
from .courier import Message
from .turn import Chat, fingerprint, take_turn

# Hermes reviews a chat in the background, under the chat's own session and sender.
_REVIEW = "Review the conversation above and"
_MARKER = re.compile("|".join(map(re.escape, MARKERS)))


def register(ctx: Any) -> None:
    # The copy of this file is HERMES_HOME/plugins/proofbar/hosts/hermes_plugin.py.
    ctx.register_hook("pre_llm_call", partial(pre_llm_call, Path(__file__).absolute().parents[3]))


def pre_llm_call(folder: Path, **turn: Any) -> dict[str, str] | None:
    # Hermes would log an exception, and its message might hold chat text.
    with suppress(Exception):
        connection = connection_in(folder)
        if connection is None or not is_person(
            connection.senders, turn["platform"], str(turn.get("sender_id") or "")
        ):
            return None
        text, session = text_of(turn["user_message"]), str(turn.get("session_id", ""))
        if text.startswith(_REVIEW):
            return None
        # Hermes drops a plugin's text from a message with pictures, so the note waits for the next turn.
        connection = connection._replace(notes=connection.notes and isinstance(turn["user_message"], str))
        earlier = turn.get("conversation_history", [])[:-1]
        asked = sum(each.get("role") == "user" for each in earlier)
        identity = place_in_chat(session, asked, earlier[-1].get("content") if earlier else "")
        message, chat = Message(text, datetime.now(UTC), identity), Chat(folder, session)
        if note := take_turn(connection, "hermes-inline", message, chat, partial(_shows, _notes_in(earlier))):
            return {"context": note}
    return None


def text_of(content: Any) -> str:
    """Hermes holds a message as a string, or as a list of parts when it has pictures."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    texts = (part.get("text") for part in content if isinstance(part, dict))
    return "\n".join(text for text in texts if isinstance(text, str))


def place_in_chat(session: str, asked_before: int, previous: Any) -> str:
    """/retry sends a message again as a new turn, but in the same place."""
    return f"{session} {asked_before} {text_of(previous)[-500:]}"


def _notes_in(history: Sequence[dict[str, Any]]) -> list[str]:
    """Each note with whatever follows it. Hermes keeps what it really sent in `api_content`."""
    sent = (text_of(each.get("api_content")) for each in history)
    return [text[found[-1].start() :] for text in sent if (found := list(_MARKER.finditer(text)))]


def _shows(notes: Sequence[str], wanted: str) -> bool:
    length = int(wanted.partition(":")[0])
    return any(fingerprint(note[:length]) == wanted for note in notes)
