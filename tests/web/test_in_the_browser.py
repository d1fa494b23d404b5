"""What the pages' scripts do."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.bar import ok
from tests.support.browser import Patron
from tests.support.provider import Raw, Reply
from tests.support.tour import consent_path

pytestmark = pytest.mark.browser

NOTE_NEXT_LABEL = """(button) => new MutationObserver(() => (button.dataset.nextLabel ??= button.textContent))
    .observe(button, { childList: true })"""


@pytest.fixture
def reader():
    return "en", {"screen": "desktop"}


@pytest.mark.parametrize("voice", ["details", "quote"])
@pytest.mark.parametrize("path", ["/v1", "/anthropic/v1", "/v1beta"])
def test_an_aside_shows_above_the_reply_and_both_stay_text(patron, agent, provider, voice, path):
    agent.set(voice=voice, upstream={"url": provider.origin + path})
    aside, said = "<b>1 & [2]</b> *x* \\ _y_\nand\n\nmore", '<img src=x onerror="alert(1)"> 晚安'
    provider.script(Reply(list(f"<inner_voice>{aside}</inner_voice>{said}")))
    patron.start_chat(agent)
    patron.say("<i>hello</i>")
    assert patron.page.locator("#chat p").all_text_contents() == ["<i>hello</i>", aside, said]
    assert provider.last.protocol == {"/v1": "chat", "/anthropic/v1": "messages", "/v1beta": "gemini"}[path]
    assert patron.errors == []


def test_turns_are_dimmed_for_as_long_as_the_model_cannot_see_them(patron, agent, provider):
    patron.start_chat(agent)
    patron.say("before")
    agent.drink(vodka=270)
    patron.say("the secret")
    agent.bar.clock.advance(hours=4)
    patron.say("after")
    assert "after" in provider.last.said and "the secret" not in provider.last.text
    expect(patron.page.locator(".user.unseen")).to_have_text(["the secret"])
    ok(agent.bar.owner.post(f"/api/agents/{agent.id}/reset"))
    with patron.page.expect_response("**/unseen"):
        patron.reload()
    expect(patron.page.locator(".user:not(.unseen)")).to_have_text(["before", "the secret", "after"])


def test_another_reply_takes_the_place_of_the_last_and_of_its_drink(patron, agent, provider):
    provider.script("Cheers. <proof_drink/>", "Not tonight. <proof_decline/>")
    patron.start_chat(agent)
    patron.hand("whisky")
    patron.say("For you")
    assert agent.state()["alcohol"] > 1
    patron.press("Another reply")
    expect(patron.page.locator(".assistant")).to_have_text(["Not tonight."])
    assert agent.state()["alcohol"] == 0


def test_a_message_that_gets_no_reply_goes_back_into_the_box(patron, agent, provider):
    patron.start_chat(agent)
    provider.script(Raw(b'{"error": {"message": "Insufficient balance"}}', status=402))
    patron.say("a long and careful message")
    expect(patron.page.locator("#composer .problem")).to_have_text("Insufficient balance")
    expect(patron.field("Message")).to_have_value("a long and careful message")
    expect(patron.page.locator(".turn")).to_have_count(0)
    patron.press("Check the provider’s address and key")
    expect(patron.field("API key")).to_be_visible()


def test_a_chat_outlasts_a_server_that_was_out_of_reach(patron, agent):
    problem = patron.page.locator("#composer .problem")
    patron.page.clock.install()
    patron.start_chat(agent)
    patron.say("first")
    patron.context.set_offline(True)
    patron.say("second")
    expect(problem).to_contain_text("Cannot reach Proofbar")
    expect(patron.page.locator("#remedy")).to_be_hidden()
    patron.context.set_offline(False)
    patron.page.clock.fast_forward("01:00")
    expect(problem).to_be_empty()
    patron.press("Send")
    expect(patron.page.locator(".user")).to_have_text(["first", "second"])


def test_the_chat_is_only_in_the_browser_and_signing_out_erases_it(patron, agent):
    patron.start_chat(agent)
    patron.say("zanzibar-pillow-talk")
    assert not any(b"zanzibar" in file.read_bytes() for file in agent.bar.home.iterdir() if file.is_file())
    assert "zanzibar" in patron.page.evaluate("JSON.stringify(localStorage)")
    patron.press("Settings")
    patron.press("Sign out")
    patron.press("Yes, do it")
    patron.page.wait_for_url("**/signin")
    assert patron.page.evaluate("localStorage.length") == 0


def test_a_mix_follows_the_keyboard_survives_a_reload_and_joins_the_menu(patron, agent):
    page, keys = patron.page, patron.page.keyboard
    patron.open("/mix?with=gin:45")
    strength, liquid = page.locator(".figures dd").first, page.locator(".level rect").first
    colourless = liquid.get_attribute("fill")
    page.locator("#add").press("Enter")
    keys.press("Shift+Tab")
    keys.type("金巴利")
    for key in ("Tab", "Tab", "Enter", "ArrowRight"):
        keys.press(key)
    expect(liquid).not_to_have_attribute("fill", colourless)
    page.get_by_label("Millilitres: Campari").fill("４５")
    page.get_by_label("Millilitres: Gin").fill("45ml")
    keys.press("Tab")
    page.wait_for_url(re.compile("gin%3A45ml"))
    poured = strength.inner_text()
    patron.reload()
    expect(page.locator(".figures dd")).to_have_text([poured, re.compile(r"2\.\d"), "90"])

    patron.unfold("Keep it on the menu")
    patron.field("Name on the menu").fill("Negroni")
    patron.field("Closeness").fill("2")
    patron.field("Minutes").fill("90")
    patron.press("Save to the menu")
    expect(page.locator("#menu-name-help")).to_contain_text("already")
    patron.field("Name on the menu").fill("Last Train")
    keys.press("Enter")
    page.wait_for_url("**/drinks/*")
    patron.press("Hand it to %(name)s", name=agent.name)
    saved = ok(agent.bar.owner.get("/api/drinks"))["items"][-1]
    inherited = {"arousal": 0.7, "guard": 0.5}
    assert (saved["effects"], saved["halfLifeMinutes"]) == (inherited | {"closeness": 2}, 90)
    assert saved["recipe"] == [{"ingredient": "gin", "ml": 45}, {"ingredient": "campari", "ml": 45}]
    assert [cup["name"] for cup in agent.state()["offers"]] == ["Last Train"]


def test_a_form_with_a_mistake_keeps_what_was_typed(patron, agent):
    patron.open(f"/agents/{agent.id}/model")
    patron.field("API address").fill("not an address")
    patron.field("API key").fill("sk-long-and-hard-to-find-again")
    patron.press("Save")
    expect(patron.field("API address")).to_be_focused()
    expect(patron.field("API address")).to_have_accessible_description(re.compile("not a web address"))
    expect(patron.field("API key")).to_have_value("sk-long-and-hard-to-find-again")


def test_saving_settings_changes_what_was_changed_and_nothing_else(patron, agent):
    before, page = agent.settings(), patron.page
    patron.open(f"/agents/{agent.id}/settings")
    for summary in page.locator("summary").all():
        summary.click()
    patron.field("Soft blackout").check()
    patron.field("Sobering up").select_option(index=0)
    patron.field("Tolerance").uncheck()
    patron.field("Desire").fill("0.5")
    patron.field("What they call you").fill("Sam")
    for form in page.locator("form[data-done]:not([data-then])").all():
        patron.tap(form.get_by_role("button"))
        expect(form.locator(".outcome")).to_have_text("Saved.")
    after = agent.settings()
    assert set(after.pop("tasteSensitivity").values()) == {1}
    assert {name: value for name, value in after.items() if value != before[name]} == {
        "blackout": "soft",
        "clearancePace": 1 / 3,
        "tolerance": False,
        "sensitivity": before["sensitivity"] | {"desire": 0.5},
        "partnerName": "Sam",
    }


def test_connecting_keeps_earlier_keys_and_replacing_drops_them_all(patron, agent):
    def works(key):
        return agent.bar.client(key).post("/api/tools/proof_turn_context", json={}).is_success

    patron.context.grant_permissions(["clipboard-read", "clipboard-write"])
    patron.open(f"/agents/{agent.id}/connect")
    patron.page.get_by_label("SillyTavern").check()
    patron.settle()
    assert not any(request.url.endswith("/keys") for request in patron.requests)
    patron.press("Make a key and show this")
    copy = patron.page.locator(".paste", has_text="pb_").get_by_role("button")
    # The button says so only for a moment, which a busy machine could miss.
    copy.evaluate(NOTE_NEXT_LABEL)
    patron.tap(copy)
    expect(copy).to_have_attribute("data-next-label", "Copied")
    copied = patron.page.evaluate("navigator.clipboard.readText()")
    assert works(copied) and works(agent.key)
    patron.press("Settings")
    patron.unfold("Keys and connected apps")
    patron.press("Replace every key")
    patron.press("Yes, do it")
    assert works(patron.page.locator(".paste pre").inner_text())
    assert not works(copied) and not works(agent.key)
    expect(patron.page.locator("#keys li")).to_have_text([re.compile("Unnamed key.*never used", re.S)])
    assert not any("pb_" in request.url for request in patron.requests)


def test_the_person_can_be_corrected_cleared_and_erased(patron, agent):
    patron.press("You")
    energy = patron.page.locator(".dimensions .card").first
    for choice, reading in [("Tired", "Tired"), ("Neither", "Unknown"), ("Full of energy", "Full of energy")]:
        patron.tap(energy.locator("summary"))
        patron.press(choice)
        expect(energy.locator(".reading")).to_have_text(reading)
    patron.press("Erase all of it")
    patron.press("Yes, do it")
    expect(energy.locator(".reading")).to_have_text("Unknown")
    assert ok(agent.bar.owner.get("/api/people/me/evidence"))["items"] == []


def test_a_signed_out_owner_comes_back_to_the_consent_page(browser, bar, agent):
    with Patron(browser, bar) as patron:
        patron.open(consent_path(bar))
        patron.field("Sign-in link or owner’s key").fill(bar.owner_key)
        patron.press("Come in")
        patron.press("Allow")
        patron.page.wait_for_url(re.compile(r"/healthz\?code=.+&state=state"))


def test_a_link_can_be_read_in_the_other_language_without_using_it_up(browser, bar):
    with Patron(browser, bar) as patron:
        patron.open(link := bar.link(drinkId="whisky"))
        patron.press("中文")
        expect(patron.page.locator("h1")).to_have_text("威士忌")
        expect(patron.page.locator(".paste pre")).to_have_text(link)
        assert not any(link.partition("#")[2] in request.url.partition("#")[0] for request in patron.requests)
    assert bar.add_agent().tool("proof_drink_link", link=link)["partial"] is False


def test_whoever_drank_a_link_can_reload_and_still_read_the_taste(browser, bar):
    with Patron(browser, bar) as patron:
        patron.open(link := bar.link(drinkId="whisky"))
        patron.press("Drink it myself")
        patron.reload()
        expect(patron.text("You drank")).to_be_visible()
        other_tab = patron.context.new_page()
        other_tab.goto(link)
        expect(other_tab.locator("h1")).to_have_text("Someone got here first")


def test_a_sign_in_link_opened_while_signed_in_does_not_stay_in_the_address(patron, bar):
    patron.open(ok(bar.owner.post("/api/owner/link"))["url"])
    assert patron.page.url.rstrip("#") == f"{bar.url}/"


def test_a_provider_that_needs_a_key_is_not_saved_without_one(patron, agent):
    patron.open(f"/agents/{agent.id}/model")
    patron.page.get_by_label("DeepSeek").check()
    patron.press("Save")
    expect(patron.field("API key")).to_be_focused()
    assert agent.settings()["upstream"]["url"].startswith("http://127.0.0.1")


def test_a_bad_amount_is_explained_at_the_button_and_a_good_one_shows_its_link(browser, bar, agent):
    with Patron(browser, bar, reduced_motion="reduce") as patron:
        patron.sign_in()
        patron.open("/mix?with=gin:45")
        patron.page.get_by_label("Millilitres: Gin").fill("lots")
        patron.press("Make a link")
        expect(patron.page.locator(".serve > .problem")).to_contain_text("Each amount needs")
        patron.page.get_by_label("Millilitres: Gin").fill("60")
        patron.press("Make a link")
        link, dock = (patron.page.locator(each).bounding_box() for each in (".paste", ".dock"))
        assert 0 < link["y"] < dock["y"] - link["height"]
