"""Which take each exchange of a request is.

Most are found at once by their whole print. For the rest, every take that shares a clue is weighed,
and the best line-up is chosen for the request as a whole, so that neighbours vouch for each other.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from msgspec import Struct

from proofbar.history.clues import Clue, edges, openings
from proofbar.history.exchanges import Exchange, is_apps, slot_after
from proofbar.history.line_up import DECISIVE, ENOUGH, Match, line_up
from proofbar.history.pieces import Cutter
from proofbar.history.takes import Find, Memory, Take

# What each kind of agreement is worth: tool-call ids first, then the reply, then the message.
CALL = DECISIVE
REPLY, REPLY_IN_PART, COMMON_REPLY = 8.0, 4.0, 2.0
MESSAGE, COMMON_MESSAGE, MESSAGE_IN_PART = 3.0, 2.0, 1.5
SAME_HISTORY, SAME_REPLY_BEFORE, FOLLOWS_MERGED_TURN = 3.0, 1.0, 2.0
ANOTHER_CHAT = -1.5
UNANSWERED = -7.0
"""A continuation whose own reply is not there must lose to the take that it carried on from."""
AT_THE_HEAD = 1.0
"""Lent to a hidden turn at the head of a window, where it has lost what came before."""
CERTAIN = 6.0
_LATEST_TURN, _OPENED_THE_CHAT, _TIE_HIDES = 0.2, 0.2, 0.1


@dataclass(frozen=True)
class Search:
    """All that a request's turns are recognised with."""

    cutter: Cutter
    find: Find
    memory: Memory
    windows: Collection[str]
    """The blackouts that are not over."""
    chat: int

    def hides(self, take: Take | None) -> bool:
        return take is not None and take.window in self.windows

    def takes(self, clues: Collection[int]) -> list[Take]:
        found = self.find(clues)
        by_id = {take.id: take for clue in clues for take in found.get(clue, ())}
        return [by_id[id_] for id_ in sorted(by_id)]


class _Traces(Struct):
    said: dict[int, bool]
    """Each line, and whether it is distinctive."""
    heard: dict[int, bool]
    starts: dict[int, bool]
    clues: list[int]


def match(search: Search, exchanges: Sequence[Exchange]) -> list[Match | None]:
    """The last exchange is matched only if it holds an answer."""
    count = len(exchanges) - (not exchanges[-1].answered)
    matches = exact_matches(search, exchanges[:count])
    unknown = next((at for at, found in enumerate(matches) if found), count)
    strangers = max(
        (at + 1 for at in range(unknown) if exchanges[at].history in search.memory.strangers), default=0
    )
    if doubtful := [at for at in range(strangers, count) if matches[at] is None]:
        _weigh(search, exchanges, doubtful, matches)
    return matches + [None] * (len(exchanges) - count)


def exact_matches(search: Search, exchanges: Sequence[Exchange]) -> list[Match | None]:
    found = search.find([exchange.whole for exchange in exchanges])
    sole: list[Take | None] = []
    for exchange in exchanges:
        takes = found.get(exchange.whole)
        sole.append(takes[-1] if takes and (len(takes) == 1 or len({t.turn for t in takes}) == 1) else None)
    matches: list[Match | None] = []
    for earlier, take, later in zip([None, *sole], sole, [*sole[1:], None], strict=False):
        if take is None or (earlier and take.parent != earlier.turn) or (later and later.parent != take.turn):
            matches.append(None)
        else:
            # While anything is hidden, a sober turn with no neighbour to vouch for it may be a double.
            matches.append(Match(take, exact=True) if earlier or later or not search.windows else None)
    return matches


def _weigh(
    search: Search, exchanges: Sequence[Exchange], doubtful: list[int], matches: list[Match | None]
) -> None:
    traces = {at: _traces(search, exchanges[at]) for at in doubtful}
    search.find([clue for each in traces.values() for clue in each.clues])
    options = [[found] if found else [] for found in matches]
    for at in reversed(doubtful):
        clues = traces[at].clues
        if search.windows and at + 1 < len(options):
            # A turn whose message and reply were both rewritten is known only to the turn after it.
            later = sorted(options[at + 1], key=lambda option: option.score)[-1:]
            clues = clues + [
                Clue.HEARD.of(option.take.before)
                for option in later
                if search.hides(option.take) or option.take.gaps
            ]
        is_last = at + 1 == len(matches)
        options[at] = _options(
            search, exchanges[at], traces[at], search.takes(clues), first=at == 0, last=is_last
        )
    matches[:] = line_up(options, exchanges)


