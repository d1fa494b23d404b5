"""Imported by the fork server alone, so that the servers forked from it have nothing left to load."""

import gc
import tempfile
from pathlib import Path

import proofbar.cli.serve  # noqa: F401
import tests.support.forked  # noqa: F401
from tests.support.bar import Bar

with tempfile.TemporaryDirectory() as _home, Bar(Path(_home)) as _bar:
    _agent = _bar.add_agent()
    _agent.drink(vodka=10)
    _agent.history()

gc.collect()
gc.freeze()
