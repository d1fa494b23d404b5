"""Sensing the person, and telling the agent."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, timedelta

from sqlalchemy import Connection

from proofbar.notes.person import dimensions_in, person_key, person_text
from proofbar.person.evidence import CLOCK_SKEW, LIFETIMES, SENSITIVE, Evidence, echoes, evidence_in, expiry
from proofbar.person.parser import Dimension, Speaker, finding_in, is_own, voices_in
from proofbar.person.reference import source_ref, speaker_ref
from proofbar.person.state import PersonState, has_good_state, state_at
from proofbar.service import time_zone
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.vault import new_id
from proofbar.store.database import lock_name
from proofbar.store.tables import evidence, people
from proofbar.store.tables.agents import Agent

# Nothing observed longer ago than this can count, or decide what does.
HORIZON = max(LIFETIMES.values()) + timedelta(hours=1)


def source_key(ctx: Context, person: str) -> str:
    """The key under which every source hashes this person's messages."""
    return ctx.vault.digest("person key", person).hex()


def hashed_name(ctx: Context, person: str, name: str) -> str:
    """A hook has hashed it already."""
    return name if re.fullmatch("([0-9a-f]{32})?", name) else speaker_ref(source_key(ctx, person), name)


def stored_ref(ctx: Context, person: str, ref: str) -> str:
    """Hashed again, so that even a careless source's reference reveals nothing."""
    return ctx.vault.digest("source ref", f"{person}\n{ref}").hex()[:32]


def sense(
    ctx: Context,
    agent: Agent,
    text: str,
    ref: str,
    *,
    name: str = "",
    earlier: Iterable[tuple[str, str]] = (),
) -> None:
    """Read the human message of a gateway turn. The same `ref` twice counts once.

    `name` is the message's name field. `earlier` gives the name and text of the chat's earlier user messages,
    newest first, and is read only when this one holds a finding.
    """
    if (person := agent.person) is None:
        return
    voices = (voice for who, words in earlier for voice in voices_in(words, who))
    if not (finding := finding_in(text, name, voices, lambda: has_good_state(state_of(ctx, person)))):
        return
    message = source_ref(source_key(ctx, person), finding.words)
    with ctx.store.write(flush=False) as tx:
        lock(tx, person)
        items = evidence_in(finding.reading, ctx.now(), "gateway", message)
        record(ctx, person, f"gateway:{ref}", allowed(ctx, person, finding.speaker, items))


def allowed(ctx: Context, person: str, speaker: Speaker, items: Sequence[Evidence]) -> list[Evidence]:
    """The items that are the person's own, and that they let be read. The caller holds the person's lock."""
    with ctx.store.write() as tx:
        settings = people.get(tx, person)
        marked = {hashed_name(ctx, person, each) for each in settings.speakers}
        name, id_ = (hashed_name(ctx, person, each) for each in (speaker.name, speaker.id))
        if is_own(Speaker(name, id_, speaker.group), marked):
            # Distress is never taken back, or a good state would return that may be over.
            assumed = None if marked else name or None
            return [
                each if each.is_distress else replace(each, assumed_name=assumed)
                for each in items
                if settings.health_and_drink or each.dimension not in SENSITIVE
            ]
        if not all(each.is_distress for each in items):
            people.save(tx, person, replace(settings, skipped_at=ctx.now()))
        return []


def person_part(ctx: Context, agent: Agent, previous_key: str) -> tuple[str, str]:
    """A key to compare views by, and the text for a note that follows one made under `previous_key`."""
    state = state_of(ctx, agent.person) if agent.person else {}
    return person_key(state), worded(ctx, agent, state, dimensions_in(previous_key))


def worded(ctx: Context, agent: Agent, state: PersonState, earlier: Sequence[Dimension]) -> str:
    if not state and not earlier:
        return ""
    words = ctx.words_for(agent).person
    return person_text(state, earlier, words, time_zone.get(ctx))


def state_of(ctx: Context, person: str) -> PersonState:
    now = ctx.now()
    with ctx.store.read() as tx:
        return state_at(evidence.deciding(tx, person, now + CLOCK_SKEW), now)


def lock(tx: Connection, person: str) -> None:
    lock_name(tx, f"person {person}")


def record(ctx: Context, person: str, event_ref: str, items: Sequence[Evidence]) -> None:
    """Store one message's evidence, unless its event is known. The caller holds the person's lock."""
    if any(each.is_distress for each in items) and not has_good_state(state_of(ctx, person)):
        items = [each for each in items if not each.is_distress]
    if not items:
        return
    now = ctx.now()
    with ctx.store.write() as tx:
        if not evidence.claim_event(tx, ctx.vault.digest("evidence event", f"{person}\n{event_ref}"), now):
            return
        for item in items:
            if now < expiry(item):
                ref = stored_ref(ctx, person, item.source_ref)
                at, until = item.observed_at.astimezone(UTC), expiry(item).astimezone(UTC)
                declared = until if item.declared_expiry else None
                _add(ctx, tx, person, replace(item, source_ref=ref, observed_at=at, declared_expiry=declared))


def _add(ctx: Context, tx: Connection, person: str, item: Evidence) -> None:
    evidence.add(tx, new_id(), person, item)
    since = ctx.now() - HORIZON
    seen = evidence.sightings(tx, item, since - timedelta(hours=1))
    found = echoes((id_, each) for id_, (each, _) in seen.items())
    # The oldest rows are read only so that those after them can be matched.
    wrong = [
        id_ for id_, (each, echo) in seen.items() if each.observed_at >= since and echo != (id_ in found)
    ]
    evidence.flip_echo(tx, wrong)
