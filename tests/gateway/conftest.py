import pytest

from tests.support.bar import Bar


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One Proofbar for a whole file. Each test has an agent and a provider of its own."""
    with Bar(tmp_path_factory.mktemp("gateway") / "home") as running:
        yield running


@pytest.fixture
def agent(server, provider):
    return server.add_agent(upstream=provider.upstream)
