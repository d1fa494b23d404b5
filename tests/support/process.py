"""`proofbar serve` as a process of its own, for tests that kill it or read its log."""

import subprocess
import sys
import time

import httpx

from tests.support.bar import Venue


class Served(Venue):
    program = (sys.executable, "-m", "proofbar")

    @property
    def log(self):
        return self.home.with_name(f"{self.home.name}-{self.port}.log")

    def start(self):
        with self.log.open("ab") as log:
            command = [*self.program, "serve"]
            self.process = subprocess.Popen(command, env=self.env, stdout=log, stderr=log)
        while True:
            assert self.process.poll() is None, self.log.read_text("utf-8", "replace")
            try:
                if self.owner.get("/healthz").is_success:
                    return
            except httpx.TransportError:
                pass
            time.sleep(0.02)

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def kill(self):
        self.process.kill()
        self.process.wait()
