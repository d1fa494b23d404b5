import json
import random
import re
from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import select

from proofbar.notes.leaks import leak_in
from proofbar.person.evidence import LIFETIMES
from proofbar.person.parser import LABELS
from proofbar.refusal import Refusal
from proofbar.service import agents, housekeeping, time_zone
from proofbar.service.agents.forms import AgentForm
from proofbar.service.person import corrections, intake, sensing
from proofbar.service.runtime.context import open_context
from proofbar.store.tables import evidence as rows
from tests.support.people import evidence, report, transition


def linked(ctx, name="me", **settings):
    return agents.add(ctx, AgentForm(name=f"for {name}", person=name, **settings))[0]


def send(ctx, agent, body):
    return intake.take(ctx, agent, json.dumps(body | {"user": agent.person}).encode())


@pytest.mark.parametrize("seed", range(6))
def test_no_order_of_arrival_rereading_or_restart_extends_a_lifetime(ctx, seed):
    chance, start = random.Random(seed), ctx.now()
    sightings, first_seen = [], set()
    for number, minute in enumerate(chance.sample(range(5, 60, 5), 6)):
        dimension, band, label = chance.choice(list(LABELS.values()))
        at, ends = start - timedelta(minutes=minute), chance.random() < 0.25
        first_seen.add(at)
        for lag, source in enumerate(chance.sample(["plugin", "gateway", "log"], 3)):
            seen = at + timedelta(seconds=50 * lag)
            item = transition(seen, dimension, label) if ends else report(seen, dimension, band)
            sightings.append(evidence(item | {"source_ref": str(number)}, source=source))
    orderly, careless = linked(ctx, "a"), linked(ctx, "b")
    for body in sightings:
        send(ctx, orderly, body)
    for number, body in enumerate(chance.sample(sightings * 2, len(sightings) * 2)):
        if number == len(sightings):
            ctx.store.close()
            ctx = open_context(ctx.settings, now=ctx.now)
        ctx.now.advance(seconds=20)
        send(ctx, careless, body)
    assert {each.observed_at for each in corrections.history(ctx, "b")} == first_seen
    for _ in range(16):
        state = sensing.state_of(ctx, "b")
        assert state == sensing.state_of(ctx, "a")
        for dimension, known in state.items():
            assert known.observed_at in first_seen
            assert (
                ctx.now() < known.expires_at == known.observed_at + LIFETIMES[known.derived_from or dimension]
            )
            assert known.derived_from in (None, *state)
        ctx.now.advance(minutes=45)
        housekeeping.prune(ctx)
        send(ctx, careless, chance.choice(sightings))
    assert sensing.state_of(ctx, "b") == {}
    ctx.store.close()


def test_the_note_says_until_when_and_then_that_it_no_longer_holds(ctx):
    agent = linked(ctx)
    time_zone.change(ctx, "Asia/Shanghai")
    sensing.sense(ctx, agent, "I'm so tired", "turn")
    key, text = sensing.person_part(ctx, agent, "")
    assert text == f"The user reported being tired (counts until {ctx.now() + timedelta(hours=10):%H:%M})."
    ctx.now.advance(minutes=119)
    sensing.sense(ctx, agent, "I'm so tired", "turn")
    assert sensing.person_part(ctx, agent, key)[0] == key
    ctx.now.advance(minutes=1)
    assert sensing.person_part(ctx, agent, key) == (
        "",
        "What the user said earlier about their energy no longer holds, and nothing newer is known.",
    )
    assert sensing.person_part(ctx, agent, "") == ("", "")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_agent_is_never_told_a_score(ctx, language):
    agent = linked(ctx, language=language)
    send(ctx, agent, evidence(report(ctx.now(), value_kind="numeric", value=0.37)))
    text = sensing.person_part(ctx, agent, "")[1]
    clock = f"{(ctx.now() + timedelta(hours=2)).astimezone(time_zone.get(ctx)):%H:%M}"
    assert clock in text
    assert leak_in(text.replace(clock, "")) is None


def test_an_unlinked_agent_senses_nothing_and_an_ordinary_message_costs_no_query(ctx):
    agent, ctx = linked(ctx), replace(ctx, store=None)
    sensing.sense(ctx, replace(agent, person=None), "I'm so tired", "1")
    sensing.sense(ctx, agent, "what's for dinner", "2")
    assert sensing.person_part(ctx, replace(agent, person=None), "") == ("", "")


