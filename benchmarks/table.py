"""What a long past costs: `python -m benchmarks.table [CUPS]`. CPU milliseconds, the least of five runs."""

import sys
import tempfile
import timeit
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from time import process_time

from proofbar.packs.pouring import Order
from proofbar.service import agents
from proofbar.service.agents.forms import AgentForm
from proofbar.service.bar import drinking, offers
from proofbar.service.past import evenings, memory
from proofbar.service.runtime.context import open_context
from proofbar.service.runtime.settings import Settings

DRINKS = ("whisky", "latte", "negroni", "congee", "beer", "jasmine_tea", "red_wine")
CUPS_A_DAY = 8


def main(cups: int) -> None:
    now = datetime(2027, 1, 1, tzinfo=UTC)
    with tempfile.TemporaryDirectory() as home:
        ctx = open_context(Settings(home=Path(home)), now=lambda: now)
        agent, _key = agents.add(ctx, AgentForm(name="Mira"))
        for number in range(cups):
            now += timedelta(days=1) / CUPS_A_DAY
            drinking.order(ctx, agent, DRINKS[number % len(DRINKS)], None)
        handed, today = offers.hand(ctx, agent, Order("negroni")), now.date()
        jobs: dict[str, Callable[[], object]] = {
            "Remembering a handed cup": lambda: memory.remarks_on_handed(ctx, agent, handed),
            "proof_history": lambda: memory.evenings_in_words(ctx, agent),
            "A month of evenings": lambda: evenings.between(ctx, agent, today - timedelta(days=30), today),
        }
        for name, job in jobs.items():
            print(f"{name}: {1000 * min(timeit.repeat(job, timer=process_time, number=1)):.0f} ms")
        ctx.store.close()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3000)
