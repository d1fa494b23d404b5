"""Answers that hold one or more candidate replies, each of which ends with a finish reason."""

from abc import abstractmethod
from collections import defaultdict
from dataclasses import replace

from proofbar.wire.replies.reader import Draft, ReplyReader
from proofbar.wire.replies.reply import Reply
from proofbar.wire.replies.shapes import Json
from proofbar.wire.tags import Showing


class CandidatesReader(ReplyReader):
    """Some relays put a finish reason on every chunk, so it is believed only after a chunk without one."""

    finish_field: str

    def __init__(self, showing: Showing | None) -> None:
        super().__init__(showing)
        self.drafts: dict[int, Draft] = defaultdict(lambda: Draft(showing))
        self.withheld: dict[int, object] = {}
        """The finish reasons that wait for text which is still held back."""
        self._believed: set[int] = set()
        self._finished: set[int] = set()

    @abstractmethod
    def closing_event(self, index: int, text: str, finish: object) -> Json:
        """An event that carries a candidate's last text, and its finish reason if that was withheld."""

    @property
    def has_surely_finished(self) -> bool:
        return bool(self.drafts) and self.drafts.keys() == self._finished & self._believed

    def is_last(self, index: int, candidate: Json, has_text: bool) -> bool:
        finishes = bool(candidate.get(self.finish_field))
        if has_text and not finishes:
            self._believed.add(index)
        return finishes and index in self._believed

    def note_finish(self, index: int, candidate: Json) -> None:
        if candidate.get(self.finish_field):
            self._finished.add(index)
            self.withheld.pop(index, None)
            if self.drafts[index].passages[0].pending:
                self.withheld[index], self.edited = candidate[self.finish_field], True
                candidate[self.finish_field] = None

    def read_done(self) -> None:
        self.close("complete")

    def release(self) -> None:
        for index, draft in self.drafts.items():
            rest, finish = draft.passages[0].end(), self.withheld.pop(index, None)
            if rest or finish:
                self.inserted.append(self.closing_event(index, rest, finish))

    def reply(self) -> Reply:
        # A stream may end after the last finish reason, with no closing event.
        all_finished = bool(self._finished) and len(self._finished) == len(self.drafts)
        outcome = "complete" if self.outcome == "cut" and all_finished else self.outcome
        replies = [draft.reply(outcome) for _, draft in sorted(self.drafts.items())]
        first, *others = replies or [Reply(outcome)]
        return replace(first, id=self.id, usage=self.usage, others=tuple(others))
