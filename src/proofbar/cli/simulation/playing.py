"""Playing an evening through the real engine, and noting what the agent would be told."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from random import Random

from proofbar.body import actions
from proofbar.body.axes import drunkenness_of, tolerance_of
from proofbar.body.events import Drank, Event, Reset
from proofbar.body.ledger import apply
from proofbar.body.model import Body
from proofbar.body.passing import MINUTE, advance
from proofbar.body.state import State, state_at
from proofbar.cli.simulation.steps import DAY, Step, on_line
from proofbar.history.note import Told
from proofbar.notes import events
from proofbar.notes.body import AgentView, Fact, agent_view, event_facts, refusal
from proofbar.notes.rule import INSTRUCTION_EDITION, News, fold, note_for
from proofbar.packs.model import Pack, Words
from proofbar.packs.pouring import Poured
from proofbar.refusal import Refusal
from proofbar.taste.occasion import SITTING, Occasion
from proofbar.taste.taster import Taster
from proofbar.taste.tasting import taste_of
from proofbar.taste.waiting import after

MIDNIGHT = datetime(2000, 1, 1, tzinfo=UTC)
LONGEST_AFTERMATH_DAYS = 7


@dataclass(frozen=True)
class Moment:
    """A step and what came of it, or, with no `event` and no refusal, a change that time brought."""

    minute: int
    state: State
    view: AgentView
    lines: tuple[str, ...]
    """What a note would say of the body."""
    event: Event | None = None
    taste: str = ""
    facts: tuple[Fact, ...] = ()
    refused: Refusal | None = None


def time_of(minute: int) -> datetime:
    return MIDNIGHT + minute * MINUTE


def play(
    steps: Sequence[Step], body: Body, pack: Pack, words: Words, random: Random, until: int | None, today: int
) -> Iterator[Moment]:
    """Goes on until all has worn off, or to the minute `until`, as if the agent were asked every minute.

    `today` is the ordinal of the date, which the wording of a taste follows.
    """
    waiting = list(reversed(steps))
    begun: dict[str, tuple[Poured, int]] = {}
    told = Told(instruction=INSTRUCTION_EDITION)
    end = steps[-1].minute + LONGEST_AFTERMATH_DAYS * DAY
    for minute in range(steps[0].minute, min(end, end if until is None else until) + 1):
        while waiting and waiting[-1].minute == minute:
            step, offer_id = waiting.pop(), str(len(waiting))
            if isinstance(step.what, Poured):
                begun[offer_id] = step.what, minute
            with on_line(step.line):
                outcome = _attempt(step, body, offer_id, words, random)
            taste = _taste(outcome, begun, body, pack, words, today) if isinstance(outcome, Drank) else ""
            body = body if isinstance(outcome, Refusal) else apply(body, outcome)
            state = state_at(body, time_of(minute))
            lines, told = _note(state, told, words)
            yield _moment(minute, state, lines, outcome, taste, words)
        state = state_at(body, time_of(minute))
        lines, told = _note(state, told, words)
        if lines:
            yield Moment(minute, state, agent_view(state, words.body), lines)
        if not (waiting or told.body or state.alcohol):
            return


def _note(state: State, told: Told, words: Words) -> tuple[tuple[str, ...], Told]:
    """The lines of the note that a chat would get now, and what the chat has been told after it."""
    note = note_for(News(state, words.body, events=events.untold(state, told, words.body)), told)
    return (tuple(note.body.splitlines()), fold((told, note.told))) if note else ((), told)


def _attempt(step: Step, body: Body, offer_id: str, words: Words, random: Random) -> Event | Refusal:
    """A body that will not drink is part of the evening. A mistake in the step ends it."""
    now = time_of(step.minute)
    try:
        if isinstance(step.what, Poured):
            return actions.drink(
                body,
                now,
                offer_id,
                step.what.cup,
                mouths=step.mouths,
                beliefs=step.beliefs,
                chance=random.random(),
            )
        if step.what == "sip":
            return actions.sip(body, now, mouths=step.mouths, chance=random.random())
    except actions.Refused as refused:
        worded = refusal(refused, words.body)
        if worded.code == "invalid":
            raise worded from None
        return worded
    return Reset(now)


def _taste(
    drank: Drank, begun: dict[str, tuple[Poured, int]], body: Body, pack: Pack, words: Words, today: int
) -> str:
    """`begun` has each cup so far, with the minute of its first mouthful."""
    body, (poured, minute) = advance(body, drank.at), begun[drank.offer_id]
    since = time_of(minute) - SITTING
    same = [at for each, at in begun.values() if each.recipe == poured.recipe and since <= time_of(at)]
    occasion = Occasion(
        day=today + minute // DAY,
        serving=sum(at <= minute for at in same),
        taken=drank.taken_before,
        finishes=not drank.remaining,
        drunkenness=drunkenness_of(body),
    )
    glass = after(poured.glass, (drank.at - time_of(minute)) / MINUTE)
    taster = Taster(tolerance=tolerance_of(body), believed=pack.expectations(drank.beliefs))
    return taste_of(glass, taster, pack.taste, words.taste, occasion).text


def _moment(
    minute: int, state: State, lines: tuple[str, ...], outcome: Event | Refusal, taste: str, words: Words
) -> Moment:
    view = agent_view(state, words.body)
    if isinstance(outcome, Refusal):
        return Moment(minute, state, view, lines, refused=outcome)
    facts = event_facts(outcome, words.body) if isinstance(outcome, Drank) else ()
    return Moment(minute, state, view, lines or view.lines, outcome, taste, facts)
