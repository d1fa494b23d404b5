"""Requests in any protocol, read as one kind of item and written back with edits."""

from proofbar.wire.requests.model import Edit, Item, Request, RequestFormat
from proofbar.wire.requests.reading import MOST_MESSAGES, read_request
from proofbar.wire.requests.writing import write_request

__all__ = [
    "MOST_MESSAGES",
    "Edit",
    "Item",
    "Request",
    "RequestFormat",
    "read_request",
    "write_request",
]
