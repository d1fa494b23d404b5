"""What the owner typed or set is still there, whatever happens next."""

import json
import threading

import pytest
from playwright.sync_api import expect

from tests.support.bar import free_port, ok
from tests.support.provider import Raw, Reply

pytestmark = pytest.mark.browser


def own_drink(bar):
    return next(drink for drink in ok(bar.owner.get("/api/drinks"))["items"] if drink["saved"])


def test_testing_a_mistyped_address_saves_nothing_and_keeps_the_key(patron, agent, provider):
    patron.open(f"/agents/{agent.id}/model")
    patron.field("API address").fill(f"http://127.0.0.1:{free_port()}/v1")
    patron.press("Test it")
    expect(patron.problem).to_contain_text("127.0.0.1")
    assert agent.settings()["upstream"]["url"] == provider.url
    patron.press("Save")
    expect(patron.page.locator("#confirm")).to_be_visible()
    patron.press("Cancel")
    patron.field("API address").fill(provider.url)
    patron.press("Save")
    patron.page.wait_for_url("**/settings")
    ok(agent.http.get("/v1/models"))


def test_saving_the_provider_keeps_a_key_typed_for_a_further_one(patron, agent):
    patron.open(f"/agents/{agent.id}/model")
    patron.unfold("Add a provider")
    patron.field("Its key").fill("sk-long-and-hard-to-find-again")
    patron.press("Save")
    expect(patron.text("Saved.")).to_be_visible()
    expect(patron.field("Its key")).to_have_value("sk-long-and-hard-to-find-again")


def test_two_tabs_keep_each_others_turns(patron, agent, provider):
    other, slow = patron.in_another_tab(), threading.Event()
    provider.script(Reply(["one ", "late"], hold=slow, hold_at=0), "two")
    for tab in (patron, other):
        tab.start_chat(agent)
    patron.field("Message").fill("first")
    patron.start(patron.control("Send"))
    expect(other.page.locator(".user")).to_have_text(["first"])
    other.say("second")
    slow.set()
    patron.settle()
    other.reload()
    for tab in (patron, other):
        expect(tab.page.locator(".said")).to_have_text(["first", "one late", "second", "two"])


def test_a_message_outlasts_a_reload_before_its_reply(patron, agent, provider):
    provider.script(Reply("never", hold=threading.Event(), hold_at=0), "At last.")
    patron.start_chat(agent)
    patron.field("Message").fill("a long and careful message")
    with patron.page.expect_request("**/chat/completions"):
        patron.start(patron.control("Send"))
    patron.wait_until(lambda: provider.last.protocol)
    patron.reload()
    patron.press("No reply yet. Ask again")
    expect(patron.page.locator(".said")).to_have_text(["a long and careful message", "At last."])
    expect(patron.field("Message")).to_have_value("")


def test_a_draft_waits_while_a_drink_is_chosen(patron, agent):
    patron.start_chat(agent)
    patron.field("Message").fill("half a thought")
    patron.press("More")
    patron.press("Try it")
    expect(patron.field("Message")).to_have_value("half a thought")


def test_a_failed_message_and_the_next_one_both_stay(patron, agent, provider):
    patron.start_chat(agent)
    provider.script(Raw(b'{"error": "busy"}', status=503, hold=(slow := threading.Event()), hold_at=0))
    patron.field("Message").fill("first")
    patron.start(patron.control("Send"))
    patron.field("Message").fill("second")
    slow.set()
    expect(patron.problem).to_have_text("busy")
    expect(patron.field("Message")).to_have_value("first\nsecond")


