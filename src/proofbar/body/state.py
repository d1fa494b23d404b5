"""Reading a body. It holds numbers, so it is for the owner; the agent gets a view made from it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from proofbar.body.axes import axes_of, character_of, felt_hangover, hangover_of, tolerance_of
from proofbar.body.drinking.mouthfuls import cannot_drink
from proofbar.body.feelings import alcohol_step, levels_of, sources_felt, wearing_off
from proofbar.body.figures import Axis, Push
from proofbar.body.model import Blackout, Body, Had, Held, Level, Mishap, Stage, Treat, reached
from proofbar.body.passing import advance

_FELT_RELIEF = 0.15

Condition = Literal["collapse", "blackout", "hangover"]


@dataclass(frozen=True)
class State:
    """`stage` is that of the newest blackout, which is the least recovered. Cups are oldest first."""

    at: datetime
    alcohol: float
    bout_peak: float
    lifetime_drinks: float
    lifetime_sips: int
    tolerance: float
    compounds: dict[str, float]
    axes: dict[Axis, float]
    character: Push
    levels: dict[Axis, Level]
    states: tuple[Condition, ...]
    hangover: float
    felt_hangover: float
    cannot_drink: bool
    stage: Stage | None
    blackouts: tuple[Blackout, ...]
    sensations: tuple[str, ...]
    cup_in_hand: Held | None
    cups_on_bar: tuple[Held, ...]
    offers: tuple[Held, ...]
    cause: int
    mishaps: tuple[Mishap, ...]
    had: tuple[Had, ...]
    alcohol_step: int
    sources_felt: dict[str, int]
    wearing_off: frozenset[Axis]
    hangover_holds: bool
    hangover_eased: bool
    remembered: tuple[Blackout, ...]
    treats: tuple[Treat, ...]

    @property
    def has_news(self) -> bool:
        """Whether anything has happened lately that each chat is told once."""
        return bool(self.mishaps or self.remembered or self.treats)


def state_at(body: Body, now: datetime) -> State:
    body = advance(body, now)
    character = character_of(body)
    axes = axes_of(body, character)
    levels = levels_of(body, axes)
    stage = body.blackouts[-1].stage(now) if body.blackouts else None
    holds: dict[Condition, bool] = {
        "collapse": reached(body.alcohol, body.constitution.figures.thresholds.collapse),
        "blackout": stage == "open",
        "hangover": bool(body.hangovers),
    }
    return State(
        at=now,
        alcohol=body.alcohol,
        bout_peak=body.bout_peak,
        lifetime_drinks=body.lifetime_drinks,
        lifetime_sips=body.lifetime_sips,
        tolerance=tolerance_of(body),
        compounds=body.compounds,
        axes=axes,
        character=character,
        levels=levels,
        states=tuple(name for name, held in holds.items() if held),
        hangover=hangover_of(body),
        felt_hangover=felt_hangover(body),
        cannot_drink=cannot_drink(body),
        stage=stage,
        blackouts=body.blackouts,
        sensations=tuple(sensation.text for sensation in body.sensations),
        cup_in_hand=next(iter(body.cups_at("hand")), None),
        cups_on_bar=body.cups_at("bar"),
        offers=body.cups_at("offered"),
        cause=body.cause,
        mishaps=body.mishaps,
        had=body.had,
        alcohol_step=alcohol_step(body),
        sources_felt=sources_felt(body),
        wearing_off=wearing_off(body, axes, levels),
        hangover_holds=any(each.holds_hours for each in body.hangovers),
        hangover_eased=any(each.relief >= _FELT_RELIEF for each in body.hangovers),
        remembered=body.remembered,
        treats=body.treats,
    )
