"""The running servers, and the checks that Proofbar did its real work while it was timed."""

from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.gateway import evening
from benchmarks.gateway.client import Target
from tests.support.bar import http_client, ok
from tests.support.process import Served


@dataclass(frozen=True)
class Sizes:
    rounds: int
    throughput_seconds: float
    age: int
    streams: int
    requests: int
    photo_chats: int
    starts: int


@dataclass
class Proofbar:
    """`proofbar serve` as a process, over a store with a past."""

    served: Served
    regulars: dict

    def target(self, workload, name="Proofbar"):
        return Target(name, self.served.port, {"authorization": f"Bearer {self.regulars[workload].key}"})

    def megabytes(self, figure="VmRSS"):
        status = Path(f"/proc/{self.served.process.pid}/status").read_text("utf-8")
        return round(int(status.partition(f"{figure}:")[2].split()[0]) * 1024 / 1e6)


@dataclass
class Stage:
    folder: Path
    sizes: Sizes
    stack: ExitStack
    direct: Target
    peers: list = field(default_factory=list)

    def proofbar(self, name, workloads, age=0):
        served = Served(self.folder / name)
        regulars = evening.seed(served.settings, self.direct.port, workloads, age)
        return Proofbar(self.stack.enter_context(served), regulars)

    def seen(self):
        """Since the last call: whether each request held a note, the secret and a shown aside."""
        with http_client(f"http://127.0.0.1:{self.direct.port}") as http:
            return [tuple(signs) for signs in ok(http.get("/seen"))]

    def check_work(self, regular, sent, passed_through=0):
        """Of the requests since the last call, `sent` went through Proofbar and the rest did not."""
        work, seen = regular.chat.workload.work, Counter(self.seen())
        expected = Counter({(work != "none", False, False): sent})
        expected += Counter({(False, work == "hiding", work == "notes"): passed_through})
        if seen != expected:
            raise RuntimeError(f"By note, secret and aside, the upstream saw {seen} and not {expected}.")
