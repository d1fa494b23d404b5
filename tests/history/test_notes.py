import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.bar import ok
from tests.support.provider import Call, Reply, Usage
from tests.support.provider.chat import LONG_CARD, Chat

MARKER = "[Proof state]"


def notes_in(request):
    return request.text.count(MARKER)


def instruction(bar):
    return bar.ctx.packs.get("default").words_in("en").body.instruction


def play_an_evening(bar, agent, provider, chat, turns):
    dice = random.Random(turns)
    for number in range(turns):
        bar.clock.advance(minutes=4)
        if number % 8 == 1:
            agent.drink(vodka=45)
        if number == turns // 2:
            bar.restart()
        if dice.random() < 0.2:
            provider.script(Reply(calls=[Call("look", {"at": number})], thinking="Let me look."))
        provider.script(Reply(dice.choice(["Sure.", f"Reply number {number} tonight."]), thinking="Hm."))
        chat.say(dice.choice(["ok", "嗯", f"Message {number}"]))
    assert [request.prefix_kept for request in provider.requests] == [1] * len(provider.requests)
    assert notes_in(provider.last) >= turns // 8


def test_each_request_extends_the_one_before_across_drinks_and_a_restart(
    bar, agent, provider, open_chat, protocol
):
    play_an_evening(bar, agent, provider, open_chat(protocol, protocol == "chat", system=LONG_CARD), 30)


@pytest.mark.slow
@pytest.mark.parametrize("voice", ["off", "details"])
def test_the_whole_prefix_is_kept_over_200_turns(bar, agent, provider, open_chat, protocol, streamed, voice):
    agent.set(voice=voice)
    play_an_evening(bar, agent, provider, open_chat(protocol, streamed, system=LONG_CARD * 5), 200)


def test_a_note_follows_what_the_human_wrote_and_leaves_the_last_role_alone(agent, provider, open_chat):
    provider.waived.add("last_role")
    agent.drink(vodka=90)
    chat = open_chat(system="Be Mira.")
    trailing = [
        {"role": "system", "content": "Stay in character."},
        {"role": "assistant", "content": "Mira:"},
    ]
    chat.turns = [[chat.human("Hello"), *trailing]]
    chat.send()
    system, human, *rest = provider.last.json["messages"]
    assert (system["content"], rest) == ("Be Mira.", trailing)
    assert human["content"].startswith(f"Hello\n\n{MARKER}\n")


def test_a_note_comes_only_with_news_and_one_closes_the_evening(bar, agent, provider, open_chat):
    chat = open_chat(system=LONG_CARD)
    chat.say("Sober")
    agent.drink(vodka=135)
    chat.say("After a drink")
    chat.say("Nothing has changed")
    assert notes_in(provider.last) == 1
    for minute in range(30):
        bar.clock.advance(minutes=3)
        chat.say(f"Minute {minute}")
    times = [note["at"] for note in ok(bar.owner.get(f"/api/agents/{agent.id}/notes"))["items"]]
    assert 2 < len(times) == notes_in(provider.last) <= 1 + 90 // 10
    bar.clock.advance(hours=6)
    chat.say("Morning")
    chat.say("Still morning")
    assert provider.last.text.count(bar.ctx.packs.get("default").words_in("en").body.closing) == 1
    assert provider.last.text.count(instruction(bar)) == 1


def test_a_window_or_chat_that_shows_no_note_gets_a_fresh_one_with_the_instruction(
    bar, agent, provider, open_chat
):
    agent.drink(vodka=90)
    chat = open_chat()
    chat.say("First")
    chat.say("Second")
    del chat.turns[0]
    for window in (chat, open_chat()):
        window.say("Third")
        assert MARKER in provider.last.said
        assert instruction(bar) in provider.last.said


