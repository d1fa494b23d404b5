"""One row for each agent that uses the gateway: its counts, and what is remembered across its requests."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import msgspec
from sqlalchemy import BigInteger, Column, Connection, LargeBinary, Table, bindparam, insert, select, update

from proofbar.history.takes import Memory
from proofbar.store.schema import UtcTime, agent_column, metadata
from proofbar.store.statements import Statement
from proofbar.wire.replies import Usage

SoftBecause = Literal["provider_history", "flattened", "setting"]


@dataclass(frozen=True)
class RequestShape:
    protocol: str
    turns: int
    notes: int
    hidden_turns: int
    soft_because: SoftBecause | None

    @property
    def enforced(self) -> bool:
        return self.soft_because is None


@dataclass(frozen=True)
class Traffic:
    requests: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    note_tokens: int = 0
    last_request_at: datetime | None = None
    latest: RequestShape | None = None


_COUNTS = ("requests", "input_tokens", "cached_tokens", "output_tokens", "note_tokens")

traffic = Table(
    "traffic",
    metadata,
    agent_column(primary_key=True),
    *(Column(name, BigInteger, nullable=False) for name in (*_COUNTS, "last_take")),
    Column("last_request_at", UtcTime),
    Column("latest", LargeBinary),
    Column("memory", LargeBinary, nullable=False),
)

_encode = msgspec.msgpack.Encoder().encode
_decode_memory = msgspec.msgpack.Decoder(Memory).decode

_THIS = traffic.c.agent_id == bindparam("agent")
_MEMORY = Statement(select(traffic.c.memory).where(_THIS))
_SET = update(traffic).where(_THIS)
_COUNT = _SET.values(
    requests=traffic.c.requests + bindparam("count"), last_request_at=bindparam("last_request_at")
)
_COUNT_SIDE_REQUEST = Statement(_COUNT)
_COUNT_REQUEST = Statement(
    _COUNT.values({name: bindparam(name) for name in ("memory", "last_take", "latest")})
)
_COUNT_TOKENS = Statement(
    _SET.values({name: traffic.c[name] + bindparam(f"more_{name}") for name in _COUNTS[1:]})
)


def memory_of(tx: Connection, agent_id: str) -> Memory:
    kept = _MEMORY.scalar(tx, {"agent": agent_id})
    return _decode_memory(kept) if kept else Memory()


def _remembered(memory: Memory) -> dict[str, object]:
    memory.trim()
    return {"memory": _encode(memory), "last_take": memory.last_take}


def remember(tx: Connection, agent_id: str, memory: Memory) -> None:
    tx.execute(_SET, {"agent": agent_id, **_remembered(memory)})


def note_request(
    tx: Connection,
    agent_id: str,
    now: datetime,
    learnt: tuple[Memory, RequestShape] | None,
    *,
    count: int = 1,
) -> None:
    """The agent must be locked. Nothing is learnt from a side request."""
    row: dict[str, object] = {"last_request_at": now}
    if learnt:
        row |= _remembered(learnt[0]) | {"latest": _encode(learnt[1])}
    counting = _COUNT_REQUEST if learnt else _COUNT_SIDE_REQUEST
    if not counting.run(tx, {"agent": agent_id, "count": count, **row}):
        first = dict.fromkeys(_COUNTS, 0) | _remembered(Memory()) | {"agent_id": agent_id, "requests": count}
        tx.execute(insert(traffic), first | row)


def count_tokens(tx: Connection, agent_id: str, usage: Usage, note_tokens: int) -> None:
    more = (usage.input_tokens, usage.cached_tokens, usage.output_tokens, note_tokens)
    _COUNT_TOKENS.run(
        tx,
        {"agent": agent_id} | {f"more_{name}": n for name, n in zip(_COUNTS[1:], more, strict=True)},
    )


def of(tx: Connection, agent_id: str) -> Traffic:
    row = tx.execute(select(traffic).where(_THIS), {"agent": agent_id}).mappings().first()
    if row is None:
        return Traffic()
    latest = row["latest"] and msgspec.msgpack.decode(row["latest"], type=RequestShape)
    return Traffic(**{name: row[name] for name in (*_COUNTS, "last_request_at")}, latest=latest)
