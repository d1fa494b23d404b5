"""How a pour tastes and looks, to an agent or to nobody in particular."""

from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import Connection

from proofbar.body.axes import drunkenness_of, tolerance_of
from proofbar.body.cup import standard_drinks
from proofbar.body.events import Drank
from proofbar.body.model import Body
from proofbar.body.passing import MINUTE, advance
from proofbar.packs import likings, pouring
from proofbar.packs.model import Pack, in_language
from proofbar.packs.pouring import Order, Poured
from proofbar.service import time_zone
from proofbar.service.bar import ledger, menu
from proofbar.service.runtime.context import Context
from proofbar.store.tables import ledger as entries
from proofbar.store.tables.agents import Agent
from proofbar.taste import waiting
from proofbar.taste.curves import curves_of
from proofbar.taste.figures import Stage, Taste, Tastes
from proofbar.taste.look import Look, look_of
from proofbar.taste.occasion import SITTING, Occasion
from proofbar.taste.prose import Verdict
from proofbar.taste.taster import Taster
from proofbar.taste.tasting import taste_of

_RECENT_SIPS = 30


@dataclass(frozen=True)
class Preview:
    """All that the owner can learn of a cup without anyone drinking it. `curves` has a value a second."""

    name: str
    ml: float
    abv: float
    standard_drinks: float
    mouths: int
    compounds: dict[str, float]
    look: Look
    tastes: Tastes
    readings: dict[Stage, Tastes]
    curves: dict[Taste, list[float]]
    opening: str
    middle: str
    finish: str
    text: str


@dataclass(frozen=True)
class Mouthful:
    """What an agent makes of a cup: the words, and the pleasure that its own tastes add to all of it."""

    text: str
    liking: float


def preview(ctx: Context, order: Order, language: str, agent: Agent | None = None) -> Preview:
    pack = menu.pack_of(ctx, agent)
    return described(ctx, pouring.pour(pack, order), pack, language, agent)


def described(ctx: Context, poured: Poured, pack: Pack, language: str, agent: Agent | None = None) -> Preview:
    """As the first cup of today would taste: with an agent's palate, tolerance and likes, or to anyone."""
    taster, verdict = Taster(), Verdict()
    if agent:
        taster = Taster(agent.taste_sensitivity, tolerance_of(ledger.body_of(ctx, agent)))
        verdict = likings.judge(pack, agent.likes, agent.dislikes, poured, poured.glass, language).verdict
    cup, words = poured.cup, pack.words_in(language).taste
    occasion = Occasion(day=time_zone.today(ctx).toordinal())
    tasting = taste_of(poured.glass, taster, pack.taste, words, occasion, verdict)
    return Preview(
        name=in_language(poured.names, language),
        ml=cup.ml,
        abv=round(100 * cup.alcohol / standard_drinks(cup.ml, 100), 2),
        standard_drinks=cup.alcohol,
        mouths=cup.mouths,
        compounds=cup.compounds,
        look=look_of(poured.glass, pack.taste, words),
        tastes=tasting.tastes,
        readings=tasting.readings,
        curves=curves_of(poured.glass, tasting.tastes),
        opening=tasting.opening,
        middle=tasting.middle,
        finish=tasting.finish,
        text=tasting.text,
    )


def look_at(poured: Poured, pack: Pack, language: str, minutes: float = 0) -> Look:
    """A cup before it is tasted, after standing this long. One in disguise smells as its name says."""
    glass, expected = waiting.after(poured.glass, minutes), pouring.as_named(pack, poured)
    smells_like = None if expected is poured else expected.glass
    return look_of(glass, pack.taste, pack.words_in(language).taste, smells_like)


def minutes_stood(ctx: Context, agent: Agent, offer_id: str) -> float:
    """Since the cup was handed over or, if it never was, first tasted."""
    with ctx.store.read() as tx:
        past = entries.of_cup(tx, agent.id, offer_id)
    return max(0, (ctx.now() - past[0].at) / MINUTE) if past else 0


def mouthful(
    ctx: Context,
    agent: Agent,
    pack: Pack,
    body: Body,
    offer_id: str,
    poured: Poured,
    drank: Drank | None = None,
) -> Mouthful:
    """How `drank` tastes to the body as it was just before. Without it, how a first mouthful would."""
    body = advance(body, ctx.now())
    with ctx.store.read() as tx:
        serving = 1 + _earlier_servings(tx, agent, offer_id, poured, body.at)
    occasion = Occasion(
        day=time_zone.today(ctx).toordinal(),
        # A count would tell of cups that a blackout hides.
        serving=1 if body.blackouts else serving,
        drunkenness=drunkenness_of(body),
    )
    if drank:
        occasion = replace(occasion, taken=drank.taken_before, finishes=not drank.remaining)
    glass = waiting.after(poured.glass, minutes_stood(ctx, agent, offer_id))
    judged = likings.judge(pack, agent.likes, agent.dislikes, poured, glass, agent.language)
    taster = Taster(
        agent.taste_sensitivity, tolerance_of(body), pack.expectations(drank.beliefs if drank else ())
    )
    words = pack.words_in(agent.language).taste
    text = taste_of(glass, taster, pack.taste, words, occasion, judged.verdict).text
    # Each further serving counts for less, or a favourite would drown out all that drink does to a mood.
    return Mouthful(text, judged.pleasure / serving**2)


def _earlier_servings(tx: Connection, agent: Agent, offer_id: str, poured: Poured, now: datetime) -> int:
    """How many other cups of the same recipe were drunk from in this sitting, which a reset ends."""
    recent = entries.newest(tx, agent.id, ("drank", "reset"), _RECENT_SIPS)
    gone = entries.withdrawn(tx, agent.id, [entry.seq for entry in recent])
    same = set()
    for entry in recent:
        if entry.kind == "reset" or now - entry.at > SITTING:
            break
        if entry.seq not in gone and entry.story and entry.story.poured.recipe == poured.recipe:
            same.add(entry.offer_id)
    return len(same - {offer_id})
