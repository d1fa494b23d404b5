"""Evidence requests, and hosts' folders and logs in the shapes that the real programs write."""

import json
import sqlite3
import uuid
from contextlib import closing
from datetime import UTC, datetime

from tests.support.bar import ok

HERMES_TABLES = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS sessions (
    id TEXT PRIMARY KEY, source TEXT, user_id TEXT, chat_type TEXT, parent_session_id TEXT);
CREATE TABLE IF NOT EXISTS messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT, role TEXT, content TEXT, timestamp REAL,
    observed INTEGER DEFAULT 0, active INTEGER DEFAULT 1, compacted INTEGER DEFAULT 0);
"""


def report(at, dimension="energy", band="low", **fields):
    return _item(at, dimension) | {"band": band, "value_kind": "ordinal"} | fields


def transition(at, dimension="energy", label="not_tired", **fields):
    ending = {"operation": "supersede", "direction": "improved", "target_label": label}
    return _item(at, dimension) | ending | fields


def _item(at, dimension):
    origin = {"observed_at": at.isoformat(), "source_ref": uuid.uuid4().hex, "parser_version": "1"}
    return {"dimension": dimension, "confidence": 0.9} | origin


def evidence(*items, source="test", **fields):
    return {
        "schema_version": "humon-inline-evidence-v2",
        "user": "me",
        "event_ref": f"{source}:{uuid.uuid4().hex}",
        "reports": [item for item in items if "operation" not in item],
        "transitions": [item for item in items if "operation" in item],
    } | fields


def state(bar, name="me"):
    return ok(bar.owner.get(f"/api/people/{name}/state"))


def labels(bar, name="me"):
    """What was reported, without a derived mood."""
    return {
        dimension: known["label"] for dimension, known in state(bar, name).items() if known and known["band"]
    }


def stored(bar, name="me"):
    return ok(bar.owner.get(f"/api/people/{name}/evidence"))["items"]


def homes(root):
    """The variables that put each host's folder under `root`."""
    names = {"CLAUDE_CONFIG_DIR": "claude-code", "CODEX_HOME": "codex", "HERMES_HOME": "hermes"}
    return {variable: str(root / host) for variable, host in names.items()}


def connect(bar, agent, host, *options, env=None):
    done = bar.cli("connect", host, "--agent", agent.id, "--yes", *options, env=env)
    assert done.exit_code == 0, done.output
    return done.output


def hermes_sql(folder, statement, *values):
    folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(folder / "state.db")) as database:
        database.executescript(HERMES_TABLES)
        database.execute(statement, values)
        database.commit()


def hermes_row(folder, text, at, role="user", session="s", about=("cli", None, None, None)):
    """`about` is the session's platform, sender, kind of chat and parent."""
    hermes_sql(folder, "INSERT OR IGNORE INTO sessions VALUES (?, ?, ?, ?, ?)", session, *about)
    row = "INSERT INTO messages (session_id, role, content, timestamp) VALUES (?, ?, ?, ?)"
    hermes_sql(folder, row, session, role, text, at.timestamp())


def codex_log(folder, *lines, name="a", source="cli"):
    path = folder / "sessions" / "2026" / "07" / "17" / f"rollout-{name}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    about = {"source": source, "thread_source": "user" if isinstance(source, str) else "subagent"}
    path.write_bytes(b"".join([_line("session_meta", about, datetime.now(UTC)), *lines]))
    return path


def codex_message(text, at):
    """The model's copy, then the event."""
    copy = {"type": "message", "role": "user", "content": [{"type": "input_text", "text": text}]}
    item = {"type": "UserMessage", "id": uuid.uuid4().hex, "content": [{"type": "text", "text": text}]}
    event = {"type": "item_completed", "item": item, "completed_at_ms": int(at.timestamp() * 1000)}
    return _line("response_item", copy, at) + _line("event_msg", event, at)


def _line(kind, payload, at):
    record = {"timestamp": at.isoformat(), "type": kind, "payload": payload}
    return json.dumps(record, ensure_ascii=False).encode() + b"\n"
