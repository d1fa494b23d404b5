import asyncio
import threading

import pytest

from proofbar.gateway.threads import Threads


def test_queued_work_is_dropped_with_its_caller_unless_it_must_be_done():
    gate, done = threading.Event(), []

    async def scene():
        threads = Threads(1)
        first = threads.run(gate.wait)
        threads.run(lambda: done.append("prepare")).cancel()
        threads.run(lambda: done.append("record"), even_if_cancelled=True).cancel()
        failing = threads.run(lambda: 1 / 0)
        gate.set()
        await threads.close()
        assert first.result() is True
        with pytest.raises(ZeroDivisionError):
            failing.result()

    asyncio.run(scene())
    assert done == ["record"]
