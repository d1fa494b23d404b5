import sqlite3
from contextlib import closing

from tests.support.bar import Bar, ok, recipe
from tests.support.provider.chat import Chat


def test_a_backup_of_a_running_server_restores_everything(tmp_path, provider):
    backup = str(tmp_path / "备份 1")
    with Bar(tmp_path / "old", database_url=None) as old:
        (old.home / "packs/mine").mkdir(parents=True)
        (old.home / "packs/mine/pack.toml").write_text('about = { en = "Mine" }')
        agent = old.add_agent(upstream=provider.upstream, pack="mine", person="me")
        ok(old.owner.post("/api/drinks", json={"name": "Ours", "recipe": recipe(gin=45)}))
        agent.drink(vodka=270)
        chat = Chat(old.url, agent.key, "chat", False)
        chat.say("I'm so tired. The password is swordfish.")
        link = old.link(drinkId="Ours")
        paths = [f"/api/agents/{agent.id}{part}" for part in ("", "/state", "/history", "/notes", "/traffic")]
        before = [ok(old.owner.get(path)) for path in (*paths, "/api/people/me/state", "/api/drinks")]
        assert old.cli("backup", backup).exit_code == 0
        assert "already exists" in old.cli("backup", backup).stderr

    # With PROOF_TEST_POSTGRES, this is the move from SQLite to PostgreSQL.
    new = Bar(tmp_path / "new", port=old.port)
    new.clock = old.clock
    assert new.cli("restore", backup).exit_code == 0
    with new:
        assert [ok(new.owner.get(path)) for path in (*paths, "/api/people/me/state", "/api/drinks")] == before
        chat.say("What did I say?")
        assert "swordfish" not in provider.last.text
        assert ok(new.client(agent.key).post("/api/tools/proof_look", json={"link": link}))["name"] == "Ours"
        assert new.cli("backup", f"{backup} again").exit_code == 0


def test_restore_changes_nothing_unless_it_can_finish(bar, tmp_path):
    backup, junk, newer = (tmp_path / name for name in ("backup", "junk", "newer"))
    bar.add_agent(name="Before")
    bar.cli("backup", str(backup))
    bar.add_agent(name="After")
    junk.write_bytes(backup.read_bytes()[:20_000])
    newer.write_bytes(backup.read_bytes())
    with closing(sqlite3.connect(newer)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    (bar.home / "server.url").write_text(bar.url)
    assert "Stop it first" in bar.cli("restore", str(backup), "--replace").stderr

    def names():
        bar.start()
        listed = [agent["name"] for agent in ok(bar.owner.get("/api/agents"))["items"]]
        bar.stop()
        return sorted(listed)

    bar.stop()
    assert "--replace" in bar.cli("restore", str(backup)).stderr
    assert "damaged" in bar.cli("restore", str(junk), "--replace").stderr
    assert "newer" in bar.cli("restore", str(newer), "--replace").stderr
    assert (
        "PROOF_SECRET" in bar.cli("restore", str(backup), "--replace", env={"PROOF_SECRET": "x" * 20}).stderr
    )
    assert names() == ["After", "Before"]
    assert bar.cli("restore", str(backup), "--replace").exit_code == 0
    assert names() == ["Before"]
