"""Several providers for one companion, and what each of them insists on."""

import json

import pytest

from proofbar.service.upstream.routing import speaking
from proofbar.store.tables.agents import Upstream
from proofbar.wire.registry import PROTOCOLS
from tests.support.bar import free_port
from tests.support.provider import Call, Provider, Raw, Reply
from tests.support.provider.chat import SDK_ERRORS, Chat, listed
from tests.support.relaying import chat_body, own_error, post

GOOGLE = "https://generativelanguage.googleapis.com/v1beta"


@pytest.fixture
def second():
    with Provider(key="sk-the-second-key") as running:
        running.models = ["claude-1", "claude-2", "unrouted"]
        yield running


@pytest.fixture
def routed(agent, second):
    agent.set(routes=[{"models": "Claude-*，[x] one", "extraBody": {"tools": []}} | second.upstream])
    return agent


def test_a_model_goes_to_the_first_route_that_names_it_and_the_chat_goes_on(
    server, routed, provider, second, protocol
):
    routed.drink(vodka=270)
    chat = Chat(server.url, routed.key, protocol)
    chat.say("The key is under the mat", model="claude-1")
    chat.say("What did I say?", model="other")
    assert (second.last.model, provider.last.model) == ("claude-1", "other")
    assert "tools" in second.last.json and "tools" not in provider.last.json
    assert "under the mat" not in provider.last.text


def test_routes_are_tried_in_order_and_serve_other_requests_too(agent, provider, second):
    agent.set(routes=[{"models": "a-1"} | provider.upstream, {"models": "a-?, [x]*"} | second.upstream])
    for model in ("a-1", "a-2", "[x] one", "x"):
        assert agent.http.post("/v1/embeddings", json={"model": model}).is_success
    assert [request.model for request in second.requests] == ["a-2", "[x] one"]


def test_the_model_list_joins_them_all_in_the_apps_shape(server, routed, protocol):
    joined = ["claude-1", "claude-2", "[x] one", "mock-model"]
    assert listed(Chat(server.url, routed.key, protocol)) == joined
    assert server.owner.get(f"/api/agents/{routed.id}/models").json()["items"] == sorted(joined)


def test_a_provider_that_is_down_hides_only_its_own_models_and_the_owner_is_told(server, agent):
    address = f"127.0.0.1:{free_port()}"
    agent.set(routes=[{"models": "claude-*", "url": address}])
    assert listed(Chat(server.url, agent.key)) == ["mock-model"]
    assert address in server.owner.get(f"/api/agents/{agent.id}/models").json()["error"]["message"]


def test_a_model_that_no_provider_takes_is_named(routed):
    routed.set(upstream=None)
    assert "takes the model “m”" in own_error(post(routed))[1]


def test_the_apps_own_key_goes_only_to_the_main_provider(routed, second):
    headers = {"x-proof-gateway-key": routed.key, "authorization": "Bearer sk-the-apps-own"}
    assert post(routed, body=chat_body(model="claude-1"), headers=headers).is_success
    assert "sk-the-apps-own" not in str(second.last.headers)


def test_a_routes_key_is_never_shown_and_stays_only_with_its_host(server, agent):
    def keys_after(*routes):
        shown = agent.set(routes=[{"models": models, "url": url} | dict(key) for models, url, *key in routes])
        assert "sk-" not in json.dumps(shown)
        return [route["hasKey"] for route in shown["routes"]]

    one, two = "https://one.example", "https://two.example"
    assert keys_after(("a", one, ("key", "sk-1")), ("b", two, ("key", "sk-2")), ("c", two)) == [
        True,
        True,
        False,
    ]
    assert keys_after(("c", two), ("b", two), ("a*", f"{one}/v2")) == [False, True, True]
    refused = server.owner.patch(f"/api/agents/{agent.id}", json={"routes": [{"models": "d", "url": two}]})
    assert refused.json()["error"]["field"] == "routes.0.key"
    assert keys_after(("a*", "https://three.example")) == [False]
    assert keys_after() == []


