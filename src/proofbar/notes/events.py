"""What has happened to the body. Each chat is told once, however late it comes to hear."""

from collections.abc import Callable, Collection, Iterator
from datetime import timedelta
from itertools import chain

from proofbar.body.model import Happening, Mishap
from proofbar.body.state import State
from proofbar.history.note import Told
from proofbar.notes.had import when
from proofbar.notes.quoting import filled
from proofbar.notes.words.body import BodyWords
from proofbar.views.wording import in_turn

_JUST_NOW = timedelta(minutes=10)
_RESULT_IS_FRESH = timedelta(minutes=30)


def event_text(kind: Happening, offer_id: str, words: BodyWords) -> str:
    return in_turn(words.events[kind], sum(offer_id.encode()))


def untold(
    state: State, told: Told, words: BodyWords, in_a_result: Callable[[Mishap], bool] = lambda _: False
) -> dict[str, str]:
    """Words by key. An event that a tool's result has just given has none, and counts as heard."""
    return dict(chain(_mishaps(state, told.events, in_a_result, words), _memories(state, told, words)))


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
