"""PROOF_TEST_KILLS sets the number of kills. With -s, the run prints what was done."""

import os
from functools import partial

import pytest

from tests.support.crowd import Crowd, forget
from tests.support.forked import Forked, needs_fork
from tests.support.receiver import Receiver

KILLS = int(os.environ.get("PROOF_TEST_KILLS", 40))

pytestmark = [pytest.mark.slow, needs_fork]


@pytest.mark.timeout(300 + 10 * KILLS)
def test_kills_lose_nothing_double_nothing_and_show_no_hidden_turn(tmp_path, provider):
    with Forked(tmp_path / "home") as bar, Receiver() as receiver:
        crowd = Crowd(bar, provider, receiver)
        assert crowd.outlast(KILLS) == []
    print(crowd.tally())
    assert crowd.cut >= KILLS and all(regular.done for regular in crowd.regulars)
    assert "Traceback" not in bar.log.read_text(encoding="utf-8")


FAULTS = {
    "its writes": (
        "DELETE FROM ledger WHERE kind = 'drank' AND agent_id NOT IN (SELECT agent_id FROM traffic);"
        "DELETE FROM evidence; DELETE FROM outbox; DELETE FROM attempts; UPDATE links SET claimed_by = NULL",
        {"drinks lost", "link claims lost", "evidence lost", "batches lost", "hidden turns shown"},
    ),
    "what it has seen": (
        "DELETE FROM receipts; DELETE FROM evidence_events; DELETE FROM outbox_keys",
        {"drinks doubled", "link claims doubled", "evidence doubled", "batches doubled"},
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_check_catches_a_server_that_forgets(tmp_path, provider, fault):
    script, expected = FAULTS[fault]
    with Forked(tmp_path / "home", database_url=None) as bar, Receiver() as receiver:
        crowd = Crowd(bar, provider, receiver)
        # Batches then wait in the outbox, where they can be lost.
        receiver.answer = lambda post: 204 if crowd.closing.is_set() or receiver.posts.clear() else 503
        bar.before = partial(forget, script)
        assert {problem.partition(":")[0] for problem in crowd.outlast(10)} >= expected
