import json
import socket
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest
from sqlalchemy import select

from proofbar.store.tables.receipts import receipts
from tests.support.bar import Bar, ok
from tests.support.people import evidence, report, state, stored, transition
from tests.support.provider.chat import Chat

ROUTE = "/api/person/evidence"
UNKNOWN = dict.fromkeys(("energy", "focus", "stress", "mood", "health", "hunger", "sleep", "drink"))


@pytest.fixture
def agent(bar):
    return bar.add_agent(person="me")


def test_a_report_is_known_with_its_derived_mood_and_a_transition_clears_both(bar, agent):
    now = bar.clock()
    answer = ok(agent.http.post(ROUTE, json=evidence(report(now))))
    assert "tired" in answer.pop("context")
    assert answer == {"transition_evidence": False, "transition_dimensions": []}
    times = {"observedAt": f"{now:%FT%T}Z", "expiresAt": f"{now + timedelta(hours=2):%FT%T}Z", "value": None}
    assert state(bar) == UNKNOWN | {
        "energy": times | {"band": "low", "valueKind": "ordinal", "label": "tired", "derivedFrom": None},
        "mood": times | {"band": None, "valueKind": None, "label": "tired", "derivedFrom": "energy"},
    }
    bar.clock.advance(minutes=1)
    answer = ok(agent.http.post(ROUTE, json=evidence(transition(bar.clock()))))
    assert (answer["transition_evidence"], answer["transition_dimensions"]) == (True, ["energy"])
    assert "no longer holds" in answer["context"]
    assert "tired" not in answer["context"]
    assert state(bar) == UNKNOWN
    assert [item["band"] for item in stored(bar)] == [None, "low"]


def test_anything_but_the_exact_schema_is_refused_and_changes_nothing(bar, agent):
    now = bar.clock()
    good = evidence(report(now))
    wrong_fields = [
        {"text": "我好累"},
        {"source_ref": "I am so tired"},
        {"parser_version": "我好累"},
        {"band": "mid"},
        {"value": 0.2},
        {"value_kind": "numeric"},
        {"value_kind": "numeric", "value": 3},
        {"confidence": "0.9"},
        {"confidence": True},
        {"confidence": float("nan")},
        {"dimension": "thirst"},
        {"dimension": "hunger", "band": "low"},
        {"dimension": "health", "value_kind": "numeric", "value": 0.2},
        {"label": "angry"},
        {"label": "energetic"},
        {"observed_at": "2026-07-17T01:30:02"},
        {"observed_at": now.timestamp()},
        {"observed_at": "9999-12-31T23:59:59-12:00"},
    ]
    bodies = [
        *(evidence(report(now) | fields) for fields in wrong_fields),
        *({name: value for name, value in good.items() if name != missing} for missing in good),
        good | {"message": "hi"},
        good | {"speaker": "Lin"},
        evidence(transition(now, "mood", "distress", expires_at=now.isoformat())),
        good | {"schema_version": "v1"},
        good | {"event_ref": "no-source"},
        evidence(),
        evidence(report(now), transition(now)),
        evidence(transition(now, "focus", "not_tired")),
        evidence(transition(now, label="fine now")),
        evidence(report(now), report(now + timedelta(seconds=121), "stress")),
        [],
    ]
    for body in [*map(json.dumps, bodies), "", "{", "[" * 4000, b"\xff", '{"user": "\\ud83d"}']:
        assert agent.http.post(ROUTE, content=body).status_code == 422, body
    assert stored(bar) == []
    assert agent.http.post(ROUTE, content=json.dumps(good).ljust(4097)).status_code == 413
    assert agent.http.post(ROUTE, content=json.dumps(good).ljust(4096)).status_code == 200
    assert len(stored(bar)) == 1


def test_only_the_persons_agent_on_this_machine_may_send(bar, agent):
    body = evidence(report(bar.clock()))
    strangers = (
        bar.client(),
        bar.client("pb_wrong"),
        bar.owner,
        bar.add_agent().http,
        bar.add_agent(person="you").http,
    )
    assert {client.post(ROUTE, json=body).status_code for client in strangers} == {403}
    forwarded = {
        "X-Forwarded-For": "127.0.0.1",
        "Forwarded": "for=_x",
        "X-Real-IP": "::1",
        "Host": "bar.test",
    }
    for name, value in forwarded.items():
        assert agent.http.post(ROUTE, json=body, headers={name: value}).status_code == 403
    content = json.dumps(body)
    with socket.create_connection(("127.0.0.1", bar.port)) as proxy:
        head = f"Host: 127.0.0.1\r\nAuthorization: Bearer {agent.key}\r\nContent-Length: {len(content)}"
        proxy.sendall(f"POST {ROUTE} HTTP/1.0\r\n{head}\r\n\r\n{content}".encode())
        assert b" 403 " in proxy.recv(100)
    assert stored(bar) == []
    assert agent.http.get("/api/people/me/state").status_code == 403


def test_the_owner_may_allow_remote_evidence(tmp_path):
    with Bar(tmp_path, remote_evidence=True) as bar:
        body = evidence(report(bar.clock()))
        ok(bar.add_agent(person="me").http.post(ROUTE, json=body, headers={"Via": "1.1 proxy"}))
        assert state(bar)["energy"]


