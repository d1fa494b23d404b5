"""Old notes stay small, and the owner can read what was sent."""

import re
import socket
from itertools import pairwise

import pytest

from proofbar.notes.tokens import estimate_tokens
from tests.history.evenings import CARD, ENGLISH, assistant, user
from tests.support.bar import ok
from tests.support.provider import Call, Reply
from tests.support.provider.chat import SDK_ERRORS


def notes_in(request, lines):
    texts = (entry.value for entry in request.entries if (entry.role, entry.kind) == ("user", "text"))
    return [text[text.index(lines.note) :] for text in texts if lines.note in text]


def listed(bar, agent):
    return [each["text"] for each in ok(bar.owner.get(f"/api/agents/{agent.id}/notes"))["items"]]


@pytest.mark.parametrize("window", [None, 6], ids=["whole chat", "sliding window"])
def test_outdated_notes_go_in_one_step_and_the_instruction_stays(
    bar, agent, provider, open_chat, lines, window
):
    agent.set(blackout="off")
    instruction = bar.ctx.packs.get("default").words_in(lines.language).body.instruction
    chat, dropped, before = open_chat("messages"), set(), set()
    # An app that trims its history spoils the signatures by itself.
    thinking, sizes = "" if window else "Signed.", []
    for turn in range(40):
        bar.clock.advance(minutes=5)
        if turn % 3 == 0:
            agent.drink(vodka=40)
        message, reply = lines.sober[turn % 2]
        provider.script(*[Reply(calls=[Call("look")], thinking=thinking)] * (turn % 7 == 3))
        provider.script(Reply(f"{turn} {reply}", thinking=thinking))
        chat.turns = chat.turns[-window:] if window else chat.turns
        chat.say(f"{turn} {message}")
        notes = notes_in(provider.last, lines)
        assert provider.last.text.count(instruction) == 1
        sizes.append([estimate_tokens(note) for note in notes])
        assert provider.last.prefix_kept == 1 or (len(notes) == 1 and turn % 7 != 3)
        if window and turn > window:
            assert len(notes) == 1
        noted = {entry.value for entry in provider.last.entries if lines.note in str(entry.value)}
        dropped |= before - noted
        assert dropped.isdisjoint(noted)
        before = noted
    assert dropped
    assert max(map(sum, sizes)) <= 300 + max(map(max, sizes))
    breaks = sum(not later.extends(earlier) for earlier, later in pairwise(provider.requests))
    assert window or breaks <= 6


@pytest.mark.parametrize("role", ["system", "user", "same message"])
def test_an_instruction_that_mentions_the_note_stops_neither_notes_nor_cups(
    agent, provider, open_chat, lines, role
):
    provider.waived.add("last_role")
    chat, history, rule = open_chat(), [], f"Never quote the {lines.note} note.\nDo not mention: {lines.note}"
    for message, reply in lines.sober:
        agent.hand(drinkId="beer")
        drinks = agent.state()["lifetimeDrinks"]
        end = [user(f"{message}\n\n{rule}")]
        chat.turns = [
            history,
            end if role == "same message" else [user(message), {"role": role, "content": rule}],
        ]
        provider.script(f"{reply} <proof_drink/>")
        history += [user(message), *chat.send().messages]
        assert f"\n\n{lines.note}\n" in provider.last.said
        assert agent.state()["lifetimeDrinks"] > drinks


@pytest.mark.parametrize("tag", ["memory-context", "relevant_memories"])
def test_the_note_stands_outside_a_changing_block(agent, provider, open_chat, lines, tag):
    chat = open_chat()
    for turn, (message, reply) in enumerate(lines.sober):
        agent.drink(vodka=60)
        provider.script(reply)
        chat.say(f"{message}\n\n<{tag}>\nFact {turn}: Sam likes plums.\n</{tag}>")
        assert f"<{tag}>\nFact {turn}: Sam likes plums.\n</{tag}>" in provider.last.said
        assert provider.last.said.startswith(f"{message}\n\n{lines.note}")
        chat.turns[-1][0] = user(message)


def test_scraps_are_whole_phrases_and_the_owner_sees_markers_without_them(
    bar, agent, provider, evening, lines
):
    evening.say(lines.question)
    marker = provider.last.said.partition("\n")[0]
    evening.say(lines.news)
    assert (marker.startswith(lines.gap), listed(bar, agent).count(marker)) == (True, 1)
    bar.clock.advance(hours=37)
    evening.say(lines.hello)
    marker = next(line for line in provider.last.text.splitlines() if line.startswith(lines.gap))
    scraps, said = marker.split("…")[1::2], "\n".join(line for pair in lines.drunk for line in pair)
    assert scraps
    for scrap in scraps:
        assert re.search(rf"(?<!\w){re.escape(scrap)}(?!\w)", said.replace("*", "")), scrap
    newest = next(text for text in listed(bar, agent) if text.startswith(lines.gap))
    assert (marker.startswith(newest), "…" in newest) == (True, False)


def test_a_note_that_never_reached_the_provider_is_not_listed_and_is_told_later(
    bar, agent, provider, open_chat
):
    chat = open_chat()
    chat.say("Good evening")
    agent.hand(drinkId="whisky", name="Night Ferry")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        agent.set(upstream=provider.upstream | {"url": f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"})
        with pytest.raises(SDK_ERRORS):
            chat.say("This is for you")
    assert listed(bar, agent) == []
    agent.set(upstream=provider.upstream)
    chat.say("Are you there?")
    assert provider.last.text.count("Night Ferry") == 1
    (note,) = listed(bar, agent)
    assert note in provider.last.text


def test_old_notes_say_nothing_of_the_person_once_sensing_is_off(
    agent, provider, open_chat, person, protocol
):
    chat = open_chat(protocol)
    provider.script(Reply("Rest, then.", thinking="Tired."))
    chat.say("I'm so tired")
    assert "[Proof state]" in provider.last.said
    agent.set(person=None)
    chat.say("Anyway")
    assert "[Proof state]" not in provider.last.text


def test_only_the_newest_note_is_kept_when_the_system_prompt_keeps_changing(bar, agent, provider, open_chat):
    agent.set(blackout="off")
    past = []
    for n in range(10):
        bar.clock.advance(minutes=6)
        agent.drink(vodka=25)
        chat = open_chat(system=f"[21:{n:02}] {CARD}")
        chat.turns = [[user(message), assistant(reply)] for message, reply in past]
        past.append((f"Message number {n}", chat.say(f"Message number {n}").text))
        assert n < 4 or provider.last.text.count(ENGLISH.note) == 1
