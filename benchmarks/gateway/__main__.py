"""Measures the gateway beside a direct call, nginx, LiteLLM and Portkey. Linux only.

python -m benchmarks.gateway            everything
python -m benchmarks.gateway --short    a quick run, too small for its figures to be quoted
python -m benchmarks.gateway latency --peers portkey
"""

import argparse
import json
import os
import platform
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import uvloop

from benchmarks.gateway import footprint, peers, speed
from benchmarks.gateway.stage import Sizes, Stage

PARTS = {
    part.__name__: part
    for part in (
        *(speed.latency, speed.throughput, speed.age),
        *(footprint.memory, footprint.growth, footprint.photos, footprint.ready),
    )
}
WITH_PEERS = ("latency", "throughput")
FULL = Sizes(100, throughput_seconds=1, age=100_000, streams=500, requests=100_000, photo_chats=20, starts=7)
SHORT = Sizes(30, throughput_seconds=0.3, age=500, streams=50, requests=1000, photo_chats=4, starts=2)


def table(rows):
    def cell(value):
        return f"{value:.2f}" if isinstance(value, float) else str(value)

    lines = [
        list(rows[0]),
        ["---"] * len(rows[0]),
        *([cell(value) for value in row.values()] for row in rows),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def measure(part, sizes, peer_names):
    """Each part starts its own servers, so none inherits another's memory or background work."""
    with tempfile.TemporaryDirectory() as temporary, ExitStack() as stack:
        folder = Path(temporary)
        stage = Stage(folder, sizes, stack, stack.enter_context(peers.direct(folder)))
        for name in peer_names if part in WITH_PEERS else ():
            stage.peers.append(stack.enter_context(peers.PEERS[name](folder, stage.direct.port)))
        return uvloop.run(PARTS[part](stage))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(PARTS)}")
    parser.add_argument("--short", action="store_true")
    parser.add_argument("--peers", nargs="*", choices=peers.PEERS, default=list(peers.PEERS))
    parser.add_argument("--rounds", type=int, help="timed requests to each target for a latency")
    parser.add_argument("--json", type=Path, help="also write the figures to this file")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part called {min(unknown)}")
    sizes = SHORT if options.short else FULL
    sizes = replace(sizes, rounds=options.rounds or sizes.rounds)
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}", end=", ")
    print(f"load {os.getloadavg()[0]:.1f} at the start")
    figures = {}
    for part in options.parts or PARTS:
        figures[part] = measure(part, sizes, options.peers)
        print(f"\n## {part}\n\n{table(figures[part])}", flush=True)
        if options.json:
            options.json.write_text(json.dumps(figures, indent=1), encoding="utf-8")


if __name__ == "__main__":
    main()
