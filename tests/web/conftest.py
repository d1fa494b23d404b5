import os
import re

import pytest

from proofbar.service.access import owner
from tests.support.browser import SMALL, Patron, chromium, firefox
from tests.support.tour import seat


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("PROOF_TEST_FIREFOX")
    with firefox(path) if path else chromium() as running:
        yield running


@pytest.fixture(params=[("en", {"screen": "desktop"}), ("zh", SMALL)], ids=["en-desktop", "zh-320"])
def reader(request):
    """A language and a screen."""
    return request.param


@pytest.fixture
def agent(bar, provider, reader):
    return seat(bar, provider, reader[0])


@pytest.fixture
def patron(browser, bar, agent, reader):
    with Patron(browser, bar, reader[0], reduced_motion="reduce", **reader[1]) as patron:
        patron.sign_in()
        yield patron


@pytest.fixture
def stranger(bar):
    """A browser's requests, with no script to run and no session."""
    client = bar.client()
    client.headers["Accept"] = "text/html"
    return client


@pytest.fixture
def host(bar):
    """The same, signed in as an adult and sending what the page's scripts send."""
    owner.confirm_adult(bar.ctx)
    client = bar.client()
    assert client.post("/signin", json={"key": bar.owner_key}).is_success
    client.headers["X-CSRF-Token"] = re.search(r'data-csrf="(\w+)"', client.get("/setup").text)[1]
    return client
