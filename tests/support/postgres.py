"""A PostgreSQL cluster of a test's own, which it may stop, crash and starve."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.bar import free_port

_PROGRAMS = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
needs_postgres = pytest.mark.skipif(_PROGRAMS is None, reason="needs Debian's postgresql package")


class Cluster:
    def __enter__(self):
        self.folder, self.port = Path(tempfile.mkdtemp()), free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if os.geteuid() == 0 else None
        self.give(self.folder)
        self._run(
            "initdb", "--no-sync", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-locale"
        )
        self.start()
        return self

    def __exit__(self, *_):
        if (self.folder / "postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self.folder)

    def give(self, folder):
        if self.user:
            shutil.chown(folder, self.user)

    def start(self):
        # A crash of the database loses nothing that the system has been handed, synced or not.
        options = f"-p {self.port} -k '' -c listen_addresses=127.0.0.1 -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "-l", self.folder / "log", "-o", options)

    def stop(self, mode):
        """`fast` is an orderly stop, and `immediate` is a crash."""
        self._run("pg_ctl", "stop", "--wait", "-m", mode)

    def _run(self, program, *arguments):
        command = [_PROGRAMS / program, "-D", self.folder, *arguments]
        subprocess.run(command, user=self.user, cwd="/", check=True, stdout=subprocess.DEVNULL)
