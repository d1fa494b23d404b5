"""A made-up evening, to show what kind of drinker some settings make. Nothing is stored."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from operator import itemgetter
from typing import Literal

from proofbar.body import actions
from proofbar.body.forecast import forecast
from proofbar.body.ledger import apply
from proofbar.body.model import Body
from proofbar.body.state import State, state_at
from proofbar.notes.body import agent_view
from proofbar.packs import likings, pouring
from proofbar.packs.catalogue import Found
from proofbar.packs.model import Pack, in_language
from proofbar.packs.pouring import Poured
from proofbar.service.bar import ledger, menu, tasting
from proofbar.service.runtime.context import Context
from proofbar.store.tables.agents import Agent
from proofbar.taste.look import Look

MINUTES_APART = 10
_MOST_GLASSES = 40
# Less than this in a glass, and the evening would never get anywhere.
_LEAST_DRINKS = 1.2
_MORNING = timedelta(hours=2)

Stage = Literal["first", "tipsy", "drunk", "collapse", "blackout", "morning"]


@dataclass(frozen=True)
class Moment:
    stage: Stage
    glasses: int
    feels: str
    """What the companion would be told of it."""


@dataclass(frozen=True)
class Sip:
    name: str
    look: Look
    ml: float
    text: str


@dataclass(frozen=True)
class Sample:
    drink: str
    moments: list[Moment]
    loved: Sip | None
    hated: Sip | None


def evening(ctx: Context, agent: Agent, language: str) -> Sample:
    """The menu's first strong drink, glass after glass, and what the agent would like best and least."""
    pack = menu.pack_of(ctx, agent)
    items = (pack.item(id_) for id_, entry in pack.menu.items() if not entry.hidden)
    served = [pouring.serve(pack, Found(item)) for item in items if item]
    strong = next((poured for poured in served if poured.cup.alcohol >= _LEAST_DRINKS), None)
    judged = [
        (likings.judge(pack, agent.likes, agent.dislikes, poured, poured.glass, language).pleasure, poured)
        for poured in served
    ]
    loved = max((each for each in judged if each[0] > 0), key=itemgetter(0), default=None)
    hated = min((each for each in judged if each[0] < 0), key=itemgetter(0), default=None)

    def sip(poured: Poured) -> Sip:
        preview = tasting.described(ctx, poured, pack, language, agent)
        return Sip(preview.name, preview.look, preview.ml, preview.text)

    return Sample(
        drink=in_language(strong.names, language) if strong else "",
        moments=list(_moments(ctx, agent, pack, strong, language)) if strong else [],
        loved=sip(loved[1]) if loved else None,
        hated=sip(hated[1]) if hated else None,
    )


def _moments(ctx: Context, agent: Agent, pack: Pack, poured: Poured, language: str) -> Iterator[Moment]:
    words, now = pack.words_in(language).body, ctx.now()
    body = Body(ledger.constitution_of(ctx, agent), at=now)
    last: Stage | None = None

    def moment(stage: Stage, glasses: int, state: State) -> Moment:
        view = agent_view(state, words)
        facts = [fact.text for fact in view.states if fact.kind in ("hangover", "blackout")]
        return Moment(stage, glasses, words.space.join([*facts, *view.sensations, *view.hints[:3]]))

    for glasses in range(1, _MOST_GLASSES + 1):
        body = apply(body, actions.drink(body, now, str(glasses), poured.cup_in(language), chance=1))
        state = state_at(body, now)
        if (stage := _stage(state)) != last:
            last = stage
            yield moment(stage, glasses, state)
        if stage == "blackout" or state.cannot_drink:
            break
        now += timedelta(minutes=MINUTES_APART)
    morning = state_at(body, (forecast(body, body.at).sober_at or now) + _MORNING)
    if "hangover" in morning.states:
        yield moment("morning", glasses, morning)


def _stage(state: State) -> Stage:
    for condition in ("blackout", "collapse"):
        if condition in state.states:
            return condition
    steps: tuple[Stage, ...] = ("first", "first", "tipsy", "drunk")
    return steps[state.alcohol_step]
