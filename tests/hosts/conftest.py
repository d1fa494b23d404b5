from datetime import UTC, datetime, timedelta

import pytest

from tests.support.people import homes


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    """Holds each host's folder, so that no test can touch a developer's own."""
    for variable, folder in homes(tmp_path / "hosts").items():
        monkeypatch.setenv(variable, folder)
    (tmp_path / "hosts").mkdir()
    return tmp_path / "hosts"


@pytest.fixture
def agent(bar):
    return bar.add_agent(person="me")


@pytest.fixture
def ago():
    now = datetime.now(UTC).replace(microsecond=0)
    return lambda minutes: now - timedelta(minutes=minutes)
