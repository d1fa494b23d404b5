"""From the first start of a real server process to a reply under the influence."""

import pytest
from playwright.sync_api import expect

from tests.support.bar import free_port, ok
from tests.support.browser import SCREENS, Patron
from tests.support.process import Served
from tests.support.tls import https_in_front_of
from tests.support.tour import LINES, NAMES, exchange

pytestmark = pytest.mark.browser


def spend_the_first_evening(patron, provider):
    """Every step follows the words on the page; no address is typed but the link from the terminal."""
    page, name = patron.page, NAMES[patron.language]
    patron.open(patron.bar.cli("owner", "link").stdout.split()[0])
    patron.field("Your companion’s name").fill(name)
    patron.field("I am an adult, and I know that this is play.").check()
    patron.press("Continue")

    patron.field("API address").fill(f" {provider.url}/chat/completions ")
    patron.field("API key").fill(provider.key)
    patron.press("Test it")
    expect(patron.text("It works. The model answered.")).to_be_visible()
    patron.press("Continue")

    patron.field("Inner voice").check()
    patron.field("Sensing how you are").check()
    patron.press("Continue")
    expect(patron.text("Waiting for a message from your app…")).to_be_visible()
    patron.press("Try it here first")

    patron.wait_for_model()
    patron.hand("negroni")
    exchange(patron, provider, 0)
    exchange(patron, provider, 1)

    (agent,) = ok(patron.bar.owner.get("/api/agents"))["items"]
    hints = ok(patron.bar.owner.get(f"/api/agents/{agent['id']}/state"))["stateHints"]
    assert (agent["name"], agent["language"]) == (name, patron.language)
    assert hints and hints[0] in provider.last.said
    assert ok(patron.bar.owner.get("/api/people/me/state"))["energy"]["band"] == "low"
    aside, said = LINES[patron.language][1][1].removeprefix("<inner_voice>").split("</inner_voice>")
    expect(page.locator(".turn").last.locator(".aside p, .said")).to_have_text([aside, said])
    assert patron.errors == []
    assert [each.url for each in patron.requests if not each.url.startswith(patron.url + "/")] == []


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_newcomer_gets_from_the_first_start_to_a_tipsy_reply(browser, tmp_path, provider, language, screen):
    with Served(tmp_path / "home") as server, Patron(browser, server, language, screen) as patron:
        spend_the_first_evening(patron, provider)


def test_the_same_holds_under_a_sub_path_behind_https(browser, tmp_path, provider):
    port = free_port()
    with (
        https_in_front_of(port, tmp_path) as origin,
        Served(tmp_path / "home", port=port, public_url=f"{origin}/night/bar") as server,
        Patron(browser, server, ignore_https_errors=True) as patron,
    ):
        spend_the_first_evening(patron, provider)
        patron.press("Bar")
        patron.tap(patron.page.get_by_role("link", name="Negroni"))
        patron.press("Make a link")
        patron.open(patron.page.locator(".paste pre").inner_text())
        patron.press("Drink it myself")
        expect(patron.text("You drank")).to_be_visible()
        assert patron.page.url.startswith(f"{origin}/night/bar/drink#")
        (session,) = [each for each in patron.context.cookies() if each["httpOnly"]]
        assert (session["secure"], session["path"], patron.errors) == (True, "/night/bar", [])
