import logging
import os

import pytest

from tests.support.careless import CarelessApp
from tests.support.provider import PROTOCOLS


@pytest.fixture(autouse=True)
def _log_everything(caplog):
    caplog.set_level(logging.DEBUG, "proofbar")


def assert_nothing_was_written_down(app, caplog):
    files = (path.read_bytes() for path in app.bar.home.rglob("*") if path.is_file())
    written = b"".join(files) + caplog.text.encode()
    private = {app.agent.key, app.provider.key}.union(*(turn.marks for turn in app.turns))
    assert [text for text in private if text.encode() in written] == []


def test_no_secret_leaks_and_no_sober_turn_is_lost(bar, provider, protocol, streamed, caplog):
    app = CarelessApp(bar, provider, f"{protocol}{streamed}", protocol, streamed)
    app.play(16)
    assert app.secrets_kept > 0
    assert provider.refusals == []
    assert_nothing_was_written_down(app, caplog)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("PROOF_TEST_SEEDS", 60))))
def test_no_secret_leaks_over_a_long_careless_evening(bar, provider, seed, caplog):
    app = CarelessApp(
        bar, provider, seed, PROTOCOLS[seed % 4], streamed=seed // 4 % 2, switches=seed % 5 == 0
    )
    app.play(48 if seed < 60 else 20)
    assert app.secrets_kept > 0
    assert provider.refusals == []
    assert_nothing_was_written_down(app, caplog)
