from datetime import datetime, timedelta

import pytest
from sqlalchemy import event, select

from proofbar.service import housekeeping
from proofbar.store import database
from proofbar.store.migrate import all_tables
from proofbar.store.tables import preferences
from tests.support.bar import ok
from tests.support.filling import fill, row_counts
from tests.support.receiver import eventually

LEDGER = {"ledger", "bodies", "checkpoints"}
# One row for each agent, person, setting or saved drink, or else with a limit that refuses more.
BOUNDED = {"people", "agents", "traffic", "erasures", "preferences", "menu", "outbox"}


@pytest.fixture
def eager(bar, monkeypatch):
    """A server that has had its first round, and from now on begins one with every start."""
    monkeypatch.setattr(housekeeping, "FIRST_AFTER_SECONDS", 0)
    bar.restart()
    eventually(lambda: last_round(bar))


def last_round(bar):
    with bar.ctx.store.read() as tx:
        return preferences.get(tx, "pruned_until")


def copy_rows(bar, name, times):
    """Many more rows like the first, under new keys."""
    table = all_tables().tables[name]
    keys = [column for column in table.columns if column.primary_key or column.unique]
    kinds = {bytes: lambda n: b"%d" % n, str: str, int: lambda n: 1000 + n}
    with bar.ctx.store.write() as tx:
        row = tx.execute(select(table)).mappings().first()
        changed = [column.name for column in keys if not column.foreign_keys]
        rows = [{**row, **{key: kinds[type(row[key])](n) for key in changed}} for n in range(times)]
        tx.execute(table.insert(), rows)


def test_every_other_table_empties_with_time_and_in_small_batches(bar, provider, receiver, monkeypatch):
    monkeypatch.setattr(database, "DROPPED_AT_ONCE", 10)
    monkeypatch.setattr(housekeeping, "FIRST_AFTER_SECONDS", 3600)
    bar.restart()
    fill(bar, provider, receiver)
    expiring = row_counts(bar).keys() - LEDGER - BOUNDED - {"agent_keys"}
    for name in expiring:
        copy_rows(bar, name, 35)
    before, deleted = row_counts(bar), []
    assert all(before.values())

    @event.listens_for(bar.ctx.store.engine, "after_cursor_execute")
    def note(_connection, cursor, statement, *_):
        deleted.extend([cursor.rowcount] * statement.startswith("DELETE"))

    housekeeping.prune(bar.ctx)
    assert row_counts(bar) == before
    bar.clock.advance(days=401)
    housekeeping.prune(bar.ctx)
    assert row_counts(bar) == before | dict.fromkeys(expiring, 0) | {"agent_keys": before["agents"]}
    assert max(deleted) == 10


def test_a_server_that_is_restarted_often_still_prunes(bar, eager):
    ok(bar.owner.post("/api/owner/link"))
    bar.clock.advance(hours=1)
    bar.restart()
    eventually(lambda: not row_counts(bar)["owner_tokens"])


def test_requests_are_served_between_batches(bar, eager, monkeypatch):
    agent = bar.add_agent()
    bar.link(drinkId="whisky")
    copy_rows(bar, "links", 5000)
    monkeypatch.setattr(database, "DROPPED_AT_ONCE", 1)
    bar.clock.advance(days=31)
    monkeypatch.setattr(housekeeping, "LONGEST_STRIDE", timedelta(days=99))
    bar.restart()
    eventually(lambda: row_counts(bar)["links"] < 5000)
    agent.tool("proof_drink", drinkId="whisky")
    bar.restart()
    assert row_counts(bar)["links"] > 0


def test_a_clock_that_is_years_ahead_does_not_empty_the_store(bar, eager):
    link = bar.link(drinkId="whisky")
    ok(bar.owner.post("/api/owner/link"))
    bar.clock.advance(days=3650)
    bar.restart()
    eventually(lambda: not row_counts(bar)["owner_tokens"])
    assert datetime.fromisoformat(last_round(bar)) == bar.clock() - timedelta(days=3649)
    bar.clock.advance(days=-3650)
    bar.add_agent().tool("proof_drink_link", link=link)
