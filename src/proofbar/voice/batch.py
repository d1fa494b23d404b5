"""The `respond` batch: an aside and its reply, to be stored together or not at all."""

from datetime import UTC, datetime
from typing import Literal, NotRequired, TypedDict

from proofbar.refusal import Refusal

MAX_CHARACTERS = {"text": 100_000, "inner_voice": 20_000, "reply_to": 256}
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u2060"))


class Message(TypedDict):
    kind: Literal["inner_voice", "reply"]
    text: str
    ts: str
    reply_to: NotRequired[str]


class Batch(TypedDict):
    type: Literal["respond"]
    messages: list[Message]


class InvalidBatch(Refusal, ValueError):
    def __init__(self, field: str, en: str, zh: str) -> None:
        super().__init__("invalid", en, zh, field=field)


def build_batch(
    text: str,
    inner_voice: str | None = None,
    reply_to: str | int | None = None,
    *,
    at: datetime | None = None,
) -> Batch:
    """The aside comes first and is left out when blank. A blank reply raises `InvalidBatch`."""
    ts = (at or datetime.now(UTC)).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    reply = Message(kind="reply", text=_cleaned("text", text), ts=ts)
    if not reply["text"]:
        raise InvalidBatch(
            "text",
            "The reply is blank. Put what you say aloud in `text`; an aside cannot go alone.",
            "回复是空的。请把要说出口的话写在 `text` 里，心里话不能单独发。",
        )
    if target := _cleaned("reply_to", "" if reply_to is None else str(reply_to)):
        reply["reply_to"] = target
    aside = Message(kind="inner_voice", text=_cleaned("inner_voice", inner_voice or ""), ts=ts)
    return Batch(type="respond", messages=[aside, reply] if aside["text"] else [reply])


def _cleaned(field: str, text: str) -> str:
    limit = MAX_CHARACTERS[field]
    if len(text) > limit:
        raise InvalidBatch(
            field, f"`{field}` is longer than {limit:,} characters.", f"`{field}` 超过了 {limit:,} 个字符。"
        )
    if not text.translate(_INVISIBLE).strip():
        return ""
    # Half an emoji is not UTF-8, and a receiver could never store it.
    return text.strip().encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
