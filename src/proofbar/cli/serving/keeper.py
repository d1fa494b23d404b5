"""Runs a program until this process's input closes: `python keeper.py PROGRAM ARGUMENTS…`.

The input closes however the server ends, even when it is killed. A tunnel that outlived the server would
publish whichever program took its port next.
"""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable

_GRACE_SECONDS = 3


def _end(child: subprocess.Popen[bytes]) -> None:
    """With all that it started, since a command is often a wrapper around the real program."""
    if sys.platform == "win32":
        if child.poll() is None:
            with contextlib.suppress(OSError):
                subprocess.run(
                    ["taskkill", "/F", "/T", "/PID", str(child.pid)], capture_output=True, check=False
                )
            child.kill()
        return
    for how in (signal.SIGTERM, signal.SIGKILL):
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            os.killpg(child.pid, how)
            child.wait(_GRACE_SECONDS)


def main(command: list[str]) -> None:
    # Whoever stops the server by its name stops this process too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
    except OSError as error:
        sys.exit(str(error))
    is_over = threading.Event()

    def end_after(wait: Callable[[], object]) -> None:
        wait()
        is_over.set()

    try:
        for wait in (child.wait, lambda: os.read(sys.stdin.fileno(), 1)):
            threading.Thread(target=end_after, args=(wait,), daemon=True).start()
        is_over.wait()
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        _end(child)


if __name__ == "__main__":
    main(sys.argv[1:])
