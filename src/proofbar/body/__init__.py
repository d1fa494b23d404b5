"""The body: a pure function of an append-only ledger and the time."""
