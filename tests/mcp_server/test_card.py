"""The card of MCP Apps, as a client is sent it and as the official host code shows it."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from mcp import Client, StdioServerParameters
from playwright.sync_api import expect

from proofbar import pictures
from proofbar.mcp_server import card
from proofbar.packs import builtin_pack, pouring
from proofbar.pictures.glass import draw
from proofbar.service.bar import tasting
from tests.support import components
from tests.support.bar import ok, recipe
from tests.support.browser import SCREENS, chromium
from tests.support.receiver import Receiver

MARKUP = '<img src=x onerror="alert(1)"> **&amp;'


def ask(agent, method, **params):
    return ok(agent.http.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))


def call(agent, tool, /, **arguments):
    return ask(agent, "tools/call", name=tool, arguments=arguments)["result"]


def test_drinking_and_responding_name_the_card_and_the_picture_stays_out_of_the_models_sight(bar):
    agent = bar.add_agent(respond=True)
    named = {
        tool["name"]: tool["_meta"] for tool in ask(agent, "tools/list")["result"]["tools"] if "_meta" in tool
    }
    assert named.keys() == {"proof_drink", "proof_drink_link", "proof_sip", "respond"}
    (uri,) = {meta["ui"]["resourceUri"] for meta in named.values()}
    (page,) = ask(agent, "resources/read", uri=uri)["result"]["contents"]
    assert (page["mimeType"], page["text"][:15]) == ("text/html;profile=mcp-app", "<!doctype html>")
    assert "error" in ask(agent, "resources/read", uri="ui://proofbar/../secret")

    drunk = call(agent, "proof_drink", drinkId="negroni")
    assert drunk.pop("_meta")["proofbar/card"]["picture"].lstrip().startswith("<svg")
    assert "svg" not in json.dumps(drunk)


def test_every_glass_and_dish_makes_a_whole_svg_file():
    pack = builtin_pack()
    for drink_id in pack.drinks:
        poured = pouring.pour(pack, pouring.Order(drink_id))
        picture = pictures.alone(draw(tasting.look_at(poured, pack, "en"), poured.cup.ml))
        assert ElementTree.fromstring(picture).find(".//{*}path") is not None, drink_id


def test_a_picture_that_cannot_be_drawn_does_not_undo_the_drink(bar, monkeypatch):
    monkeypatch.setattr(card, "draw", None)
    drunk = call(bar.add_agent(), "proof_drink", drinkId="negroni")
    assert not drunk.get("isError") and "Negroni" in drunk["content"][0]["text"]


@pytest.mark.slow
def test_claude_desktop_gets_the_card_through_the_stdio_relay(bar):
    env = bar.env | {"PROOF_KEY": bar.add_agent().key, "PROOF_URL": bar.url}

    async def visit():
        async with Client(
            StdioServerParameters(command=sys.executable, args=["-m", "proofbar", "mcp"], env=env)
        ) as client:
            (tool,) = (tool for tool in (await client.list_tools()).tools if tool.name == "proof_drink")
            page = await client.read_resource(tool.meta["ui"]["resourceUri"])
            drunk = await client.call_tool(tool.name, {"drinkId": "whisky"})
            assert "io.modelcontextprotocol/ui" in client.server_capabilities.extensions
        assert "ui/initialize" in page.contents[0].text and drunk.meta["proofbar/card"]["picture"]

    asyncio.run(visit())


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def host_script():
    source = Path(__file__).parents[1] / "support/card_host.js"
    env = os.environ | {"NODE_PATH": str(components.installed("mcp-apps") / "node_modules")}
    bundle = [components.program("mcp-apps", "esbuild"), source, "--bundle", "--log-level=error"]
    return subprocess.run(bundle, env=env, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


@pytest.fixture
def show(browser, host_script):
    """Calls a tool, and gives the card that the host then shows."""
    page, errors = browser.new_page(**SCREENS["phone"]), []
    page.on("console", lambda line: line.type == "error" and errors.append(line.text))
    page.on("pageerror", errors.append)

    def shown(agent, tool, theme="light", **arguments):
        page.set_content('<meta name="viewport" content="width=device-width">')
        page.add_script_tag(content=host_script)
        html = ask(agent, "resources/read", uri=card.URI)["result"]["contents"][0]["text"]
        page.evaluate("given => showCard(...given)", [html, arguments, call(agent, tool, **arguments), theme])
        return page.frame_locator("iframe")

    shown.page = page
    yield shown
    assert page.evaluate("closeCard()") == {}
    assert errors == []
    page.close()


def fits(page):
    """The host has made the frame as tall as the card, and nothing sticks out sideways."""
    page.frames[1].wait_for_function(
        "() => innerHeight === Math.ceil(document.body.getBoundingClientRect().height)", polling=50
    )
    return page.frames[1].evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.browser
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_drink_shows_its_glass_and_taste_and_her_words_stay_text(bar, show, language):
    agent = bar.add_agent(language=language)
    link = bar.link(recipe=recipe(gin=30, campari=30, ice=60), name=MARKUP, note=MARKUP + "x" * 80)
    shown = show(agent, "proof_drink_link", link=link)
    expect(shown.get_by_role("heading")).to_have_text(MARKUP)
    expect(shown.locator("#note")).to_have_text(MARKUP + "x" * 80)
    taste = shown.locator("#taste").inner_text()
    assert {"en": "bitter", "zh": "苦"}[language] in taste.lower()
    assert not any(map(str.isdigit, taste))
    assert shown.locator("img").evaluate("img => img.decode().then(() => img.height > 100)")
    expect(shown.locator("html")).to_have_attribute("lang", language)
    assert fits(show.page)


@pytest.mark.browser
@pytest.mark.parametrize(("language", "label"), [("en", "Unspoken"), ("zh", "没说出口的")])
def test_an_aside_is_folded_above_its_reply(bar, show, language, label):
    agent = bar.add_agent(language=language, respond=True)
    shown = show(agent, "respond", "dark", text=f"Said {MARKUP}", inner_voice=f"Thought </script>{MARKUP}")
    reply, aside = shown.get_by_text(f"Said {MARKUP}"), shown.get_by_text(f"Thought </script>{MARKUP}")
    expect(reply).to_be_visible()
    expect(aside).to_be_hidden()
    shown.get_by_text(label).click()
    assert aside.bounding_box()["y"] < reply.bounding_box()["y"]
    assert fits(show.page)

    shown = show(agent, "respond", text="Only this")
    expect(shown.locator("body")).to_have_text("Only this", use_inner_text=True)


@pytest.mark.browser
def test_a_refusal_or_a_delivered_reply_takes_no_room(bar, show):
    with Receiver() as receiver:
        agent = bar.add_agent(respond=True, webhook={"url": receiver.url})
        for tool, arguments in {"respond": {"text": "Hello"}, "proof_sip": {}}.items():
            show(agent, tool, **arguments)
            expect(show.page.locator("iframe")).to_have_css("height", "0px")
