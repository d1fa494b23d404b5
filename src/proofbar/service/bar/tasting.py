"""How a pour tastes and looks, to an agent or to nobody in particular."""

from collections.abc import Sequence
from dataclasses import dataclass

from proofbar.body.belief import Belief
from proofbar.body.cup import standard_drinks
from proofbar.body.state import state_at
from proofbar.packs import pouring
from proofbar.packs.model import Pack, in_language
from proofbar.packs.pouring import Order, Poured
from proofbar.service.bar import ledger, menu
from proofbar.service.runtime.context import Context
from proofbar.store.tables.agents import Agent
from proofbar.taste.curves import curves_of
from proofbar.taste.figures import Stage, Taste, Tastes
from proofbar.taste.look import Look, look_of
from proofbar.taste.taster import Taster
from proofbar.taste.tasting import taste_of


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


def preview(ctx: Context, order: Order, language: str, agent: Agent | None = None) -> Preview:
    pack, taster = menu.pack_of(ctx, agent), Taster()
    if agent:
        taster = Taster(agent.taste_sensitivity, state_at(ledger.body_of(ctx, agent), ctx.now()).tolerance)
    return described(pouring.pour(pack, order), pack, language, taster)


def described(poured: Poured, pack: Pack, language: str, taster: Taster) -> Preview:
    cup, tasting = poured.cup, taste_of(poured.glass, taster, pack.taste, pack.words_in(language).taste)
    return Preview(
        name=in_language(poured.names, language),
        ml=cup.ml,
        abv=round(100 * cup.alcohol / standard_drinks(cup.ml, 100), 2),
        standard_drinks=cup.alcohol,
        mouths=cup.mouths,
        compounds=cup.compounds,
        look=look_at(poured, pack, language),
        tastes=tasting.tastes,
        readings=tasting.readings,
        curves=curves_of(poured.glass, tasting.tastes),
        opening=tasting.opening,
        middle=tasting.middle,
        finish=tasting.finish,
        text=tasting.text,
    )


def look_at(poured: Poured, pack: Pack, language: str) -> Look:
    return look_of(poured.glass, pack.taste, pack.words_in(language).taste)


def flavour(pack: Pack, agent: Agent, poured: Poured, tolerance: float, beliefs: Sequence[Belief]) -> str:
    taster = Taster(agent.taste_sensitivity, tolerance, pack.expectations(beliefs))
    return taste_of(poured.glass, taster, pack.taste, pack.words_in(agent.language).taste).text
