"""Answers that hold one or more candidate replies, each of which ends with a finish reason."""

from abc import abstractmethod
from collections import Counter, defaultdict
from dataclasses import replace

from proofbar.wire.replies.reader import Draft, ReplyReader
from proofbar.wire.replies.reply import Reply
from proofbar.wire.replies.shapes import Json
from proofbar.wire.tags import Showing


class CandidatesReader(ReplyReader):
    """Relays put a finish reason on any chunk, or on every one. So only the stream's end ends the text."""

    def __init__(self, showing: Showing | None) -> None:
        super().__init__(showing)
        self.drafts: dict[int, Draft] = defaultdict(lambda: Draft(showing))
        self.withheld: dict[int, object] = {}
        """The finish reasons that wait for text which is still held back."""
        self._finishes: Counter[int] = Counter()

    @abstractmethod
    def closing_event(self, index: int, text: str, finish: object) -> Json:
        """An event that carries a candidate's last text, and its finish reason if that was withheld."""

    @property
    def has_finished_once(self) -> bool:
        return bool(self.drafts) and all(self._finishes[index] == 1 for index in self.drafts)

    def note_finish(self, index: int, candidate: Json, field: str) -> None:
        if candidate.get(field):
            self._finishes[index] += 1
            self.withheld.pop(index, None)
            if self.drafts[index].passages[0].pending:
                self.withheld[index], self.edited = candidate[field], True
                candidate[field] = None

    def read_done(self) -> None:
        self.close("complete")

    def release(self) -> None:
        for index, draft in self.drafts.items():
            rest, finish = draft.passages[0].end(), self.withheld.pop(index, None)
            if rest or finish:
                self.inserted.append(self.closing_event(index, rest, finish))

    def reply(self) -> Reply:
        # A stream may end after the last finish reason, with no closing event.
        all_finished = bool(self._finishes) and len(self._finishes) == len(self.drafts)
        outcome = "complete" if self.outcome == "cut" and all_finished else self.outcome
        replies = [draft.reply(outcome) for _, draft in sorted(self.drafts.items())]
        first, *others = replies or [Reply(outcome)]
        return replace(first, id=self.id, usage=self.usage, others=tuple(others))
