"""What has happened to the agent, or to what it served. Each chat is told once, however late it hears."""

from collections.abc import Callable, Collection, Iterator
from datetime import timedelta
from itertools import chain

from proofbar.body.model import Mishap
from proofbar.body.state import State
from proofbar.history.note import Told
from proofbar.notes.body import digest, event_text
from proofbar.notes.had import when
from proofbar.notes.quoting import filled, quote
from proofbar.notes.words.body import BodyWords

_JUST_NOW = timedelta(minutes=10)
_RESULT_IS_FRESH = timedelta(minutes=30)


def untold(
    state: State, told: Told, words: BodyWords, in_a_result: Callable[[Mishap], bool] = lambda _: False
) -> dict[str, str]:
    """Words by key. An event that a tool's result has just given has none, and counts as heard."""
    mishaps = _mishaps(state, told.events, in_a_result, words)
    return dict(chain(mishaps, _memories(state, told, words), _treats(state, told.events, words)))


def _mishaps(
    state: State, told: Collection[str], in_a_result: Callable[[Mishap], bool], words: BodyWords
) -> Iterator[tuple[str, str]]:
    for mishap in state.mishaps:
        key, age = f"{mishap.kind} {mishap.offer_id} {mishap.at:%H%M%S}", state.at - mishap.at
        if key in told:
            continue
        if age < _RESULT_IS_FRESH and in_a_result(mishap):
            yield key, ""
        elif age < _JUST_NOW:
            yield key, event_text(mishap.kind, mishap.offer_id, words)
        elif mishap.kind != "cannot_drink":
            yield key, filled(words.earlier[mishap.kind], when=when(age, words))


def _memories(state: State, told: Told, words: BodyWords) -> Iterator[tuple[str, str]]:
    """The blackouts that have just ended, and those that the chat knows of and that have ended since."""
    lost = {blackout.id for blackout in state.blackouts}
    for id_ in dict.fromkeys((*(blackout.id for blackout in state.remembered), *told.lost)):
        if id_ not in lost and (key := f"memory {id_}") not in told.events:
            yield key, words.states["remembered"]


def _treats(state: State, told: Collection[str], words: BodyWords) -> Iterator[tuple[str, str]]:
    """One that was served in a blackout waits until that memory is back."""
    for treat in state.treats:
        is_lost = any(each.holds(treat.served_at) for each in state.blackouts)
        if (key := f"treat {treat.at:%H%M%S%f} {digest(treat.name)}") not in told and not is_lost:
            name, time = quote(treat.name, words), when(state.at - treat.at, words)
            yield key, filled(words.treats[treat.fate], name=name, when=time)
