"""The running servers, and the checks that Proofbar did its real work while it was timed."""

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
        """Since the last call: how many notes each request held, and whether it held the secret."""
        with http_client(f"http://127.0.0.1:{self.direct.port}") as http:
            return ok(http.get("/seen"))

    def check_work(self, regular, sent, passed_through=0):
        """Of the requests since the last call, `sent` went through Proofbar and the rest did not."""
        seen = self.seen()
        edited = [notes for notes, secret in seen if notes >= regular.notes > 0 and not secret]
        untouched = [notes for notes, secret in seen if secret and not notes]
        if (len(edited), len(untouched), len(seen)) != (sent, passed_through, sent + passed_through):
            raise RuntimeError(
                f"Of {len(seen)} requests upstream, {len(edited)} had their notes and no hidden turn "
                f"(expected {sent}), and {len(untouched)} were untouched (expected {passed_through})."
            )
