import json
import logging
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from proofbar.hosts import courier, hook
from proofbar.hosts.hermes_plugin import pre_llm_call
from tests.support.people import codex_log, codex_message, connect, hermes_row, state, stored
from tests.support.provider.chat import Chat


class Session:
    def __init__(self, folder, platform="cli", sender=""):
        self.folder, self.history, self.who = folder, [], {"platform": platform, "sender_id": sender}

    def say(self, text):
        asked = {"role": "user", "content": text}
        turn = {"session_id": "s", "user_message": text, "conversation_history": [*self.history, asked]}
        note = (pre_llm_call(self.folder, **turn, **self.who) or {}).get("context", "")
        self.history += [asked | {"api_content": f"{text}\n\n{note}"}, {"role": "assistant", "content": "mm"}]
        return note


@pytest.fixture
def sent(monkeypatch):
    """Every request that a courier makes."""
    seen, exchange = [], courier.exchange
    monkeypatch.setattr(
        courier, "exchange", lambda *request: seen.append(repr(request).encode()) or exchange(*request)
    )
    return seen


def test_the_copy_needs_nothing_but_the_standard_library(bar, agent, root):
    connect(bar, agent, "hermes")
    script = """
import sys, types
sys.path.insert(0, sys.argv[1])
import proofbar
turn = {"platform": "cli", "user_message": "I'm so tired"}
proofbar.register(types.SimpleNamespace(register_hook=lambda name, hook: print(name, hook(**turn))))
"""
    command = [sys.executable, "-I", "-S", "-c", script, root / "hermes" / "plugins"]
    assert "pre_llm_call {'context': '[Proof state]" in subprocess.check_output(command, text=True)


def test_an_unknown_sender_causes_no_parsing_and_no_network_call(bar, agent, root, sent, monkeypatch):
    connect(bar, agent, "hermes", "--sender", " Telegram：１２３ ")
    parsed, find = [], courier.finding_in
    monkeypatch.setattr(courier, "finding_in", lambda text, **rest: find(parsed.append(text) or text, **rest))
    sent.clear()
    for who in [("telegram", "999"), ("discord", "123"), ("telegram", ""), ("subagent", ""), ("cron", "")]:
        assert Session(root / "hermes", *who).say("我好累") == ""
    assert (parsed, sent) == ([], [])
    assert "tired" in Session(root / "hermes", "telegram", 123).say("我好累")
    assert parsed
    assert sent


def test_a_retry_is_told_again_but_extends_nothing(bar, agent, root):
    connect(bar, agent, "hermes")
    session = Session(root / "hermes")
    note, known = session.say("我好累"), state(bar)
    assert session.say("hello") == ""
    session.history.clear()
    assert session.say("我好累") == note
    assert state(bar) == known
    assert "no longer holds" in session.say("我不累了")
    assert "tired" in session.say("我好累")


def test_a_message_with_a_picture_is_read_and_its_note_waits_a_turn(bar, agent, root):
    connect(bar, agent, "hermes")
    session = Session(root / "hermes")
    assert session.say([{"type": "text", "text": "我好累"}, {"type": "image_url"}]) == ""
    assert "tired" in session.say("look")


def test_one_message_seen_by_plugin_gateway_and_reader_at_once_counts_once(bar, root, provider):
    agent, folder = bar.add_agent(person="me", upstream=provider.upstream), root / "hermes"
    connect(bar, agent, "hermes")
    chat = Chat(bar.url, agent.key, "chat", False)
    hermes_row(folder, "我好累 ", datetime.now(UTC))
    with ThreadPoolExecutor() as pool:
        plugin, gateway = pool.submit(Session(folder).say, "我好累"), pool.submit(chat.say, "我好累\n")
        assert json.loads(bar.cli("person", "read", "hermes", "--json").output)["reported"] == 1
    assert "tired" in plugin.result()
    assert gateway.result()
    assert "tired" in provider.last.text
    assert [item["source"] for item in stored(bar)] == ["gateway"]


def test_no_message_text_reaches_a_request_the_data_folder_or_the_logs(
    bar, root, provider, sent, caplog, ago
):
    caplog.set_level(logging.DEBUG, "proofbar")
    caplog.set_level(logging.DEBUG, "uvicorn")
    agent = bar.add_agent(person="me", upstream=provider.upstream)
    for host in ("hermes", "codex"):
        connect(bar, agent, host)
    text = "我好累。Zanzibar marmalade."
    Session(root / "hermes").say(text)
    hook.answer("codex", {"session_id": "s", "prompt": text})
    Chat(bar.url, agent.key, "chat", False).say(text)
    hermes_row(root / "hermes", text, ago(10))
    codex_log(root / "codex", codex_message(text, ago(20)))
    printed = "".join(
        bar.cli("person", job, host).output for job in ("read", "audit") for host in ("hermes", "codex")
    )
    assert sum(b"humon-inline" in data for data in sent) == 4
    assert len(stored(bar)) == 3
    files = [
        path
        for folder in (bar.home, *root.glob("*/proofbar"))
        for path in folder.rglob("*")
        if path.is_file()
    ]
    everything = b"".join(
        [*sent, *(path.read_bytes() for path in files), (caplog.text + printed).encode()]
    ).lower()
    for words in ("好累", "zanzibar", "marmalade", "u597d", "xe5\\xa5"):
        assert words.encode() not in everything
