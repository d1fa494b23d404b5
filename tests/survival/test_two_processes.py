"""Two servers on one database, asked for the same thing at the same moment."""

import sqlite3
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from functools import partial
from itertools import cycle

import pytest

from proofbar.store.database import Store
from tests.support.bar import ok, recipe
from tests.support.crowd import SIP, drunk_by
from tests.support.forked import Forked, needs_fork
from tests.support.people import evidence, report, stored
from tests.support.receiver import Receiver, eventually
from tests.support.relaying import chat_body

pytestmark = [pytest.mark.slow, needs_fork]


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    with Forked(tmp_path_factory.mktemp("pair") / "home") as one, one.twin() as other:
        yield one, other
    for bar in (one, other):
        assert "Unexpected fault" not in bar.log.read_text(encoding="utf-8")


@pytest.fixture
def bar(pair):
    return pair[0]


def at_once(calls):
    calls = list(calls)
    start = threading.Barrier(len(calls))

    def run(call):
        start.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))


def posts(pair, path, requests, **options):
    """Each (key, body) goes to the next server in turn, all at once."""
    return at_once(
        partial(bar.client(key).post, path, json=body, **options)
        for bar, (key, body) in zip(cycle(pair), requests)
    )


def statuses(responses):
    return Counter(response.status_code for response in responses)


def test_a_link_goes_to_one_of_those_who_race_for_it(pair, bar):
    rivals = [bar.add_agent() for _ in range(6)]
    for _ in range(5):
        link = {"link": bar.link(recipe=SIP)}
        answers = posts(pair, "/api/tools/proof_drink_link", [(rival.key, link) for rival in rivals])
        assert statuses(answers) == {200: 1, 410: 5}
    assert sum(len(drunk_by(rival)) for rival in rivals) == 5
    assert statuses(posts(pair, "/api/public/drink", [(None, {"link": bar.link(recipe=SIP)})] * 6)) == {
        200: 1,
        410: 5,
    }


def test_one_agents_actions_take_turns(pair, bar):
    agent = bar.add_agent()
    agent.hand(recipe=recipe(beer=330))
    left = agent.tool("proof_sip", mouths=1)["remainingMouths"]
    sips = posts(pair, "/api/tools/proof_sip", [(agent.key, {"mouths": 1})] * (left + 2))
    assert sorted(sip.json()["remainingMouths"] for sip in sips if sip.is_success) == list(range(left))
    assert statuses(sips).keys() <= {200, 404, 409}


def test_one_idempotency_key_is_one_drink(pair, bar):
    agent, key = bar.add_agent(), {"Idempotency-Key": "once"}
    answers = posts(pair, "/api/tools/proof_drink", [(agent.key, {"drinkId": "whisky"})] * 6, headers=key)
    assert len({ok(answer)["offerId"] for answer in answers}) == len(drunk_by(agent)) == 1


def test_one_name_goes_to_one_agent(pair, bar):
    assert statuses(posts(pair, "/api/agents", [(bar.owner_key, {"name": "Twin"})] * 6)) == {201: 1, 409: 5}


def test_evidence_counts_once_however_many_send_or_see_it(pair, bar):
    keys = [bar.add_agent(person="ann").key for _ in range(2)]
    item = report(datetime.now(UTC))
    repeated = [evidence(item, user="ann")] * 4
    echoed = [evidence(item, source=source, user="ann") for source in ("codex", "hermes-log")]
    assert statuses(posts(pair, "/api/person/evidence", zip(cycle(keys), repeated + echoed))) == {200: 6}
    assert len(stored(bar, "ann")) == 1


def test_agents_that_share_a_person_each_report_their_own_turns(pair, provider):
    for bar, text in zip(pair, ("I'm so tired.", "I'm so anxious."), strict=True):
        agent = bar.add_agent(person="bo", upstream=provider.upstream)
        ok(agent.http.post("/v1/chat/completions", content=chat_body(text=text)))
    assert {item["dimension"] for item in stored(pair[0], "bo")} == {"energy", "stress"}


