"""The ledger, read as evenings: each cup once, and what became of it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import starmap
from typing import Literal

from proofbar.body.events import Drank
from proofbar.body.forecast import timeline
from proofbar.body.ledger import apply
from proofbar.body.model import Body, Happening
from proofbar.body.passing import falls_to
from proofbar.body.state import State
from proofbar.packs.pouring import Poured
from proofbar.service import time_zone
from proofbar.service.bar import ledger
from proofbar.service.runtime.context import Context
from proofbar.store.tables import ledger as entries
from proofbar.store.tables.agents import Agent
from proofbar.store.tables.ledger import Entry

DAY = timedelta(days=1)
# A drink at two in the morning belongs to the evening before.
_DAWN = time(5)
# A cup may be handed over on one evening and drunk on a later one.
_LONGEST_WAIT = 8 * DAY
_CURVE_SAMPLES = 120
_CURVE_MARGIN = timedelta(minutes=15)

Fate = Literal["untouched", "taken_back", "declined", "sipped", "finished", "poured"]
_FATES: dict[str, Fate] = {"taken_back": "taken_back", "declined": "declined", "poured": "poured"}


@dataclass(frozen=True)
class Serving:
    """One cup. `at` is its first mouthful or, if it had none, when it came to the table."""

    offer_id: str
    at: datetime
    poured: Poured
    fate: Fate
    handed: bool
    mouths: int
    standard_drinks: float
    taste: str
    effect: str
    """The owner's line after its last mouthful."""
    happenings: tuple[Happening, ...]
    peak: float
    """The most standard drinks in the body just after any of its mouthfuls."""
    in_blackout: bool


@dataclass(frozen=True)
class Evening:
    """One day's cups, oldest first."""

    day: date
    servings: list[Serving]

    @property
    def tasted(self) -> list[Serving]:
        return [serving for serving in self.servings if serving.mouths]

    @property
    def standard_drinks(self) -> float:
        return sum(serving.standard_drinks for serving in self.servings)

    @property
    def blackout(self) -> bool:
        return any(serving.in_blackout for serving in self.tasted)

    @property
    def best_line(self) -> str:
        """The owner's line at the height of the evening."""
        return max(reversed(self.tasted), key=lambda serving: serving.peak).effect if self.tasted else ""


def day_of(moment: datetime, zone: tzinfo) -> date:
    local = moment.astimezone(zone)
    return local.date() - DAY * (local.time() < _DAWN)


def start_of(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(day, _DAWN, zone)


def between(ctx: Context, agent: Agent, first: date, last: date) -> list[Evening]:
    """Those of these days that had a cup, newest first. Replies that were not kept leave no trace."""
    zone = time_zone.get(ctx)
    body, standing = _from_checkpoint(
        ctx, agent, start_of(first, zone) - _LONGEST_WAIT, start_of(last + DAY, zone) + _LONGEST_WAIT
    )
    by_cup: dict[str, list[tuple[Entry, Body]]] = defaultdict(list)
    for entry in standing:
        body = apply(body, entry.event) if entry.event else body
        if entry.story and entry.offer_id:
            by_cup[entry.offer_id].append((entry, body))
    by_day: dict[date, list[Serving]] = defaultdict(list)
    for serving in sorted(starmap(_serving, by_cup.items()), key=lambda serving: serving.at):
        by_day[day_of(serving.at, zone)].append(serving)
    return [Evening(day, by_day[day]) for day in reversed(by_day) if first <= day <= last]


def neighbours(ctx: Context, agent: Agent, first: date, last: date) -> tuple[date | None, date | None]:
    """The nearest days with a cup before and after these."""
    zone = time_zone.get(ctx)
    with ctx.store.read() as tx:
        before, after = entries.nearest_cups(tx, agent.id, start_of(first, zone), start_of(last + DAY, zone))
    return before and day_of(before, zone), after and day_of(after, zone)


def curve_of(ctx: Context, agent: Agent, evening: Evening) -> list[State]:
    """States from just before its first alcohol until sober again. Empty if it had none."""
    if not (times := [serving.at for serving in evening.servings if serving.standard_drinks]):
        return []
    start, dawn = times[0] - _CURVE_MARGIN, start_of(evening.day + DAY, time_zone.get(ctx))
    before, standing = _from_checkpoint(ctx, agent, start, dawn)
    events, body, sober_at = ledger.events_of(standing), before, times[-1]
    for event in events:
        body = apply(body, event)
        if isinstance(event, Drank) and event.alcohol:
            sober_at = falls_to(body, 0)
    end = sober_at + _CURVE_MARGIN
    return timeline(before, events, start, end, (end - start) / _CURVE_SAMPLES)


def _from_checkpoint(ctx: Context, agent: Agent, start: datetime, end: datetime) -> tuple[Body, list[Entry]]:
    """A body from before `start`, and the entries that lead from it to `end`."""
    with ctx.store.read() as tx:
        checkpoint = entries.last_checkpoint(tx, agent.id, start)
        seq, body = checkpoint or (0, Body(ledger.constitution_of(ctx, agent)))
        return body, entries.between(tx, agent.id, seq, end)


def _serving(offer_id: str, steps: list[tuple[Entry, Body]]) -> Serving:
    """From a cup's entries, each with the body just after it."""
    sips = [(entry, body) for entry, body in steps if isinstance(entry.event, Drank)]
    drunk = [entry.event for entry, _ in steps if isinstance(entry.event, Drank)]
    (first, _), (last, _) = (sips or steps)[0], (sips or steps)[-1]
    assert first.story and last.story
    fate = _FATES.get(last.kind, "untouched")
    if drunk:
        fate = "sipped" if drunk[-1].remaining else "finished"
    return Serving(
        offer_id=offer_id,
        at=first.at,
        poured=first.story.poured,
        fate=fate,
        handed=steps[0][0].kind == "handed",
        mouths=sum(drank.mouths for drank in drunk),
        standard_drinks=sum(drank.alcohol for drank in drunk),
        taste=first.story.result["projection"]["flavorDescription"] if first.story.result else "",
        effect=last.story.effect or "",
        happenings=tuple(dict.fromkeys(each for drank in drunk for each in drank.happenings)),
        peak=max((body.alcohol for _, body in sips), default=0),
        in_blackout=any(not blackout.closed_at for _, body in sips or steps for blackout in body.blackouts),
    )
