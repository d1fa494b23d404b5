import json
import os
import stat

import pytest

from tests.support.bar import ok
from tests.support.process import Served


def test_a_first_start_needs_no_configuration_and_a_drink_survives_a_kill(tmp_path):
    with Served(tmp_path / "home", owner_key=None) as served:
        owner_key = (served.home / "owner.key").read_text().strip()
        served.owner.headers["Authorization"] = f"Bearer {owner_key}"
        found_by_home = {"PROOF_PORT": ""}
        assert "Companion" in served.cli("agent", "list", env=found_by_home).stdout
        agent = served.add_agent()
        agent.drink(vodka=45)
        served.kill()
        served.start()
        assert agent.state()["lifetimeDrinks"] == pytest.approx(1.42, abs=0.01)
        assert len(ok(served.owner.get("/api/agents"))["items"]) == 2
        assert served.cli("owner", "link").stdout.startswith(f"{served.url}/signin#")

        new_key = json.loads(served.cli("owner", "key", "--json").stdout)["key"]
        assert served.owner.get("/api/agents").status_code == 401
        assert served.client(new_key).get("/api/agents").status_code == 200
        if os.name == "posix":
            assert {
                stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (served.home, *served.home.iterdir())
            } == {0}
    log = served.log.read_text(encoding="utf-8")
    assert "proofbar owner link" in log
    assert not any(secret in log for secret in (owner_key, agent.key, "signin#", "Traceback"))
