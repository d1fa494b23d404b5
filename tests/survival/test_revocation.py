from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from proofbar.store.tables import oauth
from tests.support.bar import ok
from tests.support.filling import granted, signed_in


@pytest.mark.parametrize("revoking", ["POST /key", "DELETE /grants/{grant}", "DELETE "])
def test_a_refresh_in_flight_does_not_outlive_a_revocation(bar, monkeypatch, revoking):
    agent, take_token, revocations = bar.add_agent(), oauth.take_token, []
    tokens, mine = granted(signed_in(bar), agent), f"/api/agents/{agent.id}"
    method, path = revoking.format(grant=ok(bar.owner.get(f"{mine}/grants"))["items"][0]["id"]).split(" ")

    def take_and_be_overtaken(*arguments):
        taken = take_token(*arguments)
        revocations.append(threads.submit(bar.owner.request, method, mine + path))
        wait(revocations, timeout=0.2)
        return taken

    monkeypatch.setattr(oauth, "take_token", take_and_be_overtaken)
    with ThreadPoolExecutor() as threads:
        form = {"grant_type": "refresh_token"} | {
            name: tokens[name] for name in ("client_id", "refresh_token")
        }
        renewed = ok(bar.client().post("/oauth/token", data=form))
    ok(revocations[0].result())
    assert bar.client(renewed["access_token"]).post("/mcp", json={}).status_code == 401
