"""Every release's filled store opens whole on this one. scripts/fill_store.py makes them."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest

from proofbar.service.runtime.context import open_context
from proofbar.service.runtime.settings import Settings
from proofbar.store.migrate import REVISIONS
from proofbar.store.tables import agents
from tests.support.bar import Bar, Guest, ok, refusal
from tests.support.people import stored
from tests.support.receiver import Receiver, eventually

FILLED = sorted(Path(__file__).with_name("filled").glob("*.backup"))


def upgraded_in_place(backup, home):
    """A backup is a store with one more table, which holds the files of its home."""
    home.mkdir()
    with closing(sqlite3.connect(shutil.copyfile(backup, home / "proofbar.db"))) as store:
        for name, content in store.execute("SELECT name, content FROM backup_files").fetchall():
            (home / name).write_bytes(content)
        store.execute("DROP TABLE backup_files")
    return Bar(home, database_url=None)


def restored(backup, home):
    bar = Bar(home)
    assert bar.cli("restore", str(backup)).exit_code == 0
    return bar


def point_at(bar, provider, receiver):
    """The mocks that the store was filled against are gone. Its sealed keys stay as they are."""
    with closing(open_context(Settings(**bar.settings)).store) as store, store.write() as tx:
        (agent,) = agents.every(tx)
        upstream, webhook = (
            replace(agent.upstream, url=provider.url),
            replace(agent.webhook, url=receiver.url),
        )
        agents.save(tx, replace(agent, upstream=upstream, webhook=webhook))


def as_far_as(known, answer):
    """Without the fields that later releases have added."""
    if isinstance(known, dict) and isinstance(answer, dict):
        return {name: as_far_as(known[name], answer[name]) for name in known if name in answer}
    if isinstance(known, list) and len(known) == len(answer):
        return list(map(as_far_as, known, answer))
    return pytest.approx(answer) if isinstance(answer, float) else answer


def test_the_newest_tables_have_a_filled_store():
    assert FILLED[-1].stem == REVISIONS[-1]


@pytest.mark.parametrize("opened", [upgraded_in_place, restored])
@pytest.mark.parametrize("backup", FILLED, ids=lambda path: path.stem)
def test_a_filled_store_opens_whole(tmp_path, provider, backup, opened):
    known = json.loads(backup.with_suffix(".json").read_text(encoding="utf-8"))
    bar, receiver = opened(backup, tmp_path / "home"), Receiver()
    bar.clock.time = datetime.fromisoformat(known["at"])
    point_at(bar, provider, receiver)
    with receiver, bar:
        agent = Guest(bar, known["agent"])
        for path, answer in known["answers"].items():
            assert as_far_as(answer, ok(bar.owner.get(path))) == answer, path

        messages = [*known["messages"], {"role": "user", "content": "What did I say?"}]
        ok(agent.http.post("/v1/chat/completions", json={"model": "m", "messages": messages}))
        assert "[Proof state]" in json.dumps(known["forwarded"][0])
        assert provider.last.json["messages"][:2] == known["forwarded"][:2]
        assert "swordfish" in json.dumps(messages) and "swordfish" not in provider.last.text

        repeat = agent.http.post(
            "/api/tools/proof_drink", json={"drinkId": "夜航"}, headers={"Idempotency-Key": "first"}
        )
        assert ok(repeat) == known["receipt"]
        assert refusal(bar.client().post("/api/public/look", json={"link": known["usedLink"]})) == (
            410,
            "link_used",
        )
        assert bar.add_agent().tool("proof_drink_link", link=known["freeLink"])["offerId"]
        assert bar.link(drinkId="夜航")

        before = stored(bar)
        ok(agent.http.post("/api/person/evidence", json=known["evidence"]))
        assert stored(bar) == before

        browser = bar.client()
        browser.cookies.update(known["cookies"])
        assert ok(browser.get("/api/owner"))["timeZone"] == "Asia/Shanghai"
        ping = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
        assert ok(bar.client(known["accessToken"]).post("/mcp", json=ping))["result"]["tools"]

        ok(agent.http.post("/api/tools/respond", json=known["reply"], headers={"Idempotency-Key": "reply"}))
        bar.clock.advance(minutes=1)
        eventually(lambda: not ok(bar.owner.get(f"/api/agents/{agent.id}/outbox"))["queued"])
        (post,) = receiver.posts
        assert (post.id, post.texts[-1]) == (known["batchId"], known["reply"]["text"])
        assert post.headers["authorization"] == "Bearer hook-token"

        ok(bar.owner.post(f"/api/agents/{agent.id}/reset"))
        ok(agent.http.post("/v1/chat/completions", json={"model": "m", "messages": messages}))
        assert "swordfish" in provider.last.text
