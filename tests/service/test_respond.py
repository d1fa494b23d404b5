import asyncio
import contextlib
import random
import sys
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from mcp import Client, StdioServerParameters
from sqlalchemy import select
from standardwebhooks import Webhook

from proofbar.service.voice import respond, sender
from proofbar.store.migrate import all_tables
from tests.support.bar import Bar, free_port, http_client, ok
from tests.support.process import Served
from tests.support.receiver import Receiver, eventually


@pytest.fixture(autouse=True)
def quick_rounds(monkeypatch):
    monkeypatch.setattr(sender, "LOOK_EVERY_SECONDS", 0.02)


@pytest.fixture
def receiver():
    with Receiver() as running:
        yield running


@pytest.fixture
def agent(bar, receiver):
    return bar.add_agent(respond=True, webhook={"url": receiver.url, "token": "t0ken"})


def outbox_of(agent, **headers):
    return ok(agent.bar.owner.get(f"/api/agents/{agent.id}/outbox", headers=headers))


def say(agent, text, key=None, **more):
    headers = {"Idempotency-Key": key} if key else {}
    return agent.http.post("/api/tools/respond", json={"text": text, **more}, headers=headers)


def status_of(agent, text, key=None):
    return ok(say(agent, text, key))["status"]


def let_time_pass_until(bar, check):
    eventually(lambda: bar.clock.advance(minutes=5) or check())


def everything_stored(ctx):
    """Every value in the store, unsealed where it is sealed."""
    with ctx.store.read() as tx:
        values = [
            str(v) for table in all_tables().sorted_tables for row in tx.execute(select(table)) for v in row
        ]
    return " ".join(ctx.vault.unseal(value) if value.startswith("gAAAAA") else value for value in values)


def test_with_no_webhook_respond_is_a_dry_run(bar):
    result = bar.add_agent(respond=True).tool("respond", text="marmalade", inner_voice="Oh.", reply_to="42")
    assert result["status"] == "dry_run"
    assert [(m["kind"], m.get("reply_to")) for m in result["batch"]["messages"]] == [
        ("inner_voice", None),
        ("reply", "42"),
    ]
    assert "marmalade" not in everything_stored(bar.ctx)


def test_a_batch_arrives_in_one_signed_post(bar, agent, receiver):
    result = agent.tool("respond", text="过来。", inner_voice="手真凉。")
    [post] = receiver.posts
    secret = ok(bar.owner.post(f"/api/agents/{agent.id}/webhook-secret"))["secret"]
    assert result == {"status": "delivered", "batch": Webhook(secret).verify(post.body, post.headers)}
    assert post.headers["authorization"] == "Bearer t0ken"


def test_a_blank_reply_is_refused_and_nothing_is_sent(agent, receiver):
    answer = say(agent, " \n", inner_voice="Oh.")
    assert (answer.status_code, answer.json()["error"]["field"], receiver.posts) == (422, "text", [])


def test_batches_wait_in_order_for_a_webhook_that_is_down_across_a_restart(bar):
    port = free_port()
    agent = bar.add_agent(respond=True, webhook={"url": f"http://127.0.0.1:{port}"})
    assert [status_of(agent, text) for text in "abc"] == ["queued"] * 3
    assert outbox_of(agent)["items"][0]["problem"] == "unreachable"
    bar.restart()
    with Receiver(port) as receiver:
        let_time_pass_until(bar, lambda: not outbox_of(agent)["items"])
    assert list(dict.fromkeys(receiver.replies)) == ["a", "b", "c"]


def test_text_is_sealed_while_it_waits_and_gone_once_delivered(bar, agent, receiver):
    receiver.script(503)
    assert status_of(agent, "marmalade", key="k") == "queued"
    assert "marmalade" in everything_stored(bar.ctx)
    assert not any(b"marmalade" in file.read_bytes() for file in bar.home.rglob("*") if file.is_file())
    let_time_pass_until(bar, lambda: not outbox_of(agent)["items"])
    assert "marmalade" not in everything_stored(bar.ctx)