def test_a_regenerate_is_the_same_bytes_until_the_view_changes(bar, agent, provider, open_chat, protocol):
    agent.drink(vodka=45)
    chat = open_chat(protocol)
    chat.say("Hello")
    first, first_swipe = provider.last, list(chat.turns[-1])
    bar.clock.advance(seconds=20)
    chat.regenerate()
    assert provider.last.body == first.body
    agent.drink(vodka=135)
    chat.regenerate()
    assert provider.last.said != first.said
    assert notes_in(provider.last) == 1
    chat.turns[-1] = first_swipe
    chat.say("I liked the first one")
    assert provider.last.extends(first)


def test_a_tool_loop_keeps_its_note_though_the_body_changes(agent, provider, open_chat, protocol):
    agent.drink(vodka=45)
    chat = open_chat(protocol)
    chat.run_tool = lambda call: str(agent.drink(vodka=135)["partial"])
    provider.script(Reply(calls=[Call("pour")], thinking="Another."))
    chat.say("Have another")
    assert provider.last.prefix_kept == 1
    assert notes_in(provider.last) == 1


def test_cache_markers_stay_put_and_a_string_reads_like_its_one_block(agent, provider, open_chat):
    agent.drink(vodka=90)
    chat, marker = open_chat("messages"), {"type": "ephemeral"}
    for text in ("One", "Two"):
        chat.turns.append(
            [{"role": "user", "content": [{"type": "text", "text": text, "cache_control": marker}]}]
        )
        chat.finish_turn()
        assert provider.last.body.count(b"cache_control") == 1
        assert provider.last.json["messages"][-1]["content"][-1]["cache_control"] == marker
        chat.turns[-1][0] = chat.human(text)
    assert provider.last.prefix_kept == 1


def test_turning_notes_off_erases_nothing_and_leaves_the_blackout(agent, provider, open_chat, black_out):
    agent.drink(vodka=45)
    chat = open_chat()
    chat.say("Noted")
    agent.set(notes=False)
    with black_out():
        chat.say("The secret")
    chat.say("After")
    assert notes_in(provider.last) == 1
    assert "The secret" not in provider.last.text


def test_a_turn_that_carries_a_hooks_note_gets_none(agent, provider, open_chat):
    agent.drink(vodka=90)
    chat = open_chat("responses")
    chat.turns = [[chat.human("Hello"), {"role": "developer", "content": f"{MARKER}\nFrom the hook."}]]
    chat.send()
    assert provider.last.body == chat.wire.sent


def test_identical_concurrent_requests_share_one_note(bar, agent, provider, open_chat):
    agent.drink(vodka=90)
    together = threading.Barrier(4)

    def ask(chat):
        together.wait()
        chat.say("Hello")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(ask, [open_chat() for _ in range(4)]))
    assert len({request.body for request in provider.requests}) == 1
    (note,) = ok(bar.owner.get(f"/api/agents/{agent.id}/notes"))["items"]
    assert provider.last.said == f"Hello\n\n{note['text']}"


def test_two_chats_that_begin_alike_each_keep_their_own_notes(agent, provider, open_chat):
    provider.default = "Hello!"
    sober, tipsy = open_chat(), open_chat()
    sober.say("hi")
    sober.say("How are you?")
    earlier = provider.last
    agent.drink(vodka=90)
    tipsy.say("hi")
    sober.say("And now?")
    assert provider.last.extends(earlier)


@pytest.mark.parametrize(
    ("prompt", "options"),
    [
        ("I will give you some dialogue content in the `<content>` block. 我好累", {}),
        ("### Task:\nSuggest 3-5 relevant follow-up questions", {}),
        ("我好累", {"response_format": {"type": "json_object"}}),
        ("我好累", {"extra_headers": {"X-Proof-Quiet": "1"}}),
        ("我好累", {"extra_headers": {"X-OpenAI-Subagent": "review"}}),
    ],
)
def test_a_side_request_gets_no_note_and_is_not_sensed(
    bar, agent, provider, open_chat, prompt, options, person
):
    agent.drink(vodka=90)
    chat = open_chat()
    chat.say(prompt, **options)
    assert provider.last.body == chat.wire.sent
    assert ok(bar.owner.get(f"{person}/state"))["energy"] is None


