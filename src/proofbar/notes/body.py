"""What the agent is told of its body: words and counts, and nothing that could hold an axis."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import blake2s
from itertools import accumulate, islice
from math import ceil
from typing import Literal

from proofbar.body.actions import Reason, Refused
from proofbar.body.events import Drank, Happening
from proofbar.body.feelings import feeling_of
from proofbar.body.figures import Axis
from proofbar.body.model import Held, Level
from proofbar.body.passing import MINUTE
from proofbar.body.state import State
from proofbar.notes.quoting import inert, quote
from proofbar.notes.tokens import estimate_tokens
from proofbar.notes.words.body import BodyWords, StateWording
from proofbar.refusal import Refusal
from proofbar.views.wording import in_turn

MOST_HINTS = 4
_NOTE_TOKENS = 74
_SENSATION_TOKENS = 16
_FAINT_HANGOVER = 0.2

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
    """`lines` is the view as a note puts it. `key` stands for its meaning: compare keys with `change`."""

    hints: tuple[str, ...]
    states: tuple[Fact, ...]
    sensations: tuple[str, ...]
    cup_in_hand: CupView | None
    cups_on_bar: tuple[CupView, ...]
    offers: tuple[CupView, ...]
    lines: tuple[str, ...]
    cup_lines: tuple[str, ...]
    key: str


def agent_view(state: State, words: BodyWords) -> AgentView:
    levels = list(islice(state.levels.items(), MOST_HINTS))
    hints = tuple(_hint(axis, level, state.lifetime_sips, words) for axis, level in levels)
    conditions = list(_conditions(state))
    states = tuple(Fact(kind, words.states[wording]) for kind, wording in conditions)
    facts = [fact.text for fact in states] + [words.states["cannot_drink"]] * state.cannot_drink
    sensations = tuple(
        words.sensation.replace("{sensation}", quote(_clipped(text), words)) for text in state.sensations
    )
    in_hand = (state.cup_in_hand,) if state.cup_in_hand else ()
    places = (
        (in_hand, words.cups.in_hand),
        (state.cups_on_bar, words.cups.on_bar),
        (state.offers, words.cups.offered),
    )
    return AgentView(
        hints=hints,
        states=states,
        sensations=sensations,
        cup_in_hand=cup_view(state.cup_in_hand, state) if state.cup_in_hand else None,
        cups_on_bar=tuple(cup_view(held, state) for held in state.cups_on_bar),
        offers=tuple(cup_view(held, state) for held in state.offers),
        lines=_lines(facts, [*hints[:2], *sensations[-1:], *hints[2:]], sensations, words),
        cup_lines=tuple(cup_line(line, cup_view(h, state), words) for cups, line in places for h in cups),
        key=view_key(state),
    )


def view_key(state: State) -> str:
    levels = islice(state.levels.items(), MOST_HINTS)
    meaning = (
        sorted((axis, level.positive, level.step) for axis, level in levels),
        list(_conditions(state)),
        state.cannot_drink,
        state.sensations[-1:],
    )
    return f"{digest(meaning)}.{state.cause:x}" if any(meaning) else ""


def change(previous_key: str, key: str) -> Change:
    """How a view differs from an earlier one. It is `fading` when only time lies between them."""
    previous_meaning, _, previous_cause = previous_key.partition(".")
    meaning, _, cause = key.partition(".")
    if meaning == previous_meaning:
        return "none"
    if not key:
        return "over"
    return "fading" if cause == previous_cause else "new"


def event_facts(drank: Drank, words: BodyWords) -> tuple[Fact, ...]:
    return tuple(Fact(kind, event_text(kind, drank.offer_id, words)) for kind in drank.happenings)


def event_text(kind: Happening, offer_id: str, words: BodyWords) -> str:
    return in_turn(words.events[kind], sum(offer_id.encode()))


def refusal(refused: Refused, words: BodyWords) -> Refusal:
    code, field = _REFUSALS[refused.reason]
    return Refusal(code, words.refusals[refused.reason].replace("{words}", refused.subject), field=field)


def cup_view(held: Held, state: State) -> CupView:
    return CupView(
        held.offer_id, inert(held.cup.name), held.remaining, ceil((held.until - state.at) / MINUTE)
    )


def _hint(axis: Axis, level: Level, turn: int, words: BodyWords) -> str:
    hint = words.hints[feeling_of(axis, level)]
    faint = hint.fading if level.crest > 1 else hint.faint
    return in_turn((faint, hint.clear, hint.strong)[level.step - 1], turn)


def _conditions(state: State) -> Iterator[tuple[str, StateWording]]:
    for name in state.states:
        yield name, _hangover(state) if name == "hangover" else name
    if state.stage and state.stage != "open":
        yield "recovery", state.stage


def _hangover(state: State) -> StateWording:
    if not state.felt_hangover:
        return "hangover_masked"
    return "hangover_faint" if state.hangover < _FAINT_HANGOVER else "hangover"


def _lines(
    facts: list[str], felt: list[str], sensations: tuple[str, ...], words: BodyWords
) -> tuple[str, ...]:
    """Every fact, and as much of what is felt as the note has room for: always the strongest hint."""
    room = _NOTE_TOKENS - sum(map(estimate_tokens, facts))
    fitting = sum(spent <= room for spent in accumulate(map(estimate_tokens, felt)))
    kept = sorted(felt[: max(1, fitting)], key=sensations.__contains__)
    return tuple(words.space.join(sentences) for sentences in (facts, kept) if sentences)


def cup_line(line: str, cup: CupView, words: BodyWords) -> str:
    counted = line.replace("{mouths}", str(cup.remaining_mouths)).replace("{minutes}", str(cup.minutes_left))
    return counted.replace("{name}", quote(cup.name, words))


def _clipped(text: str) -> str:
    fitting = sum(spent <= _SENSATION_TOKENS for spent in accumulate(map(estimate_tokens, text)))
    return text if fitting == len(text) else f"{text[:fitting].rstrip()}…"


def digest(meaning: object) -> str:
    return blake2s(ascii(meaning).encode(), digest_size=6).hexdigest()
