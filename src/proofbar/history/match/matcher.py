"""Choosing one attempt for each exchange, or none."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from proofbar.history.attempt import Attempt
from proofbar.history.match import signals
from proofbar.history.match.merged import Share, separate_messages, share_answer
from proofbar.history.match.signals import Evidence
from proofbar.history.parse.exchanges import Exchange
from proofbar.history.parse.passages import SHORTEST_SUMMARY
from proofbar.history.parse.texts import Reader
from proofbar.history.records import NEAR, Records
from proofbar.wire.requests import Item

_BY_ITS_REPLY = Evidence(own_reply=True)
_LONGEST_RUN = 64


class Match(Struct, gc=False):
    exchange: Exchange
    attempt: Attempt | None = None
    evidence: Evidence | None = None
    shares: Sequence[Share] = ()
    """Who gave which part of its answer, if that was not `attempt` alone."""

    def attempts(self) -> list[Attempt]:
        """Oldest first."""
        if not self.shares:
            return [self.attempt] if self.attempt else []
        by_id = {each.id: each for each in (self.attempt, *(share.attempt for share in self.shares)) if each}
        return [by_id[id_] for id_ in sorted(by_id)]


@dataclass(frozen=True)
class Matcher:
    items: Sequence[Item]
    reader: Reader
    records: Records
    blackouts: Collection[str] = ()
    """The ids of those that are not over."""
    chat: int = 0
    head: int = 0
    """The first line of the request."""
    has_card: bool = False
    """The request starts with a system prompt."""
    summary_lines: Collection[int] = ()

    def hides(self, attempt: Attempt | None) -> bool:
        return attempt is not None and attempt.blackout_id in self.blackouts

    def match(self, exchanges: Sequence[Exchange], *, ends_open: bool) -> list[Match]:
        """With `ends_open`, a last message with no answer is the one being answered, and is left alone."""
        owners = [self._reply_owners(exchange) for exchange in exchanges]
        present = {turn[0].turn for each in owners for turn in each}
        rows: list[tuple[Exchange, list[list[Attempt]]]] = []
        for exchange, turns in zip(exchanges, owners, strict=True):
            if len(exchange.message) > 1:
                owner, is_open = turns[0][-1] if turns else None, ends_open and exchange is exchanges[-1]
                *earlier, exchange = separate_messages(
                    exchange, owner, self.records, present, is_open=is_open
                )
                rows += [(each, []) for each in earlier]
            rows.append((exchange, turns))
        matches = [Match(exchange) for exchange, _ in rows]
        previous: list[Attempt | None] = [None]
        for _, turns in rows:
            previous.append(turns[-1][-1] if turns else previous[-1])
        following: Attempt | None = None
        # From the end, since each attempt records the one before it.
        for at in reversed(range(len(rows) - (ends_open and not rows[-1][0].answer))):
            match, turns = matches[at], rows[at][1]
            if len(turns) == 1 == len(turns[0]) and _is_as_recorded(match.exchange, turns[0][0]):
                match.attempt = following = turns[0][0]
                match.evidence = _BY_ITS_REPLY
                continue
            self._choose(matches, at, turns, present, previous[at], following)
            if attempt := match.attempt:
                present.add(attempt.turn)
                if len(turns) > 1 or not _is_as_recorded(match.exchange, attempt):
                    match.shares = self._shares(match.exchange, attempt, turns, present, following)
                following = attempt
        # An unanswered message that turns out to be new is part of the one being answered.
        while ends_open and matches[1:] and not (matches[-2].attempt or matches[-2].exchange.asked):
            if matches[-2].exchange.place != (last := matches[-1]).exchange.place or last.attempt:
                break
            message = matches.pop(-2).exchange.message + last.exchange.message
            last.exchange = replace(last.exchange, message=message)
        return matches

    def _reply_owners(self, exchange: Exchange) -> list[list[Attempt]]:
        owners = signals.reply_owners(exchange, self.records)
        if not (owners and self.hides(first := owners[0][0])):
            return owners
        # The model may have parroted a greeting or an example, or end every reply in the same status block.
        has_other_start = len(owners) == 1 and _starts_otherwise(exchange, first)
        if has_other_start or self._is_open_text(exchange):
            return owners if signals.shared_spans(exchange.message, first, self.records) else []
        return owners

    def _is_open_text(self, exchange: Exchange) -> bool:
        lines = [line for reply in exchange.replies for line in reply.lines]
        lines = lines or [span.line for span in exchange.words()]
        return not exchange.calls and all(line.fingerprint in self.records.open_lines for line in lines)

    def _choose(
        self,
        matches: list[Match],
        at: int,
        turns: list[list[Attempt]],
        present: set[int],
        previous: Attempt | None,
        following: Attempt | None,
    ) -> None:
        records, exchange = self.records, matches[at].exchange
        ancestors = self._missing_ancestors(following, present, turns)
        if not turns and ancestors and _fits_both_sides(exchange, ancestors[0]):
            # Nothing could outrank it, and a long run of like exchanges would be weighed over and over.
            candidates = ancestors[:1]
        else:
            candidates = self._candidates(exchange, turns, present, previous, ancestors)
        options, last_tries = [], {each.turn: each.id for each in sorted(candidates, key=attrgetter("id"))}
        words, is_decided = exchange.words(), following is not None and len(candidates) == 1
        for attempt in candidates:
            shared = signals.shared_spans(words, attempt, records)
            after_previous, run = (0, 0) if is_decided else self._descent(matches, at, attempt, previous)
            evidence = Evidence(
                own_reply=bool(turns),
                message=bool(shared),
                reply_lines=signals.shared_reply_lines(exchange, attempt),
                before_next=_closeness(attempt, ancestors),
                after_previous=after_previous,
                run=run,
                whole_message={span.line.fingerprint for span in shared} == {*records.persons_lines(attempt)},
                same_chat=attempt.chat == self.chat,
                same_place=attempt.place == exchange.place,
                latest=attempt is records.latest,
                hidden=self.hides(attempt) and attempt.id == last_tries[attempt.turn],
            )
            if signals.is_enough(evidence, shared, has_next=following is not None) or self._is_rewritten(
                exchange, evidence, previous, following
            ):
                options.append((evidence, attempt.id))
        if options:
            matches[at].evidence, best = max(options)
            matches[at].attempt = records.by_id[best]

    def _candidates(
        self,
        exchange: Exchange,
        turns: list[list[Attempt]],
        present: set[int],
        previous: Attempt | None,
        ancestors: list[Attempt],
    ) -> list[Attempt]:
        records, words = self.records, exchange.words()
        if turns:
            if signals.shared_spans(words, turns[0][-1], records):
                return turns[0]
            # The reply may have been added to an earlier one, or its own message deleted.
            earlier = self._missing_ancestors(turns[0][-1], present, [])
            return [each for each in earlier if signals.shared_spans(words, each, records)][:1] or turns[0]
        found = [
            *records.under(records.by_message, signals.message_keys(words)),
            *ancestors,
            *(records.children(previous) if previous else ()),
        ]
        return list({each.id: each for each in found if each.turn not in present}.values())

    def _missing_ancestors(
        self, attempt: Attempt | None, present: set[int], own: list[list[Attempt]]
    ) -> list[Attempt]:
        """Back to the first that another exchange is known to be."""
        missing, here = [], {turn[0].turn for turn in own}
        for ancestor in self.records.ancestors(attempt) if attempt else ():
            if ancestor.turn in present and ancestor.turn not in here:
                break
            missing.append(ancestor)
        return missing

    def _descent(
        self, matches: list[Match], at: int, attempt: Attempt, previous: Attempt | None
    ) -> tuple[int, int]:
        """`Evidence.after_previous` and `Evidence.run`."""
        records, run, skipped = self.records, 0, 0
        for ancestor in records.ancestors(attempt, _LONGEST_RUN):
            if previous and ancestor.turn == previous.turn:
                return max(1, NEAR - skipped), run
            earlier = matches[at - run - 1].exchange if at > run else None
            if earlier and _has_message(earlier, ancestor):
                run, attempt = run + 1, ancestor
            elif (skipped := skipped + 1) >= NEAR:
                break
        before = matches[at - run - 1].exchange.last_line if at > run else 0
        opened_the_chat = not (previous or attempt.parent) and attempt.before == before
        opened_the_chat &= attempt.place >= matches[at - run].exchange.place
        return opened_the_chat * max(1, NEAR - skipped), run

    def _is_rewritten(
        self, exchange: Exchange, evidence: Evidence, previous: Attempt | None, following: Attempt | None
    ) -> bool:
        """Both sides of a hidden exchange were edited, so only its neighbours still know it."""
        is_last = previous and exchange.answer and evidence.after_previous == NEAR
        is_between = evidence.before_next if following else is_last
        # At the head of a chat, unknown text is a card or a summary, unless it is one short reply.
        is_short_reply = not exchange.message and sum(r.size for r in exchange.replies) < SHORTEST_SUMMARY
        fits = evidence.hidden and is_between and (previous or is_short_reply)
        return bool(fits) and not self._is_open_text(exchange)

    def _shares(
        self,
        exchange: Exchange,
        attempt: Attempt,
        turns: list[list[Attempt]],
        present: set[int],
        following: Attempt | None,
    ) -> list[Share]:
        told = [turn[-1] for turn in turns if turn[0].turn != attempt.turn]
        missing = [each for each in self._missing_ancestors(following, present, []) if each.id > attempt.id]
        others = {each.id: each for each in (*told, *missing)}
        pending = [attempt, *others.values()]
        while pending and len(others) < _LONGEST_RUN:
            added = [each for each in self.records.children(pending.pop()) if not each.user_lines]
            pending += [each for each in added if each.id not in others and each.turn not in present]
            others |= {each.id: each for each in pending if each is not attempt}
        if not others:
            return []
        lost = next((each for each in missing if self.hides(each) and each not in told), None)
        shares = share_answer(self.items, self.reader, exchange, attempt, list(others.values()), lost)
        present.update(share.attempt.turn for share in shares)
        return shares if any(share.attempt is not attempt for share in shares) else []


def _is_as_recorded(exchange: Exchange, attempt: Attempt) -> bool:
    """It holds the attempt's message, and no reply or call but the attempt's own."""
    for reply in exchange.replies:
        if reply.exact not in attempt.replies:
            return False
    return _has_message(exchange, attempt) and (not exchange.calls or {*exchange.calls} <= {*attempt.calls})


def _has_message(exchange: Exchange, attempt: Attempt) -> bool:
    return any(span.line.among(attempt.user_lines) for span in exchange.message)


def _fits_both_sides(exchange: Exchange, attempt: Attempt) -> bool:
    lines = [line for reply in exchange.replies for line in reply.lines]
    has_reply = bool(lines) and all(line.among(attempt.reply_lines) for line in lines)
    return has_reply and _has_message(exchange, attempt)


def _starts_otherwise(exchange: Exchange, attempt: Attempt) -> bool:
    lines = (line for reply in exchange.replies for line in reply.lines if line.kind == "words")
    if exchange.calls or not exchange.message or (line := next(lines, None)) is None:
        return False
    return not line.among(attempt.reply_lines) and set(line.long).isdisjoint(attempt.reply_clauses)


def _closeness(attempt: Attempt, ancestors: list[Attempt]) -> int:
    """Another swipe of an ancestor's turn counts a little less than the ancestor itself."""
    for distance, ancestor in enumerate(ancestors):
        if ancestor.turn == attempt.turn:
            return 2 * (NEAR - distance) + (ancestor is attempt)
    return 0