def test_a_slow_webhook_holds_up_only_its_own_agent(bar, agent, receiver, monkeypatch):
    go_on = threading.Event()
    receiver.answer = lambda post: 204 if post.texts == ["other"] or go_on.wait() else None
    with monkeypatch.context() as impatient:
        impatient.setattr(respond, "WAIT_SECONDS", 0.01)
        assert [status_of(agent, text) for text in "ab"] == ["queued"] * 2
    assert status_of(bar.add_agent(respond=True, webhook={"url": receiver.url}), "other") == "delivered"
    go_on.set()
    eventually(lambda: not outbox_of(agent)["items"])
    assert [reply for reply in receiver.replies if reply != "other"] == ["a", "b"]


def test_retry_after_is_honoured(bar, agent, receiver):
    receiver.script(429)
    receiver.headers = {"retry-after": "120"}
    status_of(agent, "a")
    bar.clock.advance(seconds=119)
    assert (status_of(agent, "b"), receiver.replies) == ("queued", ["a"])
    bar.clock.advance(seconds=1)
    eventually(lambda: receiver.replies == ["a", "a", "b"])


def test_a_clock_that_is_set_back_strands_nothing(bar, agent, receiver):
    receiver.script(503)
    status_of(agent, "a")
    bar.clock.advance(hours=-8)
    eventually(lambda: receiver.replies == ["a", "a"])


def test_a_refused_batch_waits_for_the_owner_and_holds_up_nothing(bar, agent, receiver):
    receiver.script(401, 422)
    assert [status_of(agent, text) for text in "abc"] == ["queued", "queued", "delivered"]
    shown = outbox_of(agent, **{"accept-language": "zh-CN"})
    first, second = shown["items"]
    assert (shown["queued"], shown["refused"]) == (0, 2)
    assert (first["batch"]["messages"][0]["text"], first["explanation"]) == (
        "a",
        "Webhook 返回了状态码 401。",
    )

    agent.set(webhook={"token": "mended"})
    ok(bar.owner.delete(f"/api/agents/{agent.id}/outbox/{second['id']}"))
    ok(bar.owner.post(f"/api/agents/{agent.id}/outbox/{first['id']}/resend"))
    eventually(lambda: not outbox_of(agent)["items"])
    assert receiver.replies == ["a", "b", "c", "a"]
    assert (receiver.posts[-1].id, receiver.posts[-1].headers["authorization"]) == (
        first["id"],
        "Bearer mended",
    )


def test_a_batch_that_always_fails_gives_way_in_the_end(bar, agent, receiver, monkeypatch):
    monkeypatch.setattr(sender, "MOST_ATTEMPTS", 3)
    receiver.answer = lambda post: 500 if post.texts == ["a"] else 204
    assert [status_of(agent, text) for text in "ab"] == ["queued"] * 2
    let_time_pass_until(bar, lambda: "b" in receiver.replies)
    assert outbox_of(agent)["refused"] == 1


def test_removing_the_webhook_loses_no_batch(bar, agent, receiver):
    receiver.script(503)
    status_of(agent, "a")
    agent.set(webhook=None)
    let_time_pass_until(bar, lambda: outbox_of(agent)["refused"])
    assert outbox_of(agent)["items"][0]["problem"] == "no_webhook"


def test_only_the_owner_reaches_a_batch_and_only_under_its_agent(bar, agent, receiver):
    receiver.script(400)
    status_of(agent, "a")
    batch_id, other = receiver.posts[0].id, bar.add_agent()
    assert agent.http.get(f"/api/agents/{agent.id}/outbox").status_code == 403
    assert bar.owner.delete(f"/api/agents/{other.id}/outbox/{batch_id}").status_code == 404
    assert outbox_of(agent)["refused"] == 1


def test_a_full_outbox_refuses_more(agent, receiver, monkeypatch):
    monkeypatch.setattr(respond, "MOST_HELD", 2)
    receiver.script(400, 503)
    assert [say(agent, text).status_code for text in "abc"] == [200, 200, 503]


def test_an_idempotency_key_sends_one_batch(bar, agent, receiver):
    with ThreadPoolExecutor(4) as threads:
        batches = list(threads.map(lambda _: ok(say(agent, "a", "k"))["batch"], range(4)))
    bar.clock.advance(hours=1)
    assert ok(say(agent, "a", "k")) == {"status": "delivered", "batch": batches[0]}
    assert say(agent, "b", "k").status_code == 409
    assert receiver.replies == ["a"]