def test_what_has_expired_is_dropped_and_an_event_counts_once(bar, agent):
    now = bar.clock()
    ancient = report(now, "mood", observed_at="0001-01-01T00:00:00+14:00")
    first = evidence(report(now - timedelta(hours=2)), report(now, "stress", "high"), ancient)
    ok(agent.http.post(ROUTE, json=first))
    bar.clock.advance(minutes=30)
    again = evidence(report(bar.clock(), "stress", "high"), event_ref=first["event_ref"])
    ok(agent.http.post(ROUTE, json=again))
    assert [(item["dimension"], datetime.fromisoformat(item["observedAt"])) for item in stored(bar)] == [
        ("stress", now)
    ]


def test_racing_sources_count_once_at_the_earliest_time(bar, agent):
    times = [bar.clock() - timedelta(seconds=10 * n) for n in range(6)]
    bodies = [evidence(report(at, source_ref="same"), source=f"s{n}") for n, at in enumerate(times)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda body: ok(agent.http.post(ROUTE, json=body)), bodies))
    assert [datetime.fromisoformat(item["observedAt"]) for item in stored(bar)] == [times[-1]]


def test_a_correction_beats_a_report_from_a_fast_clock(bar, agent):
    ok(agent.http.post(ROUTE, json=evidence(report(bar.clock() + timedelta(seconds=60)))))
    assert ok(bar.owner.put("/api/people/ME/state/energy", json={"band": "High"}))["energy"]["band"] == "high"
    assert ok(bar.owner.delete("/api/people/me/state/energy")) == UNKNOWN
    assert {bar.owner.get(f"/api/people/{name}/state").status_code for name in ("nobody", "%00")} == {404}


def test_erasing_empties_stored_notes_and_refuses_the_past(bar, provider):
    agent = bar.add_agent(person="me", upstream=provider.upstream)
    chat, before = Chat(bar.url, agent.key, "chat", False), bar.clock()
    chat.say("我好累")
    assert "reported being tired" in provider.last.text
    bar.clock.advance(minutes=1)
    assert ok(bar.owner.delete("/api/people/me/evidence")) == {"erased": 1}
    assert agent.http.post(ROUTE, json=evidence(report(before))).status_code == 422
    chat.regenerate()
    chat.say("hello")
    assert "tired" not in provider.last.text
    assert "energy" not in provider.last.text
    assert (state(bar), stored(bar)) == (UNKNOWN, [])
    ok(agent.http.post(ROUTE, json=evidence(report(bar.clock()))))
    assert state(bar)["energy"]


@pytest.mark.parametrize("protocol", ["chat", "responses"])
def test_erasing_leaves_nothing_readable_in_the_data_folder(bar, provider, protocol):
    def traces():
        saved = b"".join(path.read_bytes() for path in bar.home.rglob("*") if path.is_file())
        return [trace for trace in (b"being tired", b"energy:low", b'"band":"low"') if trace in saved]

    if not bar.ctx.store.is_sqlite:
        pytest.skip("only SQLite keeps its rows in the data folder")
    agent = bar.add_agent(person="me", upstream=provider.upstream)
    chat = Chat(bar.url, agent.key, protocol, False)
    chat.say("我好累")
    chat.say("hello")
    agent.set(person="you")
    assert len(traces()) == 3
    ok(bar.owner.delete("/api/people/me/evidence", headers={"Idempotency-Key": "erase"}))
    assert traces() == []


def test_erasing_one_person_leaves_anothers_notes_and_cache_alone(bar, provider):
    bar.add_agent(person="me")
    chat = Chat(bar.url, bar.add_agent(person="you", upstream=provider.upstream).key, "chat", False)
    chat.say("我好累")
    ok(bar.owner.delete("/api/people/me/evidence"))
    chat.say("hello")
    assert "reported being tired" in provider.last.text
    assert provider.last.prefix_kept == 1


def test_a_repeated_correction_extends_nothing_and_no_receipt_holds_a_state(bar, agent):
    key, route = {"Idempotency-Key": "one"}, "/api/people/me/state/energy"
    first = ok(bar.owner.put(route, json={"band": "low"}, headers=key))
    bar.clock.advance(minutes=5)
    assert ok(bar.owner.put(route, json={"band": "low"}, headers=key)) == first
    assert bar.owner.delete(route, headers=key).status_code == 409
    assert "tired" in ok(agent.http.post("/api/person/note", json={}, headers=key))["text"]
    with bar.ctx.store.read() as tx:
        assert list(map(bar.ctx.vault.unseal, tx.scalars(select(receipts.c.sealed_answer)))) == ["null"]


def test_the_gateway_reads_a_message_once_and_the_same_reply_sees_it(bar, provider):
    chat = Chat(bar.url, bar.add_agent(person="me", upstream=provider.upstream).key, "chat", False)
    chat.say("我好累")
    known = state(bar)
    bar.clock.advance(minutes=30)
    chat.regenerate()
    chat.say("what's for dinner")
    assert state(bar) == known
    chat.say("我不累了")
    assert "no longer holds" in provider.last.said
    bar.clock.advance(minutes=1)
    chat.say("我好累")
    assert "reported being tired" in provider.last.said
