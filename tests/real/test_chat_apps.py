"""The real Open WebUI, in Chromium, and the real AstrBot. PROOF_TEST_RECORD=1 records their tapes anew."""

import contextlib
import os
import time

import pytest
from playwright.sync_api import expect

from tests.support.bar import Bar
from tests.support.browser import chromium
from tests.support.chat_apps import rules, servers, tape
from tests.support.chat_apps.scene import ASIDE, Evening
from tests.support.provider import Provider
from tests.support.tavern.tape import overheard

pytestmark = [pytest.mark.real, pytest.mark.timeout(1800)]
_QUIET_SECONDS = 3


@contextlib.contextmanager
def staged(folder, taped_as, look=lambda step: None):
    with Bar(folder / "home") as bar, Provider() as provider, overheard() as bodies:

        def until_quiet():
            seen = -1
            while seen < (seen := len(provider.requests)):
                time.sleep(_QUIET_SECONDS)

        def after_step(step):
            tape.end_step(bodies)
            look(step)

        evening = Evening(bar, provider)
        evening.settle, evening.after_step = until_quiet, after_step
        yield evening
    if taped_as and os.environ.get("PROOF_TEST_RECORD"):
        tape.write(taped_as, bodies)


class TestOpenWebUI(rules.OpenWebUIRules):
    @pytest.fixture(scope="class")
    @staticmethod
    def evening(tmp_path_factory):
        folder = tmp_path_factory.mktemp("open-webui")

        def look(step):
            if step == "aside":
                message = app.page.locator("#response-content-container").last
                evening.closed = message.inner_text()
                message.get_by_text("Unspoken").click()
                expect(message.get_by_text("Wet hair")).to_be_visible()
                evening.opened = message.inner_text()
                app.page.screenshot(path=folder / "fold.png", animations="disabled")

        with (
            staged(folder, "open-webui", look) as evening,
            chromium() as browser,
            servers.open_webui(folder / "app", evening.bar, evening.agent, browser) as app,
        ):
            return evening.play(app)

    def test_an_aside_is_a_closed_fold_that_opens_on_the_models_words_alone(self, evening):
        assert evening.closed.split() == ["Unspoken", "Sit", "by", "the", "stove."]
        assert evening.opened.replace("\u2060", "").split() == f"Unspoken {ASIDE} Sit by the stove.".split()


class TestAstrBot(rules.AstrBotRules):
    @pytest.fixture(scope="class", params=["chat", "messages", "gemini"])
    @staticmethod
    def evening(request, tmp_path_factory):
        folder = tmp_path_factory.mktemp("astrbot")
        with (
            staged(folder, request.param == "chat" and "astrbot") as evening,
            servers.astrbot(folder / "app", evening.bar, evening.agent, request.param) as app,
        ):
            return evening.play(app)

    def test_it_has_the_bars_tools(self, evening):
        assert "proof_drink" in str(evening.turn("cup").json["tools"])
