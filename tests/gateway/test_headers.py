import pytest

from proofbar.service.access import sessions
from tests.support.provider import Raw, Reply
from tests.support.provider.chat import Chat
from tests.support.relaying import chat_body, own_error, post


def test_the_query_string_and_end_to_end_headers_pass(agent, provider):
    passed = {
        "anthropic-version": "2023-06-01",
        "user-agent": "RikkaHub/2",
        "http-referer": "https://app.example",
    }
    betas = [("anthropic-beta", "one"), ("anthropic-beta", "two"), ("x-title", "酒".encode())]
    query = "beta=true&q=a%2Fb+c%20d&empty"
    agent.http.post(f"/v1/messages?{query}", content=chat_body("messages"), headers=[*passed.items(), *betas])
    seen = provider.last.headers
    assert provider.last.query == query
    assert {name: seen[name] for name in passed} == passed
    assert (seen["anthropic-beta"], seen["x-title"].encode("latin-1").decode()) == ("one, two", "酒")


def test_hop_by_hop_and_forwarding_headers_cookies_and_proofbars_own_never_pass(agent, provider):
    names = (
        "x-hop keep-alive te proxy-authorization forwarded x-forwarded-host x-real-ip via cf-connecting-ip"
    )
    names += " cookie x-proof-conversation-id origin referer sec-fetch-site"
    provider.script(Reply("Hi", headers={"set-cookie": "a=b", "keep-alive": "timeout=5"}))
    response = post(agent, headers=dict.fromkeys(names.split(), "private") | {"connection": "x-hop"})
    assert "private" not in str(provider.last.headers)
    assert not {"set-cookie", "keep-alive"} & set(response.headers)
    post(agent)
    assert "cookie" not in provider.last.headers


def test_redirects_are_neither_followed_nor_handed_to_the_client(agent, provider):
    provider.script(Raw(status=307, headers={"location": f"{provider.origin}/moved?token=t"}))
    response = post(agent)
    status, message = own_error(response)
    assert status == 502 and f"{provider.origin}/moved," in message
    assert "location" not in response.headers and len(provider.requests) == 1


@pytest.mark.parametrize("header", ["authorization", "x-api-key"])
def test_the_stored_key_replaces_the_agents(server, agent, provider, protocol, header):
    client = server.client()
    client.headers[header] = f"bearer  {agent.key}" if header == "authorization" else agent.key
    agent.http = client
    assert post(agent, protocol).status_code == 200
    seen = provider.last.headers
    assert agent.key not in str(seen)
    assert seen[
        {"messages": "x-api-key", "gemini": "x-goog-api-key"}.get(protocol, "authorization")
    ].endswith(provider.key)


def test_with_a_gateway_key_the_clients_own_credentials_go_upstream(server, agent, provider, protocol):
    stored, provider.key = provider.key, "sk-the-clients-own"
    Chat(server.url, provider.key, protocol, headers={"X-Proof-Gateway-Key": agent.key}).say("Hi")
    assert stored not in str(provider.last.headers) and agent.key not in str(provider.last.headers)


def test_an_agents_key_given_twice_still_never_goes_upstream(agent, provider):
    assert post(agent, headers={"X-Proof-Gateway-Key": agent.key}).status_code == 200
    assert agent.key not in str(provider.last.headers)


def test_a_wrong_key_is_refused_in_both_languages(server, agent, provider, protocol):
    for key in ("pb_wrong", server.owner_key, None):
        agent.http = server.client(key)
        status, message = own_error(post(agent, protocol), protocol)
        assert status == 401 and "key" in message and "密钥" in message
    assert provider.requests == []


def test_browsers_get_cors_and_a_cookie_opens_nothing(server, agent, provider):
    browser, page = server.client(), {"origin": "https://tavern.example"}
    asking = {"access-control-request-method": "POST", "access-control-request-headers": "authorization, x-a"}
    allowed = browser.options("/v1/chat/completions", headers=page | asking)
    assert allowed.is_success and allowed.headers["access-control-allow-headers"] == "authorization, x-a"
    provider.script(Reply("Hi", headers={"access-control-allow-origin": "https://provider.example"}))
    answered = post(agent, headers=page)
    browser.cookies[sessions.COOKIE] = sessions.begin(server.ctx)
    refused = browser.get("/v1/models", headers=page)
    assert (answered.status_code, refused.status_code) == (200, 401)
    for response in (allowed, answered, refused):
        assert response.headers["access-control-allow-origin"] == "*"
        assert "access-control-allow-credentials" not in response.headers
