"""Codex's rollout files: sessions/YYYY/MM/DD/rollout-*.jsonl, one a thread."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from proofbar.hosts.courier import Message
from proofbar.hosts.hermes_plugin import text_of
from proofbar.hosts.readers.lines import lines_of, object_in
from proofbar.refusal import Refusal


def messages(
    log: Path, cursor: dict[str, int], _senders: Sequence[str], since: datetime
) -> Iterator[Message]:
    if not log.exists():
        raise Refusal(
            "not_found",
            f"There are no Codex logs at {log}. Chat in Codex first, or give their place with --path.",
            f"{log} 里没有 Codex 的记录。请先在 Codex 里聊几句，或用 --path 指定位置。",
        )
    live = set()
    for path in sorted(log.rglob("rollout-*.jsonl")) if log.is_dir() else [log]:
        # Codex archives and compresses old files while we look.
        with suppress(FileNotFoundError, IsADirectoryError):
            if path.stat().st_mtime >= since.timestamp():
                live.add(str(path))
                yield from (message for message in _unread(path, cursor) if message.at >= since)
    for name in cursor.keys() - live:
        del cursor[name]


def _unread(path: Path, cursor: dict[str, int]) -> Iterator[Message]:
    size, start = path.stat().st_size, cursor.get(str(path), 0)
    if start == size:
        return
    with path.open("rb") as file:
        if not _is_persons_thread(object_in(next(lines_of(file), (b"", False))[0])):
            return
        file.seek(start if start < size else 0)
        for line, whole in lines_of(file):
            if b'"event_msg"' in line and (message := _message(object_in(line))):
                yield message
            # A half-written line is read again once the rest has come.
            if whole:
                cursor[str(path)] = file.tell()


def _is_persons_thread(first: dict[str, Any]) -> bool:
    match first:
        case {"type": "session_meta", "payload": {"source": dict()}}:
            return False
        case {"type": "session_meta", "payload": dict(about)}:
            return about.get("thread_source") in (None, "user")
    return False


def _message(record: dict[str, Any]) -> Message | None:
    """Only the event is read, since the model's copy of a message is written again at every compaction."""
    with suppress(ValueError, OverflowError, OSError):
        match record:
            case {
                "type": "event_msg",
                "payload": {
                    "type": "item_completed",
                    "item": {"type": "UserMessage", "id": str(identity), "content": content},
                    "completed_at_ms": int(milliseconds),
                },
            }:
                return Message(text_of(content), datetime.fromtimestamp(milliseconds / 1000, UTC), identity)
            case {
                "type": "event_msg",
                "timestamp": str(written),
                "payload": {"type": "user_message", "message": str(text)},
            } if (at := datetime.fromisoformat(written)).tzinfo:
                return Message(text, at.astimezone(UTC), written)
    return None
