"""Reading an agent's attempts, and adding to them one transaction at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from msgspec.structs import replace
from sqlalchemy import Connection

from proofbar.history.attempt import Attempt
from proofbar.history.records import Records
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.record_cache import Cached
from proofbar.store.tables import agents, attempts, seals, traffic
from proofbar.store.tables.agents import Agent
from proofbar.store.tables.traffic import Progress, Traffic

RECOGNISED = 3000
"""At least this many of the latest attempts are recognised, and the hidden ones before them too."""
_STEP = 1000
"""The oldest go this many at a time, since each time may cost a miss of the provider's cache."""


@dataclass
class Log:
    """An agent's attempts, locked."""

    tx: Connection
    agent: Agent
    progress: Progress
    counted: Traffic | None = None
    """The request to add to the agent's counts."""

    def get(self, attempt_id: int) -> Attempt | None:
        return attempts.by_id(self.tx, self.agent.id, attempt_id)

    def add(self, attempt: Attempt) -> Attempt:
        """It gets the next id, which other requests may have moved on since it was made."""
        self.progress.last_attempt += 1
        self.progress.revision += 1
        own = (name for name in ("id", "turn", "swipe_group") if getattr(attempt, name) == attempt.id)
        attempt = replace(attempt, **dict.fromkeys(own, self.progress.last_attempt))
        attempts.add(self.tx, self.agent.id, attempt, self.progress.revision)
        return attempt

    def save(self, attempt: Attempt) -> Attempt:
        self.progress.revision += 1
        attempts.save(self.tx, self.agent.id, attempt, self.progress.revision)
        return attempt


@contextmanager
def opened(ctx: Context, agent_id: str, *, flush: bool) -> Iterator[Log | None]:
    """None if the agent has been removed."""
    with ctx.store.write(flush=flush) as tx:
        agent = agents.lock(tx, agent_id)
        log = Log(tx, agent, traffic.progress_of(tx, agent_id)) if agent else None
        yield log
        if log:
            traffic.save(tx, agent_id, log.progress, log.counted)


def catch_up(cached: Cached, tx: Connection, agent_id: str, progress: Progress) -> None:
    """Read what any process has stored since this one last looked. The caller holds the cache's lock."""
    first_id = max(0, progress.last_attempt - RECOGNISED) // _STEP * _STEP
    if first_id != cached.first_id or progress.revision < cached.revision:
        cached.records = Records(attempts.from_id(tx, agent_id, first_id), is_partial=first_id > 0)
    elif progress.revision > cached.revision:
        for attempt in attempts.changed_since(tx, agent_id, cached.revision):
            if attempt.id >= first_id or attempt.id in cached.records.by_id:
                cached.records.add(attempt)
    if progress.seal_revision != cached.seal_revision:
        cached.seals, cached.locks = seals.of(tx, agent_id), {}
        for seal in cached.seals:
            for lock in seal.locks:
                cached.locks.setdefault(lock, []).append(seal)
    cached.revision, cached.first_id, cached.seal_revision = (
        progress.revision,
        first_id,
        progress.seal_revision,
    )
