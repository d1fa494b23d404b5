"""With nothing to do the gateway is invisible, and with a note to add it changes nothing else."""

import json
from dataclasses import replace

import pytest

from tests.support.provider import Call, Raw, Reply, Usage
from tests.support.provider.chat import Chat
from tests.support.relaying import chat_body, post

USAGE = Usage(100, 9, cached=50)
FULL = Reply("好呀 🍸\u2028one\nmoment", [Call("look", {"at": "杯"}, "call_1")], "想一想", noise=True)


def test_bodies_are_byte_identical_to_a_direct_call_when_cut_at_every_byte(
    server, agent, provider, protocol, streamed
):
    exchanges = []
    for origin, key, cut in ((provider.origin, provider.key, None), (server.url, agent.key, 1)):
        # Google's SDK cannot read a comment in a stream.
        full = replace(FULL, usage=USAGE, cut=cut, noise=protocol != "gemini")
        provider.script(full, Reply("A negroni.", usage=USAGE))
        chat = Chat(origin, key, protocol, streamed, system="Be kind.")
        chat.turns.append([chat.human("这是什么？", image="aGk=")])
        first = chat.send()
        seen = [chat.wire.sent, provider.last.body, chat.wire.received]
        chat.turns[0] += first.messages + chat.results([(first.calls[0], "red")])
        assert chat.send().text == "A negroni."
        exchanges.append([*seen, chat.wire.sent, provider.last.body, chat.wire.received])
    assert exchanges[0] == exchanges[1]


@pytest.mark.parametrize("protocol", ["chat", "responses", "messages"])
def test_unknown_fields_big_integers_and_key_order_survive_an_edit(agent, provider, protocol):
    odd = '"zeta":{"z":1.10,"a":[123456789012345678901234567890,1e400],"extra_content":{"b":null}}'
    name = "input" if protocol == "responses" else "messages"
    earlier = f'{{"role":"assistant","reasoning_content":"hm",{odd},"content":"Hi"}}'
    history = f'[{{"role":"user","content":"Hi"}},{earlier},{{{odd},"role":"user","content":"Cheers"}}]'
    body = f'{{{odd},"model":"m","{name}":{history},"max_tokens":9,"seed":18446744073709551617}}'
    agent.drink(vodka=90)
    assert post(agent, protocol, body=body.encode()).status_code == 200
    sent = provider.last.body.decode()
    assert "[Proof state]" in provider.last.said
    assert sent.count(odd) == 3 and earlier in sent and "18446744073709551617" in sent
    assert list(provider.last.json) == list(json.loads(body))
    assert list(provider.last.json[name][-1]) == ["zeta", "role", "content"]


@pytest.mark.parametrize("drunk", [False, True])
def test_odd_text_passes_both_ways(agent, provider, protocol, streamed, drunk):
    text = "cut \ud83d and\u2028not a line, 酒"
    if drunk:
        agent.drink(vodka=90)
        agent.set(voice="details")
    provider.script(Reply(text, cut=5))
    response = post(agent, protocol, streamed, chat_body(protocol, streamed, text))
    assert provider.last.said.startswith(text)
    assert ("[Proof state]" in provider.last.said) == drunk
    assert response.content == provider.last.answer


@pytest.mark.parametrize("crlf", [False, True])
@pytest.mark.parametrize("voice", ["off", "details"])
def test_streams_keep_comments_pings_unknown_events_and_late_usage(agent, provider, protocol, crlf, voice):
    agent.set(voice=voice)
    provider.script(Reply("Hello there", noise=True, crlf=crlf, cut=3))
    usage = {} if protocol == "gemini" else {"stream_options": {"include_usage": True}}
    response = post(agent, protocol, True, chat_body(protocol, True, **usage))
    assert response.content == provider.last.answer
    assert b": still thinking" in response.content and b"token" in response.content.lower()


def test_an_answer_is_read_by_what_it_holds_when_its_label_is_wrong(agent, provider):
    stream = b'data: {"choices":[{"index":0,"delta":{"content":"Hi"}}]}\n\ndata: [DONE]\n\n'
    whole = b'\n\n{"choices":[{"index":0,"message":{"content":"Hi"},"finish_reason":"stop"}]}'
    for body, label in ((stream, "application/json"), (whole, "text/html")):
        provider.script(Raw(body, label, cut=1))
        assert post(agent, streamed=True).content == body
