"""The real SillyTavern in Chromium. With PROOF_TEST_RECORD=1 it records its tapes anew."""

import os

import pytest
from playwright.sync_api import expect

from tests.support.bar import ok
from tests.support.browser import chromium
from tests.support.tavern import rules, story, tape
from tests.support.tavern.page import Tavern
from tests.support.tavern.scenes import ASIDE, Stage, played
from tests.support.tavern.server import serving
from tests.support.tavern.setups import SETUPS

pytestmark = [pytest.mark.real, pytest.mark.timeout(900)]
pytest_generate_tests = rules.for_each_setup


@pytest.fixture(scope="module")
def tavern(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("sillytavern")) as url, chromium() as browser:
        yield Tavern(browser, url)


@pytest.fixture(scope="class")
def stage(request, setup, tavern, tmp_path_factory):
    stage = played(tavern, request.cls.scene, setup, tmp_path_factory.mktemp("home"))
    if os.environ.get("PROOF_TEST_RECORD"):
        tape.path_of(request.cls.scene, setup).write_text(tape.written(stage.sent), "utf-8")
    return stage


def test_an_aside_is_a_closed_fold_above_the_reply(tavern, bar, provider, tmp_path):
    stage = Stage(tavern, SETUPS["openai"], bar, provider)
    stage.agent.set(voice="details")
    tavern.start_chat(story.AGENT)
    stage.say("aside", "I walked here.", f"<inner_voice>{ASIDE}</inner_voice>Sit by the stove.")
    message = tavern.page.locator(".last_mes .mes_text")
    aside, reply = message.get_by_text("Wet hair again"), message.get_by_text("Sit by the stove.")
    expect(aside).to_be_hidden()
    message.locator("summary").click()
    expect(aside).to_be_visible()
    tavern.page.screenshot(path=tmp_path / "fold.png")
    assert aside.bounding_box()["y"] < reply.bounding_box()["y"]


def test_a_cup_poured_for_the_reader_is_a_link_in_the_reply(tavern, bar, provider):
    stage = Stage(tavern, SETUPS["openai"], bar, provider)
    stage.agent.set(openBar=True)
    tavern.start_chat(story.AGENT)
    stage.say("pour", "Make me something.", 'Try this. <proof_pour name="negroni"/>')
    link = tavern.page.locator(".last_mes .mes_text a", has_text="Negroni").get_attribute("href")
    assert ok(bar.client().post("/api/public/look", json={"link": link}))["name"] == "Negroni"
    stage.say("thanks", "Bitter!", "It grows on you.")
    assert 'Try this.\n\n<proof_pour name="Negroni"/>' in stage["thanks"].text


class Taped:
    def test_the_tape_holds_the_messages_that_it_really_sends(self, stage, setup):
        taped = tape.read(tape.path_of(self.scene, setup))
        assert self.messages_of(stage.sent) == self.messages_of(taped)

    def messages_of(self, bodies):
        """To impersonate in a group, SillyTavern picks a member's card at random."""
        random = self.scene == "company"
        return [body["messages"] for body in bodies if not (random and "point of view of" in str(body))]


class TestEvening(rules.Evening, Taped):
    pass


class TestFlattened(rules.Flattened, Taped):
    pass


class TestDrunkFromTheStart(rules.DrunkFromTheStart, Taped):
    pass


class TestCompany(rules.Company, Taped):
    pass


class TestOpenBar(rules.OpenBar, Taped):
    pass
