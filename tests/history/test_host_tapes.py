"""What Claude Code, Codex and Hermes really sent, through the gateway again. tests/real records it."""

import pytest

from tests.support.provider import Provider
from tests.support.working_evening import rules, scene, tape


@pytest.fixture(scope="class", params=scene.DELEGATING)
def evening(request, bar):
    with Provider() as provider:
        agent = bar.add_agent(upstream=provider.upstream)
        return scene.play(request.param, tape.player(request.param, agent), bar, agent, provider, live=False)


class TestEvening(rules.Rules):
    pass
