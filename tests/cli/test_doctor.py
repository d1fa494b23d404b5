import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from tests.support.bar import Bar, free_port
from tests.support.provider.chat import Chat
from tests.support.provider.script import Raw


def checkup(bar, *agent, **env):
    result = bar.cli("doctor", *agent, "--json", env=env)
    found = {item["check"]: (item["status"], item["message"]) for item in json.loads(result.stdout)["items"]}
    assert result.exit_code == any(status == "fault" for status, _ in found.values())
    return found


def test_it_notices_mcp_without_the_gateway_and_the_reverse(bar, provider):
    def use_of(agent):
        return bar.cli("doctor", agent.name).stdout

    tools_only, gateway_only = (bar.add_agent(upstream=provider.upstream) for _ in "ab")
    assert all("No app has connected" in use_of(tools_only) for _ in "ab")
    tools_only.tool("proof_bar")
    Chat(bar.url, gateway_only.key, "chat", False).say("hello")
    assert "MCP connected, but no request has come through the gateway" in use_of(tools_only)
    assert "but MCP has never connected" in use_of(gateway_only)
    gateway_only.tool("proof_bar")
    assert {check: status for check, (status, _) in checkup(bar, gateway_only.name).items()} == {
        "public URL": "note",
        **dict.fromkeys(("server", "keys", "store", "upstream", "mcp", "use"), "ok"),
    }


def test_each_fault_says_how_to_mend_it(tmp_path, provider):
    with Bar(tmp_path, public_url=f"http://localhost:{free_port()}") as bar:
        bar.add_agent(upstream=provider.upstream | {"key": "sk-wrong"})
        (bar.home / "packs/mine").mkdir(parents=True)
        (bar.home / "packs/mine/pack.toml").write_text("colour = 1")
        found = checkup(bar, PROOF_KEY="pb_wrong")
        mends = {
            "public URL": "PROOF_PUBLIC_URL",
            "keys": "proofbar agent key",
            "packs": "proofbar pack check mine",
            "upstream": "key",
        }
        assert {check for check, (status, _) in found.items() if status == "fault"} == mends.keys()
        assert all(mend in found[check][1] for check, mend in mends.items())
        assert "proofbar owner key" in checkup(bar, PROOF_OWNER_KEY="x" * 20)["keys"][1]
    assert "proofbar serve" in checkup(bar)["server"][1]


def test_a_provider_address_with_nothing_behind_it_is_not_called_ok(bar, provider):
    provider.script(Raw(status=404, body=b"{}"))
    bar.add_agent(upstream=provider.upstream)
    status, message = checkup(bar)["upstream"]
    assert status == "note"
    assert "check the address" in message


def test_it_notices_a_proxy_that_keeps_oauth_discovery_to_itself(tmp_path):
    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        Thread(target=proxy.serve_forever, args=[0.01]).start()
        try:
            with Bar(tmp_path, public_url=f"http://127.0.0.1:{proxy.server_port}") as bar:
                status, message = checkup(bar)["oauth"]
        finally:
            proxy.shutdown()
    assert status == "fault"
    assert "/.well-known/" in message


def test_a_system_prompt_that_keeps_changing_is_named_as_the_cause_of_cache_misses(bar, provider, protocol):
    agent = bar.add_agent(upstream=provider.upstream)
    chat = Chat(bar.url, agent.key, protocol)
    agent.drink(vodka=90)
    for minute in range(4):
        chat.system = f"It is 21:0{minute}. Be kind."
        chat.say(f"Message {minute}")
    assert "[Proof state]" in provider.last.text
    found = checkup(bar)
    assert "changes its system prompt on every request" in found["cache"][1]
    assert "notes" not in found
    chat.say("And again")
    assert "cache" not in checkup(bar)


@pytest.mark.parametrize(
    ("settings", "base", "tail", "cause"),
    [
        ({"notes": False}, "", "", "switched off"),
        ({}, "/quiet", "", "Take /quiet out"),
        ({}, "", "\n[Proof state]\nLike this.", "a line that reads [Proof state]"),
        ({"character": "Mira"}, "", "\n[Write the next reply only as Mirra.]", "another character"),
    ],
)
def test_notes_that_never_arrive_are_named_with_their_cause(bar, provider, settings, base, tail, cause):
    agent = bar.add_agent(upstream=provider.upstream, **settings)
    chat = Chat(bar.url + base, agent.key)
    for number in range(4):
        chat.say(f"Message {number}{tail}")
    assert cause in checkup(bar)["notes"][1]
    agent.set(notes=True)
    Chat(bar.url, agent.key).say("Hello")
    assert "notes" not in checkup(bar)