@pytest.mark.parametrize(
    ("stored", "protocol", "used"),
    [
        ("https://api.deepseek.com/v1", "messages", "https://api.deepseek.com/anthropic/v1"),
        ("https://api.deepseek.com/anthropic/v1", "responses", "https://api.deepseek.com/v1"),
        (GOOGLE, "chat", f"{GOOGLE}/openai"),
        (f"{GOOGLE}/openai", "gemini", GOOGLE),
        ("https://relay.example/v1beta/openai", "gemini", "https://relay.example/v1beta"),
        ("https://relay.example/v1beta/openai", "chat", "https://relay.example/v1beta/openai"),
        ("https://relay.example/v1?a=1", "gemini", "https://relay.example/v1beta?a=1"),
        ("https://relay.example/v1beta", "messages", "https://relay.example/v1"),
        ("https://relay.example/v4", "gemini", "https://relay.example/v4"),
    ],
)
def test_a_provider_is_reached_at_its_address_for_the_apps_protocol(stored, protocol, used):
    assert speaking(Upstream(stored), PROTOCOLS[protocol]).url == used


@pytest.mark.parametrize(
    ("base", "speaks", "protocol", "advice"),
    [
        ("/v1", "chat", "messages", "pick the provider type OpenAI"),
        ("/v1", "chat", "gemini", "pick the provider type OpenAI"),
        ("/v1", "chat", "responses", r"pick the provider type OpenAI \(Chat"),
        ("/anthropic", "messages", "chat", "pick the provider type Anthropic"),
        ("/v1beta", "gemini", "messages", "pick the provider type Gemini"),
        ("/v1", "messages", "chat", "pick another type in your app: Anthropic"),
    ],
)
def test_a_mismatch_says_which_type_to_pick(server, agent, provider, base, speaks, protocol, advice):
    provider.speaks = {speaks}
    agent.set(upstream={"url": provider.origin + base})
    with pytest.raises(SDK_ERRORS, match=advice):
        Chat(server.url, agent.key, protocol).say("Hi")


def test_an_unknown_model_is_no_mismatch(agent, provider, protocol):
    provider.script(Raw(b'{"error": {"message": "No such model: m"}}', status=404))
    assert post(agent, protocol).content == provider.last.answer


def test_anthropics_model_list_gets_its_own_headers_from_any_app(server, agent, provider):
    agent.set(upstream={"url": f"{provider.origin}/anthropic"})
    assert listed(Chat(server.url, agent.key)) == ["mock-model"]
    assert provider.last.headers["x-api-key"] == provider.key and provider.last.headers["anthropic-version"]


@pytest.mark.parametrize("protocol", ["chat", "gemini"])
def test_gemini_3_gets_a_signature_where_the_app_dropped_it(server, agent, provider, protocol, streamed):
    chat = Chat(server.url, agent.key, protocol, streamed, model="gemini-3-pro")
    provider.script(Reply(calls=[Call("look")]), "Red.")
    assert chat.say("Look.").text == "Red."
    for message in chat.messages:
        for part in message.get("parts", ()):
            part.pop("thoughtSignature", None)
    chat.say("Again.")
    assert b"skip_thought_signature_validator" in provider.last.body
    chat.say("Again.", model="gemini-2.5-pro")
    assert b"skip_thought" not in provider.last.body


def test_deepseek_gets_a_thinking_block_where_a_blackout_took_it(bar, provider):
    agent = bar.add_agent(upstream=provider.upstream)
    chat = Chat(bar.url, agent.key, "messages", model="deepseek-chat")
    agent.drink(vodka=270)
    chat.say("The key is under the mat")
    bar.clock.advance(hours=10)
    provider.script(Reply(calls=[Call("look")], thinking="Something about a mat."), "Red.")
    chat.say("Look.")
    chat.messages[-3]["content"].pop(0)
    chat.say("Thanks.")
    assert [entry.value for entry in provider.last.entries if entry.kind == "thinking"] == [""]


def test_deepseeks_own_host_gets_reasoning_beside_each_call_and_other_hosts_do_not():
    body = json.dumps({"messages": [{"role": "assistant", "tool_calls": [{"id": "1"}]}]}).encode()
    repair = PROTOCOLS["chat"].repair
    assert b'"reasoning_content":""' in repair(body, "deepseek-chat", "https://api.deepseek.com/v1")
    assert repair(body, "deepseek-chat", "https://relay.example/v1") is body


@pytest.mark.parametrize("model", ["gemini-3", "models/gemini-3"])
def test_a_route_may_name_its_models_as_google_lists_them(agent, provider, second, model):
    agent.set(routes=[{"models": "models/gemini-*"} | second.upstream])
    assert post(agent, body=chat_body(model=model)).is_success
    assert (len(second.requests), provider.requests) == (1, [])
