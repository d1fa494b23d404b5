import contextlib
import os

import pytest
from hypothesis import settings

from proofbar.service.runtime.context import open_context
from proofbar.service.runtime.settings import Settings
from tests.support.bar import Bar, Clock, Dice, fresh_database

pytest_plugins = ["tests.support.provider.fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A developer's own Proofbar must not leak into the tests.
for name in list(os.environ):
    if name.startswith(("PROOF_", "INNER_VOICE_", "PARTNER_NAME")) and not name.startswith("PROOF_TEST_"):
        del os.environ[name]
# Messages read the same however, and in whichever language, the tests were started.
os.environ.update(PROOF_COMMAND="proofbar", PROOF_LANGUAGE="en")


def pytest_xdist_auto_num_workers(config):
    """The ordinary tests often wait on a server. The marked ones start heavy programs, so they take turns."""
    return 4 if config.option.markexpr.startswith("not ") else 0


@pytest.fixture
def bar(tmp_path):
    with Bar(tmp_path / "home") as running:
        yield running


@pytest.fixture
def ctx(tmp_path):
    with fresh_database() as url:
        context = open_context(Settings(home=tmp_path / "home", database_url=url), now=Clock(), chance=Dice())
        with contextlib.closing(context.store):
            yield context