def test_reading_the_state_fetches_only_the_latest_rows(ctx):
    agent = linked(ctx)
    for number in range(20):
        ctx.now.advance(seconds=1)
        sensing.sense(ctx, agent, "I'm so tired", str(number))
    with ctx.store.read() as tx:
        assert [each.observed_at for each in rows.deciding(tx, "me", ctx.now())] == [ctx.now()]


def test_a_flood_of_evidence_is_refused(ctx, monkeypatch):
    monkeypatch.setattr(intake, "MOST_RECENT_ITEMS", 1)
    agent = linked(ctx)
    send(ctx, agent, evidence(report(ctx.now())))
    with pytest.raises(Refusal) as refused:
        send(ctx, agent, evidence(report(ctx.now())))
    assert refused.value.status == 429


def test_history_is_pruned_after_ninety_days(ctx):
    sensing.sense(ctx, linked(ctx), "I'm so tired", "1")
    for days, left in ((89, 1), (90, 0)):
        with ctx.store.write() as tx:
            rows.prune(tx, ctx.now() + timedelta(days=days))
        assert len(corrections.history(ctx, "me")) == left


def test_distress_with_nothing_to_withdraw_reads_no_earlier_message(ctx):
    earlier = iter([("", "hello")])
    sensing.sense(ctx, linked(ctx), "my dog died", "1", earlier=earlier)
    assert next(earlier, None)


def kinds_stored(ctx):
    with ctx.store.read() as tx:
        return sorted(tx.scalars(select(rows.evidence.c.kind)))


def test_health_drink_and_distress_are_deleted_when_they_expire(ctx):
    agent = linked(ctx)
    sensing.sense(ctx, agent, "I'm so happy", "1")
    sensing.sense(ctx, agent, "I'm drunk. I'm hungry. My head hurts.", "2")
    left = ["distress", "drink report", "health report", "hunger report", "mood report"]
    for minutes, gone in ((180, "drink report"), (60, "distress"), (480, "health report")):
        ctx.now.advance(minutes=minutes - 1)
        housekeeping.prune(ctx)
        assert kinds_stored(ctx) == left
        ctx.now.advance(minutes=1)
        assert gone.split()[0] not in [each.dimension for each in corrections.history(ctx, "me")]
        housekeeping.prune(ctx)
        left.remove(gone)
        assert kinds_stored(ctx) == left


def test_deleting_an_expired_item_does_not_bring_back_what_it_overruled(ctx):
    agent = linked(ctx)
    send(ctx, agent, evidence(report(ctx.now(), "health")))
    ctx.now.advance(minutes=1)
    soon = (ctx.now() + timedelta(minutes=5)).isoformat()
    send(ctx, agent, evidence(report(ctx.now(), "health", label="pain", expires_at=soon)))
    ctx.now.advance(minutes=5)
    housekeeping.prune(ctx)
    assert (sensing.state_of(ctx, "me"), kinds_stored(ctx)) == ({}, [])


@pytest.mark.parametrize("seed", range(3))
def test_nothing_of_any_dimension_outlasts_an_erasure(ctx, seed):
    chance, agent = random.Random(seed), linked(ctx)
    bodies = [evidence(report(ctx.now(), *LABELS[label][:2], label=label)) for label in LABELS]
    bodies.append(evidence(transition(ctx.now(), "mood", "distress")))
    for body in chance.sample(bodies, 12):
        send(ctx, agent, body)
    ctx.now.advance(seconds=1)
    corrections.erase(ctx, "me")
    for body in bodies:
        with pytest.raises(Refusal):
            send(ctx, agent, body)
    assert (sensing.state_of(ctx, "me"), kinds_stored(ctx)) == ({}, [])


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_label_has_wording_and_a_key_of_its_own(ctx, language):
    agent, parts = linked(ctx, language=language), []
    for label, meaning in LABELS.items():
        corrections.correct(ctx, "me", meaning.dimension, label)
        parts.append(sensing.person_part(ctx, agent, ""))
        corrections.correct(ctx, "me", meaning.dimension, None)
    keys, texts = zip(*parts, strict=True)
    assert len(set(keys)) == len({re.sub(r"\d", "", text) for text in texts}) == len(LABELS)
