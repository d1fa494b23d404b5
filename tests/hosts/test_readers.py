import json
import random
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from proofbar.hosts.readers import codex, hermes, lines
from proofbar.refusal import Refusal
from tests.support.bar import ok
from tests.support.people import codex_log, codex_message, connect, hermes_row, hermes_sql, state, stored

EVER = datetime.fromtimestamp(0, UTC)


def read(bar, host):
    done = bar.cli("person", "read", host, "--json")
    assert done.exit_code == 0, done.output
    return json.loads(done.output)["reported"]


def times(bar):
    return [datetime.fromisoformat(item["observedAt"]) for item in stored(bar)]


def found(reader, log, senders=()):
    return [(message.text, message.at) for message in reader.messages(log, {}, senders, EVER)]


def test_a_late_read_uses_the_messages_own_time_and_a_reread_adds_nothing(bar, agent, root, ago):
    connect(bar, agent, "hermes")
    hermes_row(root / "hermes", "我好焦虑", ago(800))
    hermes_row(root / "hermes", "我好累", ago(100))
    hermes_row(root / "hermes", "我好开心", ago(99), role="assistant")
    before = (root / "hermes" / "state.db").read_bytes()
    assert [read(bar, "hermes"), read(bar, "hermes")] == [1, 0]
    (root / "hermes" / "proofbar" / "cursor.json").write_text("{")
    read(bar, "hermes")
    assert times(bar) == [ago(100)]
    assert datetime.fromisoformat(state(bar)["energy"]["expiresAt"]) == ago(-20)
    assert (root / "hermes" / "state.db").read_bytes() == before


def test_only_the_person_is_read_from_hermes(root, ago):
    sessions = [
        ("我好累 a", ("telegram", "1", "dm", None)),
        ("我好累 b", ("telegram", "2", "dm", None)),
        ("[Bo] 我好累", ("telegram", "1", "thread", None)),
        ("我好累 c", ("subagent", None, None, "0")),
        ("我好累 d", ("cron", None, None, None)),
    ]
    for number, (text, about) in enumerate(sessions):
        hermes_row(root, text, ago(5), session=str(number), about=about)
    assert found(hermes, root / "state.db", ["telegram:1"]) == [("我好累 a", ago(5))]


@pytest.mark.parametrize(
    ("archive", "session", "step"),
    [
        ("UPDATE messages SET active = 0, compacted = 1", "s", 1e-6),
        ("DELETE FROM messages", "s", 1e-6),
        ("SELECT 1", "child", 0.03),
    ],
    ids=["in place", "rewritten", "in a new session"],
)
def test_rows_that_compaction_wrote_again_are_not_new_messages(root, ago, archive, session, step):
    hermes_row(root, "我好累", ago(100))
    hermes_row(root, "rest", ago(99), role="assistant")
    hermes_sql(root, archive)
    later = {"session": session, "about": ("cli", None, None, "s")}
    hermes_row(root, "我好累", ago(10), **later)
    hermes_row(root, "rest", ago(10) + timedelta(seconds=step), role="assistant", **later)
    hermes_row(root, "我好累", ago(5), **later)
    seen = [at for _, at in found(hermes, root / "state.db")]
    assert ago(10) not in seen
    assert ago(5) in seen


def test_a_locked_or_unfamiliar_database_is_named_and_nothing_is_skipped(bar, agent, root, ago, monkeypatch):
    connect(bar, agent, "hermes")
    path = root / "hermes" / "state.db"
    assert "not a Hermes database" in bar.cli("person", "read", "hermes").output
    assert not path.exists()
    hermes_row(root / "hermes", "我好累", ago(5))
    monkeypatch.setattr(hermes, "LOCK_WAIT_SECONDS", 0.01)
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "has locked" in bar.cli("person", "read", "hermes").output
        other.execute("ROLLBACK")
        other.execute("ALTER TABLE messages RENAME timestamp TO written")
        assert "no such column" in bar.cli("person", "read", "hermes").output
        other.execute("ALTER TABLE messages RENAME written TO timestamp")
    assert stored(bar) == []
    assert read(bar, "hermes") == 1


def test_a_stopped_server_or_a_wrong_key_loses_no_message(bar, agent, root, ago):
    connect(bar, agent, "codex")
    codex_log(root / "codex", codex_message("I'm so tired", ago(5)))
    bar.stop()
    assert "No Proofbar answers" in bar.cli("person", "read", "codex").output
    bar.start()
    ok(bar.owner.post(f"/api/agents/{agent.id}/key"))
    assert "not a companion's key" in bar.cli("person", "read", "codex").output
    assert stored(bar) == []
    connect(bar, agent, "codex")
    assert read(bar, "codex") == 1


def test_following_waits_for_the_log_and_then_for_each_message(bar, agent, root, ago, monkeypatch):
    connect(bar, agent, "codex")
    arrivals = [None, codex_message("I'm so tired", ago(2)), codex_message("I'm so anxious", ago(1))]

    def pause(_seconds):
        if not arrivals:
            raise KeyboardInterrupt
        if message := arrivals.pop(0):
            codex_log(root / "codex", message, name=str(len(arrivals)))

    monkeypatch.setattr("proofbar.cli.person.time", SimpleNamespace(sleep=pause))
    done = bar.cli("person", "read", "codex", "--follow")
    assert (done.output.count("no Codex logs"), done.output.count("With evidence: 1")) == (1, 2)
    assert times(bar) == [ago(1), ago(2)]


