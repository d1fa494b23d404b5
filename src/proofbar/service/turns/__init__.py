"""A chat request's way through the gateway: `prepare` before it is forwarded, then `finish` or `fail`."""

from proofbar.service.turns.finishing import Ticket, fail, finish
from proofbar.service.turns.preparing import Prepared, prepare, unseen
from proofbar.service.turns.reports import notes_sent, traffic

__all__ = ["Prepared", "Ticket", "fail", "finish", "notes_sent", "prepare", "traffic", "unseen"]
