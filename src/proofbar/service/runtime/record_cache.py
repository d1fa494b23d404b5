"""What this process has read of each agent's attempts. Each use first reads what has been stored since."""

import threading
from dataclasses import dataclass, field

from proofbar.history.records import Records
from proofbar.store.tables.seals import Seal

_MOST_FINGERPRINTS = 300_000
"""About 30 MB. The agents that were used longest ago go first."""
_MOST_AGENTS = 256


@dataclass
class Cached:
    lock: threading.Lock = field(default_factory=threading.Lock)
    records: Records = field(default_factory=Records)
    revision: int = 0
    first_id: int = 0
    seals: list[Seal] = field(default_factory=list)
    locks: dict[int, list[Seal]] = field(default_factory=dict)
    seal_revision: int = 0


class RecordCache:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_agent: dict[str, Cached] = {}

    def of(self, agent_id: str) -> Cached:
        with self._lock:
            cached = self._by_agent.pop(agent_id, None) or Cached()
            while len(self._by_agent) >= _MOST_AGENTS or (
                sum(len(each.records) for each in self._by_agent.values()) > _MOST_FINGERPRINTS
            ):
                del self._by_agent[next(iter(self._by_agent))]
            self._by_agent[agent_id] = cached
            return cached