def test_a_reader_passes_over_what_was_erased(bar, agent, root, ago):
    connect(bar, agent, "codex")
    codex_log(root / "codex", codex_message("I'm so tired", ago(5)), codex_message("I'm so anxious", ago(-1)))
    assert bar.cli("person", "forget", input="n\n").exit_code == 1
    assert bar.cli("person", "forget", "--yes").exit_code == 0
    assert read(bar, "codex") == 1
    rows = [line.split()[:2] for line in bar.cli("person", "status").output.splitlines()[1:]]
    assert [row for row in rows if row[1] != "unknown"] == [["stress", "anxious"], ["mood", "anxious"]]


def test_a_codex_log_cut_at_any_byte_gives_each_message_once(root, ago):
    path = codex_log(root, codex_message("我好累", ago(9)), b"{broken\n")
    whole = path.read_bytes() + codex_message("好了", ago(8)).splitlines(keepends=True)[1]
    for cut in range(len(whole)):
        cursor, seen = {}, []
        path.unlink()
        with path.open("wb", buffering=0) as file:
            for piece in (whole[:cut], whole[cut:], b""):
                file.write(piece)
                seen += codex.messages(path, cursor, (), EVER)
        assert [message.text for message in dict.fromkeys(seen)] == ["我好累", "好了"]


def test_sub_agents_and_oversized_lines_are_not_read_from_codex(root, ago, monkeypatch):
    monkeypatch.setattr(lines, "MOST_LINE_BYTES", 1000)
    codex_log(root, codex_message("task", ago(9)), name="sub", source={"subagent": {}})
    codex_log(root, codex_message("x" * 3000, ago(9)), codex_message("mine", ago(8)))
    assert found(codex, root / "sessions") == [("mine", ago(8))]


def test_parse_answers_every_line_in_step(bar):
    typed = '\ufeff{"text": "energy 3/10"}\r\n\r\nnot json\r\n{"text": "我不累了"}'
    done = bar.cli("person", "parse", input=typed.encode())
    first, bad, last = map(json.loads, done.stdout.splitlines())
    assert (first["reports"][0]["value"], last["transitions"][0]["target_label"]) == (0.3, "not_tired")
    assert bad == {"reports": [], "transitions": []}
    assert (done.exit_code, done.stderr[:6]) == (1, "Line 3")


def test_an_audit_only_counts(bar, root):
    (root / "chat").write_text('{"text": "我好累"}\n{"text": "我不累了"}\n{"text": "hi"}\n[\n', "utf-8")
    assert json.loads(bar.cli("person", "audit", str(root / "chat"), "--json").output) == {
        "messages": 3,
        "withEvidence": 2,
        "unreadable": 1,
        "reports": {"energy:low": 1},
        "transitions": {"energy": 1},
    }


ODD = [None, True, -1, 10**30, 1e308, "", "\ud83d", "0001-01-01T00:00+14:00", [], [None], {}, {"text": 1}]


def mangled(value, chance):
    if chance.random() < 0.08:
        return chance.choice(ODD)
    if isinstance(value, dict):
        return {name: mangled(each, chance) for name, each in value.items()}
    return [mangled(each, chance) for each in value] if isinstance(value, list) else value


@pytest.mark.parametrize("rounds", [100, pytest.param(5000, marks=pytest.mark.slow)])
def test_damage_to_a_codex_log_never_hides_the_line_after_it(root, ago, rounds):
    chance, last = random.Random(5), codex_message("whole", ago(1))
    event = json.loads(codex_message("我好累", ago(2)).splitlines()[1])
    plain = event | {"payload": {"type": "user_message", "message": "我好累"}}
    for _ in range(rounds):
        damaged = bytearray(json.dumps(mangled(chance.choice([event, plain]), chance)).encode())
        for _ in range(chance.randrange(3)):
            damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        assert found(codex, codex_log(root, bytes(damaged), b"\n", last))[-1] == ("whole", ago(1))


@pytest.mark.parametrize("rounds", [100, pytest.param(5000, marks=pytest.mark.slow)])
def test_a_damaged_hermes_database_is_read_or_refused_but_never_crashes(root, ago, rounds):
    contents = [
        "我好累",
        None,
        b"\xff",
        7,
        "\x00json:[",
        '\x00json:[{"text": "我好累"}]',
        "\x00json:" + "[" * 2000,
    ]
    for minute, content in enumerate(contents):
        hermes_row(root, content, ago(minute))
    hermes_sql(root, "UPDATE messages SET timestamp = iif(id = 2, 'soon', 1e300) WHERE id IN (2, 3)")
    path, chance, readable = root / "state.db", random.Random(5), 0
    assert [text for text, _ in found(hermes, path) if "累" in text] == ["我好累", "我好累"]
    whole = path.read_bytes()
    used = [place for place, byte in enumerate(whole) if byte not in b"\0["]
    for _ in range(rounds):
        damaged = bytearray(whole)
        for place in chance.sample(used, 3):
            damaged[place] = chance.randrange(256)
        path.write_bytes(damaged)
        with suppress(Refusal):
            readable += all(isinstance(text, str) for text, _ in found(hermes, path))
    assert 0 < readable < rounds
