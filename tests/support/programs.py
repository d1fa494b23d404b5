"""Other people's programs, installed once outside the checkout and run on loopback."""

import contextlib
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

from platformdirs import user_cache_path

CACHE = Path(os.environ.get("PROOF_TEST_CACHE") or user_cache_path("proofbar"))


def installed(name, *commands):
    """The folder in which `commands` have all run. Put the version in `name`."""
    folder = CACHE / name
    if not (folder / ".installed").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for command in commands:
            subprocess.run([str(part).format(folder=folder) for part in command], cwd=folder, check=True)
        (folder / ".installed").touch()
    return folder


@contextlib.contextmanager
def listening(command, port, log, env=None, patience=300):
    """The running process, once it accepts connections."""
    with log.open("ab") as output:
        process = subprocess.Popen(
            [str(part) for part in command],
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + patience
        while True:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start:\n{log.read_text('utf-8', 'replace')}")
            time.sleep(0.02)
        yield process
    finally:
        process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(15)
        process.kill()
        process.wait()
