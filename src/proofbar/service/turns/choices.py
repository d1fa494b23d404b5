"""The body follows the reply that the person keeps."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from msgspec.structs import replace

from proofbar.history import Chat
from proofbar.history.attempt import Attempt
from proofbar.history.match.ending import is_current
from proofbar.service.attempt_log import Log
from proofbar.service.bar import ledger, offers, reply_tags
from proofbar.service.runtime.context import Context
from proofbar.store.tables import ledger as entries
from proofbar.store.tables.traffic import AppliedChoice, Progress
from proofbar.wire.replies import ToolCall
from proofbar.wire.tags import Choice

# With no result to show that a call was run, only an entry soon after it is taken for its own.
_UNREPORTED_CALL = timedelta(minutes=2)


@dataclass(frozen=True)
class Kept:
    """What a request shows of the person's choice of replies, where the body does not follow it yet."""

    attempt: Attempt | None = None
    """Its reply is the one that was kept."""
    ran_tools: bool = False
    discarded: int = 0
    """The swipe group whose reply is being replaced, or was stopped and thrown away."""

    def __bool__(self) -> bool:
        return bool(self.attempt or self.discarded)


def kept_in(chat: Chat, progress: Progress) -> Kept:
    ending, in_loop = chat.ending, chat.ending.kind == "loop"
    attempt = ending.earlier if in_loop else ending.parent
    discarded = ending.earlier.swipe_group if ending.earlier and ending.replaces else 0
    if attempt and not (in_loop or is_current(chat.matcher, attempt, chat.setting.now)):
        attempt = None
    if attempt and (attempt.stopped or attempt.owed) and not _is_resent(chat, attempt):
        discarded = discarded or attempt.swipe_group * attempt.stopped
        attempt = None
    applied = progress.applied.get(attempt.swipe_group) if attempt else None
    differs = attempt and (attempt.owed or (applied and (applied.attempt != attempt.id or applied.awaited)))
    return Kept(attempt if differs else None, in_loop, discarded * (discarded in progress.applied))


def _is_resent(chat: Chat, attempt: Attempt) -> bool:
    return any(attempt in match.attempts() and match.exchange.answer for match in chat.matches[-4:])


@dataclass(frozen=True)
class Choices:
    """Within each swipe group, the ledger holds the entries of one attempt and no other."""

    ctx: Context
    log: Log

    @property
    def _applied(self) -> dict[int, AppliedChoice]:
        return self.log.progress.applied

    def follow(self, kept: Kept) -> int:
        """Gives the id of the attempt whose choices were withdrawn for a new one, or 0."""
        if kept.attempt:
            self._claim(kept.attempt.swipe_group, reported=kept.ran_tools)
            self.keep(kept.attempt.id)
        if (applied := self._applied.get(kept.discarded)) is None:
            return 0
        self._discard(kept.discarded)
        # These pass to the attempt that is about to be made, and stand or fall with it.
        self._applied[kept.discarded].entries = offers.offer_again(self.ctx, self.log.agent, applied.entries)
        return applied.attempt

    def take_over(self, attempt: Attempt) -> Attempt:
        """A new attempt fills the place that `follow` emptied for it."""
        if (applied := self._applied.get(attempt.swipe_group)) is None or applied.attempt:
            return attempt
        applied.attempt = attempt.id
        return replace(attempt, entries=applied.entries)

    def keep(self, attempt_id: int) -> None:
        if (attempt := self.log.get(attempt_id)) is None:
            return
        if attempt.owed:
            self.log.save(self.make(replace(attempt, owed=()), attempt.owed))
        elif attempt.swipe_group in self._applied:
            self._apply(attempt)

    def make(
        self, attempt: Attempt, choices: Sequence[Choice], calls: Sequence[ToolCall] = (), shown: str = ""
    ) -> Attempt:
        """`shown` is a waiting cup that its request showed. It waits again if the reply is not kept."""
        applied, agent = self._apply(attempt), self.log.agent
        applied.entries += reply_tags.obey(self.ctx, agent, choices, attempt.at, applied.entries, calls)
        applied.entries += offers.mark_shown(self.ctx, agent, [shown], "tag") if shown else ()
        return replace(attempt, entries=applied.entries)

    def await_calls(self, attempt: Attempt, count: int) -> None:
        applied, head = self._apply(attempt), entries.head(self.log.tx, self.log.agent.id)
        applied.awaited, applied.since, applied.after_entry = count, self.ctx.now(), head[0] if head else 0

    def _apply(self, attempt: Attempt) -> AppliedChoice:
        applied = self._applied.get(attempt.swipe_group)
        if applied is None or applied.attempt != attempt.id:
            self._discard(attempt.swipe_group)
            ledger.restore(self.ctx, self.log.agent, attempt.entries)
            applied = self._applied[attempt.swipe_group] = AppliedChoice(attempt.id, attempt.entries)
        return applied

    def _discard(self, group: int) -> None:
        self._claim(group, reported=False)
        if applied := self._applied.pop(group, None):
            ledger.withdraw(self.ctx, self.log.agent, applied.entries)
            self._applied[group] = AppliedChoice(attempt=0)

    def _claim(self, group: int, *, reported: bool) -> None:
        """Give an attempt the entries that its tool calls made."""
        applied = self._applied.get(group)
        if not (applied and applied.awaited and applied.since and (attempt := self.log.get(applied.attempt))):
            return
        claimed = {seq for other in self._applied.values() for seq in other.entries}
        made = [
            entry.seq
            for entry in ledger.tool_entries(self.ctx, self.log.agent, applied.since)
            if entry.seq > applied.after_entry and entry.seq not in claimed
            if reported or entry.at - applied.since < _UNREPORTED_CALL
        ]
        applied.entries, applied.awaited = (*attempt.entries, *made[: applied.awaited]), 0
        self.log.save(replace(attempt, entries=applied.entries))
