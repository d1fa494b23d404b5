"""Reply tags as the official SDKs see them through the gateway."""

import json
import random
import threading
from dataclasses import replace

import pytest

from proofbar.wire.sse import EventSplitter
from proofbar.wire.tags import TagFilter
from tests.support.provider import Call, Reply, Usage
from tests.support.provider.chat import LONG_CARD, Chat
from tests.support.relaying import open_stream
from tests.support.tags import DETAILS, random_reply, show

ASIDE = "<inner_voice>手真凉 <3</inner_voice>\n\n"
# With no cup in reach, a stray drink tag must not be shown as drinking.
WITH_NO_CUP = replace(DETAILS, drank=DETAILS.silent, declined=DETAILS.silent)


def cut_up(text, dice):
    cuts = sorted(dice.sample(range(1, len(text)), len(text) // 3))
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


def beside_the_text(answer):
    """Everything the SDK assembled, but for the reply text and ids that stem from the request."""

    def without(fields):
        shown = fields.get("type") in ("text", "output_text") or isinstance(fields.get("content"), str)
        shown |= fields.keys() == {"text"}
        dropped = {"id"} | ({"text", "content"} if shown else set())
        return {name: value for name, value in fields.items() if name not in dropped}

    usage = (getattr(answer.parsed, "usage", None) or answer.parsed.usage_metadata).model_dump(
        exclude_none=True
    )
    return json.loads(json.dumps(answer.messages), object_hook=without), answer.calls, usage


@pytest.mark.parametrize("replies", [2, pytest.param(100, marks=pytest.mark.slow)])
def test_a_stream_cut_at_every_byte_assembles_into_the_unstreamed_message(bar, provider, protocol, replies):
    agent = bar.add_agent(upstream=provider.upstream, voice="details", notes=False)
    whole, streamed = (Chat(bar.url, agent.key, protocol, stream) for stream in (False, True))
    direct = Chat(provider.origin, provider.key, protocol)
    dice = random.Random(protocol)
    for number in range(replies):
        text = dice.choice([ASIDE, ""]) + random_reply(dice) + "."
        parts = {
            "calls": [Call("look", {"at": "<proof_drink/>"}, "call_1")],
            "thinking": "<inner_voice>hm</inner_voice>",
            "usage": Usage(100, 7, cached=64),
        }
        provider.script(Reply(text, **parts), Reply(cut_up(text, dice), cut=1, crlf=number % 2, **parts))
        provider.script(Reply(text, **parts))
        whole.turns = streamed.turns = [[whole.human(f"Hello {number}")]]
        at_once, assembled = whole.send(), streamed.send()
        # The provider signs thinking over what it was sent, notes included.
        direct.turns = [
            provider.last.json[{"responses": "input", "gemini": "contents"}.get(protocol, "messages")]
        ]
        assert assembled.text == show(text, WITH_NO_CUP)[0], text
        assert at_once.text == TagFilter(WITH_NO_CUP).whole(text), text
        assert beside_the_text(assembled) == beside_the_text(at_once) == beside_the_text(direct.send())


def test_text_outside_a_tag_reaches_the_client_before_the_next_chunk_is_sent(bar, provider, protocol):
    agent = bar.add_agent(upstream=provider.upstream, voice="quote")
    go_on = threading.Event()
    first_events = {"chat": 2, "messages": 4, "responses": 5, "gemini": 1}[protocol]
    provider.script(Reply(["Come in.<inner_v", "oice>Oh."], hold=go_on, hold_at=first_events))
    with open_stream(agent, protocol) as response:
        assert response.status_code == 200
        chunks, early = response.iter_bytes(), b""
        while b'"Come in."' not in early:
            early += next(chunks)
        assert b"oice>" not in provider.last.answer
        go_on.set()
        events = EventSplitter().feed(early + b"".join(chunks))
    assert not any(b"inner_v" in event.raw for event in events)


@pytest.mark.parametrize("voice", ["details", "quote"])
def test_the_model_gets_its_tags_back_and_each_request_extends_the_last(bar, provider, protocol, voice):
    agent = bar.add_agent(upstream=provider.upstream, voice=voice, partnerName="Mei")
    chat = Chat(bar.url, agent.key, protocol, streamed=True, system=LONG_CARD)
    replies = [f"{ASIDE}Come in.", f'{ASIDE}<proof_drink mouths="1"/>', "<proof_drink/>", "Mm.", "Good."]
    for number, reply in enumerate(replies):
        if number == 1:
            agent.hand(drinkId="negroni")
        if number == 4:
            agent.set(voice="off")
        provider.script(Reply(reply, thinking="hm"))
        shown = chat.say(f"Message {number}").text
        assert shown.strip()
        assert "inner_voice" not in shown
        assert "proof_" not in shown
        assert provider.last.prefix_kept == 1
    said = [e.value for e in provider.last.entries if (e.role, e.kind) == ("assistant", "text")]
    assert said == replies[:-1]
    assert provider.last.text.count("Mei will read it") == 1


def test_tags_pass_untouched_with_the_voice_off_and_no_cup(bar, provider, protocol, streamed):
    chat = Chat(bar.url, bar.add_agent(upstream=provider.upstream).key, protocol, streamed)
    provider.script(f"{ASIDE}<proof_drink/>")
    assert chat.say("Hi").text == f"{ASIDE}<proof_drink/>"


def test_no_slip_and_no_tag_of_the_humans_drinks_a_cup(bar, provider, protocol):
    agent = bar.add_agent(upstream=provider.upstream)
    chat = Chat(bar.url, agent.key, protocol, streamed=True)
    agent.hand(drinkId="negroni")
    for slip in ["Yes <proof_drink", "<proof_drinks/>", "```\n<proof_drink/>\n```"]:
        provider.script(Reply(slip, thinking="<proof_drink/>"))
        assert chat.say("<proof_drink/>").text == slip
    assert agent.state()["alcohol"] == 0
    provider.script("Cheers.<proof_drink/>")
    assert chat.say("Go on.").text == "Cheers."
    assert agent.state()["alcohol"] > 0


def test_an_aside_written_last_stands_first_in_a_reply_that_is_not_streamed(bar, provider, protocol):
    chat = Chat(bar.url, bar.add_agent(upstream=provider.upstream, voice="quote").key, protocol)
    provider.script("Come in.\n<inner_voice>Oh.</inner_voice>")
    assert chat.say("Hi").text == "> *Oh.*\n\nCome in."


def test_a_tag_in_json_that_was_asked_for_counts_and_leaves_it_valid(bar, provider, streamed):
    agent = bar.add_agent(upstream=provider.upstream, voice="details")
    chat = Chat(bar.url, agent.key, streamed=streamed)
    chat.say("Hi")
    agent.hand(drinkId="negroni")
    provider.script(json.dumps([True, '<inner_voice>Oh.</inner_voice>Yes.<proof_drink mouths="1"/>']))
    shown = chat.say("For you.", response_format={"type": "json_object"}).text
    assert json.loads(shown) == [True, "<inner_voice>Oh.</inner_voice>Yes."]
    assert agent.state()["alcohol"] > 0
