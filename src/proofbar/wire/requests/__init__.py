"""Requests in any protocol, read as one kind of item and written back with edits."""

from proofbar.wire.requests.model import Edit, Item, Request, RequestFormat
from proofbar.wire.requests.reading import MOST_MESSAGES, read_request
from proofbar.wire.requests.stretches import Stretch
from proofbar.wire.requests.writing import stretch_before, write_request

__all__ = [
    "MOST_MESSAGES",
    "Edit",
    "Item",
    "Request",
    "RequestFormat",
    "Stretch",
    "read_request",
    "stretch_before",
    "write_request",
]