def test_a_chat_that_the_first_release_stored_opens_whole(patron, agent):
    turns = [
        ("cup", "A Negroni"),
        ("user", "hi"),
        ("assistant", "hello"),
        ("user", "and"),
        ("assistant", "so"),
    ]
    chat = {"id": "1-2", "persona": "Be brief.", "turns": [{"role": r, "content": c} for r, c in turns]}
    stored = {f"proofbar.chat.{agent.id}": json.dumps(chat), f"proofbar.model.{agent.id}": "old-model"}
    patron.page.evaluate("(stored) => Object.assign(localStorage, stored)", stored)
    for _ in range(2):
        patron.start_chat(agent)
        expect(patron.page.locator(".said")).to_have_text([content for _, content in turns])
    expect(patron.page.locator("#persona")).to_have_value("Be brief.")
    expect(patron.page.locator("#model")).to_have_value("old-model")


def test_saving_one_section_keeps_what_was_typed_in_another(patron, agent):
    patron.open(f"/agents/{agent.id}/settings")
    patron.unfold("Inner voice")
    patron.field("How to write it").fill("Only ever in haiku.")
    patron.unfold("Name and character")
    patron.page.locator("[name=name]").fill("Mira")
    patron.press("Save")
    expect(patron.page.locator("h1")).to_have_text("Mira")
    expect(patron.field("How to write it")).to_have_value("Only ever in haiku.")
    expect(patron.text("Saved.")).to_be_visible()
    expect(patron.text("Not saved yet.")).to_be_visible()
    with patron.page.expect_event("load"):
        patron.press("Undo my changes")
    expect(patron.page.locator("[name=voicePrompt]")).not_to_have_value("Only ever in haiku.")


def test_an_edited_drink_outlasts_a_reload_and_back_and_saves_what_it_shows(patron, bar):
    lines = [{"ingredient": "gin", "ml": 45}, {"ingredient": "tonic", "ml": 100}]
    drink = ok(bar.owner.post("/api/drinks", json={"name": "Mine", "intro": "An old line", "recipe": lines}))
    page = patron.page
    patron.open(f"/drinks/{drink['id']}/edit")
    patron.tap(page.locator(".measure[data-id=tonic] button"))
    patron.tap(page.locator("[type=radio][value=shake]"))
    patron.field("A line about it").fill("")
    page.locator(".measure [data-ml]").fill("62")
    patron.reload()
    patron.press("Bar")
    page.wait_for_url(f"{bar.url}/")
    patron.go_back()
    expect(page.locator(".measure [data-ml]")).to_have_value("62")
    expect(page.locator("[type=radio][value=shake]")).to_be_checked()
    patron.press("Save to the menu")
    page.wait_for_url(f"**/drinks/{drink['id']}")
    saved = own_drink(bar)
    assert (saved["recipe"], saved["method"], saved["intro"]) == (
        [{"ingredient": "gin", "ml": 62}],
        "shake",
        "",
    )


def test_a_saved_variation_acts_as_it_did_unsaved(patron, bar):
    patron.open("/drinks/negroni")
    patron.press("Mix a variation")
    patron.page.locator(".measure[data-id=gin] [data-ml]").fill("77")
    patron.unfold("Keep it on the menu")
    patron.field("Name on the menu").fill("Mine")
    patron.press("Save to the menu")
    patron.page.wait_for_url("**/drinks/*")
    saved, (one, other) = own_drink(bar), (bar.add_agent(), bar.add_agent())
    one.tool("proof_drink_link", link=bar.link(drinkId=saved["id"]))
    other.tool("proof_drink_link", link=bar.link(recipe=saved["recipe"], method=saved["method"]))
    assert saved["effects"] and one.state()["axes"] == other.state()["axes"]


def test_the_taste_survives_a_dropped_answer_and_follows_the_language(patron, bar):
    page = patron.page
    patron.open(bar.link(drinkId="whisky"))
    expect(page.locator("h1")).to_be_visible()
    page.route("**/drink", lambda route: (route.fetch(), route.abort()), times=1)
    patron.press("Drink it myself")
    expect(patron.problem).to_be_visible()
    patron.press("Drink it myself")
    expect(patron.text("You drank")).to_be_visible()
    patron.switch_language()
    expect(patron.text("You drank")).to_be_visible()
    expect(page.locator("h1")).to_have_text({"en": "Whisky", "zh": "威士忌"}[patron.language])