def test_a_batch_keeps_the_default_webhook_of_the_process_that_took_it(bar, receiver, monkeypatch):
    agent = bar.add_agent(respond=True)
    receiver.script(503)
    monkeypatch.setenv("INNER_VOICE_WEBHOOK", receiver.url)
    monkeypatch.setenv("INNER_VOICE_TOKEN", "t0ken")
    assert status_of(agent, "a") == "queued"
    monkeypatch.delenv("INNER_VOICE_WEBHOOK")
    let_time_pass_until(bar, lambda: not outbox_of(agent)["items"])
    assert {post.headers["authorization"] for post in receiver.posts} == {"Bearer t0ken"}


def test_the_prompt_names_the_partner_and_may_be_the_owners_own(bar, monkeypatch):
    monkeypatch.setenv("PARTNER_NAME", "小满")
    agent = bar.add_agent(language="zh")

    def prompt(how):
        return ok(bar.owner.get(f"/api/agents/{agent.id}/voice-prompt", params={"how": how}))["text"]

    assert "小满这会儿的样子" in prompt("respond")
    agent.set(partnerName="Mei", voicePrompt="{{char}} thinks of {partner}.")
    assert prompt("tags").startswith("{{char}} thinks of Mei.\n")
    assert "<inner_voice>" in prompt("tags")


@pytest.mark.slow
def test_a_local_mcp_process_sends_what_waited_with_no_server(tmp_path, receiver):
    async def respond_over_stdio(env):
        command = StdioServerParameters(command=sys.executable, args=["-m", "proofbar", "mcp"], env=env)
        async with Client(command) as client:
            await asyncio.to_thread(eventually, lambda: receiver.replies == ["a", "a"])
            await client.call_tool("respond", {"text": "b"})
            await asyncio.to_thread(eventually, lambda: receiver.replies == ["a", "a", "b"])

    receiver.script(503)
    with Bar(tmp_path / "home") as bar:
        agent = bar.add_agent(respond=True, webhook={"url": receiver.url})
        assert status_of(agent, "a") == "queued"
        bar.stop()
        asyncio.run(respond_over_stdio(bar.env | {"PROOF_KEY": agent.key}))


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("processes", [1, 2])
def test_two_hundred_batches_survive_kills_and_a_failing_receiver(tmp_path, receiver, processes):
    dice, failures, stored = random.Random(7), random.Random(8), {}

    def half_the_time(post):
        time.sleep(failures.uniform(0, 0.02))
        status = failures.choice([204, 204, 204, 500, 503, None])
        # With no status the receiver has stored the batch, and its answer is lost.
        if status in (204, None):
            stored.setdefault(post.id, post.texts)
        return status

    def send_all(agent, urls):
        clients = [http_client(url, agent.key) for url in urls]
        for number in range(200):
            body = {"text": f"reply {number}", "inner_voice": f"aside {number}"}
            headers = {"Idempotency-Key": uuid.uuid4().hex}
            while True:
                try:
                    ok(clients[number % len(urls)].post("/api/tools/respond", json=body, headers=headers))
                    break
                except httpx.TransportError:
                    time.sleep(0.05)
            time.sleep(0.1)
        for client in clients:
            client.close()

    receiver.answer = half_the_time
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(Served(tmp_path / "home"))]
        shared = {"database_url": servers[0].settings["database_url"]}
        servers += [stack.enter_context(Served(tmp_path / "home", **shared)) for _ in range(processes - 1)]
        agent = servers[0].add_agent(respond=True, webhook={"url": receiver.url})
        sending = stack.enter_context(ThreadPoolExecutor(1)).submit(send_all, agent, [s.url for s in servers])
        kills = 0
        while not sending.done() and kills < 12:
            time.sleep(dice.uniform(0.2, 3))
            victim = dice.choice(servers)
            victim.kill()
            victim.start()
            kills += 1
        sending.result()
        eventually(lambda: time.sleep(0.5) or not outbox_of(agent)["items"], seconds=600)
        assert not any("reply 1" in server.log.read_text(encoding="utf-8") for server in servers)

    assert kills >= 3
    assert list(stored.values()) == [[f"aside {number}", f"reply {number}"] for number in range(200)]
    assert len({(post.id, post.body) for post in receiver.posts}) == 200 < len(receiver.posts)
