"""The sentence that says what the agent has had, and roughly when."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from proofbar.body.cup import FROM_A_CUP, Verb
from proofbar.body.model import Had
from proofbar.body.state import State
from proofbar.notes.quoting import clipped, filled, quote
from proofbar.notes.words.body import BodyWords

MOST_NAMES = 4
_NAME_TOKENS = 12
_AGES = tuple(timedelta(hours=hours) for hours in (0.5, 1, 2.5, 6, 24))
"""The upper ends of the times that `HadWords.when` puts into words."""
_WITHIN_THE_HOUR = 1
_AS_GOOD_AS_FINISHED = 0.25


@dataclass(frozen=True)
class Tally:
    """What the agent knows that it had, newest last: each name, how it was taken, and how many."""

    items: tuple[tuple[str, Verb, int], ...]
    forgot_some: bool
    age: int
    spread: bool


def age_of(elapsed: timedelta) -> int:
    """Which of `HadWords.when` fits."""
    return bisect_left(_AGES, elapsed)


def tally(state: State) -> Tally | None:
    lost = {window.id for window in state.blackouts}
    known = [had for had in _causes(state) if had.blackout_id not in lost]
    if not known:
        return None
    cups: dict[tuple[str, Verb], float] = {}
    for had in known:
        cups[had.name, had.verb] = cups.pop((had.name, had.verb), 0) + had.cups
    first = age_of(state.at - min(had.first_at for had in _causes(state)))
    last = age_of(state.at - max(had.last_at for had in _causes(state)))
    spread = first > max(last, _WITHIN_THE_HOUR)
    return Tally(
        tuple((name, verb, int(count + _AS_GOOD_AS_FINISHED)) for (name, verb), count in cups.items()),
        forgot_some=len(known) < len(_causes(state)),
        age=last if spread else first,
        spread=spread,
    )


def sentence(had: Tally, words: BodyWords, most_names: int) -> str:
    """Where there is no room for every name, the largest amounts are named, and of those the newest."""
    named = sorted(had.items, key=lambda item: (item[1] in FROM_A_CUP, item[2]))[-most_names:]
    lists: dict[bool, list[str]] = {False: [], True: []}
    for name, verb, count in (item for item in had.items if item in named):
        eaten = verb not in (*FROM_A_CUP, "sup")
        amounts = words.had.helpings if eaten else words.had.bowls if verb == "sup" else words.had.cups
        quoted = quote(clipped(name, _NAME_TOKENS), words)
        lists[eaten].append(filled(amounts[min(count, len(amounts) - 1)], name=quoted))
    drinks, foods = lists[False], lists[True]
    if had.forgot_some or len(named) < len(had.items):
        (drinks or foods).append(words.had.more)
    drank = drinks and filled(words.had.drank, list=_listed(drinks, words))
    ate = foods and filled(words.had.ate, list=_listed(foods, words))
    what = filled(words.had.both, drank=drank, ate=ate) if drank and ate else drank or ate or ""
    return filled(
        words.had.spread if had.spread else words.had.together, what=what, when=words.had.when[had.age]
    )


def _causes(state: State) -> list[Had]:
    """Last night's cups explain a hangover. Listed with today's, they would read as drunk just now."""
    return [had for had in state.had if not had.left_hangover] or list(state.had)


def _listed(things: Sequence[str], words: BodyWords) -> str:
    return words.had.last_comma.join(filter(None, (words.had.comma.join(things[:-1]), things[-1])))
