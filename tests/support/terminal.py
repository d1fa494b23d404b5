"""`proofbar serve` at a terminal, as its owner sees it."""

import contextlib
import os
import re
import subprocess
import threading
import time

import pytest

from tests.support.process import Served

_HALVES = {"█": (0, 0), "▀": (0, 1), "▄": (1, 0), " ": (1, 1)}


class AtTerminal(Served):
    def __init__(self, home, *options, env=None, **settings):
        super().__init__(home, **settings)
        self._options, self._env, self._printed = options, env or {}, bytearray()

    def start(self):
        if not hasattr(os, "openpty"):
            pytest.skip("needs a pseudo-terminal")
        reading, terminal = os.openpty()
        self.process = subprocess.Popen(
            [*self.program, "serve", *self._options],
            env=self.env | self._env,
            stdout=terminal,
            stderr=terminal,
        )
        os.close(terminal)
        self._reader = threading.Thread(target=self._read, args=(reading,), daemon=True)
        self._reader.start()

    def _read(self, reading):
        with contextlib.suppress(OSError):
            while piece := os.read(reading, 4096):
                self._printed += piece
        os.close(reading)

    @property
    def screen(self):
        return re.sub(r"\x1b\[[\d;]*m|\r", "", self._printed.decode(errors="replace"))

    def wait_for(self, pattern):
        """The first text on the screen that fits."""
        while True:
            is_open = self._reader.is_alive()
            if found := re.search(pattern, self.screen):
                return found[0]
            assert is_open, self.screen
            time.sleep(0.02)

    def sign_in_link(self):
        return self.wait_for(r"\S+/signin#\S+(?=\n)")

    def exit_code(self):
        self._reader.join()
        return self.process.wait()

    def qr_code(self):
        """Its rows as drawn, margin included, with 1 for dark."""
        lines = [line for line in self.screen.splitlines() if line.startswith(("█", "▀"))]
        return [[_HALVES[cell][half] for cell in line] for line in lines for half in (0, 1)][: len(lines[0])]
