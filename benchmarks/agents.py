"""Many agents on one database, beside a handful: bytes, latency, and the pages that list them.

    uv run python -m benchmarks.agents --agents 10000

With PROOF_TEST_POSTGRES set, it measures that engine. Both servers run at once and are asked in
turn, so that a busy machine slows them alike. Linux only.
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from sqlalchemy import select

from proofbar.service import agents, housekeeping
from proofbar.service.access import owner
from proofbar.service.agents.keys import issue_key
from proofbar.service.runtime.context import open_context
from proofbar.service.runtime.settings import Settings
from proofbar.service.runtime.vault import new_id
from proofbar.store.migrate import all_tables
from proofbar.store.tables import agents as agent_rows
from tests.support.bar import ok
from tests.support.process import Served
from tests.support.provider import Provider

HANDFUL, TURNS, DRINKS = 5, 10, 2


def take_turn(http, key, messages):
    asked = {"role": "user", "content": f"Turn {len(messages)}: tell me about your day. " * 5}
    body = {"model": "m", "messages": [*messages, asked]}
    answer = ok(http.post("/v1/chat/completions", json=body, headers={"Authorization": f"Bearer {key}"}))
    return [*body["messages"], {"role": "assistant", "content": answer["choices"][0]["message"]["content"]}]


def size_of(ctx):
    with ctx.store.read() as tx:
        if not ctx.store.is_sqlite:
            return tx.exec_driver_sql("SELECT pg_database_size(current_database())").scalar()
        return tx.exec_driver_sql(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        ).scalar()


class Town:
    """One agent lives an evening through the doors. The rest get a key each, and a copy of its rows."""

    def __init__(self, bar, provider, count):
        self.bar, self.http, self.browser = bar, bar.client(), bar.client()
        self.first, self.chat = bar.add_agent(upstream=provider.upstream, person="me"), []
        for turn in range(TURNS):
            if turn < DRINKS:
                self.first.tool("proof_drink", drinkId="whisky")
            self.chat = take_turn(self.http, self.first.key, self.chat)
        self.ctx = open_context(Settings(**bar.settings))
        owner.confirm_adult(self.ctx)
        ok(self.browser.post("/signin", json={"key": bar.owner_key}))
        self.bytes, self.keys = {}, {}
        self._weigh("an agent with its key", count, self._add_agents)
        self._weigh(f"a body with {DRINKS} drinks", count, self._copy, "ledger", "bodies")
        self._weigh("a turn", count * TURNS, self._copy, "attempts", "traffic")
        self.ids, self.chats = list(self.keys), {}
        if not self.ctx.store.is_sqlite:
            with self.ctx.store.write() as tx:
                tx.exec_driver_sql("ANALYZE")

    def _weigh(self, what, count, fill, *tables):
        before = size_of(self.ctx)
        with self.ctx.store.write() as tx:
            fill(tx, *tables or [count])
        self.bytes[what] = round((size_of(self.ctx) - before) / count)

    def _add_agents(self, tx, count):
        model = agents.get(self.ctx, self.first.id)
        for number in range(count):
            agent = replace(model, id=new_id(), name=f"Agent {number}", person=f"person {number}")
            agent_rows.add(tx, agent)
            self.keys[agent.id] = issue_key(self.ctx, agent.id)

    def _copy(self, tx, *names):
        each = agent_rows.agents
        for table in map(all_tables().tables.get, names):
            copied = [each.c.id if column.name == "agent_id" else column for column in table.c]
            rows = select(*copied).join_from(table, each, each.c.id != self.first.id)
            rows = rows.where(table.c.agent_id == self.first.id, each.c.person.is_not(None))
            tx.execute(table.insert().from_select(table.c.keys(), rows))

    def chat_turn(self, agent_id):
        self.chats[agent_id] = take_turn(
            self.http, self.keys[agent_id], self.chats.get(agent_id, self.chat)[-2 * TURNS :]
        )

    def drink(self, agent_id):
        key = {"Authorization": f"Bearer {self.keys[agent_id]}"}
        ok(self.http.post("/api/tools/proof_drink", json={"drinkId": "water"}, headers=key))

    def page(self, path):
        assert self.browser.get(path).status_code == 200, path

    def command(self, *arguments):
        assert (done := self.bar.cli(*arguments)).exit_code == 0, done.output


# What is timed, and its share of the rounds.
WORK = {
    "a chat turn": (1, Town.chat_turn),
    "a drink": (1, Town.drink),
    "an agent's state": (1, lambda town, agent: town.page(f"/api/agents/{agent}/state")),
    "a person's state": (0.1, lambda town, _: town.page("/api/people/me/state")),
    "the menu page": (0.1, lambda town, _: town.page("/")),
    "an agent's page": (0.1, lambda town, agent: town.page(f"/agents/{agent}")),
    "GET /api/agents": (0.05, lambda town, _: town.page("/api/agents")),
    "proofbar status": (0.1, lambda town, agent: town.command("status", agent)),
    "proofbar agent list": (0, lambda town, _: town.command("agent", "list")),
    "an idle round of pruning": (0.05, lambda town, _: housekeeping.prune(town.ctx)),
    "erasing a person": (0, lambda town, _: ok(town.bar.owner.delete("/api/people/me/evidence"))),
    "proofbar backup": (0, lambda town, agent: town.command("backup", f"{town.bar.home}/{agent}.backup")),
}


def compare(towns, work, rounds):
    dice, times = random.Random(1), [[] for _ in towns]
    for _ in range(rounds):
        for town, taken in zip(towns, times, strict=True):
            agent_id, started = dice.choice(town.ids), time.perf_counter()
            work(town, agent_id)
            taken.append(1000 * (time.perf_counter() - started))
    return [round(statistics.median(taken), 1) for taken in times]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=200)
    given = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        Provider() as provider,
        Served(Path(scratch) / "few") as few,
        Served(Path(scratch) / "many") as many,
    ):
        provider.default = lambda request: f"A quiet day, number {request.digest}."
        towns = [Town(few, provider, HANDFUL), Town(many, provider, given.agents)]
        with closing(towns[0].ctx.store), closing(towns[1].ctx.store):
            print("Bytes:", json.dumps(towns[1].bytes), "in all:", size_of(towns[1].ctx))
            print(f"| Median, ms | {HANDFUL} agents | {given.agents:,} agents |\n|---|---|---|")
            for name, (share, work) in WORK.items():
                medians = compare(towns, work, max(1, round(share * given.rounds)))
                print(f"| {name} | {medians[0]} | {medians[1]} |", flush=True)
            statuses = (Path(f"/proc/{bar.process.pid}/status").read_text("utf-8") for bar in (few, many))
            print(
                "Resident MiB:", *(int(status.partition("VmRSS:")[2].split()[0]) >> 10 for status in statuses)
            )


if __name__ == "__main__":
    main()
