"""What the parser would find in a whole log, as counts and nothing else."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from proofbar.hosts.readers import codex, hermes
from proofbar.hosts.readers.lines import lines_of, object_in
from proofbar.person.parser import parse
from proofbar.refusal import Refusal

_EVER = datetime.fromtimestamp(0, UTC)


@dataclass
class Audit:
    messages: int = 0
    with_evidence: int = 0
    unreadable: int = 0
    reports: Counter[str] = field(default_factory=Counter)
    transitions: Counter[str] = field(default_factory=Counter)


def audit(log: Path, senders: Sequence[str]) -> Audit:
    counts = Audit()
    for text in _texts(log, senders):
        if text is None:
            counts.unreadable += 1
            continue
        reading = parse(text)
        counts.messages += 1
        counts.with_evidence += bool(reading)
        counts.reports.update(f"{each.dimension}:{each.band}" for each in reading.reports)
        counts.transitions.update(each.dimension for each in reading.transitions)
    if counts.unreadable and not counts.messages:
        raise Refusal(
            "invalid",
            f'{log} is not a Hermes database, a Codex log, or a UTF-8 file with one {{"text": …}} a line.',
            f'{log} 不是 Hermes 数据库或 Codex 记录，也不是每行一个 {{"text": …}} 的 UTF-8 文件。',
        )
    return counts


def _texts(log: Path, senders: Sequence[str]) -> Iterator[str | None]:
    head = b""
    if not log.is_dir():
        with log.open("rb") as file:
            head = next(lines_of(file), (b"", False))[0]
    if log.is_dir() or object_in(head).get("type") == "session_meta":
        yield from (message.text for message in codex.messages(log, {}, senders, _EVER))
    elif head.startswith(b"SQLite format 3"):
        yield from (message.text for message in hermes.messages(log, {}, senders, _EVER))
    else:
        with log.open("rb") as file:
            texts = (object_in(line).get("text") for line, _ in lines_of(file) if not line.isspace())
            yield from (text if isinstance(text, str) else None for text in texts)
