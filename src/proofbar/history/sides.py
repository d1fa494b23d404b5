"""Requests that are not the human talking to the agent."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from itertools import islice

from proofbar.history.words import Apps, SidePrompt
from proofbar.marker import MARKERS
from proofbar.wire.requests import Item, Request

CONVERSATION_HEADERS = (
    "x-proof-conversation-id",
    "x-conversation-id",
    "x-openwebui-chat-id",
    "x-claude-code-session-id",
    "session-id",
    "session_id",
)
SUB_AGENT_HEADERS = ("x-claude-code-agent-id", "x-openai-subagent")

_YES = ("1", "true", "yes", "on")
_SPEAKER_LINE = re.compile(r"(?:\A|\n\n)([^\s:：][^\n:：]{0,23})[:：]")


def conversation_of(headers: Mapping[str, str]) -> str:
    return next((headers[name] for name in CONVERSATION_HEADERS if headers.get(name)), "")


def is_side_request(request: Request, headers: Mapping[str, str], apps: Apps) -> bool:
    if headers.get("x-proof-quiet", "").strip().lower() in _YES or any(map(headers.get, SUB_AGENT_HEADERS)):
        return True
    has_history = request.held or any(item.role == "assistant" for item in request.items)
    if not has_history and (request.structured or "translation_options" in request.fields):
        return True
    prompts = [prompt for prompt in apps.side_prompts.values() if prompt.with_history or not has_history]
    return _shows_any(
        prompts, [request.instructions, *_texts(request.items[:1], "system"), *_latest(request.items)]
    )


def _shows_any(prompts: list[SidePrompt], texts: list[str]) -> bool:
    trimmed = [text.lstrip() for text in texts if text]
    return any(text.find(p.text, 0, p.within + len(p.text)) >= 0 for text in trimmed for p in prompts)


def _texts(items: Iterable[Item], *roles: str) -> list[str]:
    return [text for item in items if item.role in roles for text in item.texts]


def _latest(items: list[Item]) -> list[str]:
    """What stands after the last reply or tool result, a prefill aside."""
    end = len(items) - (bool(items) and items[-1].role == "assistant")
    start = end
    while start and items[start - 1].role in ("user", "system"):
        start -= 1
    # An old prompt may still stand in the history, as after a compaction, so only the end counts.
    return _texts(items[max(start, end - 2) : end], "user", "system")[-8:]


def carries_hook_note(items: Iterable[Item]) -> bool:
    return any(mark in text for text in _texts(items, "user", "system") for mark in MARKERS)


def is_other_speaker(request: Request, character: str | None, apps: Apps) -> bool:
    if not character:
        return False
    for text in reversed(_latest(request.items)):
        for sign in apps.speakers.values():
            opens, _, closes = sign.partition("{name}")
            _, found, rest = text.rpartition(opens)
            if found and closes in rest:
                return _folded(rest.partition(closes)[0]) != _folded(character)
    return False


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def is_flattened(request: Request) -> bool:
    """A whole chat in one message: no reply stands apart, and two speakers take turns in the text."""
    if request.held or any(item.role == "assistant" for item in request.items[:-1]):
        return False
    text = "\n\n".join(_texts(request.items, "user"))[-50_000:]
    names = [found[1] for found in islice(_SPEAKER_LINE.finditer(text), 500)]
    return any(a == c != b for a, b, c in zip(names, names[1:], names[2:], strict=False))
