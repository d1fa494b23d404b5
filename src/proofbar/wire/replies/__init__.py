"""A provider's answer on its way to the client: bytes in, bytes out, and a `Reply` at the end."""

from proofbar.wire.replies.passing import ReplyStream, read_whole
from proofbar.wire.replies.reader import ReaderFactory
from proofbar.wire.replies.reply import Outcome, Reply, ToolCall, Usage

__all__ = ["Outcome", "ReaderFactory", "Reply", "ReplyStream", "ToolCall", "Usage", "read_whole"]
