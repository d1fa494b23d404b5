"""The sentences that say what the agent has had, and roughly when: one for cups and one for food."""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from proofbar.body.cup import FROM_A_CUP, Verb
from proofbar.body.model import Had
from proofbar.body.state import State
from proofbar.notes.quoting import clipped, filled, quote
from proofbar.notes.words.body import BodyWords

_MOST_NAMES = 3
_NAME_TOKENS = 12
_AGES = tuple(timedelta(hours=hours) for hours in (0.5, 1, 2.5, 6, 24))
"""The upper ends of the times that `HadWords.when` puts into words."""
_ONE_SITTING = timedelta(minutes=30)
_RECENT = timedelta(hours=1)
_AS_GOOD_AS_FINISHED = 0.25


class _Item(NamedTuple):
    name: str
    verb: Verb
    amount: int


def when(elapsed: timedelta, words: BodyWords) -> str:
    return words.had.when[bisect_left(_AGES, elapsed)]


def sentences(state: State, words: BodyWords, *, food: bool) -> list[str]:
    """The ways to say it, each with fewer names than the last. There are none if it knows of nothing."""
    of_the_kind = [had for had in state.had if (had.verb not in FROM_A_CUP) == food]
    # Last night's cups explain a hangover. Listed with today's, they would read as drunk just now.
    causes = [had for had in of_the_kind if not had.left_hangover] or of_the_kind
    lost = {blackout.id for blackout in state.blackouts}
    known = [had for had in causes if had.blackout_id not in lost]
    if not known or not words.had.together:
        return []
    first, last = min(had.first_at for had in causes), max(had.last_at for had in causes)
    spread = last - first > _ONE_SITTING and state.at - first > _RECENT
    wording, time = (words.had.spread, last) if spread else (words.had.together, first)
    items = _counted(known)
    # The largest amounts keep their names longest, and of those the newest.
    by_amount = sorted(items, key=lambda item: item.amount)
    ways = []
    for names in range(min(_MOST_NAMES, len(items)), 0, -1):
        named = [item for item in items if item in by_amount[-names:]]
        what = _what(named, words, more=len(known) < len(causes) or names < len(items))
        ways.append(filled(wording, what=what, when=when(state.at - time, words)))
    return ways


def _counted(known: Sequence[Had]) -> list[_Item]:
    """Newest last."""
    cups: dict[tuple[str, Verb], float] = {}
    for had in known:
        cups[had.name, had.verb] = cups.pop((had.name, had.verb), 0) + had.cups
    return [_Item(name, verb, int(count + _AS_GOOD_AS_FINISHED)) for (name, verb), count in cups.items()]


def _what(items: Sequence[_Item], words: BodyWords, *, more: bool) -> str:
    drunk = [_amount(item, words) for item in items if item.verb in (*FROM_A_CUP, "sup")]
    eaten = [_amount(item, words) for item in items if item.verb not in (*FROM_A_CUP, "sup")]
    (eaten or drunk).extend([words.had.more] * more)
    drank = filled(words.had.drank, list=_listed(drunk, words)) if drunk else ""
    ate = filled(words.had.ate, list=_listed(eaten, words)) if eaten else ""
    return filled(words.had.both, drank=drank, ate=ate) if drank and ate else drank or ate


def _amount(item: _Item, words: BodyWords) -> str:
    had = words.had
    amounts = had.cups if item.verb in FROM_A_CUP else had.bowls if item.verb == "sup" else had.helpings
    name = quote(clipped(item.name, _NAME_TOKENS), words)
    plural = had.plurals.get(item.name)
    names = quote(plural, words) if plural else filled(had.plural, name=name)
    return filled(amounts[min(item.amount, len(amounts) - 1)], name=name, names=names)


def _listed(things: Sequence[str], words: BodyWords) -> str:
    return words.had.last_comma.join(filter(None, (words.had.comma.join(things[:-1]), things[-1])))