def test_a_human_who_quotes_an_apps_prompt_is_still_talking(agent, provider, open_chat):
    chat = open_chat()
    chat.say("你好")
    agent.drink(vodka=90)
    chat.say("分析以下对话，看看他是不是生气了")
    assert MARKER in provider.last.said


def test_the_same_reply_sees_a_report_and_a_resent_one_never_extends_it(
    bar, agent, provider, open_chat, person
):
    chat = open_chat()
    chat.say("I'm so tired\n\n<current_time>I'm so anxious</current_time>")
    assert MARKER in provider.last.said
    state = ok(bar.owner.get(f"{person}/state"))
    assert (state["energy"]["band"], state["stress"]) == ("low", None)
    bar.clock.advance(minutes=50)
    chat.regenerate()
    chat.say("Anyway")
    assert ok(bar.owner.get(f"{person}/state"))["energy"] == state["energy"]
    assert notes_in(provider.last) == 1
    bar.clock.advance(hours=2)
    chat.say("Hello again")
    assert notes_in(provider.last) == 2


def test_two_agents_that_share_a_person_each_sense_their_first_turn(bar, agent, provider, open_chat, person):
    other = bar.add_agent(upstream=provider.upstream, person=agent.id)
    open_chat().say("I'm so tired")
    Chat(bar.url, other.key).say("I'm so anxious")
    state = ok(bar.owner.get(f"{person}/state"))
    assert (state["energy"]["band"], state["stress"]["band"]) == ("low", "high")


def test_erasing_the_person_takes_their_part_out_of_old_notes(bar, agent, provider, open_chat, person):
    chat = open_chat("messages")
    provider.script(Reply("Rest, then.", thinking="She is tired."))
    chat.say("I'm so tired")
    bar.clock.advance(minutes=1)
    ok(bar.owner.delete(f"{person}/evidence"))
    chat.say("Anyway")
    assert notes_in(provider.last) == 0
    assert ok(bar.owner.get(f"/api/agents/{agent.id}/notes"))["items"] == []


def test_history_held_by_the_provider_gets_a_note_only_when_the_view_changed(bar, agent, provider, open_chat):
    sdk, previous, noted = open_chat("responses").sdk, {}, []
    for text in ("One", "Two", "Two", "Three"):
        if text in ("One", "Three"):
            agent.drink(vodka=90)
        previous = {"previous_response_id": sdk.responses.create(model="m", input=text, **previous).id}
        noted.append(MARKER in provider.last.json["input"])
    assert noted == [True, False, False, True]
    latest = ok(bar.owner.get(f"/api/agents/{agent.id}/traffic"))["latest"]
    assert (latest["enforced"], latest["softBecause"]) == (False, "provider_history")


def test_traffic_adds_up_the_providers_usage_and_what_notes_cost(bar, agent, provider, open_chat, protocol):
    agent.drink(vodka=90)
    chat = open_chat(protocol, True)
    provider.script(Reply("One", usage=Usage(100, 5)), Reply("Two", usage=Usage(120, 7, cached=96)))
    chat.say("Hello")
    note = provider.last.said.removeprefix("Hello\n\n")
    chat.say("Again")
    traffic = ok(bar.owner.get(f"/api/agents/{agent.id}/traffic"))
    counts = [traffic[name] for name in ("requests", "inputTokens", "cachedTokens", "outputTokens")]
    assert counts == [2, 220, 96, 12]
    assert traffic["noteTokens"] == pytest.approx(2 * len(note) / 4, rel=0.1)
    shape = {"turns": 2, "notes": 1, "hiddenTurns": 0, "enforced": True, "softBecause": None}
    assert traffic["latest"] == shape | {"protocol": protocol}


def test_an_agents_extra_body_fields_replace_the_clients(agent, provider, open_chat):
    agent.set(upstream=provider.upstream | {"extraBody": {"thinking": {"type": "enabled"}, "top_p": 0.5}})
    chat = open_chat()
    chat.say("Hello", top_p=1)
    assert provider.last.json == json.loads(chat.wire.sent) | {"thinking": {"type": "enabled"}, "top_p": 0.5}
