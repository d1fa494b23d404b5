"""Text that JSON can carry and a database or an encoder may refuse, in every field that takes text."""

import json
from urllib.parse import quote

import pytest

from tests.support.bar import ok, recipe

ODD = {"NUL": "a\x00b", "half an emoji": "a\ud83d"}
GIN = recipe(gin=45)


def requests(agent, odd):
    mine, part = f"/api/agents/{agent.id}", quote(odd, errors="surrogatepass")
    names = ["name", "language", "pack", "voiceLabel", "voicePrompt", "partnerName", "person", "character"]
    for change in (
        *({name: odd} for name in names),
        {odd: 1},
        {"sensitivity": {odd: 1}},
        *({"upstream": {"url": "http://127.0.0.1/", name: odd}} for name in ("url", "key")),
        {"upstream": {"url": f"http://127.0.0.1/{odd}"}},
        {"upstream": {"url": "http://127.0.0.1/", "extraBody": {odd: odd}}},
    ):
        yield "owner", "PATCH", mine, change
    for name in ("name", "note", "drinkId", "agentId"):
        yield "owner", "POST", "/api/links", {"drinkId": "whisky", name: odd}
    yield "owner", "POST", "/api/taste", {"recipe": [{"ingredient": odd, "ml": 1}]}
    yield "owner", "POST", "/api/taste", {"recipe": GIN, "language": odd}
    yield "owner", "POST", "/api/drinks", {"recipe": GIN, "name": odd, "intro": odd}
    yield "owner", "PATCH", "/api/owner", {"timeZone": odd}
    yield (
        "owner",
        "POST",
        f"{mine}/unseen",
        {"messages": [{"role": "user", "content": odd}], "conversationId": odd},
    )
    yield "owner", "POST", "/api/public/look", {"link": odd}
    for path in (f"{mine}/outbox/", f"{mine}/grants/", "/api/links/", "/api/drinks/", "/api/agents/"):
        yield "owner", "DELETE", path + part, None
    for path in (f"/api/people/{part}/state", f"/api/agents?name={part}", f"/api/agents?after={part}", mine):
        yield "owner", "GET", path, None
    for tool, arguments in (
        ("proof_drink", {"drinkId": odd}),
        ("proof_sip", {"offerId": odd}),
        ("proof_sip", {"beliefs": [{"confidence": 1, "about": odd}]}),
        ("proof_sip", {"beliefs": [{"confidence": 1, "expect": [odd]}]}),
        ("proof_sip", {"beliefs": [{"confidence": 1, "about": "alcohol", "description": odd}]}),
        ("proof_reject_link", {"offerId": odd}),
        ("respond", {"text": odd, "inner_voice": odd, "reply_to": odd}),
        (part, {}),
    ):
        yield "agent", "POST", f"/api/tools/{tool}", arguments
    yield "agent", "POST", "/api/person/note", {"told": odd}


@pytest.mark.parametrize("depth", [30, 300, 900])
def test_deeply_nested_extra_fields_never_spoil_an_agent(bar, depth):
    agent = bar.add_agent()
    body = '{"upstream": {"url": "http://127.0.0.1/", "extraBody": {"a": %s}}}' % ("[" * depth + "]" * depth)
    answer = bar.owner.patch(
        f"/api/agents/{agent.id}", content=body, headers={"Content-Type": "application/json"}
    )
    assert answer.status_code == (200 if depth < 32 else 422)
    assert ok(bar.owner.get("/api/agents")) and agent.state()


@pytest.mark.parametrize("odd", ODD.values(), ids=ODD)
def test_odd_text_is_taken_or_refused_and_never_a_fault(bar, odd):
    agent = bar.add_agent(respond=True)
    agent.hand(drinkId="whisky")
    clients, as_json = {"owner": bar.owner, "agent": agent.http}, {"Content-Type": "application/json"}
    faults = [
        (method, path, body)
        for who, method, path, body in requests(agent, odd)
        if clients[who].request(method, path, content=json.dumps(body or {}), headers=as_json).is_server_error
    ]
    assert faults == []
    assert agent.state() and agent.history() and ok(bar.owner.get("/api/drinks"))
