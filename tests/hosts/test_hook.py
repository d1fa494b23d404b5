import json
import socket
import subprocess
import sys
import uuid

import pytest

from proofbar.hosts import hook, turn
from proofbar.hosts.connection import CONNECTION_FILE
from tests.support.people import connect, labels, state, stored


def prompt(text, chat="chat", host="claude-code", **fields):
    return hook.answer(host, {"session_id": chat, "prompt_id": uuid.uuid4().hex, "prompt": text} | fields)


def run(sent, *options, env=None):
    command = [sys.executable, *options, "-m", "proofbar", "hook", "codex"]
    return subprocess.run(command, input=sent, capture_output=True, env=env, check=True, timeout=60)


def relink(folder, **fields):
    link = folder / CONNECTION_FILE
    link.write_text(json.dumps(json.loads(link.read_bytes()) | fields))


def test_the_hook_prints_the_note_and_loads_no_library(bar, agent):
    env = bar.env | {"PROOF_URL": f" {bar.url}/v1/ ", "PROOF_KEY": agent.key}
    sent = json.dumps({"session_id": "s", "prompt": "我好累"}, ensure_ascii=False).encode("utf-8-sig")
    done = run(sent, "-X", "importtime", env=env)
    output = json.loads(done.stdout)["hookSpecificOutput"]
    assert output["hookEventName"] == "UserPromptSubmit"
    assert output["additionalContext"].startswith("[Proof state]\nThe user reported being tired")
    lines = done.stderr.decode().partition("| site")[2].splitlines()[1:]
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}
    assert loaded - sys.stdlib_module_names - {"org"} == {"proofbar"}


def test_a_chat_gets_a_note_only_when_it_has_news(bar, agent):
    connect(bar, agent, "claude-code")
    assert prompt("hi") == ""
    agent.drink(vodka=90)
    bar.clock.advance(minutes=20)
    first = prompt("hi")
    instruction = first.splitlines()[1]
    assert prompt("hi") == ""
    assert prompt("hi", chat="another") == first
    assert hook.answer("claude-code", {"session_id": "chat", "source": "compact"}) == ""
    assert prompt("hi") == first
    agent.drink(vodka=90)
    assert instruction not in (second := prompt("hi"))
    assert second
    agent.tool("proof_reset")
    assert prompt("hi").startswith("[Proof state]\n")
    assert prompt("hi") == ""
    agent.set(notes=False)
    agent.drink(vodka=90)
    assert prompt("hi") == ""


def test_distress_withdraws_a_good_state(bar, agent):
    connect(bar, agent, "claude-code")
    assert "good spirits" in prompt("今天好开心")
    assert "mood no longer holds" in prompt("刚接到电话，外婆走了")


def test_a_hook_tells_one_speaker_from_a_quote_and_from_a_group(bar, agent, root):
    connect(bar, agent, "claude-code")
    prompt("hello", chat="plain")
    prompt("Tom: I'm so angry", chat="plain")
    prompt("Lin: I'm so tired", chat="private")
    prompt("Lin: I'm so scared")
    prompt("Lin: to buy\nmilk: 2\nbread: rye")
    assert labels(bar) == {"energy": "tired", "stress": "scared"}
    assert "no longer holds" in prompt("Bartholomew: I'm hungry")
    prompt("Lin: I can't focus")
    prompt("[User ID: 222, Nickname: 路人甲] 我失眠了", chat="bot")
    assert labels(bar) == {"energy": "tired"}
    bar.owner.patch("/api/people/me", json={"speakers": ["lin", "222"]})
    prompt("Bartholomew: I'm hungry")
    prompt("Lin: I can't focus")
    prompt("[User ID: 222, Nickname: 路人甲] 我失眠了", chat="bot")
    assert labels(bar) == {"energy": "tired", "focus": "distracted", "sleep": "sleepless"}
    assert not any(b"bartholomew" in path.read_bytes().lower() for path in root.rglob("chat-*.json"))


def test_a_sub_agent_is_neither_read_nor_told(bar, agent):
    connect(bar, agent, "codex")
    agent.drink(vodka=90)
    assert prompt("I'm so tired", host="codex", agent_id="01a2") == ""
    assert stored(bar) == []


def test_the_hook_follows_the_owners_choice_of_person(bar):
    agent = bar.add_agent()
    connect(bar, agent, "claude-code")
    assert prompt("I'm so tired") == ""
    agent.set(person="me")
    assert "tired" in prompt("I'm so tired")
    connect(bar, agent, "claude-code")
    agent.set(person="you")
    prompt("I'm so anxious")
    assert (state(bar)["stress"], state(bar, "you")["stress"]["band"]) == (None, "high")


def test_a_huge_message_a_wrong_key_or_a_dead_server_adds_nothing(bar, agent, root, provider, monkeypatch):
    connect(bar, agent, "claude-code")
    assert prompt("I'm so tired. " * 100_000) == ""
    relink(root / "claude-code", key="pb_wrong")
    assert prompt("I'm so tired") == ""
    relink(root / "claude-code", key=agent.key, url=provider.origin)
    assert prompt("I'm so tired") == ""
    monkeypatch.setattr(turn, "TIMEOUT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        relink(root / "claude-code", url=f"http://127.0.0.1:{silent.getsockname()[1]}")
        assert prompt("I'm so tired") == ""
    assert prompt("I'm so tired") == ""
    assert stored(bar) == []


@pytest.mark.parametrize("sent", [b'{"prompt": "half', b"[" * (17 << 20)], ids=["cut", "huge"])
def test_bad_input_leaves_the_hook_silent_and_successful(sent):
    done = run(sent)
    assert (done.stdout, done.stderr) == (b"", b"")


def test_a_mistyped_host_does_not_block_the_prompt(capsys):
    assert hook.main(["claude"]) == 1
    assert "claude-code|codex" in capsys.readouterr().err
