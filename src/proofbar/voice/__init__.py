"""A reply and its inner voice as one batch, and its delivery to a webhook. Needs no server.

from proofbar.voice import build_batch, deliver

deliver(build_batch("Sit down, it's ready.", inner_voice="Cold hands again."))
"""

from proofbar.voice.batch import Batch, InvalidBatch, build_batch
from proofbar.voice.delivery import DeliveryFailed, Result, deliver

__all__ = ["Batch", "DeliveryFailed", "InvalidBatch", "Result", "build_batch", "deliver"]
