import contextlib

import pytest

from tests.history.evenings import evening, latest, leaked, lines, play  # noqa: F401
from tests.support.bar import Bar
from tests.support.provider.chat import Chat


@pytest.fixture(scope="module")
def bar(tmp_path_factory):
    """Each test has its own agent, so one server does for a module."""
    with Bar(tmp_path_factory.mktemp("history") / "home") as running:
        yield running


@pytest.fixture(params=[False, pytest.param(True, marks=pytest.mark.slow)], ids=["whole", "streamed"])
def streamed(request):
    return request.param


@pytest.fixture
def person(agent):
    """The route of a person who is linked to the agent."""
    agent.set(person=agent.id)
    return f"/api/people/{agent.id}"


@pytest.fixture
def agent(bar, provider):
    numbers = iter(range(10**6))
    provider.default = lambda _: f"A reply of its own, the {next(numbers)}th of the evening."
    yield bar.add_agent(upstream=provider.upstream)
    assert provider.refusals == []


@pytest.fixture
def open_chat(bar, agent):
    return lambda *how, **options: Chat(bar.url, agent.key, *how, **options)


@pytest.fixture
def black_out(bar, agent):
    """`with black_out():` opens a blackout window, and leaves it closed with nothing recovered yet."""

    @contextlib.contextmanager
    def window():
        agent.drink(vodka=270)
        yield
        bar.clock.advance(minutes=90)
        assert agent.state()["blackout"] == {"stage": "gone"}

    return window
