import contextlib

import pytest

from tests.support.provider.chat import Chat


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
