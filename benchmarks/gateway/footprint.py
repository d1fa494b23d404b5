"""Resident memory, read from /proc, and the time to the first answer."""

import asyncio
import http.client
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

from benchmarks.gateway import peers
from benchmarks.gateway.chats import HIDING, SHORT_HIDING
from benchmarks.gateway.client import Connection, Target
from benchmarks.gateway.speed import load

SHORT, LONG = SHORT_HIDING, HIDING
PHOTOS_A_CHAT = 15
_PHOTO = b'{"type":"image_url","image_url":{"url":"data:image/jpeg;base64,%s"}}' % (b"/9j/" * 2**20)


def _row(figure, value):
    return {"figure": figure, "value": value}


async def _one_chat(bar, workload):
    connection = Connection(bar.target(workload))
    await connection.time(bar.regulars[workload].chat.window().next_body())
    connection.close()


async def ready(stage):
    bar, healthy, answered = stage.proofbar("ready", [SHORT]), [], []
    for _ in range(stage.sizes.starts):
        bar.served.stop()
        started = time.perf_counter()
        bar.served.start()
        healthy.append(time.perf_counter() - started)
        await _one_chat(bar, SHORT)
        answered.append(time.perf_counter() - started)
    stage.check_work(bar.regulars[SHORT], stage.sizes.starts)
    return [
        _row("seconds from launch to /healthz", statistics.median(healthy)),
        _row("seconds from launch to the first chat's answer", statistics.median(answered)),
    ]


async def memory(stage):
    bar = stage.proofbar("memory", [LONG])
    regular, rows = bar.regulars[LONG], [_row("MB idle, just started", bar.megabytes())]
    await _one_chat(bar, LONG)
    rows.append(_row("MB idle, after a chat", bar.megabytes()))
    streams = [Connection(bar.target(LONG)) for _ in range(stage.sizes.streams)]
    await asyncio.gather(*(stream.start(regular.chat.window().next_body(), "?hold") for stream in streams))
    async with asyncio.timeout(300):
        while not all(stream.parts for stream in streams):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    rows.append(_row(f"MB with {len(streams)} open streams of 100 KB chats", bar.megabytes()))
    stage.check_work(regular, 1 + len(streams))
    for stream in streams:
        stream.close()
    bar.served.stop()
    bar.served.start()
    await _one_chat(bar, LONG)
    for loaded, paths in {"API and pages": ("/api/agents", "/"), "API, pages and MCP": ("/mcp",)}.items():
        for path in paths:
            bar.served.owner.get(path)
        rows.append(_row(f"MB idle, after a chat, with the {loaded} loaded", bar.megabytes()))
    return rows


async def growth(stage):
    bar, rows, step = stage.proofbar("growth", [SHORT]), [], stage.sizes.requests // 5
    for number in range(1, 6):
        count = await load(bar.target(SHORT), bar.regulars[SHORT].chat, lambda so_far: so_far < step)
        stage.check_work(bar.regulars[SHORT], count)
        rows.append(_row(f"MB after {number * step:,} requests", bar.megabytes()))
    return rows


def _send_photos(target, body):
    """The photos go at the head of the open turn. Every chat shares them, to spare the client's memory."""
    head, _, tail = body.rpartition(b'"content": ')
    text, end = tail[:-3], tail[-3:]
    parts = [head, b'"content":[', *[_PHOTO, b","] * PHOTOS_A_CHAT, b'{"type":"text","text":%s}]' % text, end]
    connection = http.client.HTTPConnection("127.0.0.1", target.port)
    headers = target.headers | {"content-length": sum(map(len, parts))}
    connection.request("POST", "/v1/chat/completions", iter(parts), headers)
    with connection.getresponse() as response:
        if response.status != 200:
            raise RuntimeError(f"A chat of photos got {response.status}: {response.read()!r}")
    connection.close()


async def photos(stage):
    bar, count = stage.proofbar("photos", [SHORT]), stage.sizes.photo_chats
    regular, loop = bar.regulars[SHORT], asyncio.get_running_loop()
    # The other stream has an upstream to itself, so that any gap in it is Proofbar's doing.
    quiet = stage.stack.enter_context(peers.direct(stage.folder))
    other = bar.served.add_agent(upstream={"url": f"http://127.0.0.1:{quiet.port}/v1"})
    ticking = Connection(Target("Proofbar", bar.served.port, {"x-api-key": other.key}))
    await ticking.start(regular.chat.window().next_body(), "?tick")
    await asyncio.sleep(2)
    started = time.perf_counter()
    with ThreadPoolExecutor(count) as threads:
        bodies = [regular.chat.window().next_body() for _ in range(count)]
        await asyncio.gather(
            *(loop.run_in_executor(threads, _send_photos, bar.target(SHORT), b) for b in bodies)
        )
    ended = time.perf_counter()
    ticking.close()
    stage.check_work(regular, count)
    ticks = [started, *(at for at in ticking.arrivals if at > started), ended]
    size = f"{count} chats of {PHOTOS_A_CHAT * len(_PHOTO) >> 20} MiB at once"
    return [
        _row(f"MB at the peak of {size}", bar.megabytes("VmHWM")),
        _row("seconds to answer them all", ended - started),
        _row(
            "ms of longest gap in a stream that ticks every 10", 1000 * max(b - a for a, b in pairwise(ticks))
        ),
    ]
