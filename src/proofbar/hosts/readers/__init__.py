"""Delayed readers: the person's messages, taken from a host's own logs at their own times."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from proofbar.hosts.courier import Courier, Message, Refused
from proofbar.hosts.link import OWN_FOLDER, Link, keep, recall
from proofbar.hosts.readers import codex, hermes
from proofbar.person.evidence import LIFETIMES
from proofbar.refusal import Refusal

_PATIENCE_SECONDS = 20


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


def read(host: str, folder: Path, log: Path, link: Link) -> Tally:
    """Report what is new. The cursor never passes a message that Proofbar did not answer for."""
    cursor_file = folder / OWN_FOLDER / "cursor.json"
    saved = recall(cursor_file)
    cursor = {name: place for name, place in saved.items() if isinstance(place, int) and 0 <= place < 1 << 63}
    since = datetime.now(UTC) - max(LIFETIMES.values())
    messages = READERS[host].messages(log, cursor, link.senders, since)
    courier = Courier(link, _PATIENCE_SECONDS)
    taken = [_report(courier, link, f"{host}-log", message) for message in messages]
    if cursor != saved:
        keep(cursor_file, cursor)
    return Tally(len(taken), sum(taken))


def _report(courier: Courier, link: Link, source: str, message: Message) -> bool:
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
            f"No Proofbar answers at {link.url} ({error}). Run `proofbar serve`. Nothing was skipped.",
            f"连不上 {link.url} 上的 Proofbar（{error}）。请先运行 `proofbar serve`，消息不会漏读。",
        ) from None
