"""Gives Proofbar a past to work on: drinks, notes, a blackout and a person, made by its own use cases."""

import json
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime

from benchmarks.gateway.chats import SECRET, Chat, Workload, answer_to
from proofbar.service import agents, turns
from proofbar.service.agents.forms import AgentForm
from proofbar.service.bar import drinking
from proofbar.service.runtime.context import open_context
from proofbar.service.runtime.settings import Settings
from proofbar.wire.registry import DEFAULT
from proofbar.wire.replies import read_whole
from tests.support.bar import Clock, Dice

_BATCH = 200


@dataclass(frozen=True)
class Regular:
    key: str
    person: str | None
    chat: Chat


def _take_turn(ctx, agent, chat, opening="", *, keep=True):
    body = chat.next_body(opening, keep=keep)
    prepared = turns.prepare(ctx, agent, DEFAULT, body, {})
    message = {"role": "assistant", "content": answer_to(body)}
    answer = json.dumps({"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]})
    turns.finish(ctx, prepared.ticket, read_whole(DEFAULT.reply, answer.encode(), prepared.tags)[1])


def _age(ctx, agent, count):
    """As many drinks of water and turns, in the weeks before the evening."""
    chat = Chat(Workload("", 4, 80))
    ctx.now.advance(days=-1, seconds=-15 * count)
    for start in range(0, count, _BATCH):
        with ctx.store.write(flush=False):
            for _ in range(min(_BATCH, count - start)):
                drinking.order(ctx, agent, "water", None)
                _take_turn(ctx, agent, chat, keep=False)
                ctx.now.advance(seconds=15)
    ctx.now.advance(days=1)


def _play(ctx, agent, workload):
    """Five hours. An agent that drinks is still drunk at the end."""
    chat, count = Chat(workload), workload.messages // 2 - 2
    hidden = max(1, count // 10) if workload.work == "hiding" else 0
    before = (count - hidden - 1) // 2
    after = count - hidden - before - 1
    for number in range(before):
        if workload.work != "none" and number % max(1, before // 2) == 0:
            drinking.order(ctx, agent, "whisky", None)
        _take_turn(ctx, agent, chat)
        ctx.now.advance(hours=1 / before)
    while hidden and not drinking.order(ctx, agent, "whisky", None).model_dump_json().count('"blackout"'):
        pass
    for _ in range(hidden):
        _take_turn(ctx, agent, chat, f"{SECRET} ")
    ctx.now.advance(hours=3.5)
    for number in range(after):
        if workload.work == "notes" and number % max(1, after // 3) == 0:
            drinking.order(ctx, agent, "whisky", None)
        _take_turn(ctx, agent, chat)
        ctx.now.advance(hours=0.5 / after)
    ctx.now.time = max(ctx.now(), datetime.now(UTC))
    _take_turn(ctx, agent, chat, "I'm so tired. ")
    return chat


def seed(settings, upstream, workloads, age=0):
    """An agent for each workload, in the store that `settings` name."""
    clock, regulars = Clock(), {}
    ctx = open_context(Settings(**settings), now=clock, chance=Dice())
    with closing(ctx.store):
        for number, workload in enumerate(workloads):
            clock.time = datetime.now(UTC)
            clock.advance(hours=-5, minutes=-1)
            provider = {"url": f"http://127.0.0.1:{upstream}/v1", "key": "sk-bench"}
            person = None if workload.work == "none" else f"person{number}"
            voice = "details" if workload.work == "notes" else "off"
            form = AgentForm(name=workload.name, upstream=provider, person=person, voice=voice)
            agent, key = agents.add(ctx, form)
            _age(ctx, agent, age)
            regulars[workload] = Regular(key, person, _play(ctx, agent, workload))
    return regulars
