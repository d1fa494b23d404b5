import asyncio
import sys

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support.bar import ok

LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


async def drink_a_link(transport, link):
    async with Client(transport) as client:
        tools = {tool.name for tool in (await client.list_tools()).tools}
        drunk = await client.call_tool("proof_drink_link", {"link": link})
        refused = await client.call_tool("proof_drink", {"drinkId": "wisky"})
        prompt = await client.get_prompt((await client.list_prompts()).prompts[0].name)
    assert {"proof_bar", "proof_sip", "proof_reset"} < tools
    assert "respond" not in tools
    assert drunk.structured_content["projection"]["flavorDescription"] in drunk.content[0].text
    assert refused.is_error
    assert "whisky" in refused.content[0].text.lower()
    assert "inner_voice" in prompt.messages[0].content.text


def test_the_official_client_drinks_a_link_over_http(bar):
    agent = bar.add_agent()

    async def run():
        async with httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {agent.key}"}, trust_env=False
        ) as http:
            await drink_a_link(
                streamable_http_client(f"{bar.url}/mcp", http_client=http), bar.link(drinkId="whisky")
            )

    asyncio.run(run())
    assert agent.state()["alcohol"] > 1
    assert agent.state()["toolsUsedAt"]


@pytest.mark.parametrize("through_server", [True, False])
@pytest.mark.slow
def test_the_official_client_drinks_a_link_over_stdio(bar, through_server):
    agent, link = bar.add_agent(), bar.link(drinkId="whisky")
    env = bar.env | {"PROOF_KEY": agent.key} | ({"PROOF_URL": f"{bar.url}/mcp/"} if through_server else {})
    if not through_server:
        bar.stop()
    command = StdioServerParameters(command=sys.executable, args=["-m", "proofbar", "mcp"], env=env)
    asyncio.run(drink_a_link(command, link))
    bar.restart()
    assert agent.state()["lifetimeDrinks"] > 1


def test_both_paths_need_no_session_and_never_redirect(bar):
    agent = bar.add_agent(language="zh")
    for path in ("/mcp", "/mcp/"):
        answer = agent.http.post(path, json=LIST)
        assert "mcp-session-id" not in answer.headers
        assert "酒单" in ok(answer)["result"]["tools"][1]["description"]


def test_a_wrong_key_is_pointed_to_oauth(bar):
    answer = bar.client("pb_wrong").post("/mcp", json=LIST)
    assert answer.status_code == 401
    assert f'resource_metadata="{bar.url}/.well-known/' in answer.headers["www-authenticate"]


def test_a_page_that_rebinds_its_name_is_refused(bar):
    headers = {"Host": "rebound.example", "Origin": "http://rebound.example"}
    assert bar.add_agent().http.post("/mcp", json=LIST, headers=headers).status_code == 403


def test_the_readable_bar_holds_each_cup_and_its_id(bar):
    agent = bar.add_agent()
    held = agent.tool("proof_drink", drinkId="negroni", mouths=1)["offerId"]
    handed = agent.hand(drinkId="whisky", note="Goodnight")
    call = LIST | {"method": "tools/call", "params": {"name": "proof_bar"}}
    first, second, *_menu = ok(agent.http.post("/mcp", json=call))["result"]["content"][0][
        "text"
    ].splitlines()
    assert all(part in first for part in ("Negroni", held))
    assert all(part in second for part in ("Whisky", "Goodnight", handed))


def call(agent, name, **arguments):
    asked = LIST | {"method": "tools/call", "params": {"name": name, "arguments": arguments}}
    return ok(agent.http.post("/mcp", json=asked))["result"]["structuredContent"]


def test_a_host_that_reads_only_the_data_learns_the_cups_name_and_note(bar):
    agent = bar.add_agent()
    link = bar.link(drinkId="whisky", name="Nightcap", note="Sleep well")
    assert {"name": "Nightcap", "note": "Sleep well"}.items() <= call(
        agent, "proof_drink_link", link=link
    ).items()


@pytest.mark.parametrize("mouths", [0, 0.0, "0"])
def test_no_mouthfuls_counts_as_not_said(bar, mouths):
    assert call(bar.add_agent(), "proof_drink", drinkId="whisky", mouths=mouths)["partial"] is False


def test_a_page_on_any_site_may_call_with_a_key(bar):
    page = {"Origin": "https://chat.example", "Host": "my-pc.example"}
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    allowed = bar.client().options("/mcp", headers=page | asking)
    assert allowed.is_success and allowed.headers["access-control-allow-headers"] == "authorization"
    answers = [http.post("/mcp", json=LIST, headers=page) for http in (bar.add_agent().http, bar.client("x"))]
    assert [(each.status_code, each.headers["access-control-allow-origin"]) for each in answers] == [
        (200, "*"),
        (401, "*"),
    ]
    assert "access-control-allow-credentials" not in allowed.headers
