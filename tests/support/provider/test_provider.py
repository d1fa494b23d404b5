"""The provider is only useful while it is as strict as real ones, and speaks as the SDKs expect."""

import json

import anthropic.types
import httpx
import openai.types.chat
import openai.types.responses
import pytest
from google.genai.types import GenerateContentResponse
from pydantic import TypeAdapter

from tests.support.provider import PATHS, Call, Reply
from tests.support.provider.chat import SDK_ERRORS, Chat

FULL = Reply("好的, one moment.", [Call("look", {"at": "杯子"})], "They want me to look.")
TYPES = {
    "gemini": (GenerateContentResponse, GenerateContentResponse),
    "chat": (openai.types.chat.ChatCompletion, openai.types.chat.ChatCompletionChunk),
    "responses": (openai.types.responses.Response, openai.types.responses.ResponseStreamEvent),
    "messages": (anthropic.types.Message, anthropic.types.RawMessageStreamEvent),
}


@pytest.fixture
def chat(provider, protocol):
    """A chat whose first turn holds thinking and a tool loop, and whose second is open."""
    chat = Chat(provider.origin, provider.key, protocol)
    provider.script(FULL, "A negroni.")
    chat.say("What is in the cup?")
    chat.turns.append([chat.human("And now?")])
    return chat


def refusal_of(chat, provider):
    with pytest.raises(SDK_ERRORS) as raised:
        chat.send()
    assert raised.value.response.status_code == 400
    return provider.last.refused.partition(":")[0]


def test_answers_fit_the_sdks_types_and_can_be_sent_back(provider, protocol, streamed):
    chat = Chat(provider.origin, provider.key, protocol, streamed, system="Be kind.")
    chat.turns.append([chat.human("Look", image="aGk=")])
    provider.script(FULL)
    answer = chat.send()
    assert (answer.text, answer.calls[0].arguments) == (FULL.text, {"at": "杯子"})
    lines = provider.last.answer.splitlines()
    bodies = [line[6:] for line in lines if line.startswith(b"data: {")] if streamed else lines
    adapter = TypeAdapter(TYPES[protocol][streamed])
    assert [adapter.validate_json(body) for body in bodies if json.loads(body) != {"type": "ping"}]

    provider.script(FULL, "A negroni.")
    assert chat.finish_turn().text == "A negroni."
    assert provider.last.results == ["done"]
    chat.say("Thanks")
    assert (provider.last.said, provider.last.prefix_kept) == ("Thanks", 1)


def test_a_call_without_its_result_is_refused(chat, provider):
    del chat.turns[0][-2]
    assert refusal_of(chat, provider) == "tool_pairs"


def test_a_result_without_its_call_is_refused(chat, provider):
    del chat.turns[0][1:-2]
    assert refusal_of(chat, provider) == "tool_pairs"


@pytest.mark.parametrize("content", ["", [], [{"type": "text", "text": " "}]])
def test_empty_text_is_refused(chat, provider, content):
    parts = content and [{"text": " "}]
    chat.turns[1][0] |= {"parts": parts} if chat.protocol == "gemini" else {"content": content}
    assert refusal_of(chat, provider) == "empty_text"


def test_a_wrong_first_or_last_role_is_refused_unless_waived(chat, provider):
    reply = chat.turns[0][-1]
    chat.turns = [[reply, chat.human("Hi")]]
    assert refusal_of(chat, provider) == "first_role"
    chat.turns = [[chat.human("Hi"), reply]]
    assert refusal_of(chat, provider) == "last_role"
    provider.waived.add("last_role")
    assert chat.send().text == provider.default


@pytest.mark.parametrize("protocol", ["chat", "responses", "messages"])
def test_a_fifth_cache_marker_is_refused(chat, provider):
    marked = {"type": "text", "text": "Hi", "cache_control": {"type": "ephemeral"}}
    chat.turns[1][0]["content"] = [marked] * 4
    chat.send()
    chat.turns[1][0]["content"] = [marked] * 5
    assert refusal_of(chat, provider) == "cache_markers"


@pytest.mark.parametrize("protocol", ["responses", "messages"])
def test_thinking_signed_under_another_history_is_refused(chat, provider):
    chat.turns[0][0]["content"] += " Tell me."
    assert refusal_of(chat, provider) == "signatures"


def test_the_prefix_report_shows_an_edit(chat, provider):
    chat.send()
    assert provider.last.prefix_kept == 1 > provider.last.prefix_seen > 0
    chat.turns[1][0] = chat.human("And then?")
    chat.send()
    assert 0 < provider.last.prefix_kept < 1
    assert provider.last.extends(provider.requests[0])


def test_a_wrong_key_is_refused(provider, protocol):
    with pytest.raises(SDK_ERRORS) as raised:
        Chat(provider.origin, "sk-wrong", protocol).say("Hi")
    assert raised.value.response.status_code == (400 if protocol == "gemini" else 401)


@pytest.mark.parametrize("die_at", [0, 1])
def test_a_dropped_connection_is_no_clean_end(provider, streamed, die_at):
    provider.script(Reply("Hello", die_at=die_at))
    body = {"model": "m", "stream": streamed, "messages": [{"role": "user", "content": "Hi"}]}
    with pytest.raises(httpx.RemoteProtocolError):
        httpx.post(provider.origin + PATHS["chat"], json=body, headers={"x-api-key": provider.key})
