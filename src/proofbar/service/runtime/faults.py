"""Faults that nobody foresaw. Their messages may quote a chat or a key, so only their place is logged."""

import logging
import traceback
from typing import Any

from proofbar.refusal import Refusal

log = logging.getLogger(__name__)


def refusal_for(error: BaseException) -> Refusal:
    """What the caller is told. Anything but a refusal is logged too."""
    if isinstance(error, Refusal):
        return error
    log.error("Unexpected fault\n%s", _places(error))
    return internal(error)


def internal(error: BaseException) -> Refusal:
    return Refusal(
        "internal",
        f"An unexpected fault ({type(error).__name__}). The server's log shows where.",
        f"出现了意外的故障（{type(error).__name__}），具体位置见服务日志。",
    )


def log_discreetly() -> None:
    """Warnings go to stderr, and libraries' tracebacks lose their messages as ours do."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])


class _Discreet(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        return _places(ei[1]) if ei[1] else ""


def _places(error: BaseException) -> str:
    inner = error.exceptions if isinstance(error, BaseExceptionGroup) else filter(None, [error.__cause__])
    own = "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__
    return "\n".join([*map(_places, inner), own])
