"""Delayed readers: the person's messages, taken from a host's own logs at their own times."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from proofbar.hosts.connection import OWN_FOLDER, Connection, load_record, save_record
from proofbar.hosts.courier import Courier, Message, Refused
from proofbar.hosts.readers import codex, hermes
from proofbar.person.evidence import LIFETIMES
from proofbar.refusal import Refusal

_TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class Reader:
    log: str
    """Where the host keeps it, below its folder."""
    messages: Callable[[Path, dict[str, int], Sequence[str], datetime], Iterator[Message]]
    """From the log, a cursor that it moves past each message taken, the senders and the earliest time."""


READERS = {"hermes": Reader("state.db", hermes.messages), "codex": Reader("sessions", codex.messages)}


@dataclass(frozen=True)
class Tally:
    messages: int
    reported: int


def read(host: str, folder: Path, log: Path, connection: Connection) -> Tally:
    """Report what is new. The cursor is saved only once Proofbar has answered for every message."""
    cursor_file = folder / OWN_FOLDER / "cursor.json"
    saved = load_record(cursor_file)
    cursor = {name: place for name, place in saved.items() if isinstance(place, int) and 0 <= place < 1 << 63}
    since = datetime.now(UTC) - max(LIFETIMES.values())
    messages = READERS[host].messages(log, cursor, connection.senders, since)
    courier = Courier(connection, _TIMEOUT_SECONDS)
    taken = [_report(courier, connection, f"{host}-log", message) for message in messages]
    if cursor != saved:
        save_record(cursor_file, cursor)
    return Tally(len(taken), sum(taken))


def _report(courier: Courier, connection: Connection, source: str, message: Message) -> bool:
    try:
        return courier.report(source, message)
    except Refused as refused:
        # Dated before an erasure or in the future: it will be no better next time.
        if refused.status == 422:
            return False
        raise Refusal("forbidden" if refused.status in (401, 403) else "unavailable", str(refused)) from None
    except OSError as error:
        raise Refusal(
            "unavailable",
            f"No Proofbar answers at {connection.url} ({error}). Run `proofbar serve`. Nothing was skipped.",
            f"连不上 {connection.url} 上的 Proofbar（{error}）。请先运行 `proofbar serve`，消息不会漏读。",
        ) from None
