import pytest

from tests.support.careless import CarelessApp
from tests.support.provider import PROTOCOLS


def test_no_secret_leaks_and_no_sober_turn_is_lost(bar, provider, protocol, streamed):
    app = CarelessApp(bar, provider, f"{protocol}{streamed}", protocol, streamed)
    app.play(16)
    assert app.secrets_kept > 0
    assert provider.refusals == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_no_secret_leaks_over_a_long_careless_evening(bar, provider, seed):
    app = CarelessApp(bar, provider, seed, PROTOCOLS[seed % 3], streamed=seed % 2, switches=seed % 4 == 0)
    app.play(48)
    assert app.secrets_kept > 0
    assert provider.refusals == []
