"""A request that is read without its past must come out exactly as if all of it had been read."""

import json
import random
from contextlib import suppress
from dataclasses import replace

import msgspec
import pytest
from sqlalchemy import select

from proofbar.service import turns
from proofbar.service.runtime import pasts
from proofbar.service.runtime.pasts import Pasts
from proofbar.service.turns import preparing, settling
from proofbar.store.tables import traffic
from proofbar.store.tables import turns as stored
from tests.support.bar import ok
from tests.support.careless import CarelessApp, Step, Turn
from tests.support.provider import PROTOCOLS
from tests.support.provider.chat import Chat

LAYOUTS = ({"separators": (",", ":"), "ensure_ascii": False}, {}, {"indent": 1})


class _UndoError(Exception):
    pass


class Twins:
    """Prepares each request twice: in full, which is then undone, and in one of two processes."""

    def __init__(self, seed):
        self.dice, self.layout = random.Random(seed), random.Random(seed).choice(LAYOUTS)
        self.processes = (Pasts(), Pasts())
        self.differences, self.shortened, self.kept = [], 0, set()

    def prepare(self, ctx, agent, protocol, body, *args, **options):
        body = json.dumps(json.loads(body), **self.layout).encode()

        def outcome(known):
            prepared = preparing.prepare(replace(ctx, pasts=known), agent, protocol, body, *args, **options)
            with ctx.store.read() as tx:
                tables = (stored.takes, stored.take_clues, traffic.traffic)
                rows = [tx.execute(select(t).order_by(*t.primary_key)).all() for t in tables]
            return prepared, prepared.body is body, rows

        with suppress(_UndoError), ctx.store.write(flush=False):
            in_full = outcome(Pasts())
            raise _UndoError
        known = self.dice.choice(self.processes)
        before = known.of(agent.id, protocol)
        shortly = outcome(known)
        history = memoryview(msgspec.json.decode(body, type=_Body).history)
        used = next((past for past in before if past.stretch.begins(history)), None)
        self.shortened += used in known.of(agent.id, protocol)
        self.kept.update(before)
        if shortly != in_full:
            self.differences.append((in_full[0].body, shortly[0].body))
        return shortly[0]


class _Body(msgspec.Struct):
    messages: msgspec.Raw = msgspec.Raw()
    input: msgspec.Raw = msgspec.Raw()

    @property
    def history(self):
        return self.messages or self.input


class Evening(CarelessApp):
    """Long calm stretches, between the app's carelessness and all that can happen behind its back."""

    def play(self, moves):
        self.agent.set(person="you")
        if self.dice.random() < 0.3:
            self.turns += [Turn(f"long before {n}", False, steps=[Step(f"so {n}", [], [])]) for n in range(2)]
        for _ in range(moves):
            self.bar.clock.advance(seconds=5)
            if len(self.turns) > 3 and self.dice.random() < 0.35:
                self.dice.choice(self.EVENTS if self.dice.random() < 0.75 else self.HABITS)(self)
            elif self.dice.random() < 0.15:
                self.window = None
            self.say()

    def have_a_drink(self):
        self.agent.hand(drinkId="whisky")
        self.agent.tool("proof_drink", drinkId="whisky")

    def black_out(self):
        self.reset()
        self.agent.drink(vodka=270)
        self.say()
        self.bar.clock.advance(hours=2)

    def wait(self):
        self.bar.clock.advance(hours=self.dice.choice([0.5, 9, 30]))

    def reset(self):
        ok(self.bar.owner.post(f"/api/agents/{self.agent.id}/reset"))

    def tell_of_oneself(self):
        self.turns.append(Turn(self.dice.choice(["I'm so tired", "I'm so stressed"]), False))
        self._answer()

    def be_forgotten(self):
        with self.bar.ctx.store.write() as tx:
            stored.erase_person_notes(tx, self.agent.id)

    def change_a_setting(self):
        choices = {
            "language": ["en", "zh"],
            "notes": [True, True, False],
            "blackout": ["hard", "hard", "soft"],
        }
        self.agent.set(**{name: self.dice.choice(values) for name, values in choices.items()})

    def repeat_a_turn_elsewhere(self):
        turn, chat = self.dice.choice(self.turns), self.chats[self.protocol]
        if len(turn.steps) == 1:
            earlier = self.turns[: next(at for at, each in enumerate(self.turns) if each is turn)][-1:]
            chat.turns = [self._messages(each, chat) for each in earlier]
            self.provider.script(turn.steps[0].text)
            chat.say(turn.message)

    EVENTS = (
        *(have_a_drink, black_out, black_out, wait, reset, tell_of_oneself, be_forgotten, change_a_setting),
        *(
            repeat_a_turn_elsewhere,
            CarelessApp.regenerate,
            CarelessApp.swipe_back,
            CarelessApp.edit_and_resend,
        ),
    )

    def _check(self, sent, as_sent):
        """The twins are the check."""


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(settling, "_FEWEST_EXCHANGES", 1)
    monkeypatch.setattr(settling, "_ONE_IN", 1)


