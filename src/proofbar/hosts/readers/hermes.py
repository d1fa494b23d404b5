"""Hermes's state.db, opened read-only."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from proofbar.hosts.connection import is_person
from proofbar.hosts.courier import Message
from proofbar.hosts.hermes_plugin import place_in_chat, text_of
from proofbar.person.parser import read
from proofbar.refusal import Refusal

LOCK_WAIT_SECONDS = 2.0
_PAGE = 200
_PARTS = "\x00json:"
# Rows that Hermes writes in one go get times a microsecond apart.
_ONE_GO_SECONDS = 2e-5
_FASTER_THAN_A_REPLY_SECONDS = 1.0

_ROWS = """
SELECT m.id, m.session_id, m.content, m.timestamp, s.source, s.user_id, s.chat_type, s.parent_session_id
FROM messages m JOIN sessions s ON s.id = m.session_id
WHERE m.id > ? AND m.id <= ? AND m.role = 'user' AND m.timestamp >= ? AND NOT m.observed
  AND (m.active OR m.compacted)
ORDER BY m.id LIMIT ?
"""
_NEIGHBOURS = """
SELECT content, timestamp FROM messages WHERE session_id = :session_id AND id {} :id ORDER BY id {} LIMIT 1
"""
_ASKED_BEFORE = """
SELECT count(*) FROM messages WHERE session_id = :session_id AND role = 'user' AND active AND id < :id
"""
_ARCHIVED_TWIN = """
SELECT max(id) FROM messages
WHERE role = 'user' AND id < :id AND content = :content
  AND (session_id = :parent_session_id OR (session_id = :session_id AND compacted))
"""
_ANSWERED_SINCE = """
SELECT 1 FROM messages
WHERE session_id = :session_id AND role = 'assistant' AND active AND id > :twin AND id < :id LIMIT 1
"""


def messages(log: Path, cursor: dict[str, int], senders: Sequence[str], since: datetime) -> Iterator[Message]:
    try:
        address = f"{log.absolute().as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True, timeout=LOCK_WAIT_SECONDS)) as database:
            database.row_factory = sqlite3.Row
            database.text_factory = lambda stored: stored.decode(errors="replace")
            last = int(database.execute("SELECT max(id) FROM messages").fetchone()[0] or 0)
            # A cursor past the end means that the database was replaced.
            place = cursor.get(str(log), 0) if cursor.get(str(log), 0) <= last else 0
            while rows := database.execute(_ROWS, (place, last, since.timestamp(), _PAGE)).fetchall():
                yield from filter(None, (_message(database, dict(row), senders) for row in rows))
                place = rows[-1]["id"]
            cursor[str(log)] = last
    except (sqlite3.Error, ValueError) as error:
        raise _unreadable(log, error) from None


def _message(database: sqlite3.Connection, row: dict[str, Any], senders: Sequence[str]) -> Message | None:
    if not is_person(senders, str(row["source"]), str(row["user_id"] or "")):
        return None
    text = text_of(_decoded(row["content"]))
    # A session that several people share names only its first, and puts "[name] " before each message.
    if row["chat_type"] not in (None, "dm") and text.startswith("["):
        return None
    try:
        at = datetime.fromtimestamp(row["timestamp"], UTC)
    except (TypeError, ValueError, OverflowError, OSError):
        return None
    if not read(text):
        return Message(text, at, "")
    before, after = (
        database.execute(_NEIGHBOURS.format(*way), row).fetchone() for way in (("<", "DESC"), (">", "ASC"))
    )
    if _is_copy(database, row, [each["timestamp"] for each in (before, after) if each]):
        return None
    asked = database.execute(_ASKED_BEFORE, row).fetchone()[0]
    return Message(text, at, place_in_chat(row["session_id"], asked, before and _decoded(before["content"])))


def _is_copy(database: sqlite3.Connection, row: dict[str, Any], neighbours: list[Any]) -> bool:
    """Compaction writes the messages that it keeps again, often under the time of the compaction."""
    gaps = [abs(at - row["timestamp"]) for at in neighbours if isinstance(at, float)]
    if any(0 < gap < _ONE_GO_SECONDS for gap in gaps):
        return True
    twin = database.execute(_ARCHIVED_TWIN, row).fetchone()[0]
    return twin is not None and (
        any(gap < _FASTER_THAN_A_REPLY_SECONDS for gap in gaps)
        or not database.execute(_ANSWERED_SINCE, row | {"twin": twin}).fetchone()
    )


def _decoded(content: Any) -> Any:
    if isinstance(content, str) and content.startswith(_PARTS):
        with suppress(ValueError, RecursionError):
            return json.loads(content.removeprefix(_PARTS))
        return None
    return content


def _unreadable(log: Path, error: Exception) -> Refusal:
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return Refusal(
            "unavailable",
            f"Another program has locked {log}. Try again in a moment. Nothing was skipped.",
            f"{log} 正被别的程序锁着，请稍后再试，消息不会漏读。",
        )
    return Refusal(
        "invalid",
        f"{log} is not a Hermes database that Proofbar can read ({error}). Give the right one with --path.",
        f"{log} 不是 Proofbar 能读的 Hermes 数据库（{error}）。请用 --path 指定正确的文件。",
    )
