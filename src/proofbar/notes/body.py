"""What the agent is told of its body: words and counts, and nothing that could hold an axis."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from hashlib import blake2s
from itertools import accumulate, chain
from math import ceil
from typing import Literal

from proofbar.body.actions import Reason, Refused
from proofbar.body.events import Drank
from proofbar.body.feelings import feeling_of
from proofbar.body.figures import Axis
from proofbar.body.model import Happening, Held
from proofbar.body.passing import MINUTE
from proofbar.body.state import State
from proofbar.notes import had
from proofbar.notes.quoting import clipped, filled, inert, quote
from proofbar.notes.tokens import estimate_tokens
from proofbar.notes.words.body import BodyWords, StateWording
from proofbar.refusal import Refusal
from proofbar.views.wording import in_turn

MOST_HINTS = 4
_HINTS_IN_A_NOTE = 3
_NOTE_TOKENS = 72
_OVERRUN_TOKENS = 3
"""How far past that a note may go to keep a fact or its physical sensation."""
_WIDE_EXTRA = 1
"""Quotation marks and Chinese stops seldom share a token with their neighbours."""
_SENSATION_TOKENS = 16
_FAINT_HANGOVER = 0.2
_HEAVY_HANGOVER = 1.2

_NO_EVENTS: Mapping[str, str] = {}

Change = Literal["none", "fading", "new", "over"]

_REFUSALS: dict[Reason, tuple[str, str | None]] = {
    "queasy": ("cannot_drink", None),
    "too_drunk": ("cannot_drink", None),
    "nothing_in_reach": ("not_found", None),
    "no_such_cup": ("not_found", "offerId"),
    "emptied": ("not_found", "offerId"),
    "already_tasted": ("already_tasted", None),
    "beliefs_too_late": ("already_tasted", "beliefs"),
    "too_many_beliefs": ("invalid", "beliefs"),
    "odd_confidence": ("invalid", "beliefs"),
    "long_description": ("invalid", "beliefs"),
    "unknown_expectation": ("invalid", "beliefs"),
    "no_mouths": ("invalid", "mouths"),
    "too_many_offers": ("conflict", None),
}


@dataclass(frozen=True)
class Fact:
    kind: str
    text: str


@dataclass(frozen=True)
class CupView:
    offer_id: str
    name: str
    remaining_mouths: int
    minutes_left: int


@dataclass(frozen=True)
class AgentView:
    """`lines` are the view as a note puts it. `key` stands for them, events aside: see `change`."""

    hints: tuple[str, ...]
    states: tuple[Fact, ...]
    sensations: tuple[str, ...]
    cup_in_hand: CupView | None
    cups_on_bar: tuple[CupView, ...]
    offers: tuple[CupView, ...]
    lines: tuple[str, ...]
    cup_lines: tuple[str, ...]
    key: str


def agent_view(state: State, words: BodyWords, events: Mapping[str, str] = _NO_EVENTS) -> AgentView:
    """`events`, by key, stand among the facts and take their share of the room."""
    hints = _hints(state, words)
    states = tuple(Fact(kind, words.states[wording]) for kind, wording in _conditions(state))
    facts = [fact.text for fact in states] + [words.states["cannot_drink"]] * state.cannot_drink
    physical = _physical_sensation(state, words)
    expected = [
        filled(words.sensation, sensation=quote(clipped(text, _SENSATION_TOKENS), words))
        for text in state.sensations
    ]
    felt = hints[:_HINTS_IN_A_NOTE]
    felt[2:2] = expected[-1:]
    happened = list(dict.fromkeys(filter(None, events.values())))
    # Beside the facts that fill a note, being unable to drink goes without saying, and a crash adds little.
    spare = [words.states["cannot_drink"], *(text for key, text in events.items() if key.startswith("crash"))]
    standing = _sentences(state, facts, spare, physical, felt, words)
    lines = _sentences(state, [*happened, *facts], spare, physical, felt, words) if happened else standing
    in_hand = (state.cup_in_hand,) if state.cup_in_hand else ()
    in_reach = (*in_hand, *state.cups_on_bar, *state.offers)
    return AgentView(
        hints=tuple(hints),
        states=states,
        sensations=(*physical, *expected),
        cup_in_hand=cup_view(state.cup_in_hand, state) if state.cup_in_hand else None,
        cups_on_bar=tuple(cup_view(held, state) for held in state.cups_on_bar),
        offers=tuple(cup_view(held, state) for held in state.offers),
        lines=tuple(map(words.space.join, lines)),
        cup_lines=tuple(cup_line(held, state, words) for held in in_reach),
        key=f"{digest(sorted(chain(*standing)))}.{state.cause:x}" if standing else "",
    )


def change(previous_key: str, key: str) -> Change:
    """How a view differs from an earlier one. It is `fading` when only time lies between them."""
    previous_meaning, _, previous_cause = previous_key.partition(".")
    meaning, _, cause = key.partition(".")
    if meaning == previous_meaning:
        return "none"
    if not key:
        return "over"
    return "fading" if cause == previous_cause else "new"


def event_text(kind: Happening, offer_id: str, words: BodyWords) -> str:
    return in_turn(words.events[kind], sum(offer_id.encode()))


def event_facts(drank: Drank, words: BodyWords) -> tuple[Fact, ...]:
    return tuple(Fact(kind, event_text(kind, drank.offer_id, words)) for kind in drank.happenings)


def refusal(refused: Refused, words: BodyWords) -> Refusal:
    code, field = _REFUSALS[refused.reason]
    return Refusal(code, words.refusals[refused.reason].replace("{words}", refused.subject), field=field)


def cup_view(held: Held, state: State) -> CupView:
    return CupView(
        held.offer_id, inert(held.cup.name), held.remaining, ceil((held.until - state.at) / MINUTE)
    )


def _strongest(state: State) -> list[Axis]:
    """Blur is what tells drink from a good mood, so it always has a place, and the second at worst."""
    axes = list(state.levels)
    if "precision" in axes[2:]:
        axes.remove("precision")
        axes.insert(1, "precision")
    return axes[:MOST_HINTS]


def _hints(state: State, words: BodyWords) -> list[str]:
    """Only one feeling is said to fade. With several, a note reads as if all were over."""
    axes, hints = _strongest(state), []
    fading = next((axis for axis in axes if axis in state.wearing_off), None)
    for axis in axes:
        level = state.levels[axis]
        hint = words.hints[feeling_of(axis, level)]
        by_step = (hint.fading if axis == fading else hint.faint, hint.clear, hint.strong)
        hints.append(in_turn(by_step[level.step - 1], state.lifetime_sips))
    return hints


def _physical_sensation(state: State, words: BodyWords) -> list[str]:
    for source, step in state.sources_felt.items():
        if wording := words.sensations.get(source):
            return [in_turn((wording.faint, wording.clear, wording.strong)[step - 1], state.lifetime_sips)]
    return []


def _is_felt(state: State) -> bool:
    return bool(state.levels or state.sources_felt or state.states or state.sensations)


def _conditions(state: State) -> Iterator[tuple[str, StateWording]]:
    for name in state.states:
        yield name, _hangover(state) if name == "hangover" else name
    if state.stage and state.stage != "open":
        yield "recovery", state.stage


def _hangover(state: State) -> StateWording:
    if not state.felt_hangover:
        return "hangover_masked"
    if state.hangover < _FAINT_HANGOVER:
        return "hangover_mild" if state.hangover_holds else "hangover_faint"
    if state.hangover_eased:
        return "hangover_eased"
    return "hangover" if state.felt_hangover < _HEAVY_HANGOVER else "hangover_heavy"


def _sentences(
    state: State, facts: list[str], spare: list[str], physical: list[str], felt: list[str], words: BodyWords
) -> list[list[str]]:
    """By line. In a full note names give way first, then feelings, the sensation and `spare` facts."""
    if state.stage and not _is_felt(state) and not state.alcohol:
        facts = [words.states["recovered"], *facts]
    for line in spare if facts[1:] else ():
        if _cost(*facts, *_cause(state, words, 0)) > _NOTE_TOKENS + _OVERRUN_TOKENS:
            facts = [fact for fact in facts if fact != line]
    room = _NOTE_TOKENS - _cost(*facts, *physical)
    cause = _cause(state, words, room - _cost(*felt[:2])) if _is_felt(state) else []
    room -= _cost(*cause)
    fitting = sum(spent <= room for spent in accumulate(map(_cost, felt)))
    lines = ([*cause, *physical * (room >= -_OVERRUN_TOKENS)], facts, felt[:fitting])
    return [line for line in lines if line]


def _cause(state: State, words: BodyWords, room: float) -> list[str]:
    """Something is named even without room. After cups, food is named only if it fits."""
    said: list[str] = []
    for food in (False, True):
        ways = had.sentences(state, words, food=food)
        fitting = [way for way in ways if _cost(*said, way) <= room]
        said += fitting[:1] if fitting or said else ways[-1:]
    return said


def _cost(*sentences: str) -> float:
    return sum(
        estimate_tokens(text) + _WIDE_EXTRA * (text.count("」、") + (not text.isascii()))
        for text in sentences
    )


def cup_line(held: Held, state: State, words: BodyWords) -> str:
    cup, lines = cup_view(held, state), words.dishes if held.cup.eaten else words.cups
    line = {"hand": lines.in_hand, "bar": lines.on_bar, "offered": lines.offered}[held.place]
    return filled(
        line, name=quote(cup.name, words), mouths=str(cup.remaining_mouths), minutes=str(cup.minutes_left)
    )


def digest(meaning: object) -> str:
    return blake2s(ascii(meaning).encode(), digest_size=6).hexdigest()
