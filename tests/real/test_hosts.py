"""Claude Code, Codex and Hermes themselves, set up by `proofbar connect`, against the mock provider."""

import json
import subprocess

import pytest

from tests.support.bar import ok
from tests.support.components import program
from tests.support.hosts import HOSTS
from tests.support.people import connect, state, stored
from tests.support.process import Served
from tests.support.provider import Call, Reply

pytestmark = [pytest.mark.real, pytest.mark.timeout(900)]

TIRED = "reported being tired"
# A user trusts a new hook in Codex's own screen, which a test does not have.
OPTIONS = {"codex": ["--dangerously-bypass-hook-trust"]}


class Connected:
    def __init__(self, host, bar, provider):
        self.host, self.bar, self.provider = host, bar, provider
        self.agent = bar.add_agent(person="me", upstream=provider.upstream)
        unset = dict.fromkeys(("CLAUDE_CONFIG_DIR", "CODEX_HOME", "HERMES_HOME"))
        self.env = unset | {"HOME": str(host.home)}
        # Neither a hook nor a host's MCP client waits for a server that is still loading.
        ok(self.agent.http.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"}))

    def connect(self, *options):
        connect(self.bar, self.agent, self.host.name, *options, env=self.env)

    def say(self, text, *options):
        """The turn's first request to the model."""
        seen = len(self.provider.requests)
        self.host.say(text, *OPTIONS.get(self.host.name, []), *options)
        return next(request for request in self.provider.requests[seen:] if request.body)

    def read(self):
        return json.loads(self.bar.cli("person", "read", self.host.name, "--json", env=self.env).output)

    def python(self, script):
        command = [program("hermes", "python"), "-c", script]
        return subprocess.check_output(command, env=self.host.env, cwd=self.host.work, text=True)


@pytest.fixture
def bar(tmp_path):
    """A server on the real clock, since the hosts date messages by it."""
    with Served(tmp_path / "home") as running:
        yield running


@pytest.fixture
def real(request, bar, provider, tmp_path):
    with HOSTS[request.param](tmp_path / "user", provider.origin, provider.key) as host:
        yield Connected(host, bar, provider)


def on(*hosts):
    return pytest.mark.parametrize("real", hosts, indirect=True)


@on(*HOSTS)
def test_the_same_reply_sees_a_report_and_its_end_and_a_stopped_server_breaks_nothing(real, bar):
    real.connect()
    assert TIRED in real.say("我好累").text
    assert state(bar)["mood"]["label"] == "tired"
    assert real.say("hello").text.count("[Proof state]") == 1
    assert "no longer holds" in real.say("我不累了").text.rpartition("[Proof state]")[2]
    assert state(bar)["mood"] is None
    if real.host.name != "claude-code":
        assert real.read() == {"messages": 3, "reported": 2}
    bar.stop()
    assert real.say("我好焦虑").text.count("[Proof state]") == 2
    bar.start()
    assert len(stored(bar)) == 2
    assert real.host.dead_end.refused == []


@on(*HOSTS)
def test_through_the_gateway_a_message_counts_once_and_the_tools_are_offered(real, bar):
    real.connect("--gateway")
    request = real.say("我好累")
    assert (request.text.count("[Proof state]"), request.text.count(TIRED)) == (1, 1)
    assert "proof_drink" in request.text
    if real.host.name != "claude-code":
        assert real.read()["reported"] == 1
    assert len(stored(bar)) == 1


@on(*HOSTS)
def test_a_sub_agent_stays_sober_and_its_task_is_not_the_persons(real, bar, provider):
    task = "I'm so anxious."
    delegate = {
        "claude-code": Call(
            "Agent", {"description": "d", "prompt": task, "subagent_type": "general-purpose"}
        ),
        "codex": Call("spawn_agent", {"message": task}, extra={"namespace": "multi_agent_v1"}),
        "hermes": Call("delegate_task", {"goal": task}),
    }[real.host.name]
    real.connect()
    real.agent.drink(vodka=135)
    provider.script(Reply("", [delegate]))
    # The parent waits, so that the sub-agent gets as far as its own request.
    provider.default = lambda request: Reply("done", delay=15 if request.results else 0)
    assert "[Proof state]" in real.say("Delegate it.").text
    subs = [each for each in provider.requests if each.body and "Delegate it." not in each.text]
    assert any(task in each.text for each in subs)
    assert not any("[Proof state]" in each.text for each in subs)
    if real.host.name != "claude-code":
        assert real.read()["reported"] == 0
    assert stored(bar) == []


@on("claude-code", "codex")
def test_after_a_compaction_the_chat_is_told_again(real, bar):
    real.connect()
    real.say("我好累")
    if real.host.name == "codex":
        real.say("hello", "-c", "model_auto_compact_token_limit=10")
        assert real.read() == {"messages": 2, "reported": 1}
    else:
        real.say("/compact")
        real.say("hello")
    assert "summary" in real.provider.last.text
    assert real.provider.last.text.count(TIRED) == 1
    assert len(stored(bar)) == 1


@on("hermes")
def test_hermes_finds_exactly_one_hook_which_ignores_strangers(real):
    real.connect("--sender", "telegram:1")
    printed = real.python("""
import json, sys, threading
from hermes_cli.plugins import PluginManager
manager = PluginManager()
manager.discover_and_load()
print(json.dumps(next(each for each in manager.list_plugins() if each["name"] == "proofbar")))
calls = []
sys.addaudithook(lambda event, _: event.startswith("socket.") and calls.append(event))
watch = lambda frame, *_: "person/parser" in frame.f_code.co_filename and calls.append("parser")
sys.setprofile(watch)
threading.setprofile(watch)
for sender in "21":
    turn = {"session_id": "s", "user_message": "我好累", "platform": "telegram", "sender_id": sender}
    print(json.dumps([manager.invoke_hook("pre_llm_call", **turn), calls]))
""")
    plugin, stranger, (answers, calls) = map(json.loads, printed.splitlines()[-3:])
    assert (plugin["enabled"], plugin["hooks"], plugin["tools"], plugin["error"]) == (True, 1, 0, None)
    assert stranger == [[], []]
    assert TIRED in answers[0]["context"]
    assert {"parser", "socket.connect"} <= set(calls)


@on("hermes")
@pytest.mark.parametrize("rewrite", ["archive_and_compact", "replace_messages"])
def test_hermess_own_rewriting_of_its_log_makes_no_new_evidence(real, bar, rewrite):
    real.connect()
    real.python("""
import time
from hermes_state import SessionDB
log = SessionDB()
log.create_session("s", "cli")
log.append_message("s", "user", "我好累", timestamp=time.time() - 3600)
log.append_message("s", "assistant", "Rest.", timestamp=time.time() - 3590)
""")
    real.read()
    known = stored(bar)
    real.python(f"""
from hermes_state import SessionDB
kept = [("assistant", "[CONTEXT COMPACTION] …"), ("user", "我好累"), ("assistant", "Rest.")]
SessionDB().{rewrite}("s", [dict(role=role, content=content) for role, content in kept])
""")
    real.read()
    assert stored(bar) == known
    assert len(known) == 1
