"""The body follows the reply that the user keeps."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection

from proofbar.history.opening import SWIPE_TIME, Opening
from proofbar.history.takes import Memory, Stake, Take
from proofbar.service.bar import drinking, ledger
from proofbar.service.runtime.context import Context
from proofbar.store.tables import ledger as entries
from proofbar.store.tables import turns
from proofbar.store.tables.agents import Agent
from proofbar.wire.replies import ToolCall
from proofbar.wire.tags import Choice

_DRINKING_TOOLS = ("proof_drink", "proof_sip", "proof_reject_link")
# With no result to show that a call was run, only an entry soon after it is taken for its own.
_UNREPORTED_CALL = timedelta(minutes=2)


def count_drinking_calls(calls: Sequence[ToolCall]) -> int:
    """Apps put their own prefixes and suffixes on a tool's name."""
    return sum(any(tool in call.name for tool in _DRINKING_TOOLS) for call in calls)


@dataclass(frozen=True)
class Choices:
    """Within each slot, the ledger holds the entries of one take and no other."""

    ctx: Context
    tx: Connection
    agent: Agent
    memory: Memory
    finder: turns.Finder

    def follow(self, opening: Opening, chat: int) -> bool:
        """Bring the body in line with what this request shows was kept. Returns whether it changed."""
        earlier, parent = opening.earlier, opening.parent
        if earlier and opening.kind == "loop":
            self._claim(earlier.slot, reported=True)
            return self.keep(earlier)
        if earlier and opening.kind == "continuation":
            return self._may_follow(earlier, chat) and (self.keep(earlier) | self._try_again(opening.slot))
        changed = parent is not None and self._may_follow(parent, chat) and self.keep(parent)
        return (earlier is not None and opening.replaces and self._try_again(earlier.slot)) or changed

    def keep(self, take: Take) -> bool:
        stake = self.memory.stakes.get(take.slot)
        if not take.owed and (stake is None or stake.take == take.id):
            return False
        changed = self._discard(take.slot)
        ledger.restore(self.ctx, self.agent, take.entries)
        self.memory.stakes[take.slot] = Stake(take.id, take.entries)
        if choice := take.owed:
            take.owed = None
            self.make(take, choice)
            turns.save(self.tx, self.agent.id, take)
        return changed or bool(take.entries)

    def make(self, take: Take, choice: Choice) -> None:
        stake = self._stake_of(take)
        drinks = choice.kind == "drink"
        if seq := drinking.answer_by_tag(self.ctx, self.agent, drinks, choice.mouths, take.at):
            stake.entries = take.entries = (*take.entries, seq)

    def await_calls(self, take: Take, count: int) -> None:
        stake, head = self._stake_of(take), entries.head(self.tx, self.agent.id)
        stake.awaited, stake.since, stake.after_entry = count, self.ctx.now(), head[0] if head else 0

    def _stake_of(self, take: Take) -> Stake:
        self.keep(take)
        return self.memory.stakes.setdefault(take.slot, Stake(take.id, take.entries))

    def _may_follow(self, take: Take, chat: int) -> bool:
        """Other chats undo nothing, and nor does a branch from long ago."""
        is_current = take.turn in self.memory.tips or self.ctx.now() - take.at < SWIPE_TIME
        return is_current and not (0 != take.chat != chat != 0)

    def _try_again(self, slot: int) -> bool:
        stake = self.memory.stakes.get(slot)
        if not (self._discard(slot) and stake):
            return False
        # These pass to the take that is about to open, and stand or fall with it.
        self.memory.stakes[slot].entries = drinking.offer_again(self.ctx, self.agent, stake.entries)
        return True

    def _discard(self, slot: int) -> bool:
        self._claim(slot, reported=False)
        if (stake := self.memory.stakes.pop(slot, None)) is None:
            return False
        ledger.withdraw(self.ctx, self.agent, stake.entries)
        self.memory.stakes[slot] = Stake(take=0)
        return bool(stake.entries)

    def _claim(self, slot: int, *, reported: bool) -> None:
        stake = self.memory.stakes.get(slot)
        if not (stake and stake.awaited and stake.since and (take := self.finder.by_id(stake.take))):
            return
        claimed = {seq for other in self.memory.stakes.values() for seq in other.entries}
        made = [
            entry.seq
            for entry in ledger.tool_entries(self.ctx, self.agent, stake.since)
            if entry.seq > stake.after_entry and entry.seq not in claimed
            if reported or entry.at - stake.since < _UNREPORTED_CALL
        ]
        stake.entries = take.entries = (*take.entries, *made[: stake.awaited])
        stake.awaited = 0
        turns.save(self.tx, self.agent.id, take)
