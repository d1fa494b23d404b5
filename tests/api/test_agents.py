import pytest

from tests.support.bar import ok, refusal

UPSTREAM = {"url": "https://models.example/v1", "key": "sk-very-secret"}


def test_every_route_but_the_public_ones_needs_a_key(bar):
    paths, stranger, agent = ok(bar.owner.get("/api/openapi.json"))["paths"], bar.client(), bar.add_agent()
    routes = [(method, path) for path in paths for method in paths[path] if "/public/" not in path]
    assert len(routes) > 25
    for method, path in routes:
        assert stranger.request(method, path, json={}).status_code in (401, 403), path
        if path.startswith(("/api/agents", "/api/drinks", "/api/links", "/api/people", "/api/owner")):
            assert refusal(agent.http.request(method, path, json={})) == (403, "forbidden"), path


def test_a_wrong_key_gets_a_clear_error(bar):
    for key in ("pb_wrong", bar.owner_key):
        answer = bar.client(key).post("/api/tools/proof_drink", json={"drinkId": "whisky"})
        assert refusal(answer) == (401, "unauthorized")
        assert "proofbar agent key" in answer.text


def test_no_key_is_stored_or_shown_in_the_clear(bar):
    agent = bar.add_agent(upstream=UPSTREAM, webhook={"url": "https://hook.example", "token": "hook-secret"})
    shown = bar.owner.get("/api/agents").text + bar.owner.get(f"/api/agents/{agent.id}").text
    stored = b"".join(file.read_bytes() for file in bar.home.iterdir() if file.is_file())
    assert '"hasKey":true' in shown
    for secret in (agent.key, "sk-very-secret", "hook-secret"):
        assert secret not in shown
        assert secret.encode() not in stored


def test_rotating_a_key_stops_earlier_ones_and_adding_one_does_not(bar):
    agent = bar.add_agent()

    def works(key):
        return bar.client(key).post("/api/tools/proof_turn_context").is_success

    further, brief = (ok(bar.owner.post(f"/api/agents/{agent.id}/{how}"))["key"] for how in ("keys", "pass"))
    assert list(map(works, (agent.key, further, brief))) == [True, True, True]
    bar.clock.advance(hours=2)
    assert not works(brief)
    rotated = ok(bar.owner.post(f"/api/agents/{agent.id}/key"))["key"]
    assert list(map(works, (agent.key, further, rotated))) == [False, False, True]


def test_a_stored_provider_key_never_follows_to_another_host(bar):
    agent = bar.add_agent(upstream=UPSTREAM)
    assert agent.set(upstream={"url": "https://models.example/v2"})["upstream"]["hasKey"]
    assert not agent.set(upstream={"url": "https://other.example/v1"})["upstream"]["hasKey"]


def test_a_provider_key_is_never_sent_over_plain_http_on_the_internet(bar):
    form = {"name": "A", "upstream": UPSTREAM | {"url": "http://models.example/v1"}}
    assert "plain HTTP" in bar.owner.post("/api/agents", json=form).json()["error"]["message"]
    assert ok(bar.owner.get("/api/agents"))["items"] == []


def test_a_pasted_provider_url_works(bar):
    agent = bar.add_agent()
    cleaned = {
        " https://API.example.com/v1/ ": "https://api.example.com/v1",
        "api.example.com": "https://api.example.com/v1",
        "https://api.example.com/v1/chat/completions": "https://api.example.com/v1",
        "https://api.example.com/anthropic": "https://api.example.com/anthropic/v1",
        "https://api.example.com/api/paas/v4": "https://api.example.com/api/paas/v4",
        "ｈｔｔｐ：／／localhost：１１４３４": "http://localhost:11434/v1",
        "localhost:1234/v1/messages": "http://localhost:1234/v1",
    }
    assert {pasted: agent.set(upstream={"url": pasted})["upstream"]["url"] for pasted in cleaned} == cleaned


def test_a_patch_changes_only_what_it_names_and_null_restores_the_default(bar):
    agent = bar.add_agent(voice="details", sensitivity={"guard": 2}, person="Me")
    shown = agent.set(sensitivity={"desire": 0.5}, person=None)
    assert (shown["voice"], shown["person"]) == ("details", None)
    assert (shown["sensitivity"]["guard"], shown["sensitivity"]["desire"]) == (2, 0.5)


def test_a_mistaken_setting_names_its_field(bar):
    agent = bar.add_agent(name="Mira")
    mistakes = [{"language": "xx"}, {"pack": "slepy"}, {"blackout": "maybe"}, {"colour": 1}, {"name": " "}]
    for form in [*mistakes, {"clearancePace": "fast"}, {"clearancePace": 0}]:
        error = bar.owner.patch(f"/api/agents/{agent.id}", json=form).json()["error"]
        assert (error["code"], error["field"]) == ("invalid", *form)
    assert refusal(bar.owner.post("/api/agents", json={"name": " mira"})) == (409, "conflict")


def test_the_owners_settings_apply_from_then_on(bar):
    agent = bar.add_agent()
    agent.drink(vodka=180)
    bar.clock.advance(hours=1)
    left = agent.state()["alcohol"]
    agent.set(clearancePace="Lifelike ")
    assert agent.state()["alcohol"] == pytest.approx(left)
    bar.clock.advance(hours=1)
    assert agent.state()["alcohol"] == pytest.approx(left - 1)


def test_removing_an_agent_takes_its_key_and_leaves_others_alone(bar):
    gone, kept = bar.add_agent(), bar.add_agent()
    for agent in (gone, kept):
        agent.drink(vodka=45)
    ok(bar.owner.delete(f"/api/agents/{gone.id}"))
    assert refusal(gone.try_tool("proof_bar"))[0] == 401
    assert refusal(bar.owner.get(f"/api/agents/{gone.id}/state")) == (404, "not_found")
    assert kept.state()["alcohol"] > 1


def test_a_change_repeated_under_one_idempotency_key_happens_once(bar):
    agent, key = bar.add_agent(), {"Idempotency-Key": "one"}
    drinks = [
        ok(agent.http.post("/api/tools/proof_drink", json={"drinkId": "whisky"}, headers=key)) for _ in "ab"
    ]
    offers = f"/api/agents/{agent.id}/offers"
    handed = [bar.owner.post(offers, json={"drinkId": "whisky"}, headers=key) for _ in "ab"]
    assert drinks[0] == drinks[1]
    assert [(answer.status_code, answer.json()) for answer in handed] == [(201, handed[0].json())] * 2
    assert [item["kind"] for item in agent.history()["items"]] == ["handed", "drank"]
    assert refusal(bar.owner.post(offers, json={"drinkId": "negroni"}, headers=key)) == (409, "conflict")


def test_a_provider_key_pasted_inside_its_address_is_not_stored(bar):
    form = {"name": "Mira", "upstream": {"url": "https://api.example.com/v1?Key=sk-secret"}}
    answer = bar.owner.post("/api/agents", json=form)
    assert refusal(answer) == (422, "invalid")
    assert "sk-secret" not in answer.text + bar.owner.get("/api/agents").text
