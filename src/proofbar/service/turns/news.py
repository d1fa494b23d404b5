"""Gathering what a note could say: the body, the person, the cups and the voice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from proofbar.body.state import State, state_at
from proofbar.history.gaps import gap_of
from proofbar.history.notes import News
from proofbar.history.prints import Printer
from proofbar.history.takes import Gap, Take, Told
from proofbar.packs.model import Words
from proofbar.service.access import owner
from proofbar.service.bar import drinking, ledger
from proofbar.service.person.sensing import state_of, worded
from proofbar.service.runtime.context import Context
from proofbar.service.voice.respond import partner_of
from proofbar.store.tables.agents import Agent
from proofbar.views.agent import agent_view, change, view_key
from proofbar.views.person import dimensions_in, person_key
from proofbar.views.quoting import inert, quote

EVENTS_TOLD_FOR = timedelta(hours=3)
_CANNOT_DRINK = "cannot drink"
"""Stands among the keys of the cups, so that the way to drink is given once it works again."""


@dataclass(frozen=True)
class Scene:
    """The body at the moment of one request."""

    state: State
    gaps: tuple[Gap, ...]
    """Empty unless the agent's blackout is hard."""
    open_window: str

    @property
    def cup_in_reach(self) -> bool:
        return bool(self.state.offers or self.state.cup_in_hand or self.state.cups_on_bar)


def scene_of(ctx: Context, agent: Agent, words: Words, now: datetime) -> Scene:
    state = state_at(ledger.body_of(ctx, agent), now)
    gaps = []
    for blackout in state.blackouts if agent.blackout == "hard" else ():
        opened_at = blackout.opened_at
        if blackout.stage(now) in ("outline", "fragments"):
            opened_at = opened_at.astimezone(owner.time_zone(ctx))
        cups = [quote(name, words.body) for name in blackout.cups]
        gaps.append(gap_of(blackout, now, opened_at, cups, words.history))
    return Scene(
        state, tuple(gaps), next((each.id for each in state.blackouts if each.stage(now) == "open"), "")
    )


def news_of(
    ctx: Context,
    agent: Agent,
    words: Words,
    scene: Scene,
    told: Told,
    parent: Take | None,
    recalled: Mapping[str, str],
    printer: Printer,
) -> News:
    state, body_key = scene.state, view_key(scene.state)
    body_change = change(told.body, body_key)
    person = state_of(ctx, agent.person) if agent.person else {}
    prompt = (
        "" if agent.voice == "off" else words.voice.prompt_for_tags(partner_of(agent), agent.voice_prompt)
    )
    tagged = parent.tagged if parent and scene.state.at - parent.at < EVENTS_TOLD_FOR else ()
    in_hand = [f"{state.cup_in_hand.offer_id} {state.cup_in_hand.remaining}"] if state.cup_in_hand else []
    cups = (*in_hand, *(cup.offer_id for cup in state.offers))
    return News(
        marker=words.body.marker,
        body_key=body_key,
        body_change=body_change,
        show_body=lambda: (
            (words.body.closing,) if body_change == "over" else agent_view(state, words.body).lines
        ),
        instruction=words.body.instruction,
        events=[fact for seq in tagged for fact in drinking.facts_of(ctx, agent, seq)],
        person_key=person_key(person),
        show_person=lambda: worded(ctx, agent, person, dimensions_in(told.person)),
        voice_key=prompt and f"{printer.of_text(prompt):x}",
        voice=prompt or words.voice.voice_off,
        cups=(*cups, _CANNOT_DRINK) if state.offers and state.cannot_drink else cups,
        show_cups=partial(_cup_lines, ctx, agent, words, scene.state),
        recalled={
            window: words.history.recalled.replace("{facts}", facts) for window, facts in recalled.items()
        },
    )


def _cup_lines(ctx: Context, agent: Agent, words: Words, state: State, shown: Sequence[str]) -> list[str]:
    lines = []
    if held := state.cup_in_hand:
        in_hand = words.history.in_hand.replace("{mouths}", str(held.remaining))
        lines.append(in_hand.replace("{name}", quote(held.cup.name, words.body)))
        if not state.offers and not any(key.startswith(f"{held.offer_id} ") for key in shown):
            lines.append(words.voice.how_to_sip)
    # A tag answers the newest offer, so the others wait their turn.
    for offer in state.offers[-1:]:
        senses = drinking.offer_words(ctx, agent, offer.offer_id)
        name, message = inert(offer.cup.name), inert(offer.cup.note or "")
        taste = "" if state.cannot_drink else senses.taste
        lines.append(words.voice.offer(name=name, look=senses.look, message=message, taste=taste))
        lines.append(words.voice.cannot_drink if state.cannot_drink else words.voice.how_to_answer)
    return lines or [words.history.no_cup]
