"""Choosing one take for each exchange, or none, so that the request as a whole makes the most sense."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from operator import itemgetter

from msgspec import Struct

from proofbar.history.exchanges import Exchange
from proofbar.history.takes import Take

ENOUGH = 2.75
"""A match that scores less, its neighbours' support included, is worse than none."""
DECISIVE = 16.0
NEIGHBOUR = 2.0
NEAR_NEIGHBOUR = 1.25
"""The turns between the two were deleted, or merged into one of them."""
OUT_OF_ORDER = -1.0


class Match(Struct, gc=False):
    take: Take
    score: float = DECISIVE
    exact: bool = False
    """The exchange is just as it was filed, so it holds nothing of another turn."""
    answers: bool = True
    """The exchange holds some of the take's own answer."""


_Path = tuple[float, Match | None, "_Path | None"]
_total = itemgetter(0)


def line_up(options: Iterable[list[Match]], exchanges: Sequence[Exchange]) -> list[Match | None]:
    """Viterbi's algorithm. Each exchange's options come oldest first, and of equals the latest wins."""
    skipped: _Path = (0.0, None, None)
    by_turn: dict[int, _Path] = {}
    previous: list[Match] = []
    for choices in options:
        follows_exactly, previous = _is_exact(choices) and _is_exact(previous), choices
        if follows_exactly:
            # Most of a long chat. Two exact matches in a row are neighbours, so there is nothing to weigh.
            (best,), (choice,) = by_turn.values(), choices
            by_turn = {choice.take.turn: (best[0] + NEIGHBOUR + choice.score - ENOUGH, choice, best)}
            skipped = (best[0], None, best)
            continue
        earlier, turns = by_turn, sorted(by_turn)
        in_order = list(accumulate((earlier[turn] for turn in turns), _better, initial=skipped))
        best, by_turn = in_order[-1], {}
        for choice in choices:
            take, path = choice.take, in_order[bisect_right(turns, choice.take.turn)]
            ways = [(path[0], path), (best[0] + OUT_OF_ORDER, best)]
            for far, forebear in enumerate(take.forebears):
                if linked := earlier.get(forebear):
                    ways.append((linked[0] + (NEAR_NEIGHBOUR if far else NEIGHBOUR), linked))
            total, path = max(ways, key=_total)
            step = (total + choice.score - ENOUGH, choice, path)
            by_turn[take.turn] = _better(by_turn.get(take.turn, step), step)
        skipped = (best[0], None, best)
    best = max([*reversed(by_turn.values()), skipped], key=_total)
    chosen = []
    while (before := best[2]) is not None:
        chosen.append(best[1])
        best = before
    return _without_doubles(chosen[::-1], exchanges)


def _is_exact(choices: list[Match]) -> bool:
    return len(choices) == 1 and choices[0].exact


def _better(first: _Path, second: _Path) -> _Path:
    return second if second[0] >= first[0] else first


def _without_doubles(matches: list[Match | None], exchanges: Sequence[Exchange]) -> list[Match | None]:
    """An exchange that only repeats one side of a turn that is here in full is not that turn."""
    best: dict[int, tuple[float, Exchange]] = {}
    for found, exchange in zip(matches, exchanges, strict=False):
        if found and (found.take.turn not in best or found.score > best[found.take.turn][0]):
            best[found.take.turn] = (found.score, exchange)

    def is_double(found: Match, exchange: Exchange) -> bool:
        winner = best[found.take.turn][1]
        if winner is exchange or found.score >= DECISIVE:
            return False
        if exchange.replies == winner.replies:
            return exchange.message != winner.message
        return not found.answers or exchange.message == winner.message

    return [
        None if found is None or is_double(found, exchange) else found
        for found, exchange in zip(matches, exchanges, strict=False)
    ]
