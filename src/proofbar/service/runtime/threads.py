"""Worker threads whose every fault reaches the request that waits for them."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Threads(ThreadPoolExecutor):
    """Python 3.11's asyncio cannot pass on a StopIteration, and leaves the caller waiting for ever."""

    def submit(self, job: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        def run() -> T:
            try:
                return job(*args, **kwargs)
            except StopIteration as error:
                raise RuntimeError from error

        return super().submit(run)
