"""Latency and throughput. Targets take turns, so a noisy moment falls on all of them alike."""

import asyncio
import random
import statistics
import time

from benchmarks.gateway.chats import WORKLOADS
from benchmarks.gateway.client import Connection
from tests.support.bar import ok

CONNECTIONS = 16
THROUGHPUT_ROUNDS = 3
PAUSE_SECONDS = 0.005
"""Before each timed request, so that what one gateway does after its answer is not charged to the next."""


async def _interleaved(chats, rounds):
    """Milliseconds for each target, one request at a time, in an order shuffled every round.

    As many rounds go untimed first, since Node needs them to reach its speed.
    """
    connections, chance = [(Connection(target), chat) for target, chat in chats], random.Random(0)
    times = {target.name: [] for target, _ in chats}
    for _ in range(2 * rounds):
        for connection, chat in chance.sample(connections, len(connections)):
            await asyncio.sleep(PAUSE_SECONDS)
            times[connection.target.name].append(1000 * await connection.time(chat.next_body()))
    for connection, _ in connections:
        connection.close()
    return {name: taken[rounds:] for name, taken in times.items()}


async def load(target, chat, more):
    """How many requests were answered on 16 connections while `more(so_far)` held."""
    count = 0

    async def converse(connection, window):
        nonlocal count
        while more(count):
            count += 1
            await connection.time(window.next_body())
        connection.close()

    await asyncio.gather(*(converse(Connection(target), chat.window()) for _ in range(CONNECTIONS)))
    return count


async def _check_sensing(stage, bar, workload):
    regular, connection = bar.regulars[workload], Connection(bar.target(workload))
    await connection.time(regular.chat.window().next_body("I'm so stressed. "))
    connection.close()
    stage.check_work(regular, 1)
    if ok(bar.served.owner.get(f"/api/people/{regular.person}/state"))["stress"] is None:
        raise RuntimeError("Proofbar was not reading self-reports.")


async def latency(stage):
    bar, rows = stage.proofbar("latency", WORKLOADS), []
    for workload, regular in bar.regulars.items():
        targets = [stage.direct, *stage.peers, bar.target(workload)]
        times = await _interleaved(
            [(target, regular.chat.window()) for target in targets], stage.sizes.rounds
        )
        sent = 2 * stage.sizes.rounds
        stage.check_work(regular, sent, sent * (len(targets) - 1))
        floor = statistics.median(times["direct"])
        for name, taken in times.items():
            median, p95 = statistics.median(taken), statistics.quantiles(taken, n=20)[-1]
            row = {"workload": workload.name, "bytes": len(regular.chat.past), "target": name}
            rows.append(row | {"median ms": median, "added ms": median - floor, "p95 ms": p95})
    for workload in WORKLOADS:
        await _check_sensing(stage, bar, workload)
    return rows


async def throughput(stage):
    bar, rows = stage.proofbar("throughput", WORKLOADS), []
    for workload, regular in bar.regulars.items():
        targets = [stage.direct, *stage.peers, bar.target(workload)]
        rates = {target.name: [] for target in targets}
        for target in targets * THROUGHPUT_ROUNDS:
            started = time.perf_counter()
            end = started + stage.sizes.throughput_seconds
            count = await load(target, regular.chat, lambda _, end=end: time.perf_counter() < end)
            rates[target.name].append(count / (time.perf_counter() - started))
            stage.check_work(regular, *((count, 0) if target is targets[-1] else (0, count)))
        for name, rate in rates.items():
            rows.append({"workload": workload.name, "target": name, "requests/s": statistics.median(rate)})
    return rows


async def age(stage):
    """The same chats with an old agent and a new one, each in a store and a process of its own."""
    rows = []
    for number, workload in enumerate(WORKLOADS[:2]):
        bars = {"old": stage.proofbar(f"old{number}", [workload], stage.sizes.age)}
        bars["new"] = stage.proofbar(f"new{number}", [workload])
        chats = [
            (bar.target(workload, name), bar.regulars[workload].chat.window()) for name, bar in bars.items()
        ]
        times = await _interleaved(chats, stage.sizes.rounds)
        regular = min((bar.regulars[workload] for bar in bars.values()), key=lambda regular: regular.notes)
        stage.check_work(regular, 4 * stage.sizes.rounds)
        old, new = statistics.median(times["old"]), statistics.median(times["new"])
        row = {"workload": workload.name, "events and turns": stage.sizes.age}
        rows.append(row | {"old ms": old, "new ms": new, "ratio": old / new})
    return rows
