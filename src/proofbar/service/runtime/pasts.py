"""The pasts that this process has worked out. Each is checked against the store before it is used."""

import threading
from collections import OrderedDict

from proofbar.history.past import Past
from proofbar.wire.requests import RequestFormat

MOST_PER_AGENT = 48
MOST_WEIGHT = 60_000
"""In exchanges, which comes to about 10 MB."""
_OWN_WEIGHT = 30
_NOTE_LETTERS_A_WEIGHT = 80


class Pasts:
    """Those used longest ago go first."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_owner: OrderedDict[tuple[str, RequestFormat], list[Past]] = OrderedDict()
        self._weight = 0

    def of(self, agent_id: str, protocol: RequestFormat) -> list[Past]:
        """The longest first."""
        with self._lock:
            pasts = self._by_owner.get((agent_id, protocol), ())
            return sorted(pasts, key=lambda past: past.stretch.size, reverse=True)

    def keep(self, agent_id: str, protocol: RequestFormat, past: Past) -> None:
        owner = agent_id, protocol
        with self._lock:
            self._remove(owner, past)
            pasts = self._by_owner.setdefault(owner, [])
            self._by_owner.move_to_end(owner)
            pasts.append(past)
            self._weight += _weight(past)
            if len(pasts) > MOST_PER_AGENT:
                self._remove(owner, pasts[0])
            while self._weight > MOST_WEIGHT:
                oldest, theirs = next(iter(self._by_owner.items()))
                self._remove(oldest, theirs[0])

    def drop(self, agent_id: str, protocol: RequestFormat, past: Past) -> None:
        with self._lock:
            self._remove((agent_id, protocol), past)

    def _remove(self, owner: tuple[str, RequestFormat], past: Past) -> None:
        if past in (pasts := self._by_owner.get(owner, [])):
            pasts.remove(past)
            self._weight -= _weight(past)
            if not pasts:
                del self._by_owner[owner]


def _weight(past: Past) -> int:
    notes = sum(map(len, past.progress.added)) // _NOTE_LETTERS_A_WEIGHT
    return _OWN_WEIGHT + len(past.wholes) + len(past.terms.moving) + notes
