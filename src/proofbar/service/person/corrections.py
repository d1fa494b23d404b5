"""The owner sees, corrects and erases what is known of a person."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

from proofbar.person.evidence import CLOCK_SKEW, SENSITIVE, Evidence, expiry
from proofbar.person.parser import LABELS, Dimension, Label, folded_name
from proofbar.person.state import PersonState
from proofbar.refusal import Refusal
from proofbar.service.person import forgetting, sensing
from proofbar.service.runtime import idempotency
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.program import program
from proofbar.service.runtime.vault import new_id
from proofbar.store.tables import agents, evidence
from proofbar.store.tables import people as settings

_AN_INSTANT = timedelta(microseconds=1)


def people(ctx: Context) -> list[str]:
    """Everyone who is linked to an agent, or of whom something is still stored."""
    with ctx.store.read() as tx:
        return sorted({*agents.people(tx), *evidence.people(tx)})


def left_behind(ctx: Context, agent: agents.Agent) -> list[str]:
    """Those of whom something is stored, and whom this agent has stopped sensing or no agent senses."""
    with ctx.store.read() as tx:
        stored, former = set(evidence.people(tx)), set(agents.former_people_of(tx, agent.id))
        return sorted((stored & former) - {agent.person}) + sorted(stored - former - set(agents.people(tx)))


def named(ctx: Context, name: str) -> str:
    name = folded_name(name)
    with ctx.store.read() as tx:
        known = name.isprintable() and (evidence.recent(tx, name, 1) or agents.every(tx, person=name))
    if not known:
        raise Refusal(
            "not_found",
            "No companion senses a person of that name. Link one first: "
            f"{program('unsaid')} agent set --person me",
            f"没有哪位伙伴在感知这个人。请先关联：{program('unsaid')} agent set --person me",
        )
    return name


def state(ctx: Context, name: str) -> PersonState:
    return sensing.state_of(ctx, named(ctx, name))


def history(ctx: Context, name: str, limit: int = 50) -> list[Evidence]:
    """Newest first. A message that several sources saw is listed once."""
    with ctx.store.read() as tx:
        items = evidence.recent(tx, named(ctx, name), limit)
    # Housekeeping may not have come round to them yet.
    return [each for each in items if each.dimension not in SENSITIVE or ctx.now() < expiry(each)]


def correct(
    ctx: Context, name: str, dimension: Dimension, label: Label | None, idempotency_key: str | None = None
) -> PersonState:
    """Set a dimension as of now, or with no label make it unknown."""
    name = named(ctx, name)
    change = partial(_correct, ctx, name, dimension, label)
    if idempotency_key:
        idempotency.once(
            ctx, f"correction\n{idempotency_key}", f"{name} {dimension} {label}".encode(), change
        )
    else:
        change()
    return sensing.state_of(ctx, name)


def _correct(ctx: Context, name: str, dimension: Dimension, label: Label | None) -> None:
    with ctx.store.write() as tx:
        now = ctx.now()
        sensing.lock(tx, name)
        if dimension in SENSITIVE and not settings.get(tx, name).health_and_drink:
            raise Refusal(
                "conflict",
                "Health and drink are not sensed for this person. Allow them first, on the You page.",
                "还没有开启对身体和喝酒的感知，请先在“我”页面里允许。",
            )
        # It must also beat what a source with a fast clock dated a little ahead.
        known = evidence.deciding(tx, name, now + CLOCK_SKEW)
        at = min(max([now, *(each.observed_at + _AN_INSTANT for each in known)]), now + CLOCK_SKEW)
        correction = Evidence(dimension, at, "owner", new_id())
        if label:
            correction = replace(correction, band=LABELS[label].band, value_kind="ordinal", label=label)
        sensing.record(ctx, name, f"owner:{correction.source_ref}", [correction])


def erase(ctx: Context, name: str) -> int:
    """Delete all evidence and the person's part of stored notes. Gives the number of items."""
    with ctx.store.write() as tx:
        name = named(ctx, name)
        forgetting.erase_all_notes(ctx, name)
        chosen = replace(settings.get(tx, name), skipped_at=None)
        # The person's own names are needed only while they are sensed.
        settings.save(tx, name, chosen if agents.every(tx, person=name) else replace(chosen, speakers=()))
        return evidence.erase(tx, name, ctx.now())


def scrub(ctx: Context) -> None:
    """Call it after an erasure has committed."""
    evidence.empty_journal(ctx.store.engine)
