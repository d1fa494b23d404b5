"""Latency and throughput. Targets take turns, so a noisy moment falls on all of them alike."""

import asyncio
import random
import statistics
import time
from itertools import product
from math import ceil

from benchmarks.gateway.chats import SHORT_HIDING, WORKLOADS, Chat
from benchmarks.gateway.client import Connection
from tests.support.bar import ok

CONNECTIONS = 16
THROUGHPUT_ROUNDS = 3
"""After one that is not counted."""
PAUSE_SECONDS = 0.005
"""Before each run, so that what one gateway does after its answer is not charged to the next."""
PACES = {"busy": 25, "idle": 1}
"""Requests in a run. After a pause the processor's caches are cold, and every gateway is much slower."""


async def _interleaved(chats, rounds, pace):
    """Milliseconds for each target, and how many requests each got. The order is shuffled every round.

    As many requests go untimed first.
    """
    connections, chance = [(Connection(target), chat) for target, chat in chats], random.Random(0)
    times = {target.name: [] for target, _ in chats}
    run = PACES[pace]
    for _ in range(2 * ceil(rounds / run)):
        for connection, chat in chance.sample(connections, len(connections)):
            await asyncio.sleep(PAUSE_SECONDS)
            for _ in range(run):
                times[connection.target.name].append(1000 * await connection.time(chat.next_body()))
    for connection, _ in connections:
        connection.close()
    sent = 2 * ceil(rounds / run) * run
    return {name: taken[sent // 2 :] for name, taken in times.items()}, sent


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
    await connection.time(Chat(SHORT_HIDING, regular.chat.past).next_body("I'm so stressed. "))
    connection.close()
    stage.check_work(regular, 1)
    if ok(bar.served.owner.get(f"/api/people/{regular.person}/state"))["stress"] is None:
        raise RuntimeError("Proofbar was not reading self-reports.")


async def _warm_up(stage, bar):
    """Node takes a thousand requests or so to reach its speed."""
    for workload in WORKLOADS:
        if workload.work != "none":
            await _check_sensing(stage, bar, workload)
    for target in (*stage.peers, bar.target(WORKLOADS[0])):
        end = time.perf_counter() + 5 * stage.sizes.throughput_seconds
        await load(target, bar.regulars[WORKLOADS[0]].chat, lambda _, end=end: time.perf_counter() < end)
    stage.seen()


async def latency(stage):
    bar, rows = stage.proofbar("latency", WORKLOADS), []
    await _warm_up(stage, bar)
    for (workload, regular), pace in product(bar.regulars.items(), PACES):
        targets = [stage.direct, *stage.peers, bar.target(workload)]
        chats = [(target, regular.chat.window()) for target in targets]
        times, sent = await _interleaved(chats, stage.sizes.rounds, pace)
        stage.check_work(regular, sent, sent * (len(targets) - 1))
        floor = statistics.median(times["direct"])
        for name, taken in times.items():
            median, p95 = statistics.median(taken), statistics.quantiles(taken, n=20)[-1]
            row = {
                "workload": workload.name,
                "bytes": sum(map(len, regular.chat.past)),
                "pace": pace,
                "target": name,
            }
            rows.append(row | {"median ms": median, "added ms": median - floor, "p95 ms": p95})
    return rows


async def throughput(stage):
    bar, rows = stage.proofbar("throughput", WORKLOADS), []
    await _warm_up(stage, bar)
    for workload, regular in bar.regulars.items():
        targets = [stage.direct, *stage.peers, bar.target(workload)]
        rates = {target.name: [] for target in targets}
        for target in targets * (1 + THROUGHPUT_ROUNDS):
            started = time.perf_counter()
            end = started + stage.sizes.throughput_seconds
            count = await load(target, regular.chat, lambda _, end=end: time.perf_counter() < end)
            rates[target.name].append(count / (time.perf_counter() - started))
            stage.check_work(regular, *((count, 0) if target is targets[-1] else (0, count)))
        for name, rate in rates.items():
            rows.append(
                {"workload": workload.name, "target": name, "requests/s": statistics.median(rate[1:])}
            )
    return rows


async def age(stage):
    """The same chats with an old agent and a new one, each in a store and a process of its own."""
    # In the shortest chat, any cost of age is the largest share.
    workload = SHORT_HIDING
    bars = {
        "old": stage.proofbar("old", [workload], stage.sizes.age),
        "new": stage.proofbar("new", [workload]),
    }
    chats = [(bar.target(workload, name), bar.regulars[workload].chat.window()) for name, bar in bars.items()]
    times, sent = await _interleaved(chats, stage.sizes.rounds, "busy")
    stage.check_work(bars["new"].regulars[workload], 2 * sent)
    old, new = statistics.median(times["old"]), statistics.median(times["new"])
    row = {"workload": workload.name, "events and turns": stage.sizes.age}
    return [row | {"old ms": old, "new ms": new, "ratio": old / new}]
