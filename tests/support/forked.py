"""`proofbar serve` as a process that starts in a tenth of the time, for tests that start many."""

import multiprocessing
import os
import sys
import time

import httpx
import pytest

from proofbar.cli import main
from tests.support.process import Served

needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="forks, signals and limits processes")


def _serve(env, log, before):
    os.environ.clear()
    os.environ.update(env)
    with log.open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    if before:
        before()
    sys.argv = ["proofbar", "serve"]
    main()


class Forked(Served):
    before = None
    """Runs in the new process, ahead of the server. It travels by pickle."""

    def launch(self):
        forks = multiprocessing.get_context("forkserver")
        forks.set_forkserver_preload(["tests.support.warm"])
        self.process = forks.Process(target=_serve, args=(self.env, self.log, self.before), daemon=True)
        self.process.start()

    def await_health(self):
        while True:
            assert self.process.is_alive(), self.log.read_text(encoding="utf-8")
            try:
                if self.owner.get("/healthz").is_success:
                    return
            except httpx.TransportError:
                pass
            time.sleep(0.01)

    def start(self):
        self.launch()
        self.await_health()

    def stop(self):
        self.process.terminate()
        self.process.join()

    def kill(self):
        self.process.kill()
        self.process.join()

    def twin(self, **settings):
        """Another process on the same store."""
        return Forked(self.home, database_url=self.settings["database_url"], **settings)