def play(bar, provider, monkeypatch, seed, protocol, moves):
    twins, app = Twins(seed), Evening(bar, provider, seed, protocol, streamed=False)
    provider.waived |= {"signatures"}
    monkeypatch.setattr(turns, "prepare", twins.prepare)
    app.play(moves)
    assert twins.differences == []
    held = repr([(past.stretch, past.progress, past.terms.gaps) for past in twins.kept])
    assert [mark for turn in app.turns for mark in turn.marks if mark in held] == []
    return twins


def test_a_past_changes_no_byte_and_holds_no_chat_text(bar, provider, protocol, eager, monkeypatch):
    assert play(bar, provider, monkeypatch, protocol, protocol, 22).shortened


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_a_past_changes_no_byte_over_a_long_evening(bar, provider, eager, monkeypatch, seed):
    play(bar, provider, monkeypatch, seed, PROTOCOLS[seed % 3], 45)


def test_a_past_cuts_a_blackout_and_forgets_what_another_process_erased(bar, provider, eager, monkeypatch):
    twins, agent = Twins(0), bar.add_agent(upstream=provider.upstream, person="you")
    twins.processes = twins.processes[:1]
    monkeypatch.setattr(turns, "prepare", twins.prepare)
    chat = Chat(bar.url, agent.key, "chat", False)
    chat.say("hello"), chat.say("I'm so tired")
    agent.drink(vodka=270)
    chat.say("the key is under the mat")
    bar.clock.advance(hours=2)
    for number in range(7):
        chat.say(f"morning {number}")
    assert twins.shortened >= 3
    assert "under the mat" not in provider.last.text
    told = provider.last.json["messages"][2]["content"]
    with bar.ctx.store.write() as tx:
        stored.erase_person_notes(tx, agent.id)
    chat.say("and now?")
    assert len(provider.last.json["messages"][2]["content"]) < len(told)
    assert twins.differences == []


def test_pasts_are_bounded(bar, provider, eager, monkeypatch):
    monkeypatch.setattr(pasts, "MOST_WEIGHT", 100)
    agent = bar.add_agent(upstream=provider.upstream)
    chat = Chat(bar.url, agent.key, "chat", False)
    for number in range(12):
        chat.say(f"turn {number}")
    assert [len(past.wholes) for past in bar.ctx.pasts.of(agent.id, "chat")] == [9, 8]


def test_a_first_turn_that_broke_off_in_a_tool_loop_swallows_no_later_message(bar, provider, eager):
    agent = bar.add_agent(upstream=provider.upstream)
    call = {"id": "call_1", "type": "function", "function": {"name": "screenshot", "arguments": "{}"}}
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    messages = [
        {"role": "user", "content": "look at my screen"},
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "call_1", "content": "taken"},
        {"role": "user", "content": [picture]},
    ]
    for number in range(10):
        if number == 5:
            agent.drink(vodka=270)
        messages.append({"role": "user", "content": f"this is message {number}"})
        provider.script(f"this is reply {number}")
        ok(agent.http.post("/v1/chat/completions", json={"model": "m", "messages": messages}))
        assert f"this is message {number}" in provider.last.text
        messages.append({"role": "assistant", "content": f"this is reply {number}"})
