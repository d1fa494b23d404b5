"""The memory that request bodies share while they pass through."""

import asyncio
from collections import deque

from proofbar.refusal import Refusal

MOST_BODY_BYTES = 64 << 20
# The server buffers about this much for a connection whether or not it is read.
FREE_BYTES = 256 << 10
MOST_TEXT_BYTES = 4 << 20
TEXT_LANE_BYTES = 32 << 20
PHOTO_LANE_BYTES = 224 << 20
WAIT_SECONDS = 120
MOST_COMMAS = 1_000_000
"""Each may part two JSON values, and a parsed value takes a hundred bytes however short it was."""


def check_values(body: bytes) -> None:
    if len(body) > 2 * MOST_COMMAS and body.count(b",") > MOST_COMMAS:
        raise Refusal(
            "too_large",
            f"The request holds more than {MOST_COMMAS:,} values or commas. Lower the app's context size.",
            f"请求里的字段或逗号超过了 {MOST_COMMAS} 个。请在应用里调小上下文长度。",
        )


class Lane:
    """Room that is handed out in order of arrival."""

    def __init__(self, size: int) -> None:
        self._free = size
        self._queue: deque[tuple[int, asyncio.Future[None]]] = deque()

    async def take(self, size: int) -> None:
        granted = asyncio.get_running_loop().create_future()
        self._queue.append((size, granted))
        self.give_back(0)
        try:
            await granted
        except asyncio.CancelledError:
            self.give_back(0 if granted.cancelled() else size)
            raise

    def give_back(self, size: int) -> None:
        self._free += size
        while self._queue and (self._queue[0][1].cancelled() or self._queue[0][0] <= self._free):
            wanted, granted = self._queue.popleft()
            if not granted.cancelled():
                self._free -= wanted
                granted.set_result(None)


class Budget:
    """Two lanes, so that a long chat of text never waits behind chats full of photos."""

    def __init__(self) -> None:
        self.text, self.photos = Lane(TEXT_LANE_BYTES), Lane(PHOTO_LANE_BYTES)


class Claim:
    """One body's share of the budget."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._lane: Lane | None = None
        self._size = 0

    def covers(self, size: int) -> bool:
        return size <= max(self._size, FREE_BYTES)

    async def grow(self, size: int, *, final: bool) -> None:
        """A body of unknown size takes the most that its lane allows, so it never waits there twice."""
        is_text = size <= MOST_TEXT_BYTES
        lane = self._budget.text if is_text else self._budget.photos
        wanted = size if final else MOST_TEXT_BYTES if is_text else MOST_BODY_BYTES
        await lane.take(wanted)
        self.shrink(0)
        self._lane, self._size = lane, wanted

    def shrink(self, size: int) -> None:
        if self._lane and size < self._size:
            self._lane.give_back(self._size - size)
            self._size = size


def crowded() -> Refusal:
    return Refusal(
        "unavailable",
        "Too many large requests are passing through at once. Try again in a minute.",
        "同时经过的大请求太多了，请过一分钟再试。",
    )
