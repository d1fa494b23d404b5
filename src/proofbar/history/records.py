"""An agent's attempts, indexed by their fingerprints. The service adds to this, and the core only reads."""

from collections.abc import Iterable, Iterator
from itertools import chain

from proofbar.history.attempt import Attempt

NEAR = 16
"""How many exchanges may be missing between two that still count as neighbours."""
_MOST_PER_KEY = 32
"""Hidden and sober attempts are counted apart, so that no number of sober "ok"s crowds out a hidden one."""

Index = dict[int, tuple[int, ...]]
"""From a fingerprint to the ids of the attempts that hold it, oldest first."""


class Records:
    def __init__(self, attempts: Iterable[Attempt] = (), *, is_partial: bool = False) -> None:
        self.is_partial = is_partial
        """The oldest attempts are left out."""
        self.changes_history = is_partial
        """False while no attempt has a note, a tag or anything else that an old message would need."""
        self.by_id: dict[int, Attempt] = {}
        self.by_message: Index = {}
        self.by_reply: Index = {}
        self.by_held_key: dict[int, int] = {}
        self.by_parent: Index = {}
        """By the parent's turn."""
        self.hidden_keys: set[int] = set()
        self.removed_lines: set[tuple[int, int]] = set()
        self.unowned_lines: dict[int, set[int]] = {}
        self.open_lines: set[int] = set()
        self.heads: set[int] = set()
        self.structured_heads: set[int] = set()
        self.flattened_heads: set[int] = set()
        self.latest: Attempt | None = None
        for attempt in attempts:
            self.add(attempt)

    def add(self, attempt: Attempt) -> None:
        """A new attempt, or a later state of one."""
        self.by_id[attempt.id] = attempt
        if self.latest is None or attempt.id >= self.latest.id:
            self.latest = attempt
        message = {*attempt.user_lines, *chain.from_iterable(attempt.user_clauses)}
        reply = {*attempt.replies, *attempt.openings, *attempt.reply_lines, *attempt.calls}
        reply.update(attempt.reply_clauses, attempt.reply_scraps)
        self._index(self.by_message, message, attempt.id)
        self._index(self.by_reply, reply, attempt.id)
        self._index(self.by_parent, [self.turn_of(attempt.parent)], attempt.id)
        self.by_held_key.update(dict.fromkeys(attempt.held_keys, attempt.id))
        if attempt.blackout_id:
            self.hidden_keys.update(message, reply)
        self.heads.add(attempt.head)
        if attempt.structured:
            self.structured_heads.add(attempt.head)
        if attempt.flattened:
            self.flattened_heads.add(attempt.head)
        self.removed_lines.update(attempt.removed_lines)
        self.open_lines.update(attempt.open_lines)
        for attempt_id, line in attempt.unowned_lines:
            self.unowned_lines.setdefault(attempt_id, set()).add(line)
        self.changes_history |= bool(attempt.view or attempt.note or attempt.marks)

    def __len__(self) -> int:
        """Roughly how much memory it takes, in fingerprints."""
        return len(self.by_message) + len(self.by_reply) + 16 * len(self.by_id)

    def under(self, index: Index, keys: Iterable[int]) -> list[Attempt]:
        return [self.by_id[id_] for id_ in sorted({id_ for key in keys for id_ in index.get(key, ())})]

    def turn_of(self, attempt_id: int) -> int:
        return attempt.turn if (attempt := self.by_id.get(attempt_id)) else attempt_id

    def ancestors(self, attempt: Attempt, most: int = NEAR) -> Iterator[Attempt]:
        """The nearest first."""
        for _ in range(most):
            if (parent := self.by_id.get(attempt.parent)) is None:
                return
            yield (attempt := parent)

    def children(self, attempt: Attempt) -> list[Attempt]:
        return self.under(self.by_parent, [attempt.turn])

    def is_leaf(self, attempt: Attempt) -> bool:
        """Nothing has followed its turn yet."""
        return attempt.turn not in self.by_parent

    def persons_lines(self, attempt: Attempt) -> list[int]:
        return [line for line in attempt.user_lines if (attempt.turn, line) not in self.removed_lines]

    def _index(self, index: Index, keys: Iterable[int], attempt_id: int) -> None:
        alone = (attempt_id,)
        for key in keys:
            if (ids := index.setdefault(key, alone)) is not alone and attempt_id not in ids:
                index[key] = ids + alone if len(ids) < 3 * _MOST_PER_KEY else self._thinned(ids + alone)

    def _thinned(self, ids: tuple[int, ...]) -> tuple[int, ...]:
        hidden = [id_ for id_ in ids if self.by_id[id_].blackout_id]
        sober = [id_ for id_ in ids if not self.by_id[id_].blackout_id]
        return tuple(sorted(hidden[-_MOST_PER_KEY:] + sober[-_MOST_PER_KEY:]))
