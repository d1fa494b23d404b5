"""A summary loses nothing for good: the hidden turns that it left out come back when memory does.

They are encrypted under a random key, which is stored only as wrapped by passages of the summary. Only the
app holds the summary, so the store and the secret together still reveal no chat text.
"""

import base64
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

import msgspec
from cryptography.fernet import Fernet

from proofbar.history.parse.passages import sealing_passages
from proofbar.history.parse.texts import Reader
from proofbar.history.rewrite.hiding import LostLine
from proofbar.history.summaries import passages_found
from proofbar.notes.returned import returned_text, shortened
from proofbar.service.attempt_log import Log
from proofbar.service.runtime.context import Context
from proofbar.service.turns.turn import Turn
from proofbar.store.tables import seals
from proofbar.store.tables.seals import Seal

_FACTS_GIVEN_FOR = timedelta(days=14)


@dataclass(frozen=True)
class Returned:
    """What the seals hold for one request."""

    lines: Sequence[LostLine] = ()
    """All that its summaries left out, whether or not memory is back."""
    note: tuple[int, str] | None = None
    facts: dict[str, str] = field(default_factory=dict)
    """By blackout, for those that are over and whose seal this request cannot open."""
    first_opened: tuple[int, ...] = ()


def unseal(turn: Turn) -> Returned:
    cached, chat = turn.cached, turn.chat
    if not cached.seals:
        return Returned()
    opened: dict[int, tuple[int, Seal, bytes]] = {}
    for at, passage in passages_found(chat, cached.locks):
        lock = chat.matcher.reader.passage_key(passage)
        for seal in cached.locks[lock]:
            if seal.id not in opened:
                opened[seal.id] = at, seal, _wrapped(turn.ctx, seal.locks[lock], passage, seal.sealed)
    lines = [line for _, seal, key in opened.values() for line in _decrypted(seal, key)]
    lines = sorted(dict.fromkeys(lines), key=lambda line: line.attempt)
    present = {each.id for each in chat.attempts}
    waiting = set(chat.setting.gaps)
    back = [line for line in lines if line.blackout_id not in waiting and line.attempt not in present]
    note = None
    if back and turn.as_agent:
        note = (
            min(at for at, _, _ in opened.values()),
            returned_text(back, turn.words.body, turn.words.history),
        )
    covered = waiting.union(line.blackout_id for line in lines)
    recent = (each for each in cached.seals if abs(chat.setting.now - each.at) < _FACTS_GIVEN_FOR)
    dropped = (each for each in recent if present.isdisjoint(each.attempts))
    facts = {id_: text for each in dropped for id_, text in each.facts.items() if id_ not in covered}
    return Returned(lines, note, facts, tuple(seal.id for _, seal, _ in opened.values() if not seal.opened))


def seal(
    ctx: Context, log: Log, reader: Reader, summary: str, lines: Iterable[LostLine], facts: Mapping[str, str]
) -> None:
    """`summary` is the reply to a side request that lacked `lines`. A short one gets only the facts kept."""
    kept, key = (
        shortened(sorted(dict.fromkeys(lines), key=lambda line: line.attempt)),
        secrets.token_bytes(32),
    )
    passages = sealing_passages(summary)
    if not (passages or facts):
        return
    sealed = _cipher(key).encrypt(msgspec.json.encode(kept)) if passages else b""
    locks = {reader.passage_key(each): _wrapped(ctx, key, each, sealed) for each in passages}
    log.progress.seal_revision += 1
    attempts = tuple({line.attempt for line in kept})
    facts = {id_: facts[id_] for id_ in {line.blackout_id for line in kept} if id_ in facts}
    seals.add(
        log.tx, log.agent.id, Seal(log.progress.seal_revision, ctx.now(), attempts, facts, locks, sealed)
    )


def mark_opened(log: Log, ids: tuple[int, ...]) -> None:
    log.progress.seal_revision += 1
    seals.mark_opened(log.tx, log.agent.id, ids)


def _wrapped(ctx: Context, key: bytes, passage: bytes, sealed: bytes) -> bytes:
    """Wraps a key, and unwraps it again. With the ciphertext in it, no pad serves two seals."""
    pad = ctx.vault.digest("summary", passage + sealed)
    return bytes(a ^ b for a, b in zip(key, pad, strict=True))


def _decrypted(seal: Seal, key: bytes) -> list[LostLine]:
    return msgspec.json.decode(_cipher(key).decrypt(seal.sealed), type=list[LostLine])


def _cipher(key: bytes) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(key))
