import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.postgres import Cluster
from tests.support.receiver import Receiver


@dataclass
class Disk:
    path: Path

    @contextmanager
    def full(self):
        filler = self.path / "filler"
        with filler.open("wb", buffering=0) as file, suppress(OSError):
            while True:
                file.write(bytes(1 << 16))
        yield
        filler.unlink()


@pytest.fixture
def disk():
    """A small file system of the test's own."""
    with tempfile.TemporaryDirectory() as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder]
        if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
            pytest.skip("needs the right to mount a tmpfs")
        yield Disk(Path(folder))
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def receiver():
    with Receiver() as running:
        yield running


@pytest.fixture
def cluster():
    with Cluster() as running:
        yield running
