"""A full disk, a database that goes away, and a shutdown: each says what it is, and passes by itself."""

import threading
from functools import partial

import httpx
import psycopg
import pytest

from proofbar.app import listening
from proofbar.store import database
from proofbar.store.tables import agents
from tests.support.bar import Bar, ok, refusal
from tests.support.crowd import SIP, drunk_by
from tests.support.forked import Forked, needs_fork
from tests.support.people import evidence, report, stored
from tests.support.postgres import needs_postgres
from tests.support.provider import Reply
from tests.support.provider.chat import Chat
from tests.support.receiver import Receiver, eventually
from tests.support.relaying import open_stream, own_error, post, until_it_breaks

MCP_DRINK = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "tools/call",
    "params": {"name": "proof_drink", "arguments": {"drinkId": "whisky"}},
}


def confiding(bar, provider):
    """An agent in a blackout, and its chat, which holds a hidden turn."""
    agent = bar.add_agent(upstream=provider.upstream, person="me")
    agent.drink(vodka=270)
    chat = Chat(bar.url, agent.key, "chat", False)
    chat.say("The password is swordfish.")
    return agent, chat


def still_hides(chat, provider):
    chat.say("What did I say?")
    return "swordfish" not in provider.last.text


def test_a_full_disk_refuses_writes_keeps_reads_and_recovers(disk, provider):
    with Bar(disk.path / "home", database_url=None) as bar:
        agent, chat = confiding(bar, provider)
        other, link = bar.add_agent(), bar.link(recipe=SIP)
        with disk.full():
            refused = other.try_tool("proof_drink_link", link=link)
            assert refusal(refused) == (503, "unavailable") and "disk is full" in refused.text
            assert "disk is full" in other.http.post("/mcp", json=MCP_DRINK).text
            status, message = own_error(post(agent))
            assert status == 503 and "disk is full" in message and len(provider.requests) == 1
            assert agent.state()["blackout"] and other.tool("proof_bar")["menu"]
            backup = bar.cli("backup", str(disk.path / "backup"))
            assert backup.exit_code == 1 and "disk" in backup.stderr
            assert {path.name for path in disk.path.iterdir()} == {"home", "filler"}
        other.tool("proof_drink_link", link=link)
        assert len(drunk_by(other)) == 1 and still_hides(chat, provider)


@pytest.mark.slow
@needs_fork
def test_a_start_on_a_full_disk_says_so(disk, tmp_path):
    bar = Forked(tmp_path / "home", database_url=None)
    bar.settings["home"] = disk.path / "home"
    for _first_or_later_start in range(2):
        with disk.full():
            bar.launch()
            bar.process.join()
        said = bar.log.read_text(encoding="utf-8")
        assert bar.process.exitcode == 1 and "Traceback" not in said
        assert "Check the disk" in said.splitlines()[-1] or "No space" in said.splitlines()[-1]
        bar.start()
        bar.stop()


@pytest.mark.slow
@needs_postgres
def test_a_full_disk_under_postgres_refuses_writes_and_recovers(disk, cluster, tmp_path):
    (space := disk.path / "tables").mkdir()
    cluster.give(space)
    with psycopg.connect(cluster.url, autocommit=True) as admin:
        admin.execute(f"CREATE TABLESPACE small LOCATION '{space}'")
        admin.execute("ALTER DATABASE postgres SET default_tablespace = small")
    with Bar(tmp_path, database_url=cluster.url) as bar:
        agent, link = bar.add_agent(), bar.link(recipe=SIP)
        with disk.full():
            refused = agent.try_tool("proof_drink_link", link=link)
            assert refusal(refused) == (503, "unavailable") and "No space" in refused.text
        agent.tool("proof_drink_link", link=link)
        assert len(drunk_by(agent)) == 1


@pytest.mark.slow
@needs_postgres
@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_a_database_restart_fails_clearly_loses_nothing_and_needs_no_help(cluster, tmp_path, provider, mode):
    with Bar(tmp_path, database_url=cluster.url) as bar, Receiver() as receiver:
        agent, chat = confiding(bar, provider)
        receiver.script(503)
        agent.set(respond=True, webhook={"url": receiver.url})
        assert agent.tool("respond", text="Still here")["status"] == "queued"
        ok(agent.http.post("/api/person/evidence", json=evidence(report(bar.clock()))))
        cluster.stop(mode)
        for answer in (
            bar.owner.get("/healthz"),
            agent.try_tool("proof_bar"),
            agent.http.post("/mcp", json=MCP_DRINK),
        ):
            assert refusal(answer) == (503, "unavailable")
        status, message = own_error(post(agent))
        assert status == 503 and "database" in message and len(provider.requests) == 1
        cluster.start()
        bar.clock.advance(seconds=5)
        assert bar.owner.get("/healthz").is_success and still_hides(chat, provider)
        assert len(drunk_by(agent)) == len(stored(bar)) == 1
        eventually(lambda: receiver.replies == ["Still here"] * 2)


@pytest.mark.slow
@needs_postgres
def test_a_database_that_cannot_be_written_is_named_at_the_start(cluster, tmp_path):
    with psycopg.connect(cluster.url, autocommit=True) as admin:
        admin.execute("CREATE ROLE guest LOGIN")
        admin.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    bar = Bar(tmp_path, database_url=cluster.url.replace("postgres@", "guest:hunter2@"))
    said = bar.cli("serve").stderr
    assert "permission denied for schema public" in said and "hunter2" not in said


def test_a_process_that_freezes_inside_a_write_holds_up_others_only_so_long(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 1)
    with Bar(tmp_path) as bar:
        agent, frozen = bar.add_agent(), database.Store(bar.ctx.settings.store_url)
        with frozen.write() as tx:
            agents.lock(tx, agent.id)
            assert refusal(bar.owner.post(f"/api/agents/{agent.id}/reset")) == (503, "unavailable")
        frozen.close()
        ok(bar.owner.post(f"/api/agents/{agent.id}/reset"))


def test_a_damaged_store_is_named_and_left_alone(tmp_path):
    (store := tmp_path / "proofbar.db").write_bytes(junk := b"not a store" * 1000)
    assert "not a database" in Bar(tmp_path, database_url=None).cli("serve").stderr
    assert store.read_bytes() == junk


@pytest.mark.slow
@needs_fork
def test_a_shutdown_lets_streams_finish_for_a_while_and_then_tells_the_rest(tmp_path, provider):
    bar = Forked(tmp_path / "home")
    bar.before = partial(exec, f"import {listening.__name__} as it; it.SHUTDOWN_SECONDS = 3")
    with bar:
        agent, chat = confiding(bar, provider)
        soon = threading.Event()
        provider.script(Reply("A short story.", hold=soon), Reply("An endless one.", hold=threading.Event()))
        with open_stream(agent) as short, open_stream(agent) as endless:
            bar.process.terminate()
            eventually(partial(_is_closed, bar))
            soon.set()
            assert short.read().endswith(b"data: [DONE]\n\n")
            assert b"shutting down" in until_it_breaks(endless.iter_bytes())
        bar.process.join()
        assert "Traceback" not in bar.log.read_text(encoding="utf-8")
        bar.start()
        assert still_hides(chat, provider)


def _is_closed(bar):
    try:
        bar.owner.get("/healthz")
    except httpx.TransportError:
        return True
    return False
