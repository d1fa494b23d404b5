"""Deciding which recorded attempt each exchange is. `signals.py` has the table that decides."""
