"""Masking copies of hidden text, in any layout. JSON stays JSON, since no mask reaches past a string."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import NamedTuple

from proofbar.history.attempt import Attempt
from proofbar.history.match.matcher import Matcher
from proofbar.history.parse.letters import INNER, LONG, edges_of, unstyled, words_in
from proofbar.history.parse.texts import Clause

MASK = "[…]"
_REACH = 300
"""How many characters of labels and punctuation may lie between two messages of a copied chat."""
_WITHIN_A_LINE = re.compile(r'[^\n"\\\[\]{}<>|]{0,8}')
_LABEL_END = re.compile(r"""["'\\\]*]{0,4} ?[:：]""")
_JSON_VALUE = re.compile(r"true|false|null|[\d+\-eE]+")


class Copy(NamedTuple):
    start: int
    end: int
    attempt: Attempt
    is_reply: bool


@dataclass(frozen=True)
class Masker:
    """Finds the copies in one request's texts."""

    matcher: Matcher
    before: int
    """Only attempts before this id count, so a tool loop is masked alike from its start to its end."""
    removed_lines: Collection[tuple[int, int]]
    """What this request adds to the records' own."""
    answered: Collection[int] = ()
    """The person's newest clauses, where they share a line with a copy."""

    def copies_in(self, text: str) -> list[Copy]:
        reader, hidden_keys = self.matcher.reader, self.matcher.records.hidden_keys
        clauses = reader.clauses(text)
        if hidden_keys.isdisjoint(clauses.keys):
            return []
        each = tuple(inner for clause in clauses.each for inner in self._parted(text, clause))
        owners = [self._owner(clause) if not hidden_keys.isdisjoint(clause.keys) else None for clause in each]
        sober = [self._was_said_sober(clause) for clause in each]
        masked = [
            bool(owner) and not is_sober and clause.size >= LONG and not _is_bare_value(text, clause)
            for clause, owner, is_sober in zip(each, owners, sober, strict=True)
        ]
        for owner, run in groupby(range(len(each)), key=lambda at: each[at].size < LONG and owners[at]):
            # Several short clauses of one message, in a row, are as telling as a long one.
            ats = list(run)
            if owner and sum(each[at].size for at in ats) >= LONG and not all(sober[at] for at in ats):
                masked[ats[0] : ats[-1] + 1] = [not _is_structure(text, each[at]) for at in ats]
        after = _reached(each, masked, sober, owners, range(len(each)))
        ahead = _reached(each, masked, sober, owners, reversed(range(len(each))))
        copies: list[Copy] = []
        for at, (clause, owner) in enumerate(zip(each, owners, strict=True)):
            if not owner:
                continue
            goes_on = (
                bool(copies) and _WITHIN_A_LINE.fullmatch(text, copies[-1].end, clause.start) is not None
            )
            if not masked[at] and clause.size < LONG:
                is_near = (at in after) + (at in ahead) > sober[at]
                masked[at] = goes_on or (is_near and not _is_structure(text, clause))
            if masked[at]:
                start = copies.pop().start if goes_on else clause.start
                copies.append(Copy(start, clause.end, *owner))
        return copies

    def _parted(self, text: str, clause: Clause) -> list[Clause]:
        """The hidden clauses inside one, as in "Sam said … yesterday". With none, the clause itself."""
        hidden_keys, of = self.matcher.records.hidden_keys, self.matcher.reader.fingerprinter.of
        if hidden_keys.isdisjoint(clause.starts) or self._owner(clause) or self._was_said_sober(clause):
            return [clause]
        letters, words = words_in(unstyled(text[clause.start : clause.end]))
        ends = list(
            zip([*(at for at, _, _ in words[1:]), len(letters)], (end for *_, end in words), strict=True)
        )
        found: list[Clause] = []
        for key, (at, start, _) in zip(clause.starts, words, strict=False):
            if key in hidden_keys and not (found and clause.start + start < found[-1].end):
                tries = (
                    Clause(clause.start + start, clause.start + end, until - at, (of(letters[at:until]),))
                    for until, end in reversed(ends)
                    if until - at >= INNER
                )
                # A copy that trails off is known by how it starts.
                edges = edges_of(letters[at:])[:1] if text.startswith(("…", "..."), clause.end) else ()
                shortened = Clause(clause.start + start, clause.end, len(letters) - at, (*map(of, edges),))
                found += islice(filter(self._owner, chain(tries, [shortened])), 1)
        return found or [clause]

    def _owner(self, clause: Clause) -> tuple[Attempt, bool] | None:
        """The hidden attempt that first wrote it, and whether in its reply."""
        records, keys = self.matcher.records, set(clause.keys)
        for attempt in filter(self._is_hidden, records.under(records.by_reply, keys)):
            if not (keys.isdisjoint(attempt.reply_clauses) and keys.isdisjoint(attempt.reply_scraps)):
                return attempt, True
        for attempt in filter(self._is_hidden, records.under(records.by_message, keys)):
            for line, clauses in zip(attempt.user_lines, attempt.user_clauses, strict=True):
                whose = (attempt.turn, line)
                is_apps = whose in records.removed_lines or whose in self.removed_lines
                if not (is_apps or keys.isdisjoint(clauses)):
                    return attempt, False
        return None

    def _is_hidden(self, attempt: Attempt) -> bool:
        return attempt.id < self.before and self.matcher.hides(attempt)

    def _was_said_sober(self, clause: Clause) -> bool:
        records, key = self.matcher.records, clause.keys[0]
        if key in self.answered or any(map(self._is_sober, records.under(records.by_reply, [key]))):
            return True
        is_retold = False
        for each in records.under(records.by_message, [key]):
            # To be told again, the model must have heard it.
            is_heard = each.replies or each.calls or not is_retold
            if self._is_sober(each) and is_heard and key not in each.quoting_lines:
                return True
            is_retold |= self.matcher.hides(each)
        return False

    def _is_sober(self, attempt: Attempt) -> bool:
        return attempt.id < self.before and not self.matcher.hides(attempt)


def _reached(
    clauses: tuple[Clause, ...],
    masked: list[bool],
    sober: list[bool],
    owners: list[tuple[Attempt, bool] | None],
    order: Iterable[int],
) -> set[int]:
    """The hidden clauses that a masked one leads to, in this order, with no long sober one between."""
    reached, last = set(), None
    for at in order:
        clause = clauses[at]
        if last and max(clause.start - last.end, last.start - clause.end) > _REACH:
            last = None
        if masked[at]:
            last = clause
        elif sober[at] and clause.size >= LONG:
            last = None
        elif last and owners[at]:
            reached.add(at)
            last = clause
    return reached


def _is_structure(text: str, clause: Clause) -> bool:
    """A speaker's name, a key or a bare JSON value, which a hidden word may happen to equal."""
    return _is_bare_value(text, clause) or _LABEL_END.match(text, clause.end) is not None


def _is_bare_value(text: str, clause: Clause) -> bool:
    if text.endswith('"', 0, clause.start) or not _JSON_VALUE.fullmatch(text, clause.start, clause.end):
        return False
    # A long number may be a secret, such as a door code, so it stays only where JSON needs a value.
    return clause.size < LONG or text.endswith(('":', '": '), 0, clause.start)
