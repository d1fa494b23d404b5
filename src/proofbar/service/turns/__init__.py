"""A chat request's way through the gateway: `prepare` before it is forwarded, then `finish` or `fail`."""

from proofbar.service.turns.finishing import Ticket, fail, finish
from proofbar.service.turns.preparing import Prepared, prepare, unseen
from proofbar.service.turns.reports import SentNote, notes_sent, traffic
from proofbar.store.tables.traffic import RequestShape, Traffic

__all__ = [
    "Prepared",
    "RequestShape",
    "SentNote",
    "Ticket",
    "Traffic",
    "fail",
    "finish",
    "notes_sent",
    "prepare",
    "traffic",
    "unseen",
]
