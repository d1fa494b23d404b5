"""What Open WebUI and AstrBot really sent, through the gateway again. tests/real records it."""

import pytest

from tests.support.bar import Bar
from tests.support.chat_apps import rules, tape
from tests.support.chat_apps.scene import Evening
from tests.support.provider import Provider


@pytest.fixture(scope="class")
def evening(request, tmp_path_factory):
    with Bar(tmp_path_factory.mktemp("home")) as bar, Provider() as provider:
        played = Evening(bar, provider)
        return played.play(tape.Playback(request.cls.app, played.agent))


class TestOpenWebUI(rules.OpenWebUIRules):
    app = "open-webui"


class TestAstrBot(rules.AstrBotRules):
    app = "astrbot"
