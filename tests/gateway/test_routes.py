import http.client
import json

import pytest

from tests.support.bar import Bar
from tests.support.provider import Provider, Raw
from tests.support.provider.chat import Chat, listed
from tests.support.relaying import chat_body, own_error, post


def as_typed(server, agent, path, body=b""):
    """No client library tidies this path on the way."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("POST", path, body, {"x-api-key": agent.key})
    with connection.getresponse() as response:
        connection.close()
        return response.status


def test_models_are_listed(server, agent, protocol):
    chat = Chat(server.url, agent.key, protocol)
    assert listed(chat) == ["mock-model"]


def test_the_rest_of_v1_is_a_plain_relay(agent, provider):
    agent.drink(vodka=90)
    upload = bytes(range(256)) * 2000
    provider.script(Raw(upload[::-1], "audio/mpeg", status=201))
    response = agent.http.put("/v1/audio/org%2Fvoice", content=upload, headers={"content-type": "audio/wav"})
    assert (provider.last.method, provider.last.path) == ("PUT", "/v1/audio/org%2Fvoice")
    assert (provider.last.body, provider.last.headers["content-type"]) == (upload, "audio/wav")
    assert (response.status_code, response.content) == (201, upload[::-1])


@pytest.mark.parametrize("protocol", ["messages", "responses"])
def test_counting_and_compacting_see_the_edited_history_and_record_nothing(server, agent, provider, protocol):
    chat = Chat(server.url, agent.key, protocol)
    agent.drink(vodka=270)
    chat.say("The key is under the mat")
    chat.say("What did I say?")
    edited, recorded = provider.last, server.owner.get(f"/api/agents/{agent.id}/traffic").json()
    history = chat.messages[:-1]
    if protocol == "messages":
        chat.sdk.messages.count_tokens(model="m", messages=history)
    else:
        chat.sdk.responses.compact(model="m", input=history)
    assert provider.last is not edited and provider.last.entries == edited.entries
    assert "under the mat" not in provider.last.text
    assert server.owner.get(f"/api/agents/{agent.id}/traffic").json() == recorded


@pytest.mark.parametrize(
    "path",
    [
        "/v1/chat/completions/",
        "/v1//chat/completions",
        "/v1/v1/Chat/Completions",
        "/v1/chat%2Fcompletions",
        "/chat/completions",
        "/v1/chat/completions/chat/completions",
        "/v1/messages/v1/chat/completions",
        "/v1beta/openai/chat/completions",
        "/mcp/chat/completions",
        "/api/v1/chat/completions",
    ],
)
def test_every_spelling_of_a_chats_path_is_that_chat(server, agent, provider, path):
    agent.drink(vodka=90)
    assert as_typed(server, agent, path, chat_body()) == 200
    assert provider.last.path == "/v1/chat/completions" and "[Proof state]" in provider.last.said


@pytest.mark.parametrize("base", ["/v1", "/v1beta", "/v1/chat/completions", "/v1/messages", "/v1/responses"])
def test_an_sdk_works_with_a_base_that_has_too_much(server, agent, provider, protocol, base):
    agent.drink(vodka=90)
    chat = Chat(server.url + base, agent.key, protocol)
    assert chat.say("Hi").text == provider.default and "[Proof state]" in provider.last.said
    assert listed(chat) == ["mock-model"]


def test_a_base_without_its_version_works_and_one_used_as_the_endpoint_says_what_to_type(agent, provider):
    assert agent.http.get("/models").json()["data"][0]["id"] == "mock-model"
    assert agent.http.post("/responses", content=chat_body("responses")).is_success
    assert "end it in /v1/chat/completions" in own_error(agent.http.post("/v1", content=chat_body()))[1]


@pytest.mark.parametrize("path", ["/v1/../admin", "/v1/%2e%2e/admin", "/v1/a/..%2f..%2fadmin"])
def test_a_path_cannot_leave_the_upstreams_base(server, agent, provider, path):
    assert as_typed(server, agent, path) == 404
    assert provider.requests == []


def test_the_quiet_path_adds_no_note(server, agent, provider, protocol):
    agent.drink(vodka=90)
    chat = Chat(f"{server.url}/quiet", agent.key, protocol)
    chat.say("Name this chat")
    assert provider.last.body == chat.wire.sent


def test_a_websocket_upgrade_gets_426(agent):
    response = agent.http.get("/v1/responses", headers={"connection": "Upgrade", "upgrade": "websocket"})
    assert own_error(response)[0] == 426


def test_it_serves_under_a_sub_path_whether_or_not_the_proxy_strips_it(tmp_path, provider):
    with Bar(tmp_path / "home", public_url="https://home.example/my/bar") as bar:
        agent = bar.add_agent(upstream=provider.upstream)
        for prefix in ("", "/my/bar", "/my/bar/quiet"):
            assert Chat(bar.url + prefix, agent.key).say("Hi").text == provider.default
            assert provider.last.path == "/v1/chat/completions"


@pytest.mark.parametrize(
    ("pasted", "base"),
    [("/v1/", "/v1"), ("/v4/chat/completions", "/v4"), ("/anthropic", "/anthropic/v1"), ("", "/v1")],
)
def test_an_upstream_works_however_its_url_was_pasted(server, provider, pasted, base):
    agent = server.add_agent(upstream={"url": f" {provider.origin}{pasted}\n", "key": provider.key})
    assert post(agent, "messages").status_code == 200
    assert provider.last.path == f"{base}/messages"


def test_a_request_cannot_choose_its_upstream(agent, provider):
    with Provider() as other:
        host = other.origin.removeprefix("http://")
        post(agent, body=chat_body(api_base=other.url), headers={"host": host, "x-proof-upstream": other.url})
        agent.http.get(f"/v1//{host}/v1/models")
        assert (len(provider.requests), other.requests) == (2, [])


def test_an_agents_extra_body_fields_are_sent(server, provider, protocol):
    agent = server.add_agent(upstream=provider.upstream | {"extraBody": {"enable_thinking": False}})
    post(agent, protocol)
    assert provider.last.json == json.loads(chat_body(protocol)) | {"enable_thinking": False}


def test_an_upstream_that_leads_back_to_the_gateway_is_refused(server, agent):
    agent.set(upstream={"url": f"{server.url}/v1", "key": agent.key})
    status, message = own_error(post(agent))
    assert status == 400 and "loop" in message


def test_upstreams_are_reached_through_the_proxy_in_the_environment(tmp_path, provider, monkeypatch):
    provider.key = None
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, provider.origin)
    with Bar(tmp_path / "home") as bar:
        assert post(bar.add_agent(upstream={"url": "http://provider.example/v1"})).status_code == 200
        assert provider.last.path == "http://provider.example/v1/chat/completions"
        # The provider stands in for a proxy here, and opens no tunnels.
        status, message = own_error(post(bar.add_agent(upstream={"url": "https://provider.example/v1"})))
        assert status == 502 and "HTTPS_PROXY" in message
