import json

from tests.support.bar import Bar, free_port
from tests.support.provider.chat import Chat


def checkup(bar, **env):
    result = bar.cli("doctor", "--json", env=env)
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
    assert {check: status for check, (status, _) in checkup(bar).items()} == {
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
