import json
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from proofbar.service import agents, turns
from proofbar.service.agents.forms import AgentForm
from proofbar.service.bar import drinking
from proofbar.store.tables import attempts as stored
from proofbar.wire.registry import DEFAULT
from proofbar.wire.replies import Reply


@pytest.fixture
def say(ctx):
    agent, _ = agents.add(ctx, AgentForm(name="Mira"))

    def take_turn(history, text, reply):
        history.append({"role": "user", "content": text})
        prepared = turns.prepare(ctx, agent, DEFAULT, json.dumps({"messages": history}).encode(), {})
        turns.finish(ctx, prepared.ticket, Reply("complete", (reply,)))
        history.append({"role": "assistant", "content": reply})
        return prepared.body.decode()

    take_turn.black_out = lambda: [drinking.order(ctx, agent, "whisky", None) for _ in range(6)]
    take_turn.agent = agent
    return take_turn


def count(ctx, table):
    with ctx.store.read() as tx:
        return tx.scalar(select(func.count()).select_from(table))


def prune(ctx):
    with ctx.store.write() as tx:
        stored.prune(tx, ctx.now())


def test_pruning_to_size_never_shows_a_hidden_turn(ctx, say, monkeypatch):
    monkeypatch.setattr(stored, "MOST_ATTEMPTS", 3)
    history = []
    say.black_out()
    say(history, "The walrus", "What walrus?")
    ctx.now.advance(hours=2)
    for number in range(8):
        say(history, f"Message {number}", f"Reply {number}")
    prune(ctx)
    assert count(ctx, stored.attempts) == 3 + 1
    assert "walrus" not in say(history, "And now?", "Nothing.")


def test_old_turns_go_in_time(ctx, say):
    say([], "Hello", "Hello yourself")
    ctx.now.time += stored.KEPT_FOR - timedelta(days=1)
    prune(ctx)
    assert count(ctx, stored.attempts) == 1
    ctx.now.advance(days=2)
    prune(ctx)
    assert count(ctx, stored.attempts) == 0


def test_no_number_of_sober_doubles_crowds_out_a_hidden_turn(ctx, say):
    hidden = []
    say(hidden, "Good evening", "Evening!")
    say.black_out()
    say(hidden, "walrus", "Mm-hm.")
    ctx.now.advance(hours=2)
    sober = []
    say(sober, "Good morning", "Morning!")
    for _ in range(120):
        say(sober, "walrus", "Mm-hm.")
    assert max(map(len, ctx.records.of(say.agent.id).records.by_message.values())) < 100
    assert "walrus" not in say(hidden, "And now?", "Nothing.")


@pytest.mark.parametrize(
    "paste",
    [
        "line\n" * 100_000,
        "<system-reminder>\n" * 20_000,
        "> a\n" * 50_000,
        "<think>" * 50_000,
        "a: " * 100_000,
    ],
    ids=lambda paste: repr(paste[:6]),
)
@pytest.mark.slow
def test_a_huge_paste_is_hidden_whole_and_remembered_in_bounded_space(ctx, say, paste):
    history = []
    say.black_out()
    say(history, f"{paste}walrus\n{paste}", f"{paste}walrus")
    assert len(say(history, "And now?", "Nothing.")) < 2000
    with ctx.store.read() as tx:
        assert tx.scalar(select(func.max(func.length(stored.attempts.c.record)))) < 10_000
