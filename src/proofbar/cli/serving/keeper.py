"""Runs a program until this process's input closes: `python keeper.py PROGRAM ARGUMENTS…`.

The input closes however the server ends, even when it is killed. A tunnel that outlived the server would
publish whichever program took its port next. So the program also ends when this process is killed, along
with all that it started, since a command is often a wrapper around the real program.
"""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator

_GRACE_SECONDS = 3

if sys.platform == "win32":
    import ctypes
    import struct

    _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000

    @contextlib.contextmanager
    def _running(command: list[str]) -> Iterator[subprocess.Popen[bytes]]:
        """Children join this process's job, and Windows ends the job when this process ends."""
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job, this_process = ctypes.c_void_p(kernel.CreateJobObjectW(None, None)), ctypes.c_void_p(-1)
        # A JOBOBJECT_EXTENDED_LIMIT_INFORMATION with only its LimitFlags set.
        limits = struct.pack("16xI", _KILL_ON_JOB_CLOSE).ljust(144 if sys.maxsize > 2**32 else 112, b"\0")
        if not (
            kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, len(limits))
            and kernel.AssignProcessToJobObject(job, this_process)
        ):
            raise ctypes.WinError()
        yield subprocess.Popen(command, stdin=subprocess.DEVNULL)

else:
    # A shell, so that killing Proofbar or Python by name spares it.
    _GUARD = ("/bin/sh", "-c", "trap '' TERM; echo; read _; kill -KILL 0")

    @contextlib.contextmanager
    def _running(command: list[str]) -> Iterator[subprocess.Popen[bytes]]:
        """The program joins the process group of a guard, which kills the group when its own input closes."""
        with subprocess.Popen(
            _GUARD, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0
        ) as guard:
            assert guard.stdout
            guard.stdout.readline()
            child = subprocess.Popen(command, stdin=subprocess.DEVNULL, process_group=guard.pid)
            try:
                yield child
            finally:
                with contextlib.suppress(OSError, subprocess.TimeoutExpired):
                    os.killpg(guard.pid, signal.SIGTERM)
                    child.wait(_GRACE_SECONDS)
        child.kill()
        child.wait()


def main(command: list[str]) -> None:
    is_over = threading.Event()
    # Whoever stops the server by its name stops this process too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())

    def end_after(wait: Callable[[], object]) -> None:
        wait()
        is_over.set()

    try:
        with _running(command) as child:
            for wait in (child.wait, lambda: os.read(sys.stdin.fileno(), 1)):
                threading.Thread(target=end_after, args=(wait,), daemon=True).start()
            is_over.wait()
    except OSError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(sys.argv[1:])