def _traces(search: Search, exchange: Exchange) -> _Traces:
    cutter, moving = search.cutter, search.memory.moving
    said = {p.print: p.distinctive for p in cutter.pieces(*exchange.asked) if not is_apps(p, moving)}
    replies = [index for index in exchange.answered if cutter.items[index].role == "assistant"]
    heard = {piece.print: piece.distinctive for piece in cutter.pieces(*replies)}
    starts = {start: bool(at) for index in replies for at, start in enumerate(openings(cutter, index))}
    clues = [
        exchange.whole,
        Clue.CHAIN.of(exchange.chain),
        Clue.AFTER.of(exchange.before),
        *Clue.CALL.each(edges(exchange.calls)),
        *Clue.SAID.each((exchange.message, *edges(list(said)))),
        *Clue.HEARD.each((*edges(exchange.replies), *edges(list(heard)), *edges(list(starts)))),
    ]
    return _Traces(said, heard, starts, clues)


def _options(
    search: Search, exchange: Exchange, traces: _Traces, takes: list[Take], *, first: bool, last: bool
) -> list[Match]:
    chain = Clue.CHAIN.of(exchange.chain)
    same_history = () if first else {take.id for take in search.find([chain]).get(chain, ())}
    replies, calls = set(exchange.replies), set(exchange.calls)
    # A reply that several turns gave names none of them.
    givers = {take.turn for take in takes if not replies.isdisjoint(take.replies)}
    latest = next(reversed(search.memory.tips), 0)
    asked_here = {take.turn for take in takes if take.said and take.said[-1] in traces.said}
    places = {
        take.id: SAME_HISTORY * (take.id in same_history)
        + SAME_REPLY_BEFORE * (take.before == exchange.before != 0)
        for take in takes
    }
    # A continuation stands where its turn does, even if the app had rearranged what came before it.
    turn_places = {take.turn: places[take.id] for take in sorted(takes, key=lambda take: places[take.id])}
    options = []
    for take in takes:
        answer = CALL * (not calls.isdisjoint(take.calls)) + _reply_score(
            take, replies, traces, rare=len(givers) < 2
        )
        score = answer + _message_score(take, exchange, traces, search.memory)
        hidden = search.hides(take)
        score += AT_THE_HEAD * (hidden and first and score < ENOUGH and not _is_stray(traces, search.memory))
        score += turn_places[take.turn] if take.slot < 0 else places[take.id]
        score += FOLLOWS_MERGED_TURN * (len(exchange.asked) > 1 and {take.parent, take.turn} <= asked_here)
        score += _OPENED_THE_CHAT * (first and not last and take.opened_chat)
        score += UNANSWERED * (take.slot < 0 and take.slot == slot_after(exchange, take.turn))
        score += ANOTHER_CHAT * (0 != take.chat != search.chat != 0)
        score += _LATEST_TURN * (last and take.turn == latest) + _TIE_HIDES * hidden
        options.append(Match(take, score, answers=answer > 0))
    return options


def _reply_score(take: Take, replies: set[int], traces: _Traces, *, rare: bool) -> float:
    if shared := len(replies.intersection(take.replies)):
        distinctive = any(traces.heard.values()) or any(traces.starts.values())
        # Of a turn's takes, the one that holds the most of these replies and no others is the best.
        fit = (shared - 1) / len(replies) - 0.01 * (len(take.replies) > shared)
        return (REPLY if rare and distinctive else COMMON_REPLY + 0.5 * distinctive) + fit
    agreements = [traces.heard[line] for line in take.heard if line in traces.heard]
    agreements += [traces.starts[start] for start in take.openings if start in traces.starts]
    if not agreements:
        return 0.0
    fit = 0.001 * min(len(agreements), 50)
    return (REPLY_IN_PART if any(agreements) and rare else COMMON_REPLY - 0.25) + fit


def _message_score(take: Take, exchange: Exchange, traces: _Traces, memory: Memory) -> float:
    own = [line for line in take.said if line not in memory.moving]
    shared = [traces.said[line] for line in own if line in traces.said]
    if take.message == exchange.message or (shared and len(shared) == len(own)):
        return (MESSAGE if any(shared) else COMMON_MESSAGE) + 0.25 * (take.message == exchange.message)
    return (MESSAGE_IN_PART + 1.3 * any(shared)) if shared else 0.0


def _is_stray(traces: _Traces, memory: Memory) -> bool:
    """A greeting or a summary: its words are of no turn, or the model has seen them outside any."""
    return all(line in memory.strays for line in (*traces.said, *traces.heard))