def test_identical_requests_share_one_note(pair, bar, provider):
    agent = bar.add_agent(upstream=provider.upstream)
    agent.drink(vodka=90)
    chat = {"model": "m", "messages": [{"role": "user", "content": "Hello"}]}
    assert statuses(posts(pair, "/v1/chat/completions", [(agent.key, chat)] * 6)) == {200: 6}
    assert len({request.body for request in provider.requests}) == 1
    assert "[Proof state]" in provider.last.said
    assert len(ok(bar.owner.get(f"/api/agents/{agent.id}/notes"))["items"]) == 1


def test_batches_leave_in_the_order_they_were_taken_by_either(pair, bar):
    with Receiver() as receiver:
        receiver.script(503, 204, 503, 503, 204, None)
        agent = bar.add_agent(respond=True, webhook={"url": receiver.url})
        texts = [f"{number}" for number in range(20)]
        for server, text in zip(cycle(pair), texts):
            ok(server.client(agent.key).post("/api/tools/respond", json={"text": text}))
        eventually(lambda: texts[-1] in receiver.replies)
    assert receiver.replies == sorted(receiver.replies, key=int)
    assert list(dict.fromkeys(receiver.replies)) == texts


def test_every_kind_of_write_at_once_neither_deadlocks_nor_faults(pair, bar, provider):
    one, other = pair
    with Receiver() as receiver:
        settings = {
            "person": "cy",
            "upstream": provider.upstream,
            "respond": True,
            "webhook": {"url": receiver.url},
        }
        stays = bar.add_agent(**settings)
        for turn in range(8):
            goes, link = bar.add_agent(**settings), {"link": bar.link(recipe=SIP)}
            sent = evidence(report(datetime.now(UTC)), user="cy")
            calls = [
                partial(other.owner.delete, f"/api/agents/{goes.id}"),
                partial(one.owner.delete, "/api/people/cy/evidence"),
                partial(other.owner.put, "/api/people/cy/state/mood", json={"band": "low"}),
            ]
            for server, agent in ((one, goes), (other, stays)):
                post, path = server.client(agent.key).post, f"/api/agents/{agent.id}"
                calls += [
                    partial(post, "/v1/chat/completions", content=chat_body(text=f"I'm so tired. {turn}")),
                    partial(
                        post, "/api/tools/proof_drink_link", json=link, headers={"Idempotency-Key": f"{turn}"}
                    ),
                    partial(post, "/api/tools/respond", json={"text": "Hi"}),
                    partial(post, "/api/person/evidence", json=sent),
                    partial(server.owner.patch, path, json={"name": f"Wanted {turn}"}),
                    partial(server.owner.post, f"{path}/offers", json={"recipe": SIP}),
                    partial(server.owner.post, f"{path}/keys"),
                ]
            assert [answer.text for answer in at_once(calls) if answer.status_code >= 500] == []
    assert not any("lost a race" in each.log.read_text(encoding="utf-8") for each in pair)


def test_simultaneous_first_starts_make_one_store(tmp_path):
    for attempt in range(3):
        with ExitStack() as stack:
            first = Forked(tmp_path / f"home{attempt}", owner_key=None)
            bars = [first, *(first.twin(owner_key=None) for _ in range(3))]
            for bar in bars:
                bar.launch()
                stack.push(bar)
            for bar in bars:
                bar.await_health()
            key = (first.home / "owner.key").read_text(encoding="utf-8").strip()
            listed = [ok(bar.client(key).get("/api/agents"))["items"] for bar in bars]
            assert len(listed[0]) == 1 and listed == [listed[0]] * 4


def test_a_new_file_that_another_process_is_writing_is_waited_for(tmp_path):
    with closing(sqlite3.connect(tmp_path / "new.db", check_same_thread=False)) as rival:
        rival.execute("BEGIN IMMEDIATE")
        threading.Timer(0.2, rival.commit).start()
        with closing(Store(f"sqlite:///{tmp_path}/new.db")) as store, store.read() as tx:
            assert tx.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
