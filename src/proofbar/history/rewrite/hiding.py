"""One walk through a chat: hidden exchanges go, and gap markers and notes take their places."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from proofbar.history.attempt import Attempt
from proofbar.history.chat import Chat
from proofbar.history.match.matcher import Match
from proofbar.history.match.merged import Share
from proofbar.history.note import Note
from proofbar.history.parse.exchanges import PERSONS_KINDS, Span, spans_of, text_of
from proofbar.history.rewrite.changes import Changes
from proofbar.history.rewrite.gaps import marker
from proofbar.history.words import HistoryWords


class LostLine(NamedTuple):
    """Hidden text that was taken out of a request."""

    attempt: int
    blackout_id: str
    is_reply: bool
    text: str


@dataclass
class Walk:
    chat: Chat
    changes: Changes
    words: HistoryWords
    notes: Mapping[int, Note]
    """By the id of the attempt that each is replayed for."""
    as_agent: bool

    lost: list[LostLine] = field(default_factory=list)
    hidden_items: set[int] = field(default_factory=set)
    unowned: list[Span] = field(default_factory=list)
    """The visible lines that are no recorded attempt's own, and so may hold copies."""
    markers: list[str] = field(default_factory=list)
    """Without their scraps, which are chat text."""
    added: list[str] = field(default_factory=list)
    _unmarked: dict[str, list[str]] = field(default_factory=dict)
    """By blackout, the lines that were cut since the last marker."""
    _noted: set[int] = field(default_factory=set)
    _last_cut: Span | None = None
    _last_words: Span | None = None

    def through(self, matches: Iterable[Match], continuation: Attempt | None) -> None:
        """`continuation` is the attempt being made, if it adds to the last exchange."""
        is_hiding = bool(self.chat.setting.gaps)
        special = {*self.chat.hidden, *self.notes}
        for match in matches:
            attempt, exchange = match.attempt, match.exchange
            if attempt is None or attempt.id in special or self._unmarked or match.shares:
                self._ask(match)
                self._answer(match)
                continue
            # Most of a chat: nothing to cut or add.
            for span in exchange.message:
                self._last_words = span
                if is_hiding and not _is_own(span, attempt):
                    self.unowned.append(span)
            if is_hiding and (len(exchange.answer) > 1 or not attempt.replies):
                self._find_unowned_answers(match, exchange.answer)
        self._mark_at_last_cut()
        if continuation:
            self._add_note(continuation)

    def _ask(self, match: Match) -> None:
        attempt, message = match.attempt, match.exchange.message
        is_hidden = attempt is not None and attempt.id in self.chat.hidden
        shown = []
        for span in message:
            if attempt and is_hidden and not self._stays(span, attempt, match):
                self._cut(span, attempt, is_reply=False)
                self._last_cut = span
                continue
            shown.append(span)
            if is_hidden or not (attempt and _is_own(span, attempt)):
                self.unowned.append(span)
        own = self._own(shown, attempt, is_hidden=is_hidden)
        if own and self._unmarked and not is_hidden:
            self._mark(own[0])
        if own:
            self._last_words = next((span for span in reversed(own) if span.line.kind != "file"), own[-1])
        if is_hidden:
            for index in set(match.exchange.asked).difference(span.item for span in message):
                self.changes.of[index].drop |= not "".join(self.chat.items[index].texts).strip()
        elif attempt:
            self._add_note(attempt)

    def _own(self, shown: list[Span], attempt: Attempt | None, *, is_hidden: bool) -> list[Span]:
        """The lines that a marker goes before and a note after."""
        records = self.chat.matcher.records
        recorded = (attempt.sober_lines if is_hidden else records.persons_lines(attempt)) if attempt else ()
        own = [span for span in shown if span.line.among(recorded)]
        if own or is_hidden:
            return own
        written = [span for span in shown if span.line.kind in PERSONS_KINDS]
        # After a compaction inside a tool loop, the summary is all that is left of the message.
        return [span for span in written if not self._is_open(span)] or (shown if attempt else [])

    def _is_open(self, span: Span) -> bool:
        line = span.line
        return line.among(self.chat.matcher.records.open_lines) or line.among(self.chat.injected.open_lines)

    def _stays(self, span: Span, attempt: Attempt, match: Match) -> bool:
        """Whether a line outlives its hidden exchange, because it is the app's or was first given sober."""
        line, exchange = span.line, match.exchange
        if line.kind == "instruction" or line.among(attempt.sober_lines):
            return True
        if line.kind == "context":
            return exchange.place == 0
        if line.among(attempt.user_lines):
            # Its words cannot be told from the card that stands with them.
            return attempt.is_mixed and exchange.place == 0 and self.chat.is_unlabelled
        if self._is_open(span) or (self.chat.is_unlabelled and self.chat.side_prompt):
            return True
        # An edit replaces words. Beside a whole message, another message is the app's.
        own = [each for each in exchange.message if each.line.among(attempt.user_lines)]
        is_whole = len(own) >= len(self.chat.matcher.records.persons_lines(attempt)) > 0
        return line.kind in ("words", "quote") and is_whole and all(each.item != span.item for each in own)

    def _answer(self, match: Match) -> None:
        items, attempt = self.chat.items, match.attempt
        if attempt is None:
            self._find_unowned_answers(match, match.exchange.answer)
            if any(items[index].role == "assistant" for index in match.exchange.answer):
                self._mark_at_last_cut()
            return
        for share in match.shares or [Share(attempt, index) for index in match.exchange.answer]:
            if share.attempt.id in self.chat.hidden:
                self._cut_share(share)
                continue
            if items[share.item].role == "assistant":
                self._mark_at_last_cut()
            self._add_note(share.attempt)
            self._find_unowned_answers(match, [] if share.span else [share.item])

    def _cut_share(self, share: Share) -> None:
        item, edit = self.chat.items[share.item], self.changes.of[share.item]
        spans = (
            [share.span] if share.span else spans_of(self.chat.items, self.chat.matcher.reader, share.item)
        )
        if item.role == "user":
            staying = [span for span in spans if span.line.kind == "instruction" or self._is_open(span)]
            self.unowned += staying
            spans = [span for span in spans if span not in staying]
        else:
            edit.drop, edit.drop_reasoning = edit.drop or not share.span, True
        self._lose(share.item, share.attempt)
        for span in spans:
            self._cut(span, share.attempt, is_reply=item.role == "assistant")

    def _find_unowned_answers(self, match: Match, indexes: Iterable[int]) -> None:
        """A known reply is left whole. What follows it in the model's role, or is a prefill, is the app's."""
        items, attempts = self.chat.items, match.attempts()
        for index in indexes if self.chat.setting.gaps else ():
            role, is_first = items[index].role, index == match.exchange.answer[0]
            if role == "user" or (
                role == "assistant" and not (is_first and any(a.replies for a in attempts))
            ):
                spans = spans_of(items, self.chat.matcher.reader, index)
                self.unowned += [s for s in spans if not any(s.line.among(a.reply_lines) for a in attempts)]

    def _cut(self, span: Span, attempt: Attempt, *, is_reply: bool) -> None:
        self.changes.cut(span)
        lines = self._lose(span.item, attempt)
        if span.line.kind in ("words", "quote"):
            lines.append(text := text_of(self.chat.items, span))
            self.lost.append(LostLine(attempt.id, attempt.blackout_id, is_reply, text))

    def _lose(self, index: int, attempt: Attempt) -> list[str]:
        self.hidden_items.add(index)
        return self._unmarked.setdefault(attempt.blackout_id, [])

    def _add_note(self, attempt: Attempt) -> None:
        note = self.notes.get(attempt.id)
        if note and note.text and self._last_words and attempt.id not in self._noted:
            self._noted.add(attempt.id)
            self.added.append(note.text)
            self.changes.insert(self._last_words, note.text, before=False)

    def _mark_at_last_cut(self) -> None:
        """With no visible message after it, a marker takes the place of the last one that was cut."""
        if self._unmarked and self._last_cut:
            self._last_words = self._last_cut
            self._mark(self._last_cut)

    def _mark(self, span: Span) -> None:
        gaps = [(self.chat.setting.gaps[id_], lines) for id_, lines in self._unmarked.items()]
        text = self.words.gap_for_others
        if self.as_agent:
            text = "\n".join(marker(gap, lines, self.words) for gap, lines in gaps)
            self.markers += [marker(gap, (), self.words) for gap, _ in gaps]
        self.added.append(text)
        self.changes.insert(span, text, before=True)
        self._unmarked, self._last_cut = {}, None


def _is_own(span: Span, attempt: Attempt) -> bool:
    return span.line.among(attempt.user_lines) and span.line.fingerprint not in attempt.quoting_lines
